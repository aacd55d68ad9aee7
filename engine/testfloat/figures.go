package testfloat

import (
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// Unexplained is the cause of failures that no fault model accounts for.
const Unexplained = "unexplained"

// Figures are the results of a check.
type Figures struct {
	Counts
	// Cause is nil if nothing failed. Where files fail for different causes, it is
	// Unexplained if any is, and otherwise all their faults joined by "+".
	Cause *string `json:"cause"`
	// Shard is I/N, or empty.
	Shard string `json:"shard,omitempty"`
	// Target is what ran the vectors, as --on names it. It is empty where the
	// files' own results were checked.
	Target string `json:"target,omitempty"`
	// Rules names the target's own specification, if that asks less than IEEE 754.
	Rules string `json:"rules,omitempty"`
	Files []File `json:"files"`
}

// Counts count vectors.
type Counts struct {
	// Cases were checked: they are Selected less NotRun.
	Cases  int64 `json:"cases"`
	Failed int64 `json:"failed"`
	// Total were read, and Selected are the shard's part of them.
	Total    int64 `json:"total"`
	Selected int64 `json:"selected"`
	NotRun   int64 `json:"not_run"`
	// Permitted are the failures that the target's own rules allow.
	Permitted int64 `json:"permitted,omitempty"`
	// Disputed are the vectors run on a target whose result in the file is itself wrong.
	Disputed int64 `json:"disputed,omitempty"`
}

func (c *Counts) add(more Counts) {
	c.Cases += more.Cases
	c.Failed += more.Failed
	c.Total += more.Total
	c.Selected += more.Selected
	c.NotRun += more.NotRun
	c.Permitted += more.Permitted
	c.Disputed += more.Disputed
}

func (c Counts) verdict() finding.Verdict {
	switch {
	case c.Failed > 0:
		return finding.Fail
	case c.Cases == 0 || c.Disputed > 0:
		return finding.Inconclusive
	}
	return finding.Pass
}

// File is the result for one input, or for one part of an input with "# spec:" headings.
type File struct {
	Name string `json:"name"`
	// Input indexes the request's inputs.
	Input int `json:"input"`
	// Spec is the function and the mode, as in "f32_mul.rmin".
	Spec     string `json:"spec"`
	Function string `json:"function"`
	// FirstLine and LastLine are those of its vectors.
	FirstLine int64           `json:"first_line"`
	LastLine  int64           `json:"last_line"`
	Verdict   finding.Verdict `json:"verdict"`
	Counts
	// NotRunReason says why the target ran not all of the vectors.
	NotRunReason string `json:"not_run_reason,omitempty"`
	FlagsChecked bool   `json:"flags_checked"`

	// Cause is nil if nothing failed, Unexplained, or the names of the simplest
	// faults that reproduce every vector, joined by "+".
	Cause *string `json:"cause"`
	// Explanation is the cause as a phrase: "flushing subnormal results to zero".
	Explanation string `json:"explanation,omitempty"`
	// Model says exactly what was replayed, down to its flags.
	Model string `json:"model,omitempty"`
	// Alternatives are the other causes, as simple, that reproduce every vector too.
	Alternatives []string `json:"alternatives,omitempty"`
	// Variants counts the other forms of the same cause that do.
	Variants int `json:"variants,omitempty"`
	// Nearest, for unexplained failures, says which fault reproduces most of them.
	Nearest string `json:"nearest,omitempty"`
	// Unrevealed, for a pass, lists the faults under which every vector would pass too.
	Unrevealed []string `json:"unrevealed,omitempty"`

	// Classes groups the failures, the largest group first.
	Classes []ClassCount `json:"classes,omitempty"`
	// Failures holds the first few failures, and the first of each class, by line.
	Failures []Failure `json:"failures,omitempty"`

	// These serve only to word the finding. shares has one for each fault of Cause.
	shares []share
	// lookalike is another function that the results fit, and leeway what passed without being compared.
	lookalike, leeway string
}

// ParseSpec gives the function and the mode that f.Spec names.
func (f File) ParseSpec() (softfloat.Function, softfloat.Mode, error) {
	settings, err := vector.Named(f.Spec)
	if err != nil || !settings.Has(vector.Function) {
		return softfloat.Function{}, softfloat.Mode{}, fmt.Errorf("%q names no TestFloat function and mode", f.Spec)
	}
	return settings.Spec.Function, settings.Spec.Mode, nil
}

// ClassCount is one group of failures.
type ClassCount struct {
	Class     Class `json:"class"`
	Count     int64 `json:"count"`
	FirstLine int64 `json:"first_line"`
}

// Failure is one failing vector.
type Failure struct {
	// ID is function:line.
	ID   string `json:"id"`
	Line int64  `json:"line"`
	// Got and Want are whole vectors, as TestFloat writes them.
	Got       string `json:"got"`
	Want      string `json:"want"`
	Class     Class  `json:"class"`
	Permitted bool   `json:"permitted,omitempty"`
}

// figuresOf adds up files. It keeps fewer of each one's failures the more files fail.
func figuresOf(files []File) Figures {
	figures := Figures{Files: files}
	failing := 0
	for _, file := range files {
		figures.add(file.Counts)
		failing += int(min(file.Failed, 1))
	}
	for i := range files {
		files[i].Failures = firstAndTypical(files[i].Failures, failuresEach(failing))
	}
	figures.Cause = commonCause(files)
	return figures
}

// failuresEach is how many failures a file keeps when so many files fail.
func failuresEach(failing int) int {
	const keptInAll = 1000
	return max(1, keptInAll/max(1, failing))
}

// firstAndTypical keeps n failures, which is at least one: the first of each class, then the earliest.
func firstAndTypical(failures []Failure, n int) []Failure {
	if len(failures) <= n {
		return failures
	}
	keep, seen := make([]bool, len(failures)), map[Class]bool{}
	// What breaks the target's own rules matters most, however late it comes.
	if i := slices.IndexFunc(failures, func(f Failure) bool { return !f.Permitted }); i >= 0 {
		keep[i], seen[failures[i].Class], n = true, true, n-1
	}
	for i, f := range failures {
		if !seen[f.Class] && n > 0 {
			keep[i], seen[f.Class], n = true, true, n-1
		}
	}
	var kept []Failure
	for i, f := range failures {
		if !keep[i] && n > 0 {
			keep[i], n = true, n-1
		}
		if keep[i] {
			kept = append(kept, f)
		}
	}
	return slices.Clip(kept)
}
