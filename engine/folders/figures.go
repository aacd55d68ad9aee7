package folders

import (
	"cmp"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// Status says how the two sides of one file compare.
type Status string

// The statuses, worst first.
const (
	Unreadable Status = "unreadable"
	Failing    Status = "failing"
	OnlyInA    Status = "only_in_a"
	OnlyInB    Status = "only_in_b"
	// Tolerated differs, within tolerance.
	Tolerated Status = "tolerated"
	// Skipped had nothing to compare: it is empty, wholly ignored or no regular file, on both sides.
	Skipped Status = "skipped"
	Equal   Status = "equal"
)

var worstFirst = []Status{Unreadable, Failing, OnlyInA, OnlyInB, Tolerated, Skipped, Equal}

// Verdict is that of a file with status s. An unknown status is trouble.
func (s Status) Verdict() finding.Verdict {
	switch s {
	case Equal, Tolerated:
		return finding.Pass
	case Failing, OnlyInA, OnlyInB:
		return finding.Fail
	case Skipped:
		return finding.Inconclusive
	default:
		return finding.Trouble
	}
}

// Form says how a file was compared.
type Form string

// The forms. A file that was not compared has none.
const (
	Text  Form = "text"
	Array Form = "array"
	Bytes Form = "bytes"
)

// Numbers are the figures that a file and the whole have in common. They mean what those of [numdiff.Figures] do.
type Numbers struct {
	Compared       int64         `json:"compared"`
	Differing      int64         `json:"differing"`
	Failing        int64         `json:"failing"`
	TextMismatches int64         `json:"text_mismatches"`
	OnlyInA        int64         `json:"only_in_a"`
	OnlyInB        int64         `json:"only_in_b"`
	NonFinite      int64         `json:"non_finite"`
	BothNaN        int64         `json:"both_nan"`
	MaxAbs         finding.Float `json:"max_abs"`
	MaxRel         finding.Float `json:"max_rel"`
	MeanAbs        finding.Float `json:"mean_abs"`
	MeanPercent    finding.Float `json:"mean_percent"`
}

// File is the result for one name. Its Name lies below the folders, with slashes.
type File struct {
	finding.Case
	Status Status `json:"status"`
	Form   Form   `json:"form,omitempty"`
	Numbers
	// ShapeMismatches counts arrays.
	ShapeMismatches int64 `json:"shape_mismatches,omitempty"`
	// FailingRel is the largest relative difference among the worst pairs that fail.
	FailingRel finding.Float `json:"failing_rel,omitempty"`
	// ToleranceUsed is the largest share of its tolerance that any finite pair took.
	ToleranceUsed finding.Float `json:"tolerance_used,omitempty"`
}

// Figures are the results of a comparison of folders. Numbers are over all the files.
type Figures struct {
	Numbers
	Thresholds []numdiff.Threshold `json:"thresholds"`
	// Statuses counts the files.
	Statuses map[Status]int64 `json:"statuses"`
	// Files is worst first. Unlisted counts those beyond the limit of 100,000.
	Files    []File `json:"files"`
	Unlisted int64  `json:"unlisted,omitempty"`
	// Rules says what each rule did, over all the files.
	Rules []numdiff.RuleUse `json:"rules,omitempty"`
	// UnmatchedIncludes are the globs that no file of any shard matched.
	UnmatchedIncludes []string `json:"unmatched_includes,omitempty"`
	// Shard is I/N for a part of a run. Listing then tells whether parts saw the same names, sizes and times.
	Shard   string `json:"shard,omitempty"`
	Listing string `json:"listing,omitempty"`
}

// worse orders files worst first, and equally bad ones by name.
func worse(a, b File) int {
	if a.Status != b.Status {
		return cmp.Compare(slices.Index(worstFirst, a.Status), slices.Index(worstFirst, b.Status))
	}
	return cmp.Or(
		cmp.Compare(b.gravity(), a.gravity()), cmp.Compare(b.FailingRel, a.FailingRel),
		cmp.Compare(b.ToleranceUsed, a.ToleranceUsed), cmp.Compare(b.MaxRel, a.MaxRel), cmp.Compare(a.Name, b.Name),
	)
}

// gravity ranks the failures that no relative difference measures: a NaN or an
// infinity, then a difference in lines or shape. Bytes, which may differ by a mere date, come last.
func (f *File) gravity() int {
	switch {
	case f.Status != Failing:
		return 0
	case f.Form == Bytes:
		return -1
	case f.NonFinite > 0:
		return 2
	case f.Failing == 0 || f.differsInStructure():
		return 1
	}
	return 0
}

func (f *File) differsInStructure() bool {
	return f.TextMismatches+f.OnlyInA+f.OnlyInB+f.ShapeMismatches > 0
}

func newFile(status Status, headline string) File {
	return File{Case: finding.Case{Verdict: status.Verdict(), Headline: headline, Skipped: status == Skipped}, Status: status}
}

// Detail is the file's own finding among the children of whole, or nil if it was not kept.
func (f *File) Detail(whole *finding.Finding) *finding.Finding {
	if whole == nil || f.Child == nil || *f.Child < 0 || *f.Child >= len(whole.Children) {
		return nil
	}
	return whole.Children[*f.Child]
}
