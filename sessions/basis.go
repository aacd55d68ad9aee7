package sessions

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// Basis identifies a run by what it read and how. A rerun replaces an entry's
// finding and keeps its marks, whose places and evidence may then be out of date.
type Basis struct {
	Options json.RawMessage `json:"options,omitempty"`
	// Inputs is empty for a run that had not finished.
	Inputs []finding.Input `json:"inputs,omitempty"`
}

// BasisOf is the basis of the run that made f.
func BasisOf(f *finding.Finding) *Basis {
	return &Basis{Options: f.Request.Options, Inputs: f.Inputs}
}

// Fits reports whether f may be of the run that b identifies.
func (b *Basis) Fits(f *finding.Finding) bool { return b.outdatedBy(f) == "" }

// outdatedBy says how b differs from the run that made f. It is empty if they may be the same.
func (b *Basis) outdatedBy(f *finding.Finding) string {
	switch {
	case b == nil:
		return ""
	case len(b.Inputs) > 0 && len(f.Inputs) > 0 && !slices.EqualFunc(b.Inputs, f.Inputs, sameBytes):
		return "from an earlier run, on other inputs"
	case !sameJSON(b.Options, f.Request.Options):
		return "from an earlier run, with other options"
	}
	return ""
}

func sameBytes(a, b finding.Input) bool {
	if a.SHA256 != "" && b.SHA256 != "" {
		return a.SHA256 == b.SHA256
	}
	return a.Size == b.Size && a.Modified.Equal(b.Modified)
}

// sameJSON looks past the spacing and escaping that storing changes.
func sameJSON(a, b json.RawMessage) bool {
	encodedA, _ := json.Marshal(a) // what is not JSON can't be stored either
	encodedB, _ := json.Marshal(b)
	return bytes.Equal(encodedA, encodedB)
}
