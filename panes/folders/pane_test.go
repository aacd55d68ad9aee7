package folders

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

// bench is a pane on two folders, with a workbench that holds its wish to change files.
type bench struct {
	*panetest.Driver
	*pane
	t    *testing.T
	wish *panes.ChangeMsg
}

func (b *bench) Update(msg tea.Msg) tea.Cmd {
	if wish, ok := msg.(panes.ChangeMsg); ok {
		b.wish = &wish
		return nil
	}
	return b.pane.Update(msg)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeSuite(t *testing.T) finding.Request {
	t.Chdir(t.TempDir())
	log := func(temp string) string { return "Step Temp\n1 2.5\n2 " + temp + "\n" }
	for name, text := range map[string]string{
		"a/melt/log": log("3.0"), "b/melt/log": log("3.3"), "a/flow": log("3.0"), "b/flow": log("3.003"), "a/near": log("3.0"), "b/near": log("3.000001"),
		"a/same": log("3"), "b/same": log("3"), "b/new": log("7.25"), "a/image": "\x00\x01", "b/image": "\x00\x01",
	} {
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, []byte(text), 0o666))
	}
	request, err := folders.NewRequest("a", "b", folders.Options{Options: numdiff.Options{Tolerance: numdiff.Tolerance{Rel: "1e-6"}}})
	must(t, err)
	return request
}

func newBench(t *testing.T, request finding.Request, owner bool) *bench {
	b := &bench{t: t, pane: New(panes.Setup{Context: t.Context(), Request: request, Theme: theme.New(true, colorprofile.ANSI256), CanRerun: owner}).(*pane)}
	b.Driver = panetest.New(t, b, 80, 20)
	b.Rerun = b.run
	return b
}

func (b *bench) run(request finding.Request) {
	b.Tell(panes.StartMsg{Request: request})
	found, err := folders.Run(b.t.Context(), request, engine.Env{Browse: func(source any) { b.Tell(panes.SourceMsg{Source: source}) }})
	must(b.t, err)
	b.Tell(panes.ProgressMsg{}, panes.FindingMsg{Finding: found})
}

func started(t *testing.T) *bench {
	request := writeSuite(t)
	b := newBench(t, request, true)
	b.run(request)
	return b
}

func TestOpensEachFileAndComesBack(t *testing.T) {
	b := started(t)
	b.Shows("▶ ✗   melt/log", "only in b", "within tolerance", "1 of 6")
	b.Press("enter")
	b.Shows("‹ melt/log ✗", "3.3", "lines")
	b.Press("v esc") // the file's own pane has a use for this one
	b.Shows("‹ melt/log")
	b.Press("} }")
	b.Shows("‹ new", "7.25")
	b.Press("esc")
	b.Shows("▶ ✗   new")
	b.Press("/image enter")
	b.Noticed("no numbers to show")
	b.Press("f f")
	b.Lacks("near")
	b.Press("v")
	b.Shows("Missing files")
}

func TestOpensAnArrayInItsOwnPane(t *testing.T) {
	t.Chdir(t.TempDir())
	for side, data := range map[string]string{"a": "\x00\x07\x01", "b": "\x00\x07\x63"} {
		must(t, os.Mkdir(side, 0o777))
		must(t, os.WriteFile(side+"/u", []byte(data), 0o666))
	}
	request, err := folders.NewRequest("a", "b", folders.Options{Raw: arrays.Raw{DType: "uint8"}})
	must(t, err)
	b := newBench(t, request, true)
	b.run(request)
	b.Press("enter")
	b.Shows("‹ u ✗", "elements", "99")
	if here := b.Selection().Place; !strings.Contains(here.Label, "[2]") {
		t.Errorf("%+v", here)
	}
	b.Press("t1")
	b.Shows("‹ u ≈")
	b.Press("esc")
	b.Shows("▶ ≈   u")
}

func TestAToleranceIsForAllFiles(t *testing.T) {
	b := started(t)
	b.Press("enter t0.01")
	b.Shows("‹ melt/log ✗", "rel 0.01")
	b.Press("esc")
	b.Shows("≈   flow")
	b.Press("t0.5")
	b.Shows("▶ ≈   melt/log")
}

func TestRulesAreSharedByTheFiles(t *testing.T) {
	b := started(t)
	options, err := finding.OptionsOf[numdiff.Options](b.finding.Children[0].Request)
	must(t, err)
	options.Rules = &numdiff.Rules{Path: numdiff.RulesName, Added: []string{"[[rule]]\nlabel = 'Temp'\nrel = 0.5\n"}}
	changed, err := numdiff.NewRequest("a/melt/log", "b/melt/log", options)
	must(t, err)
	b.Press("enter")
	b.Tell(fromFile{b.inside, panes.RerunMsg{Request: changed}})
	b.Flush()
	b.Shows("‹ melt/log ≈")
	b.Press("backspace")
	b.Shows("≈   flow")

	b.Press("enter")
	b.Tell(panes.StartMsg{Request: writeSuite(t)})
	b.Press("t0.1")
	b.Noticed("still being applied")
}

func TestAcceptAsksFirst(t *testing.T) {
	b := started(t)
	b.Press("enter A")
	if text, _ := os.ReadFile("a/melt/log"); strings.Contains(string(text), "3.3") || b.wish == nil || b.wish.Verb != "overwrite" {
		t.Fatalf("the baseline is %q, and the wish %+v", text, b.wish)
	}
	done, err := b.wish.Do(t.Context())
	must(t, err)
	b.Tell(done)
	b.Shows("accepted", "▶ ✗   flow")
	b.Flush()
	b.Shows("✓   melt/log", "▶ ✗   flow")
}

func TestStoredEvidenceAndGuests(t *testing.T) {
	live := started(t)
	for owner, notice := range map[bool]string{false: "Guests can't", true: "stored evidence"} {
		b := newBench(t, live.finding.Request, owner)
		b.Tell(panes.FindingMsg{Finding: live.finding})
		b.Press("enter A")
		b.Shows("‹ melt/log", "3.3", "stored excerpts")
		if b.Noticed(notice); b.wish != nil {
			t.Error(b.wish.Question)
		}
		b.Tell(panes.SourceMsg{Source: live.live})
		b.Flush()
		b.Lacks("stored excerpts")
	}
}

func TestMarksAndStateLeadIntoAFile(t *testing.T) {
	b := started(t)
	b.Press("j enter")
	here, state := b.Selection(), b.State()
	if here.Place.Line != 3 || here.Place.Label != "flow: Temp" {
		t.Fatalf("%+v", here.Place)
	}
	b.Tell(panes.MarksMsg{Marks: []sessions.Mark{{Place: here.Place, Evidence: here.Evidence, Note: "drifts"}}})
	b.Press("{")
	b.Lacks("drifts")
	b.Press("esc")
	b.Shows("✗◆  flow")
	b.Tell(panes.GoToMsg{Place: here.Place})
	b.Flush()
	b.Shows("‹ flow", "drifts")

	again := newBench(t, b.finding.Request, true)
	again.Tell(panes.FindingMsg{Finding: b.finding}, panes.RestoreMsg{State: state})
	if again.Flush(); again.Selection().Place != here.Place {
		t.Errorf("restored to %+v", again.Selection().Place)
	}
}

func TestAnyKeysAtAnySizeOnAnyFinding(t *testing.T) {
	live := started(t)
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("j k G g e E f v enter enter esc } { A /o n N l backspace")
	for round := range 30 {
		b := newBench(t, live.finding.Request, true)
		damaged := *live.finding
		if round%2 == 0 {
			damaged.Figures = panetest.Damage(damaged.Figures, random)
		} else {
			b.Tell(panes.SourceMsg{Source: live.live})
		}
		b.Press("enter A j")
		b.Tell(panes.FindingMsg{Finding: &damaged}, panes.RestoreMsg{State: fmt.Appendf(nil, `{"file":"flow","inside":true,"pane":%d}`, round)})
		for range 25 {
			b.Tell(panes.SizeMsg{Width: 1 + random.IntN(200)>>random.IntN(6), Height: 1 + random.IntN(60)>>random.IntN(5)})
			b.Press(words[random.IntN(len(words))])
			b.Fits()
			b.Selection()
			b.Help()
		}
	}
}
