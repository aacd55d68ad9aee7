package diff

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
)

const thermoRules = "# Ours.\nrel = 1e-6\n\n[[rule]]\nlabel = 'Press'\nrel = 1e-4\nreason = 'A barostat.'\n"

func compareUnderRules(t *testing.T) comparison {
	a, b := thermo()
	return compare(t, a, b, numdiff.Options{Rules: &numdiff.Rules{Path: "r.toml", Text: thermoRules}})
}

// agree presses a key that asks to use a file, and answers as the workbench would on a yes.
func (d *driver) agree(key string) {
	d.t.Helper()
	d.TypeAhead(key)
	wish, ok := d.Pending[0]().(panes.ChangeMsg)
	if !ok {
		d.t.Fatalf("%s asked for nothing", key)
	}
	d.Pending = nil
	done, err := wish.Do(d.t.Context())
	if err != nil {
		d.t.Fatal(err)
	}
	d.Tell(done)
	d.Flush()
}

func TestTheRuleIsNamedWithoutTheInputsToo(t *testing.T) {
	c := compareUnderRules(t)
	stored := newDriver(t, c, 80, 21)
	stored.Tell(panes.FindingMsg{Finding: c.finding})
	stored.Flush()
	for _, d := range []*driver{browse(t, c, 80, 21), stored} {
		d.isAt(120, "Press")
		d.Shows("outside rel 1e-4", "r.toml:4  A barostat.")
		d.Press("h")
		d.Shows("r.toml:2  everything else")
		d.Fits()
	}
}

func TestAddingRulesFromTheCursorAndSavingThem(t *testing.T) {
	d := browse(t, compareUnderRules(t), 100, 24)
	path := filepath.Join(d.request.Dir, "r.toml")
	const editedSince = thermoRules + "# A later thought.\n"
	if err := os.WriteFile(path, []byte(editedSince), 0o600); err != nil {
		t.Fatal(err)
	}
	d.Press("-")
	d.Shows("ignored", "Not saved  label 'Press'", "3 rules, 1 unsaved")
	d.Press("u")
	d.Shows("outside rel 1e-4")
	d.Press("+")
	d.Shows("within rel 9e-4")
	d.Press("e")
	d.isAt(700, "Energy")
	d.Press("-")
	if d.finding.Verdict != finding.Pass {
		t.Errorf("got %s", d.finding.Headline)
	}
	d.agree("W")
	d.Noticed("Saved 2 rules")
	d.Shows("r.toml:14  label 'Energy'")
	want := editedSince + "\n[[rule]]\nlabel = 'Press'\nrel = 9e-4\n\n[[rule]]\nlabel = 'Energy'\nignore = true\n"
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("saved\n%s", got)
	}
	if err := os.WriteFile(path, []byte("rel = 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	d.agree("R")
	d.Shows("within rel 1", "1 rule")
}

func TestIgnoringALineWithNoRulesFileYet(t *testing.T) {
	d := browse(t, compare(t, "x 1\nBuilt on host7\ny 2\n", "x 1\nBuilt on node2\ny 2\n", numdiff.Options{}), 80, 21)
	d.Press("-")
	d.Noticed(`Ignoring lines that match ^\s*Built\s+on`)
	if d.finding.Verdict != finding.Pass {
		t.Errorf("got %s", d.finding.Headline)
	}
	d.agree("W")
	if saved, err := numdiff.ReadRules(t.Context(), filepath.Join(d.request.Dir, numdiff.RulesName)); err != nil || saved.Text != d.options.Rules.Text {
		t.Errorf("got %+v, %v", saved, err)
	}
}

func TestGuestsChangeNoRules(t *testing.T) {
	d := browse(t, compareUnderRules(t), 80, 21)
	d.canRerun = false
	d.Rerun = func(finding.Request) { t.Error("a guest reran") }
	for _, key := range []string{"-", "+", "I", "u", "W", "R"} {
		d.Notice = ""
		d.Press(key)
		d.Noticed("Guests can't")
	}
}
