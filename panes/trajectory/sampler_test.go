package trajectory

import (
	"bytes"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/marked"
)

func TestEnterDescendsToTheBits(t *testing.T) {
	f, source := sampled(t)
	for _, source := range []any{source, nil} {
		d := show(t, f, source, 80, 19)
		d.Shows("─ iteration 4 ─", "├metric─", "├sampling─", "warm-up · step size ≈0.5")
		first := d.Screen()
		d.Press("enter")
		d.Shows("iteration 4 › leapfrog steps", "bits differ", "the draw", "─ step 2 ─")
		d.Press("enter")
		d.Shows("step 2 › operation", "log on line 12 of m.stan", "12 │ target += log(sigma);", "│           ^", "0.4054651081081644", "log in float32")
		if text := d.pane.Selection().Text; !strings.Contains(text, "models/m.stan:12:13") {
			t.Errorf("copies %q", text)
		}
		d.Press("enter")
		d.Shows("operation › bits", "f64")
		if d.Press("esc esc esc"); d.Screen() != first {
			t.Errorf("three steps back give\n%s", d.Screen())
		}
	}
}

func TestTheDecision(t *testing.T) {
	f, source := sampled(t)
	for _, source := range []any{source, nil} {
		d := show(t, f, source, 80, 19)
		d.Press("d")
		d.Shows("─ iteration 555 ─", "0.02 from the line")
		d.Press("enter")
		d.Shows("decision differs", "0.02", "a depth 3, 7 steps", "b depth 4, 15 steps", "─ step 7 ─")
		d.Press("e")
		d.Shows("a has stopped", "Only one side took this step")
		d.Press("e")
		d.Shows("b's draw", "─ step 11 ─")
	}
}

func TestAnEarlyPartingOpensZoomed(t *testing.T) {
	f, source := sampled(t)
	f.Figures = bytes.ReplaceAll(f.Figures, []byte(`"iteration":555`), []byte(`"iteration":20`))
	d := show(t, f, source, 80, 19)
	d.Shows("zoom ×50", "decision")
	d.Press("v v")
	d.Shows("zoom ×50", "▁▂▃▄▅▆▇")
	d.Press("esc")
	d.Press("0")
	d.Lacks("zoom")
	d.Press("esc")
	d.Shows("zoom ×50")
	d.Press("G esc")
	d.Lacks("zoom")
}

func TestAnyIterationOpensOnlyWhileLive(t *testing.T) {
	f, source := sampled(t)
	d := show(t, f, source, 80, 19)
	d.Press(":77 enter l j enter")
	d.Shows("iteration 78 › step 3 › operation", "1.75")
	d.Press("h h")
	d.Shows("operation of the model differs there")
	d.Press("esc esc")
	d.Shows("─ iteration 78 ─")

	d = show(t, f, nil, 80, 19)
	d.Press("G enter")
	d.Noticed("iteration 4 and 555 only")
	d.Tell(panes.GoToMsg{Place: finding.Place{Key: marked.FirstDescent}})
	d.Press("l enter")
	d.Shows("iteration 555 › step 2 › operation")
}

func TestAReplayNeverHoldsUpLeaving(t *testing.T) {
	f, source := sampled(t)
	d := show(t, f, source, 80, 19)
	d.Press(":77")
	d.TypeAhead("enter j")
	d.Shows("Running this iteration again")
	d.TypeAhead("esc")
	d.Shows("─ iteration 77 ─")
	d.Flush()
	d.Shows("─ iteration 77 ─")

	source.broken = true
	d = show(t, f, source, 80, 19)
	d.Press("l enter")
	d.Noticed("the device is gone")
	d.Press("enter j b e")
	d.Shows("could not be run again")
}

func TestWarmup(t *testing.T) {
	f, source := sampled(t)
	d := show(t, f, source, 80, 19)
	d.Click("warm-up")
	d.Shows("Step size by iteration", "window 1, iterations 1 to 200")
	d.Press("l j")
	d.Shows("window 2, iterations 201 to 1,000", "▶ M⁻¹ sigma  ", "b = 2 a", "M⁻¹ mu")
	d.Press("f")
	d.Lacks("M⁻¹ mu")
	d.Press("enter")
	d.Shows("─ iteration 201 ─", "zoom")
	d.Lacks("├sampling")
}

func TestDivergences(t *testing.T) {
	f, _ := sampled(t)
	d := show(t, f, nil, 80, 19)
	d.Click("divergences")
	d.Shows("2 of 4,000 diverged", "1 of 4,000 diverged", "↑ mu  → sigma", "×", "●", "Energy error 2500 after 9 steps, at sigma 0.5, mu 1", "On cpu they gather")
	d.Press("e e f")
	d.Shows("b, chain 3, iteration 1,234", "Energy error +Inf", "On cpu+f32log they gather", "↑ tau")
	d.Press("e")
	d.Noticed("no further")
	d.Click("1,100")
	d.Shows("a, chain 1, iteration 1,100")
}

func TestAFlungTransitionDoesNotSqueezeTheDraws(t *testing.T) {
	for _, c := range []struct {
		draws []finding.Float
		want  finding.Axis
	}{
		{[]finding.Float{-2, 2}, finding.Axis{Min: -2, Max: 4}},
		{[]finding.Float{0.5, 20}, finding.Axis{Min: 0.25, Max: 40, Log: true}},
	} {
		if got := axisOver(c.draws, []finding.Float{0.25, 1e21, missing}); got != c.want {
			t.Errorf("over %v, got %+v, want %+v", c.draws, got, c.want)
		}
	}
}

func TestMarksAndSessionsComeBackToEveryPlace(t *testing.T) {
	f, source := sampled(t)
	for _, keys := range []string{"+ + e e j", "v j", "v v f j", "v v v l", "V V j", "V V l", "enter j j", ":90 enter j enter"} {
		d := show(t, f, source, 100, 30)
		d.Press(keys)
		restored := show(t, f, source, 100, 30)
		restored.Tell(panes.RestoreMsg{State: d.pane.State()})
		if restored.Flush(); restored.pane.Selection().Text != d.pane.Selection().Text || restored.pane.Rule(100) != d.pane.Rule(100) || restored.pane.zoom != d.pane.zoom {
			t.Errorf("after %s, a session restores\n%s\nfor\n%s", keys, restored.Screen(), d.Screen())
		}
		mark := d.mark("a remark of mine")
		d.Shows("a remark of mine")
		other := show(t, f, source, 100, 30)
		other.Tell(panes.GoToMsg{Place: mark.Place})
		if other.Flush(); other.pane.Selection().Place != mark.Place {
			t.Errorf("after %s, the mark on %+v leads to %+v", keys, mark.Place, other.pane.Selection().Place)
		}
	}
}
