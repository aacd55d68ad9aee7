package diff

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestWorstListJumpsAndComesBack(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.press("v")
	d.isAt(700, "Energy")
	d.shows("1 of 23")
	if len(d.Selection().Evidence.Rows) != 5 {
		t.Errorf("a mark in the list would quote %+v", d.Selection().Evidence)
	}
	d.press("j enter")
	d.isAt(700, "Press")
	d.shows("gnu.log")
	d.press("esc")
	d.shows("2 of 23")
	d.press("/3.1000001")
	d.isAt(100, "Temp")
	d.press("f")
	d.shows(" of 3")
}

func TestSummary(t *testing.T) {
	c := compareThermo(t)
	d := browse(t, c, 160, 50)
	d.press("v v")
	for _, fact := range c.finding.Evidence.Facts {
		d.shows(fact.Label)
	}
	d.shows("▇ failing", "▒ tolerated")
	d.tell(panes.SizeMsg{Width: 80, Height: 10})
	d.shows("more lines")
	d.press("G")
	d.lacks("more line")
}

func TestColumns(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.press("v v v /press enter")
	d.isAt(700, "Press")
	d.press("esc F")
	d.isAt(120, "Press")
}

func TestErrorChart(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.press("V")
	d.shows("Relative error", "╌ rel 1e-6 ╌", "●", "Press, line 120")
	d.press("f")
	d.shows("Absolute error")
	d.lacks("╌")
	d.press("l")
	d.isAt(150, "Temp")
	d.press("e enter")
	d.isAt(700, "Energy")
}

func TestToleranceKeepsPlaceAndOptions(t *testing.T) {
	a, b := thermo()
	options := rel("1e-6")
	options.Ignore, options.FailOnNaN = []string{"^#.*"}, true
	c := compare(t, a, b, options)
	d := browse(t, c, 100, 24)
	d.press("e")
	_, before := d.find("▶")
	d.press("tabs_1")
	d.isAt(700, "Press")
	d.shows("≈ within abs 1")
	if _, after := d.find("▶"); after != before {
		t.Errorf("the cursor moved from line %d of the screen to %d", before, after)
	}
	got := d.options
	if d.request.Dir != c.request.Dir || got.Tolerance != (numdiff.Tolerance{Abs: "1"}) || !got.FailOnNaN || !slices.Equal(got.Ignore, options.Ignore) {
		t.Errorf("the new request is %+v, with %+v", d.request, got)
	}
	d.press("tloose")
	d.noticed("is not abs, rel")

	d.canRerun = false
	if _, ok := d.Prompt(press("t")); ok {
		t.Error("a guest is asked for a tolerance")
	}
}

func TestStateComesBack(t *testing.T) {
	c := compareThermo(t)
	d := browse(t, c, 100, 24)
	d.press("f :333 $ w v j")
	again := newDriver(t, c, 100, 24)
	again.tell(panes.SourceMsg{Source: c.source}, panes.FindingMsg{Finding: c.finding}, panes.RestoreMsg{State: d.State()})
	again.flush()
	for range 2 {
		if d.View() != again.View() {
			t.Fatalf("saved:\n%s\nrestored:\n%s", d.screen(), again.screen())
		}
		d.press("esc")
		again.press("esc")
	}
}

func TestDamagedStateIsHarmless(t *testing.T) {
	c := compareThermo(t)
	for _, state := range []string{
		`[]`, `{"view":"nonsense","filter":"x","worst":-4}`, `{"view":"error","stretch":99999}`, `{"view":"worst","worst":9223372036854775807}`,
		`{"cursor":{"row":-9,"y":-3,"place":{"input":7,"line":99999999,"column":-1}}}`, `{"cursor":{"row":9223372036854775807,"y":9223372036854775807}}`,
	} {
		d := browse(t, c, 80, 20)
		d.tell(panes.RestoreMsg{State: json.RawMessage(state)})
		d.flush()
		d.fits()
		d.press("j k enter esc esc :120")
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
	d.tell(panes.MarksMsg{Marks: marks}, panes.FindingMsg{Finding: &f})
	d.flush()
	return d
}

func TestStoredFindingShowsGapsAndMarks(t *testing.T) {
	c := compareThermo(t)
	live := browse(t, c, 100, 24)
	live.press(":425")
	selected := live.Selection()
	mark := sessions.Mark{Place: selected.Place, Evidence: selected.Evidence, Note: "looks \x1b[2J odd"}

	d := stored(t, c, mark)
	d.isAt(120, "Press")
	d.shows("stored excerpts", "not stored")
	d.tell(panes.GoToMsg{Place: mark.Place})
	d.flush()
	d.isAt(425, "")
	d.shows("▶◆", `looks \x1b[2J odd`)
	d.press(":375")
	d.noticed("Line 375 is not stored")

	d.press(":425")
	d.tell(panes.SourceMsg{Source: c.source})
	d.flush()
	d.isAt(425, "")
	d.lacks("stored")
}

func TestMarkedLinesAreNotFolded(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 30)
	d.press(":135")
	selected := d.Selection()
	d.press(":120 c")
	d.lacks("1350")
	d.tell(panes.MarksMsg{Marks: []sessions.Mark{{Place: selected.Place, Evidence: selected.Evidence}}})
	d.flush()
	d.shows("◆   135 1350")
}
