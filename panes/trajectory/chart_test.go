package trajectory

import (
	"math"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/panes"
)

func TestOpensOnTheFirstDifference(t *testing.T) {
	f, source := chaos(t)
	for _, source := range []any{source, nil} {
		d := show(t, f, source, 80, 19)
		d.Shows("─ step 40 ─", "The first difference, in y.", "▶    y", "one rounding")
		d.Press("enter")
		d.Shows("3 ULPs", "y, step 40")
	}
}

func TestStepping(t *testing.T) {
	f, source := chaos(t)
	d := show(t, f, source, 80, 19)
	for _, move := range []struct{ keys, step string }{
		{"l l", "60"}, {"h", "50"}, {"G l", "20,000"}, {"g h", "10"}, {"L", "1,010"}, {"+ + H", "760"}, {":12,345", "12,350"}, {":1e9", "20,000"},
	} {
		d.Press(move.keys)
		d.Shows("─ step " + move.step + " ─")
	}
	d.Press(":soon")
	d.Noticed("give a number")
}

func TestEVisitsEachPowerOfTen(t *testing.T) {
	f, source := chaos(t)
	for _, source := range []any{source, nil} {
		d := show(t, f, source, 80, 19)
		d.Press("g e")
		visited := map[int64]bool{}
		for ; d.Notice == ""; d.Press("e") {
			visited[d.pane.current.Row] = true
		}
		crossings := d.pane.figures.Crossings
		for _, c := range crossings {
			if !visited[c.Row] {
				t.Errorf("e missed 1e%d on row %d", c.Power, c.Row)
			}
		}
		if len(visited) < 10 || len(visited) > len(crossings)+1 {
			t.Errorf("e stopped %d times for %d crossings", len(visited), len(crossings))
		}
		d.Shows("The error first reaches ")
		d.Press(strings.Repeat("E ", len(visited)))
		d.Noticed("Nothing differs before this")
		d.Shows("─ step 40 ─")
	}
}

func TestZoomFollowsTheCursor(t *testing.T) {
	f, source := chaos(t)
	d := show(t, f, source, 80, 19)
	d.Press("+ + +")
	d.Shows("zoom ×8", "2,000")
	d.Lacks("20,000")
	d.Press("G")
	d.Shows("zoom ×8", "19,000")
	d.Press(strings.Repeat("+ ", 20))
	if got := d.pane.shown(); got != (span{2000 - closestZoom, 2000}) {
		t.Errorf("the closest zoom is %v", got)
	}
	d.Press(strings.Repeat("- ", 8))
	d.Lacks("zoom")
	d.Tell(tea.MouseWheelMsg{Y: 3, Button: tea.MouseWheelUp})
	d.Shows("zoom ×2")
	d.Press("esc")
	d.Lacks("zoom")
}

func TestColumns(t *testing.T) {
	f, source := chaos(t)
	d := show(t, f, source, 80, 24)
	d.Press("f")
	d.Shows("differing columns")
	d.Lacks("mass")
	d.Press("f /mass e e e")
	d.Press("/mass L L")
	d.Shows("▶    mass")
	d.Press("/nothing")
	d.Noticed("Nothing matches")
	d.Press("esc")
	if v, _ := d.pane.chosenValue(); v != d.pane.current.Values[0] {
		t.Errorf("the cursor is on %+v, not on the worst of %+v", v, d.pane.current.Values)
	}
}

func TestOverlayAndHeatReadWithoutColour(t *testing.T) {
	f, source := chaos(t)
	for _, source := range []any{source, nil} {
		d := show(t, f, source, 80, 19)
		d.Press("v G")
		d.Shows("y by step")
		if plot := strings.Join(strings.Split(d.Screen(), "\n")[2:9], ""); !strings.Contains(plot, "b") {
			t.Errorf("the lines have no letters:\n%s", d.Screen())
		}
		d.Press("v")
		d.Shows("▶ y", "▁▂", "▆▇")
	}
	d := show(t, f, source, 80, 19)
	d.Press("v v")
	d.Shows("mass │", "·····")
	d.Press("f")
	d.Lacks("mass")
}

func TestATallScreenHasTheOverlayUnderTheError(t *testing.T) {
	f, source := chaos(t)
	d := show(t, f, source, 200, 56)
	d.Press(":9000 /z")
	d.Shows("Error by step", "z by step")
	var cursors []int
	for line := range strings.Lines(d.Screen()) {
		if at := slices.Index([]rune(line), '▲'); at >= 0 {
			cursors = append(cursors, at)
		}
	}
	if len(cursors) != 2 || cursors[0] != cursors[1] {
		t.Errorf("the cursors are in columns %v", cursors)
	}
}

func TestClicks(t *testing.T) {
	f, source := chaos(t)
	d := show(t, f, source, 100, 24)
	x, _ := d.Find("10,000")
	d.Tell(tea.MouseClickMsg{X: x + 3, Y: 4, Button: tea.MouseLeft})
	d.Flush()
	if step := d.pane.current.Step; math.Abs(float64(step)-10000) > 250 {
		t.Errorf("a click over 10,000 went to step %v", step)
	}
	d.Click("mass")
	d.Shows("▶    mass")
	d.Click("heat")
	d.Click("z    │")
	d.Shows("▶ z")
	d.Click("summary")
	d.Lacks("─ step")
}

func TestOnsets(t *testing.T) {
	f, source := compare(t, "step", 300, 1, func(row int, s *[3]float64) {
		if lastBits(row, s); row == 99 {
			s[2] = math.NaN()
		}
	})
	d := show(t, f, source, 80, 19)
	d.Shows("─ step 100 ─", "z stops being finite", "▶    z", "✗✗✗")
	d.Press("v v")
	d.Shows("×××")
}

func TestIdenticalSeriesOpenOnTheOverlay(t *testing.T) {
	f, source := compare(t, "step", 50, 1, func(int, *[3]float64) {})
	d := show(t, f, source, 80, 19)
	d.Shows("x by step")
	d.Press("e")
	d.Noticed("no difference")
	d.Press("V")
	d.Shows("no difference here")
}

func TestAMarkReachesAStepThatWasNotKept(t *testing.T) {
	f, source := chaos(t)
	figures, _ := finding.FiguresOf[trajectory.Figures](f)
	d := show(t, f, source, 80, 19)
	d.Press(":5000")
	for newStored(f, &figures).near(d.pane.row, 1) == d.pane.row {
		d.Press("l")
	}
	d.Press("/z")
	mark, step := d.mark("look here"), d.pane.stepName(d.pane.current.Step)
	d.Shows("◆  z", "look here")
	if s := d.pane.Selection(); !strings.HasPrefix(s.Text, "z at "+step+": a ") || len(s.Evidence.Rows[0].Lines) != 2 {
		t.Errorf("the selection is %+v", s)
	}

	d = show(t, f, nil, 80, 19)
	d.Tell(panes.MarksMsg{Marks: append(d.pane.marks, mark)}, panes.GoToMsg{Place: mark.Place})
	d.Flush()
	d.Shows("stored steps", step, "look here")
	d.Tell(panes.SourceMsg{Source: source})
	d.Flush()
	d.Shows(step, "▶ ◆  z")
	d.Lacks("stored steps")
}

func TestARerunKeepsTheCursor(t *testing.T) {
	f, source := chaos(t)
	d := show(t, f, source, 80, 19)
	d.Press(":700 v")
	before := d.Screen()
	d.Tell(panes.StartMsg{})
	d.Shows("at the end of the run")
	d.Tell(panes.SourceMsg{Source: source}, panes.FindingMsg{Finding: f})
	if d.Flush(); d.Screen() != before {
		t.Errorf("got\n%s\nwant\n%s", d.Screen(), before)
	}
}

func TestAToleranceIsNamed(t *testing.T) {
	a, b := lorenz("step", 400, 10, func(int, *[3]float64) {}), lorenz("step", 400, 10, lastBits)
	f, source, err := trajectory.Compare(t.Context(), a, b, trajectory.Options{Rel: "1e-12"})
	if err != nil {
		t.Fatal(err)
	}
	show(t, f, source, 80, 19).Shows("─ rel 1e-12 ─", "The first difference outside rel 1e-12, in ")
}
