// These need long chains, and start no goroutine that the other tests don't.
//go:build !race

package verify

import (
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/model/modeltest"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/trajectory"
)

// articleSeed is one at which the means and standard deviations raise the article's false alarm.
const articleSeed = 1

// "Two Backends, One Posterior": a shader takes its logarithms in float32, and is blamed for a posterior that it has right.
func TestTheArticleRetold(t *testing.T) {
	program, data := modeltest.Regime(t)
	o := setUp(t, program, data, "cpu,cpu+f32log", 1000)
	o.Sampling.Seed = articleSeed
	f, _ := verified(t, o)
	expect(t, f, finding.Pass, "draw the same posterior. From one seed they part at iteration 1, through rounding in exp on line 23.")

	step := must(finding.FiguresOf[probe.Figures](f.Children[probeAxis]))
	if o := step.Operation; step.Identical || o.A.Op != "exp" || !o.B.Float32 || step.Step.Gradient.Rel < 1e-9 || step.Step.Gradient.Rel > 1e-4 {
		t.Errorf("the probe names %v, with %+v", o, step.Step)
	}
	same := SameSeedOf(f.Children[trajectoryAxis])
	last := len(same.Windows) - 1
	if path := must(finding.FiguresOf[trajectory.Figures](f.Children[trajectoryAxis])); same.Decision == nil || path.MaxError < 0.1 || same.A.Tunings[last].StepSize == same.B.Tunings[last].StepSize {
		t.Errorf("the chains end %v apart, after the decision %v", path.MaxError, same.Decision)
	}
	posterior := must(finding.FiguresOf[parity.Figures](f.Children[parityAxis]))
	for _, p := range posterior.Parameters {
		if (p.Verdicts.Moments == finding.Fail) != (p.Name == "theta_mr") || p.Verdicts.Robust != finding.Pass || p.Verdict != finding.Pass {
			t.Errorf("%s has %+v", p.Name, p.Verdicts)
		}
	}
}

func TestPlantedBugsAreCaughtAndDescribed(t *testing.T) {
	plant := func(bug func(backend.Backend) modeltest.Bug) func(*model.Side) {
		return func(s *model.Side) { modeltest.Plant(s, bug) }
	}
	for _, c := range []struct {
		plant  func(*model.Side)
		words  string
		parity finding.Verdict
	}{
		// No step size is accepted, so there are no chains.
		{plant(modeltest.LateLogP), "cpu+serial's log density is one step late", finding.Inconclusive},
		// The choice of leaf corrects for a wrong gradient, so the draws can't show it.
		{plant(modeltest.ScaledGradient(1.01)), "cpu+serial's gradient is 1.01 times the model's: 1% too large.", finding.Pass},
		{func(s *model.Side) {
			s.NewCPU = modeltest.Compile(t, modeltest.Normal, modeltest.Without(t, modeltest.NormalData, 9)).On(s.Target).Definition
		}, "cpu+serial's log density and gradient lack term 9 of the 12 on line 6, as if an observation were dropped", finding.Fail},
	} {
		o := small(t, "cpu,cpu+serial", 1500)
		o.Sampling.Warmup, o.Sampling.MaxDepth = 200, 5
		f, _ := verified(t, o, c.plant)
		expect(t, f, finding.Fail, c.words)
		expect(t, f.Children[probeAxis], finding.Fail, c.words)
		if expect(t, f.Children[parityAxis], c.parity, ""); c.parity != finding.Inconclusive {
			expect(t, f.Children[determinismAxis], finding.Pass, "")
			expect(t, f.Children[trajectoryAxis], finding.Fail, c.words)
		}
	}
}

func TestTheFirstDecisionIsTheFirstAndLiesAcrossItsThreshold(t *testing.T) {
	kinds := map[string]bool{}
	for seed := range uint32(12) {
		o := small(t, "cpu,cpu+f32log", 150)
		o.Sampling.Seed, o.Sampling.Chains, o.Sampling.Draws = seed, 1, 10
		f, source := verified(t, o)
		s := SameSeedOf(f.Children[trajectoryAxis])
		d := s.Decision
		if d == nil {
			continue
		}
		if kinds[d.Kind] = true; d.Kind != "step size" && (d.A > d.Threshold) == (d.B > d.Threshold) {
			t.Errorf("seed %d: %+v", seed, *d)
		}
		a, b := source.run.chains[0].history.iterations, source.run.chains[1].history.iterations
		for i := range d.Iteration - 1 {
			if a[i].Steps != b[i].Steps || a[i].Chosen != b[i].Chosen {
				t.Errorf("seed %d: iteration %d differs before %d", seed, i+1, d.Iteration)
			}
		}
		if stored := s.Descents[len(s.Descents)-1]; s.Descents[0].Iteration != s.FirstDifference || stored.Iteration != d.Iteration {
			t.Errorf("seed %d: the descents are of %d and %d", seed, s.Descents[0].Iteration, stored.Iteration)
		}
	}
	if !kinds["leaf"] || !kinds["u-turn"] {
		t.Error(kinds)
	}
}

func TestDivergentTransitionsGatherInAFunnelsNeck(t *testing.T) {
	const funnel = "parameters { vector[4] x; real v; } model { v ~ normal(0, 3); x ~ normal(0, exp(v / 2)); }"
	o := setUp(t, funnel, "{}", "cpu,cpu+fma", 600)
	o.Sampling.AdaptDelta = 0.6
	f, _ := verified(t, o)
	s := SameSeedOf(f.Children[trajectoryAxis])
	a, b := s.A.Divergences.Gathering, s.B.Divergences.Gathering
	if a[0].Name != "v" || !slices.EqualFunc(a, b, func(x, y Gathering) bool { return x.Name == y.Name }) {
		t.Error("the sides are placed in different parameters")
	}
	// One of b's chains also diverges in the funnel's mouth.
	for want, d := range map[string]Divergences{"where v is low": s.A.Divergences, "at the extremes of v": s.B.Divergences} {
		if !strings.Contains(d.Summary, "They gather "+want) || len(d.Transitions) != min(d.Count, maxDivergences) {
			t.Errorf("%s, with %d transitions", d.Summary, len(d.Transitions))
		}
		if last := d.Transitions[len(d.Transitions)-1]; last.Chain != 4 {
			t.Errorf("the stored transitions end in chain %d", last.Chain)
		}
		for _, one := range d.Transitions {
			if one.EnergyError <= 1000 || one.Iteration <= 600 || len(one.At) != len(d.Gathering) {
				t.Errorf("%+v", one)
			}
		}
	}
}
