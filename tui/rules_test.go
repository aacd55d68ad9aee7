package tui

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/ulpscope/ulpscope/engine/numdiff"
)

const (
	savedRules = "rel = 1e-9\n"
	addedRule  = "\n[[rule]]\nlabel = 'x'\nignore = true\n"
)

// withUnsavedRule opens a tab under the rules of r.toml, and one more.
func withUnsavedRule(t *testing.T) *screen {
	l := newLab(t)
	l.write("r.toml", savedRules)
	r := request("")
	var err error
	r.Options, err = json.Marshal(numdiff.Options{Lockstep: true, Rules: &numdiff.Rules{Path: "r.toml", Text: savedRules, Added: []string{addedRule}}})
	l.must(err)
	return l.run(r).settle()
}

func TestQuittingOffersToSaveRules(t *testing.T) {
	for answer, want := range map[string]string{"s": savedRules + addedRule, "d": savedRules} {
		t.Run(answer, func(t *testing.T) {
			s := withUnsavedRule(t).press("q").expect("1 unsaved rule. Save to r.toml?").press("esc").lacks("unsaved rule")
			s.press("q", answer).awaitMessage("QuitMsg")
			if got := s.read("r.toml"); got != want {
				t.Errorf("the file holds %q, want %q", got, want)
			}
		})
	}
}

func TestNotesAreAskedAboutAfterRules(t *testing.T) {
	withUnsavedRule(t).press("m").settle().press("q", "s").await("marks and notes are not saved")
}

func TestRulesThatCannotBeSavedKeepTheWorkbenchOpen(t *testing.T) {
	s := withUnsavedRule(t)
	s.write("r.toml", "not rules\n")
	s.press("q", "s").await("can't save the rules").press("q").expect("1 unsaved rule")
}

func TestRerunReadsTheRulesAgain(t *testing.T) {
	s := withUnsavedRule(t)
	s.write("r.toml", "rel = \n")
	s.press("r").await("Can't rerun: r.toml: line 1")
	s.write("r.toml", "rel = 1e-3\n")
	s.press("r").await("Read again")
	s.must(os.Remove("r.toml"))
	s.press("r").until("a third run", func() bool { return s.runs.Load() == 3 }).settle()
	var options numdiff.Options
	s.must(json.Unmarshal(s.m.tab().request.Options, &options))
	if options.Rules.Text != "rel = 1e-3\n" || len(options.Rules.Added) != 1 || !options.Lockstep {
		t.Errorf("the options are %s", s.m.tab().request.Options)
	}
}
