package diff

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestWorstListJumpsAndComesBack(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.Press("v")
	d.isAt(700, "Energy")
	d.Shows("1 of 23")
	if len(d.Selection().Evidence.Rows) != 5 {
		t.Errorf("a mark in the list would quote %+v", d.Selection().Evidence)
	}
	d.Press("j enter")
	d.isAt(700, "Press")
	d.Shows("gnu.log")
	d.Press("esc")
	d.Shows("2 of 23")
	d.Press("/3.1000001")
	d.isAt(100, "Temp")
	d.Press("f")
	d.Shows(" of 3")
}

func TestSummary(t *testing.T) {
	c := compareThermo(t)
	d := browse(t, c, 160, 50)
	d.Press("v v")
	for _, fact := range c.finding.Evidence.Facts {
		d.Shows(fact.Label)
	}
	d.Shows("▇ failing", "▒ tolerated")
	d.Tell(panes.SizeMsg{Width: 80, Height: 10})
	d.Shows("more lines")
	d.Press("G")
	d.Lacks("more line")
}

func TestColumns(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.Press("v v v /press enter")
	d.isAt(700, "Press")
	d.Press("esc F")
	d.isAt(120, "Press")
}

func TestErrorChart(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.Press("V")
	d.Shows("Relative error", "╌ rel 1e-6 ╌", "●", "Press, line 120")
	d.Press("f")
	d.Shows("Absolute error")
	d.Lacks("╌")
	d.Press("l")
	d.isAt(150, "Temp")
	d.Press("e enter")
	d.isAt(700, "Energy")
}

func TestToleranceKeepsPlaceAndOptions(t *testing.T) {
	a, b := thermo()
	options := rel("1e-6")
	options.Ignore, options.FailOnNaN = []string{"^#.*"}, true
	c := compare(t, a, b, options)
	d := browse(t, c, 100, 24)
	d.Press("e")
	_, before := d.Find("▶")
	d.Press("tabs_1")
	d.isAt(700, "Press")
	d.Shows("≈ within abs 1")
	if _, after := d.Find("▶"); after != before {
		t.Errorf("the cursor moved from line %d of the screen to %d", before, after)
	}
	got := d.options
	if d.request.Dir != c.request.Dir || got.Tolerance != (numdiff.Tolerance{Abs: "1"}) || !got.FailOnNaN || !slices.Equal(got.Ignore, options.Ignore) {
		t.Errorf("the new request is %+v, with %+v", d.request, got)
	}
	d.Press("tloose")
	d.Noticed("is not abs, rel")

	d.canRerun = false
	if _, ok := d.Prompt(panetest.Key("t")); ok {
		t.Error("a guest is asked for a tolerance")
	}
}

func TestStateComesBack(t *testing.T) {
	c := compareThermo(t)
	d := browse(t, c, 100, 24)
	d.Press("f :333 $ w v j")
	again := newDriver(t, c, 100, 24)
	again.Tell(panes.SourceMsg{Source: c.source}, panes.FindingMsg{Finding: c.finding}, panes.RestoreMsg{State: d.State()})
	again.Flush()
	for range 2 {
		if d.View() != again.View() {
			t.Fatalf("saved:\n%s\nrestored:\n%s", d.Screen(), again.Screen())
		}
		d.Press("esc")
		again.Press("esc")
	}
}

func TestDamagedStateIsHarmless(t *testing.T) {
	c := compareThermo(t)
	for _, state := range []string{
		`[]`, `{"view":"nonsense","filter":"x","worst":-4}`, `{"view":"error","stretch":99999}`, `{"view":"worst","worst":9223372036854775807}`,
		`{"cursor":{"row":-9,"y":-3,"place":{"input":7,"line":99999999,"column":-1}}}`, `{"cursor":{"row":9223372036854775807,"y":9223372036854775807}}`,
	} {
		d := browse(t, c, 80, 20)
		d.Tell(panes.RestoreMsg{State: json.RawMessage(state)})
		d.Flush()
		d.Fits()
		d.Press("j k enter esc esc :120")
		d.isAt(120, "Press")
	}
}

// stored is the finding as a session would give it back.
func stored(t *testing.T, c comparison, marks ...sessions.Mark) *driver {
	encoded, err := json.Marshal(c.finding)
	var f finding.Finding
	if err == nil {
		err = json.Unmarshal(encoded, &f)
	}
	if err != nil {
		t.Fatal(err)
	}
	d := newDriver(t, c, 100, 24)
	d.Tell(panes.MarksMsg{Marks: marks}, panes.FindingMsg{Finding: &f})
	d.Flush()
	return d
}

func TestStoredFindingShowsGapsAndMarks(t *testing.T) {
	c := compareThermo(t)
	live := browse(t, c, 100, 24)
	live.Press(":425")
	selected := live.Selection()
	mark := sessions.Mark{Place: selected.Place, Evidence: selected.Evidence, Note: "looks \x1b[2J odd"}

	d := stored(t, c, mark)
	d.isAt(120, "Press")
	d.Shows("stored excerpts", "not stored")
	d.Tell(panes.GoToMsg{Place: mark.Place})
	d.Flush()
	d.isAt(425, "")
	d.Shows("▶◆", `looks \x1b[2J odd`)
	d.Press(":375")
	d.Noticed("Line 375 is not stored")

	d.Press(":425")
	d.Tell(panes.SourceMsg{Source: c.source})
	d.Flush()
	d.isAt(425, "")
	d.Lacks("stored")
}

func TestMarkedLinesAreNotFolded(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 30)
	d.Press(":135")
	selected := d.Selection()
	d.Press(":120 c")
	d.Lacks("1350")
	d.Tell(panes.MarksMsg{Marks: []sessions.Mark{{Place: selected.Place, Evidence: selected.Evidence}}})
	d.Flush()
	d.Shows("◆   135 1350")
}
