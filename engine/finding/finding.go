// Package finding holds what every analysis takes and returns. A [Request]
// goes in and a [Finding] comes out. Both are plain data, so panes, reports
// and sessions work on them without knowing the analysis.
package finding

import (
	"encoding/json"
	"fmt"
	"time"
)

// Verdict is the answer to "does it matter?".
type Verdict string

// The verdicts. Trouble means that the analysis could not be carried out.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
	Trouble      Verdict = "trouble"
)

// ExitStatus is the process status for v. An unknown verdict is trouble.
func (v Verdict) ExitStatus() int {
	switch v {
	case Pass:
		return 0
	case Fail:
		return 1
	case Inconclusive:
		return 3
	default:
		return 2
	}
}

// Worst is the verdict that stands for all of verdicts: trouble before fail
// before inconclusive before pass. No verdict at all is inconclusive.
func Worst(verdicts ...Verdict) Verdict {
	seen := map[int]bool{}
	for _, v := range verdicts {
		seen[v.ExitStatus()] = true
	}
	for _, v := range []Verdict{Trouble, Fail, Inconclusive, Pass} {
		if seen[v.ExitStatus()] {
			return v
		}
	}
	return Inconclusive
}

// Request is all that is needed to run an analysis again.
type Request struct {
	Kind string `json:"kind"`
	// Inputs are named as the user named them: a path, "-" or host:path.
	Inputs []string `json:"inputs,omitempty"`
	// Roles name the inputs for people, such as "Model" and "Data", where each has its own part.
	Roles []string `json:"roles,omitempty"`
	// Options is the analysis's own option struct.
	Options json.RawMessage `json:"options,omitempty"`
	// Dir is the folder that relative paths start from; empty is the current one.
	Dir string `json:"dir,omitempty"`
	// Command is the equivalent command line, for people to read. It is never run.
	Command []string `json:"command,omitempty"`
}

// Origin says where an input's bytes came from, and so whether they can be read again.
type Origin string

// The origins of an input.
const (
	LocalFile Origin = "file"
	Stream    Origin = "stream"   // standard input or a pipe
	Remote    Origin = "remote"   // host:path, through ssh
	Provided  Origin = "provided" // handed over by the program, as the demo's are
	// Folder is a local folder. Its size is that of the files that were compared,
	// and its hash is made from their names and hashes by the analysis itself.
	Folder Origin = "folder"
)

// Input describes one input as it was when it was read.
type Input struct {
	Name   string `json:"name"`
	Origin Origin `json:"origin"`
	// Path is absolute, and set for local files and folders only.
	Path string `json:"path,omitempty"`
	// Size and SHA256 are of the bytes as stored, before any decompression.
	// SHA256 is filled in only for saving.
	Size     int64     `json:"size"`
	SHA256   string    `json:"sha256,omitempty"`
	Modified time.Time `json:"modified,omitzero"`
}

// Finding is the result of one analysis. Its JSON form is in json.go.
type Finding struct {
	Kind    string  `json:"kind"`
	Verdict Verdict `json:"verdict"`
	// Headline is the answer, as a colleague would say it.
	Headline string `json:"headline"`
	// Figures is the analysis's own struct of results, as a JSON object.
	Figures json.RawMessage `json:"-"`
	Request Request         `json:"request"`
	Inputs  []Input         `json:"inputs,omitempty"`
	// Device names the processor or GPU, where the result depends on it.
	Device   string     `json:"device,omitempty"`
	Evidence Evidence   `json:"evidence,omitzero"`
	Children []*Finding `json:"children,omitempty"`
	// Carry is what a shard keeps for merging, in its analysis's own form. Sessions hold it, and reports leave it out.
	Carry json.RawMessage `json:"carry,omitempty"`
}

// Troubled is the finding for a request that ended in err. It takes the place
// of a result in a report, so that a stale pass is never left behind.
func Troubled(request Request, err error) *Finding {
	return &Finding{Kind: request.Kind, Verdict: Trouble, Headline: err.Error(), Request: request}
}

// SetFigures stores figures, which must encode as a JSON object.
func (f *Finding) SetFigures(figures any) error {
	encoded, err := json.Marshal(figures)
	if err != nil {
		return fmt.Errorf("encoding the figures of a %s finding: %w", f.Kind, err)
	}
	f.Figures = encoded
	return nil
}

// FiguresOf decodes the figures of f into its analysis's struct.
func FiguresOf[T any](f *Finding) (T, error) {
	return decode[T](f.Figures, "the figures of a "+f.Kind+" finding")
}

// OptionsOf decodes the options of r into its analysis's struct.
func OptionsOf[T any](r Request) (T, error) {
	return decode[T](r.Options, "the options of a "+r.Kind+" request")
}

func decode[T any](encoded json.RawMessage, what string) (T, error) {
	var value T
	if len(encoded) == 0 {
		return value, nil
	}
	if err := json.Unmarshal(encoded, &value); err != nil {
		return value, fmt.Errorf("reading %s: %w", what, err)
	}
	return value, nil
}
