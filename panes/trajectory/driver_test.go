package trajectory

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

type driver struct {
	*panetest.Driver
	pane *pane
}

// show opens a finding, with a live source if it is not nil.
func show(t testing.TB, f *finding.Finding, source any, width, height int) driver {
	p := New(panes.Setup{Context: t.Context(), Theme: theme.New(true, colorprofile.ANSI256)}).(*pane)
	d := driver{panetest.New(t, p, width, height), p}
	d.Tell(panes.SourceMsg{Source: source}, panes.FindingMsg{Finding: f})
	d.Flush()
	return d
}

// mark does what the key m does.
func (d driver) mark(note string) sessions.Mark {
	s := d.pane.Selection()
	mark := sessions.Mark{Place: s.Place, Evidence: s.Evidence, Note: note}
	d.Tell(panes.MarksMsg{Marks: append(d.pane.marks, mark)})
	return mark
}

// lorenz is a chaotic series whose steps go up by stride from stride. Nudge changes the state before each row.
func lorenz(index string, rows, stride int, nudge func(row int, state *[3]float64)) trajectory.Series {
	series := trajectory.Series{Columns: []string{index, "x", "y", "z", "mass"}}
	s := [3]float64{1, 5, 20}
	for row := range rows {
		nudge(row, &s)
		series.Rows = append(series.Rows, []float64{float64((row + 1) * stride), s[0], s[1], s[2], 2.5})
		for range 5 {
			x, y, z := s[0], s[1], s[2]
			s = [3]float64{x + 0.005*10*(y-x), y + 0.005*(x*(28-z)-y), z + 0.005*(x*y-8*z/3)}
		}
	}
	return series
}

func compare(t testing.TB, index string, rows, stride int, nudge func(row int, state *[3]float64)) (*finding.Finding, *trajectory.Source) {
	t.Helper()
	f, source, err := trajectory.Compare(t.Context(), lorenz(index, rows, stride, func(int, *[3]float64) {}), lorenz(index, rows, stride, nudge), trajectory.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return f, source
}

// lastBits changes the last few bits of y on the fourth row.
func lastBits(row int, s *[3]float64) {
	if row == 3 {
		s[1] = math.Float64frombits(math.Float64bits(s[1]) + 3)
	}
}

// chaos has 2,000 steps from 10 to 20,000, and parts on step 40.
func chaos(t testing.TB) (*finding.Finding, *trajectory.Source) {
	return compare(t, "step", 2000, 10, lastBits)
}

// replayer stands in for a sampler's live source.
type replayer struct {
	rows   *trajectory.Source
	broken bool
}

func (r replayer) Trajectory() any { return r.rows }

func (r replayer) Descend(_ context.Context, iteration int) (*verify.Descent, error) {
	if r.broken {
		return nil, errors.New("the device is gone")
	}
	d := descentOf(iteration)
	return &d, nil
}

func (r replayer) Operation(_ context.Context, _, step int) (*probe.Operation, error) {
	if step < 2 {
		return nil, nil
	}
	return operationAt(step), nil
}

func operationAt(step int) *probe.Operation {
	x := 1 + float64(step)/4
	result := func(value float64, narrow bool) probe.Result {
		return probe.Result{Op: "log", Float32: narrow, Operands: []finding.Float{finding.Float(x)}, Value: finding.Float(value)}
	}
	return &probe.Operation{
		File: "models/m.stan", Line: 12, Column: 13, Source: "  target += log(sigma);", Step: step,
		A: result(math.Log(x), false), B: result(float64(float32(math.Log(x))), true), Difference: "rel 2e-8",
	}
}

var call = verify.Decision{Iteration: 555, Kind: "u-turn", Step: 7, Text: "a turned back after 7 steps and b went on; the call was 0.02 from the line."}

// descentOf has 7 steps on each side, and 15 on b where the call differs. Their bits differ from the second.
func descentOf(iteration int) verify.Descent {
	t := verify.Transition{StepSize: 0.25, Depth: 3, Steps: 7, Chosen: 5}
	d := verify.Descent{Iteration: iteration, A: t, B: t, Operation: operationAt(2), Summary: "The bits part at step 2."}
	if iteration == call.Iteration {
		d.Decision, d.B = &call, verify.Transition{StepSize: 0.25, Depth: 4, Steps: 15, Chosen: 11}
	}
	for n := 1; n <= d.B.Steps; n++ {
		step := verify.Step{Number: n, B: &verify.Leaf{Time: n, EnergyError: 0.1}}
		if n <= d.A.Steps {
			step.A = step.B
		}
		if size := finding.Float(n) * 1e-9; step.A != nil && n >= 2 {
			step.Gaps.Gradient = probe.Gap{Differing: 1, Abs: size, Rel: size, ULPs: size / 2e-16, Name: "sigma", A: 1, B: 1 + size}
		}
		d.Steps = append(d.Steps, step)
	}
	return d
}

func sideOf(backend string, stepSize finding.Float, diverged ...verify.Divergence) verify.Side {
	side := verify.Side{Backend: backend, StepSizes: finding.Series{X: []finding.Float{1, 4, 500, 1001}, Y: []finding.Float{1, 0.5, 0.1, stepSize}}}
	side.Tunings = []verify.Tuning{{StepSize: 0.5, InverseMetric: []finding.Float{1, 1}}, {StepSize: 0.1, InverseMetric: []finding.Float{2, 8 * stepSize}}, {StepSize: stepSize}}
	side.Divergences = verify.Divergences{Count: len(diverged), Draws: 4000, Transitions: diverged, Summary: "On " + backend + " they gather at low sigma."}
	for i, name := range []string{"sigma", "mu", "tau"} {
		g := verify.Gathering{Name: name}
		for k := range 50 {
			g.Background = append(g.Background, finding.Float(2+math.Sin(float64(k*(i+1)))))
		}
		side.Divergences.Gathering = append(side.Divergences.Gathering, g)
	}
	return side
}

// sampled is like a sampler's run of 1,000 + 1,000 iterations, whose bits part on the fourth.
func sampled(t testing.TB) (*finding.Finding, replayer) {
	t.Helper()
	f, source := compare(t, "iteration", 2000, 1, lastBits)
	figures, err := finding.FiguresOf[map[string]any](f)
	if err != nil {
		t.Fatal(err)
	}
	diverged := func(chain, iteration int, energy finding.Float) verify.Divergence {
		return verify.Divergence{Chain: chain, Iteration: iteration, Steps: 9, EnergyError: energy, At: []finding.Float{0.5, finding.Float(chain), 1}}
	}
	figures["sampler"] = verify.SameSeed{
		Warmup: 1000, Draws: 1000, Names: []string{"mu", "sigma"}, FirstDifference: 4, Decision: &call,
		Windows:  []verify.Window{{Kind: "step size", First: 1, Last: 200}, {Kind: "metric", First: 201, Last: 1000}, {Kind: "sampling", First: 1001, Last: 2000}},
		A:        sideOf("cpu", 0.25, diverged(1, 1100, 2500), diverged(2, 1700, 8e9)),
		B:        sideOf("cpu+f32log", 0.5, diverged(3, 1234, finding.Float(math.Inf(1)))),
		Descents: []verify.Descent{descentOf(4), descentOf(call.Iteration)},
	}
	if f.Figures, err = json.Marshal(figures); err != nil {
		t.Fatal(err)
	}
	return f, replayer{rows: source}
}
