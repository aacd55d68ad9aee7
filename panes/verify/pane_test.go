package verify

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

const funnel = `parameters { real v; vector[2] x; }
model {
  v ~ normal(0, 3);
  x ~ normal(0, exp(v / 2));
}
`

var shared struct {
	sync.Once
	finding *finding.Finding
	source  any
	err     error
}

// verified is a real run, in which one side rounds exp and log to float32.
func verified(t *testing.T) (*finding.Finding, any) {
	t.Helper()
	shared.Do(func() {
		program, options := filepath.Join(t.TempDir(), "funnel.stan"), verify.Defaults()
		options.Backends, options.Sampling.Seed = "cpu,cpu+f32log", 1
		options.Sampling.Chains, options.Sampling.Warmup, options.Sampling.Draws = 2, 200, 200
		if shared.err = os.WriteFile(program, []byte(funnel), 0o600); shared.err != nil {
			return
		}
		var request finding.Request
		if request, shared.err = verify.NewRequest(program, options); shared.err == nil {
			shared.finding, shared.err = verify.Run(context.WithoutCancel(t.Context()), request, engine.Env{Browse: func(live any) { shared.source = live }})
		}
	})
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.finding, shared.source
}

type driver struct {
	*panetest.Driver
	pane panetest.Pane
}

func show(t *testing.T, f *finding.Finding, source any, width, height int) driver {
	p := New(panes.Setup{Context: t.Context(), Request: finding.Request{Kind: f.Kind}, Theme: theme.New(true, colorprofile.ANSI256)}).(panetest.Pane)
	d := driver{panetest.New(t, p, width, height), p}
	d.Tell(panes.SourceMsg{Source: source}, panes.FindingMsg{Finding: f})
	d.Flush()
	return d
}

func TestFromTheOverviewToTheBits(t *testing.T) {
	f, source := verified(t)
	for _, source := range []any{source, nil} {
		d := show(t, f, source, 80, 19)
		d.Shows("Probe", "Determinism", "Trajectory", "Parity", "a cpu · b cpu+f32log")
		d.Press("/trajectory esc")
		overview := d.Screen()
		d.Press("enter")
		d.Shows("‹ Trajectory", "─ iteration 1 ─")
		d.Press("enter enter")
		d.Shows("iteration 1 › the start › operation", "on line 4 of funnel.stan", "x ~ normal(0, exp(v / 2));", "in float32")
		d.Press("enter")
		d.Shows("› bits")
		if d.Press("esc esc esc esc"); d.Screen() != overview {
			t.Errorf("four steps back give\n%s", d.Screen())
		}
		d.Press("g d")
		d.Shows("iteration 1 › leapfrog steps")
		d.Press("d")
		d.Shows("decision differs")
	}
}

func TestALiveRunOpensAnyIteration(t *testing.T) {
	f, source := verified(t)
	d := show(t, f, source, 100, 30)
	d.Press("d :333 enter g j enter")
	d.Shows("iteration 333 › step 1 › operation", "funnel.stan")
}

func TestEscapeTypedAheadGoesUpOneLevel(t *testing.T) {
	f, source := verified(t)
	d := show(t, f, source, 80, 19)
	d.TypeAhead("d enter esc esc l")
	d.Flush()
	d.Shows("‹ Trajectory", "─ iteration 2 ─")
}

func TestEachAxisOpens(t *testing.T) {
	f, source := verified(t)
	d := show(t, f, source, 80, 19)
	d.Press("g")
	for _, want := range []string{"The first operation that differs", "‹ Determinism", "warm-up", "contracts"} {
		d.Press("enter")
		d.Shows(want)
		d.Press("esc j")
		d.Lacks("‹")
	}
	d.Click("Probe")
	d.Click("Probe")
	d.Click(" gradient ")
	d.Shows("d/d x[2]")
	d.Click("‹")
	d.Shows("Determinism")
}

func TestMarksAndSessionsReachIntoTheAxes(t *testing.T) {
	f, source := verified(t)
	for _, keys := range []string{"g j", "g enter", "g enter v j j", "d j", "d enter", "G enter j"} {
		d := show(t, f, source, 100, 30)
		d.Press(keys)
		place := d.pane.Selection().Place
		for name, msg := range map[string]tea.Msg{"session": panes.RestoreMsg{State: d.pane.State()}, "mark": panes.GoToMsg{Place: place}} {
			other := show(t, f, source, 100, 30)
			other.Tell(panes.MarksMsg{Marks: []sessions.Mark{{Place: place, Note: "a remark of mine"}}}, msg)
			if other.Flush(); other.pane.Selection().Place != place {
				t.Errorf("after %s, the %s for %+v leads to %+v", keys, name, place, other.pane.Selection().Place)
			}
			other.Shows("a remark of mine")
		}
	}
}

func TestTheProbeShowsWhileTheChainsRun(t *testing.T) {
	f, source := verified(t)
	d := show(t, f, source, 80, 19)
	d.Tell(panes.StartMsg{})
	d.Lacks("✓ Probe")
	d.Tell(panes.SourceMsg{Source: f.Children[0]})
	d.Shows("✓ Probe", "float32 rounding", "⋯ Parity")
}

func TestAnAxisInTroubleStaysShut(t *testing.T) {
	f, _ := verified(t)
	troubled := *f
	troubled.Children = []*finding.Finding{{Kind: "probe", Verdict: finding.Trouble, Headline: "no device"}}
	d := show(t, &troubled, nil, 80, 19)
	d.Shows("! Probe", "no device", "Not run.")
	d.Press("g enter")
	d.Noticed("no result")
}

func TestALoneProbe(t *testing.T) {
	f, _ := verified(t)
	d := show(t, f.Children[0], nil, 80, 19)
	d.Shows("on line 4 of funnel.stan", "|Δgradient|")
	d.Press("enter")
	d.Shows("f64")
	d.Press("esc v /x[2]")
	d.Shows("─ d/d x[2] ─", "At x[2] = ", "Finite differences give")
	if text := d.pane.Selection().Text; !strings.HasPrefix(text, "d/d x[2] ") {
		t.Errorf("copies %q", text)
	}
	d.Press("f g e enter")
	d.Shows("differing values", "d/d v")
}

func wander(d driver, random *rand.Rand, width, height int) {
	keys := strings.Fields("h l g G j j k ctrl+d e E f v V enter enter esc esc d n /x")
	for range 50 {
		if random.IntN(8) == 0 {
			d.Tell(tea.MouseClickMsg{X: random.IntN(width), Y: random.IntN(height+1) - 1, Button: tea.MouseLeft})
		}
		d.Press(keys[random.IntN(len(keys))])
		d.Fits()
		d.pane.Help()
		d.pane.Selection()
		d.pane.State()
	}
}

func TestEveryViewFitsEverySize(t *testing.T) {
	f, _ := verified(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{1, 1}, {2, 3}, {9, 5}, {30, 8}, {80, 19}, {200, 56}} {
		for _, f := range []*finding.Finding{f, f.Children[0]} {
			wander(show(t, f, nil, size[0], size[1]), random, size[0], size[1])
		}
	}
}

func TestASessionMayHoldAnything(t *testing.T) {
	f, _ := verified(t)
	random := rand.New(rand.NewPCG(3, 4))
	whole := show(t, f, nil, 80, 19)
	whole.Press("g enter v j")
	for range 8 {
		damaged, probed := *f, *f.Children[0]
		probed.Figures = panetest.Damage(probed.Figures, random)
		damaged.Children = []*finding.Finding{&probed}
		d := show(t, &damaged, nil, 80, 19)
		d.Tell(panes.RestoreMsg{State: panetest.Damage(whole.pane.State(), random)})
		wander(d, random, 80, 19)
	}
}

func TestAKeyPressedDuringTheRunTakesEffectAtItsEnd(t *testing.T) {
	f, source := verified(t)
	for keys, want := range map[string][2]string{
		"d":         {"Trajectory will open", "iteration 1 › leapfrog steps"},
		"G enter":   {"Parity will open", "‹ Parity"},
		"d esc":     {"The results open", "a cpu · b cpu+f32log"},
		"g enter j": {"The results open", "a cpu · b cpu+f32log"},
	} {
		d := show(t, f, source, 80, 19)
		d.Tell(panes.StartMsg{})
		d.Press(keys)
		d.Shows(want[0])
		d.Tell(panes.SourceMsg{Source: source}, panes.FindingMsg{Finding: f})
		d.Flush()
		d.Shows(want[1])
	}
}

func TestNoAxisLooksBusyAfterACancelledRun(t *testing.T) {
	f, source := verified(t)
	d := show(t, f, source, 80, 19)
	d.Tell(panes.StartMsg{})
	d.Shows("⋯ Parity")
	d.Tell(panes.StopMsg{})
	d.Shows("– Parity", "did not finish")
}
