package finding

import "encoding/json"

// Case is the result for one of the many things that a finding judges, such as
// the files of a folder. Reports for CI give each its own test case.
type Case struct {
	Name     string  `json:"name"`
	Verdict  Verdict `json:"verdict"`
	Headline string  `json:"headline"`
	// Skipped says that there was nothing to judge, so the case has no part in the finding's verdict.
	Skipped bool `json:"skipped,omitempty"`
	// Child is the index of the child finding with the case's evidence, if that was kept.
	Child *int `json:"child,omitempty"`
}

// Cases reads the figure that [Evidence.CasesIn] names. It is nil if there is none, or a damaged one.
func (f *Finding) Cases() []Case {
	var figures map[string]json.RawMessage
	var cases []Case
	if f.Evidence.CasesIn == "" || json.Unmarshal(f.Figures, &figures) != nil || json.Unmarshal(figures[f.Evidence.CasesIn], &cases) != nil {
		return nil
	}
	return cases
}

// OnlyTrouble reports that f has no result. A finding with cases keeps the others when one is in trouble.
func (f *Finding) OnlyTrouble() bool { return Worst(f.Verdict) == Trouble && f.Evidence.CasesIn == "" }
