package leapfrog

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/model/modeltest"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
)

func regime(t *testing.T) *model.Loaded {
	t.Helper()
	program, data := modeltest.Regime(t)
	return modeltest.Compile(t, program, data)
}

func on(t *testing.T, m *model.Loaded, name string) *model.Side {
	t.Helper()
	target, err := model.ParseTarget(name)
	if err != nil {
		t.Fatal(err)
	}
	return m.On(target)
}

func start(t *testing.T, side *model.Side) []float64 {
	t.Helper()
	at, err := nuts.Start(t.Context(), usualSettings(side), 1, side.Plain().Definition())
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func probe(t *testing.T, a, b *model.Side, at ...float64) (*finding.Finding, Figures) {
	t.Helper()
	pair, err := Open(t.Context(), a, b)
	if err != nil {
		t.Fatal(err)
	}
	defer pair.Close() //nolint:errcheck // its results are all in
	if at == nil {
		at = start(t, a)
	}
	result, err := pair.Probe(t.Context(), Course{At: at}, true)
	return result, figuresOf(t, result, err)
}

func figuresOf(t *testing.T, result *finding.Finding, err error) Figures {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	f, err := finding.FiguresOf[Figures](result)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func expect(t *testing.T, result *finding.Finding, f Figures, verdict finding.Verdict, cause Cause, words string) {
	t.Helper()
	if result.Verdict != verdict || f.Cause != cause || !strings.Contains(result.Headline, words) {
		t.Errorf("got %s, %q: %s\n%v\nwant %s, %q: %s", result.Verdict, f.Cause, result.Headline, f.Explanations, verdict, cause, words)
	}
}

func TestPlantedBugsAreDescribed(t *testing.T) {
	type plant = func(backend.Backend) modeltest.Bug
	change := func(change func(s *backend.State)) plant {
		return modeltest.Always(func(s, _ *backend.State) { change(s) })
	}
	for _, m := range []*model.Loaded{regime(t), modeltest.Compile(t, modeltest.Normal, modeltest.NormalData)} {
		second := m.UnconstrainedNames[1]
		for _, c := range []struct {
			bug     plant
			verdict finding.Verdict
			cause   Cause
			words   string
		}{
			{modeltest.LateLogP, finding.Fail, Lag, "log density is one step late: each is that of the position before."},
			{modeltest.ScaledGradient(1.01), finding.Fail, Scale, "gradient is 1.01 times the model's: 1% too large."},
			{modeltest.ScaledGradient(0.99, 1), finding.Fail, Scale, "gradient by " + second + " is 0.99 times the model's: 1% too small."},
			{change(func(s *backend.State) { s.LogDensity += 323 }), finding.Pass, Offset, "log density is the model's plus 323 at every step"},
			{change(func(s *backend.State) { s.LogDensity *= -1 }), finding.Fail, Scale, "wrong sign"},
			{change(func(s *backend.State) { s.Gradient[1] += 500 }), finding.Fail, WrongGradient, "gradient by " + second + " is "},
			{change(func(s *backend.State) { s.LogDensity += 9 * math.Sin(50*s.Position[1]) }), finding.Fail, Unexplained, "no offset, lag, factor or missing term"},
			{change(func(s *backend.State) { s.Gradient[1] = math.NaN() }), finding.Fail, Nonfinite, "gradient by " + second + " is NaN at the start"},
		} {
			for faulty, name := range []string{"cpu", "cpu+f32log"} {
				sides := []*model.Side{on(t, m, "cpu"), on(t, m, name)}
				modeltest.Plant(sides[faulty], c.bug)
				result, f := probe(t, sides[0], sides[1])
				expect(t, result, f, c.verdict, c.cause, name+"'s ")
				if expect(t, result, f, c.verdict, c.cause, c.words); f.Identical || f.Explanations[0].Side != finding.SideName(faulty) {
					t.Errorf("%s: %+v", c.words, f.Explanations)
				}
				if c.verdict == finding.Fail && len(f.Explanations) != 1 && c.cause != Nonfinite {
					t.Errorf("one bug has the explanations %v", f.Explanations)
				}
			}
		}
	}
}

func TestFiniteDifferencesSideWithTheRightGradient(t *testing.T) {
	m := regime(t)
	wrong := on(t, m, "cpu")
	modeltest.Plant(wrong, modeltest.ScaledGradient(1.01))
	if _, f := probe(t, on(t, m, "cpu"), wrong); f.slopesInWords() != "agree with a, and differ from b in 8 of 8 parameters" {
		t.Error(f.slopesInWords())
	}
}

func TestAGradientThatBothSidesHaveWrongIsCaught(t *testing.T) {
	m := modeltest.Compile(t, modeltest.Normal, modeltest.NormalData)
	m.Density[1], m.Density[2] = m.Density[2], m.Density[1]
	result, f := probe(t, on(t, m, "cpu"), on(t, m, "cpu+serial"))
	expect(t, result, f, finding.Fail, WrongGradient, "The model's own gradient by mu is")
}

func TestAKinkIsNoWrongGradient(t *testing.T) {
	m := modeltest.Compile(t, "parameters { real x; real y; } model { x ~ double_exponential(0, 1); target += -fmax(y, 0) - square(y); }", "{}")
	for _, at := range []float64{0, 1e-9, 1e-5, -1e-3, 0.05} {
		result, f := probe(t, on(t, m, "cpu"), on(t, m, "cpu+serial"), at, at)
		expect(t, result, f, finding.Pass, "", "same bits")
	}
}

func TestMissingTermsAreNamed(t *testing.T) {
	program, data := modeltest.Regime(t)
	normal, numbers := modeltest.Normal, modeltest.NormalData
	loop := strings.Replace(normal, "y ~", "for (n in 1:N) y[n] ~", 1)
	for _, c := range []struct{ program, data, theirProgram, theirData, words string }{
		{program, data, program, modeltest.Without(t, data, 200), "log density and gradient lack term 200 of the 200 on line 49, as if an observation were dropped: target +="},
		{normal, numbers, normal, modeltest.Without(t, numbers, 9), "log density and gradient lack term 9 of the 12 on line 6, as if an observation were dropped"},
		{loop, numbers, loop, modeltest.Without(t, numbers, 1), "log density and gradient lack term 1 of the 12 on line 6,"},
		{normal, numbers, strings.Replace(normal, "mu ~ normal(0, 5);", "", 1), numbers, "lack a term on line 4: mu ~ normal(0, 5);"},
		{normal, numbers, strings.Replace(normal, "model {", "model { y[3] ~ normal(mu, sigma);", 1), numbers, "have an extra copy of term 3 of the 12 on line 6:"},
		{normal, numbers, strings.Replace(normal, "model {", "model { target += -log(sigma);", 1), numbers, "lack the Jacobian of the parameters' transforms."},
	} {
		m := modeltest.Compile(t, c.program, c.data)
		wrong := on(t, m, "cpu")
		wrong.NewCPU = on(t, modeltest.Compile(t, c.theirProgram, c.theirData), "cpu").Definition
		result, f := probe(t, on(t, m, "cpu"), wrong)
		if expect(t, result, f, finding.Fail, MissingTerm, c.words); f.Operation != nil || len(f.Explanations) != 1 {
			t.Errorf("the operation is %v, and the explanations are %v", f.Operation, f.Explanations)
		}
	}
}

func TestTheFirstOperationHasItsOperandsAndBothResults(t *testing.T) {
	m := regime(t)
	for name, want := range map[string]string{"cpu+f32log": "exp on line 23", "cpu+fma": "add against fma on line 47", "cpu+serial": "sum against serial-sum"} {
		result, f := probe(t, on(t, m, "cpu"), on(t, m, name))
		if o := f.Operation; o == nil || !strings.HasPrefix(o.String(), want) || o.A.Value == o.B.Value || result.Verdict != finding.Pass {
			t.Errorf("%s: %v in %s", name, o, result.Headline)
		}
	}
	_, f := probe(t, on(t, m, "cpu"), on(t, m, "cpu+f32log"))
	o, x := f.Operation, float64(f.At[2])
	if !slices.Equal(o.A.Operands, f.At[2:3]) || !slices.Equal(o.B.Operands, f.At[2:3]) || o.Source != "real<lower=0> theta_mr;" ||
		float64(o.A.Value) != ir.Exp.Apply(x, 0, 0, false) || float64(o.B.Value) != ir.Exp.Apply(x, 0, 0, true) {
		t.Errorf("%+v", *o)
	}
}

func TestVulkansValuesComeFromTheDevice(t *testing.T) {
	if _, has := vktest.Open(t).Floats[64]; !has {
		t.Skip("the device has no f64")
	}
	m := regime(t)
	// The side claims to be plain, and only the device knows better.
	liar := on(t, m, "vulkan")
	liar.Program = on(t, m, "vulkan+f32log").Program
	_, f := probe(t, on(t, m, "cpu"), liar)
	if o := f.Operation; o == nil || o.String() != "exp on line 23" || !o.B.FromDevice || o.A.FromDevice || float64(o.B.Value) != float64(float32(o.B.Value)) {
		t.Errorf("%+v", o)
	}
}

func TestOneStepIsCompared(t *testing.T) {
	m := modeltest.Compile(t, "parameters { real x; } model { x ~ normal(0, 1); }", "{}")
	wrong := on(t, m, "cpu")
	modeltest.Plant(wrong, modeltest.ScaledGradient(2))
	_, f := probe(t, on(t, m, "cpu"), wrong, 1)
	// The gradients at the start are −1 and −2, so the positions part by step²/2.
	if want := f.StepSize * f.StepSize / 2; math.Abs(float64(f.Step.Position.Abs-want)) > 1e-15 || f.Steps != usualSteps || f.Step.Position.Name != "x" {
		t.Errorf("%+v, want %v", f.Step.Position, want)
	}
}

func TestHeadlines(t *testing.T) {
	nan, negativeZero := math.NaN(), math.Copysign(0, -1)
	for _, c := range []struct {
		a, b     []float64
		verdict  finding.Verdict
		headline string
	}{
		{[]float64{1, 2, 3}, []float64{1, 2, 3}, finding.Pass, "cpu and vulkan give the same bits at this point and through 8 leapfrog steps."},
		{[]float64{1, 2, 3}, []float64{math.Nextafter(1, 2), 2, 3}, finding.Fail, "cpu and vulkan differ in 1 of 3 values at this point, most in the log density: 1 ULP."},
		{[]float64{1, 2, 3}, []float64{1, 2.001, 4}, finding.Fail, "cpu and vulkan differ in 2 of 3 values at this point, most in the gradient by y: rel 0.25."},
		{[]float64{1, 0, 3}, []float64{1, negativeZero, 3}, finding.Fail, "cpu and vulkan differ in 1 of 3 values at this point, most in the gradient by x: 0 against -0."},
		{[]float64{1, 2, 3}, []float64{1, nan, 4}, finding.Fail, "cpu and vulkan differ in 2 of 3 values at this point, most in the gradient by x: 2 against NaN."},
		{[]float64{1, nan, 3}, []float64{1, -nan, 3}, finding.Inconclusive, "cpu and vulkan agree, but the gradient by x is NaN at this point; choose another with --at."},
	} {
		f := Figures{
			Names: []string{"x", "y"}, Steps: 8, Identical: slices.EqualFunc(c.a, c.b, same),
			A: Side{Backend: "cpu", LogP: finding.Float(c.a[0]), Gradient: Floats(c.a[1:])},
			B: Side{Backend: "vulkan", Device: "X", Deviation: "it flushes subnormals", LogP: finding.Float(c.b[0]), Gradient: Floats(c.b[1:])},
		}
		var got finding.Finding
		if got.Verdict, got.Headline = f.judge(false, false); got.Verdict != c.verdict || got.Headline != c.headline {
			t.Errorf("%v and %v: %s: %s", c.a, c.b, got.Verdict, got.Headline)
		}
		f.addEvidence(&got, "")
		if notes := got.Evidence.Notes; len(notes) != 1 || notes[0] != "X may not give the CPU's bits: it flushes subnormals." {
			t.Errorf("the notes are %q", notes)
		}
	}
}
