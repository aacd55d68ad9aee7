package leapfrog

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/model/modeltest"
)

// stranger is somebody's own sampler for modeltest.Normal. It shares no code with ours.
type stranger struct {
	format                               string
	constants, late, noJacobian, euler   bool
	single, lateGradient, hidesItsMetric bool
	noJacobianInGradient                 bool
}

func (s stranger) density(q [2]float64) (logp float64, gradient [2]float64) {
	mu, sigma := q[0], math.Exp(q[1])
	if s.single {
		sigma = float64(float32(sigma))
	}
	logp, gradient = -mu*mu/50-sigma, [2]float64{-mu / 25, -sigma}
	if !s.noJacobian {
		logp, gradient[1] = logp+q[1], gradient[1]+1
	}
	if s.noJacobianInGradient {
		gradient[1]--
	}
	for _, y := range []float64{1.2, 0.3, -0.4, 2.1, 0.9, 1.7, -1.1, 0.5, 4.6, 0.1, 1.4, 0.7} {
		z := (y - mu) / sigma
		logp, gradient[0], gradient[1] = logp-z*z/2-math.Log(sigma), gradient[0]+z/sigma, gradient[1]+z*z-1
		if s.constants {
			logp -= math.Log(2*math.Pi) / 2
		}
	}
	return logp, gradient
}

func (s stranger) trace() string {
	text := "step,eps,logp,q[0],q[1],p[0],p[1],grad[0],grad[1],inv_metric[0],inv_metric[1],note\n"
	if s.hidesItsMetric {
		text = strings.ReplaceAll(text, "inv_metric", "m")
	}
	metric := [2]float64{0.5, 0.25}
	for _, eps := range []float64{0.15, -0.1} {
		q, p := [2]float64{0.3 + eps, -0.2}, [2]float64{1.1, -0.7}
		logp, g := s.density(q)
		shownLogP, shownGradient := logp, g
		for step := range 12 {
			text += fmt.Sprintf("%d,%v"+strings.Repeat(","+s.format, 7)+",0.5,0.25,x\n", step, eps, shownLogP, q[0], q[1], p[0], p[1], shownGradient[0], shownGradient[1])
			for i := range q {
				if s.euler {
					q[i], p[i] = q[i]+eps*metric[i]*p[i], p[i]+eps*g[i]/2
					continue
				}
				p[i] += eps * g[i] / 2
				q[i] += eps * metric[i] * p[i]
			}
			shownLogP, shownGradient = logp, g
			logp, g = s.density(q)
			p[0], p[1] = p[0]+eps*g[0]/2, p[1]+eps*g[1]/2
			if !s.late {
				shownLogP = logp
			}
			if !s.lateGradient {
				shownGradient = g
			}
		}
	}
	return text
}

func normal(t *testing.T) *model.Side {
	t.Helper()
	return on(t, modeltest.Compile(t, modeltest.Normal, modeltest.NormalData), "cpu")
}

func against(t *testing.T, side *model.Side, text string) (*finding.Finding, Figures) {
	t.Helper()
	trace, err := ReadTrace("t.csv", strings.NewReader(text), side.Model.UnconstrainedNames)
	if err != nil {
		t.Fatal(err)
	}
	result, err := Against(t.Context(), side, trace)
	return result, figuresOf(t, result, err)
}

func TestAStrangersTraces(t *testing.T) {
	side := normal(t)
	for _, format := range []string{"%v", "%.17g", "%.8g", "%.6e", "%.6g", "%.7f", "%x"} {
		for _, c := range []struct {
			stranger
			verdict finding.Verdict
			cause   Cause
			words   string
		}{
			{stranger{}, finding.Pass, Rounding, "t.csv agrees with cpu in 22 leapfrog steps"},
			{stranger{constants: true}, finding.Pass, Offset, "minus 11.027"},
			{stranger{late: true}, finding.Fail, Lag, "log density is one step late"},
			{stranger{late: true, constants: true}, finding.Fail, Lag, "the position before, minus 11.027"},
			{stranger{lateGradient: true}, finding.Fail, Lag, "gradient is one step late"},
			{stranger{noJacobian: true, constants: true}, finding.Fail, MissingTerm, "log density and gradient lack the Jacobian"},
			{stranger{euler: true}, finding.Fail, Integrator, "position of mu is"},
			{stranger{hidesItsMetric: true}, finding.Fail, Integrator, "Every step fits a diagonal metric that the trace doesn't give"},
			{stranger{noJacobianInGradient: true}, finding.Fail, MissingTerm, "t.csv's gradient lacks the Jacobian"},
		} {
			t.Run(format, func(t *testing.T) {
				c.format = format
				result, f := against(t, side, c.trace())
				expect(t, result, f, c.verdict, c.cause, c.words)
			})
		}
	}
	result, f := against(t, side, stranger{format: "%v", single: true}.trace())
	expect(t, result, f, finding.Inconclusive, Precision, "float32")
}

// The model has one parameter, so that each mistake can be written as its maker would.
func TestTheUsualMistakesOfAnIntegratorAreNamed(t *testing.T) {
	side := on(t, modeltest.Compile(t, "parameters { real x; } model { x ~ normal(0, 1); }", "{}"), "cpu")
	const m = 0.3
	leap := func(q, p, eps, m, before, after float64) (float64, float64) {
		p += before * eps * -q
		q += eps * m * p
		return q, p + after*eps*-q
	}
	for words, step := range map[string]func(q, p, eps float64, first bool) (float64, float64){
		"two whole kicks":                func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, eps, m, 1, 1) },
		"kick of the momentum before":    func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, eps, m, 1, 0) },
		"kick of the momentum after":     func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, eps, m, 0, 1) },
		"without its second half":        func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, eps, m, 0.5, 0) },
		"against the gradient":           func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, eps, m, -0.5, -0.5) },
		"Euler":                          func(q, p, eps float64, _ bool) (float64, float64) { return q + eps*m*p, p - eps*q },
		"negative for a step backwards":  func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, -eps, m, 0.5, 0.5) },
		"metric in place of its inverse": func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, eps, 1/m, 0.5, 0.5) },
		"square root":                    func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, eps, math.Sqrt(m), 0.5, 0.5) },
		"leaves out inv_metric":          func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, eps, 1, 0.5, 0.5) },
		"written before the second half": func(q, p, eps float64, first bool) (float64, float64) {
			if !first {
				p -= eps / 2 * q
			}
			return leap(q, p, eps, m, 0.5, 0)
		},
		"": func(q, p, eps float64, _ bool) (float64, float64) { return leap(q, p, eps, m, 0.4, 0.6) },
	} {
		for _, format := range []string{"%v", "%.7g"} {
			text, q, p := "step,eps,logp,q,p,grad,inv_metric\n", 0.7, 1.1
			for k := range 8 {
				text += fmt.Sprintf("%d,0.2"+strings.Repeat(","+format, 5)+"\n", k, -q*q/2, q, p, -q, m)
				q, p = step(q, p, 0.2, k == 0)
			}
			result, f := against(t, side, text)
			if expect(t, result, f, finding.Fail, Integrator, words); strings.Contains(result.Headline, "Every step fits") != (words != "") {
				t.Error(result.Headline)
			}
		}
	}
}

func TestACutLastNumberIsNotBlamedOnTheSampler(t *testing.T) {
	side := normal(t)
	whole := strings.NewReplacer(",x\n", "\n", ",note\n", "\n").Replace(stranger{format: "%v"}.trace())
	result, f := against(t, side, whole[:len(whole)-2])
	expect(t, result, f, finding.Inconclusive, Rounding, "may be cut off: its last line, 25, has no end")
	result, f = against(t, side, whole[:len(whole)-2]+"\n")
	expect(t, result, f, finding.Fail, Integrator, "on line 25")
}

func TestATraceThatShowsLittleDoesNotPass(t *testing.T) {
	side, header := normal(t), "step,eps,logp,q.1,q.2,p.1,p.2,grad.1,grad.2\n"
	for _, text := range []string{
		stranger{format: "%.3g"}.trace(), stranger{format: "%.2f"}.trace(), strings.Join(strings.SplitAfter(stranger{format: "%v"}.trace(), "\n")[:2], ""),
		header + "0,0,nan,nan,nan,nan,nan,nan,nan\n1,0.1,nan,nan,nan,nan,nan,nan,nan\n",
		header + "0,0,nan,0.1234567,1,1,1,nan,nan\n1,0.1,nan,1,1,1,1,nan,nan\n",
		header + "0,0,0,0,0,0,0,0,0\n1,0.1,0,0,0,0,0,0,0\n2,0.1,0,0,0,0,0,0,0\n",
	} {
		if result, _ := against(t, side, text); result.Verdict == finding.Pass {
			t.Errorf("%s\n%s", result.Headline, text)
		}
	}
	// A momentum of NaN leaves nothing to check the next step by.
	rows := strings.SplitAfter(stranger{format: "%v"}.trace(), "\n")[:3]
	fields := strings.Split(rows[1], ",")
	fields[5] = "nan"
	if result, _ := against(t, side, rows[0]+strings.Join(fields, ",")+rows[2]); result.Verdict == finding.Pass {
		t.Error(result.Headline)
	}
}

func TestOurOwnTraceReadsBackAsItsBits(t *testing.T) {
	side := on(t, regime(t), "cpu")
	l, err := launchOf(t.Context(), side, Course{At: start(t, side)}, 1)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := l.run(t.Context(), side.Definition())
	if err != nil {
		t.Fatal(err)
	}
	clean := string(formatTrace(side.Model.UnconstrainedNames, rows))
	_, body, _ := strings.Cut(clean, "\n")
	for _, text := range []string{
		clean, strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n", strings.ReplaceAll(body, ",", "\t"), strings.ReplaceAll(body, ",", "  "), strings.TrimSpace(body),
		strings.ReplaceAll(body, "inv_metric.", "Inv metric "),
		"Run 7, one step at a time\n\n" + body,
		strings.NewReplacer(",", ";", "q.", "Q_", "p.", "p", "grad.", "grad_", "metric.", "metric", ".", ",").Replace(body),
	} {
		if result, f := against(t, side, text); !f.Identical || len(result.Evidence.Notes) > 0 || f.Steps != usualSteps || result.Verdict != finding.Pass {
			t.Errorf("%s\n%s", result.Headline, text)
		}
	}
	for _, variant := range []string{"cpu+fma", "cpu+serial"} {
		result, f := against(t, on(t, side.Model, variant), clean)
		expect(t, result, f, finding.Pass, Rounding, "to within rounding")
	}
}

func TestBadTracesNameTheirPlace(t *testing.T) {
	const header, first = "step,eps,logp,q1,q2,p1,p2,grad1,grad2\n", "0,,1,1,1,1,1,1,1\n"
	for text, want := range map[string]string{
		"":                                     "t.csv has no steps",
		header:                                 "t.csv has no steps",
		"a,b\n":                                "t.csv: a leapfrog trace has the columns",
		"step,eps,q1\n":                        "and this has no logp",
		"step,eps,logp,q1,p1,grad1\n":          "t.csv:1: the trace has 1 column for q, but the model has 2 unconstrained parameters: mu, sigma",
		strings.Replace(header, "q2", "q3", 1): "q3 is out of place",
		"eps," + header:                        "two columns called eps",
		header + first + "1,0.1,1,1":           "t.csv:3: the row has 4 fields, but the header has 9",
		header + first + "1,0.1,1,1,1,1,1,1,":  `t.csv:3: grad2 is ""`,
		header + "0,0,1,one,1,1,1,1,1\n":       `t.csv:2: q1 is "one"`,
		header + "1,0.1,1,1,1,1,1,1,1\n":       "t.csv:2: the first row has step 1",
		header + first + "2,1,1,1,1,1,1,1,1\n": "t.csv:3: step 2 follows step 0",
		header + first + "1,0,1,1,1,1,1,1,1\n": "t.csv:3: a step needs an eps",
	} {
		if _, err := ReadTrace("t.csv", strings.NewReader(text), []string{"mu", "sigma"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzTrace(f *testing.F) {
	f.Add(strings.Join(strings.SplitAfter(stranger{format: "%.7g", late: true}.trace(), "\n")[:6], ""))
	f.Add("step eps logp q1 q2 p1 p2 grad1 grad2\n0 0 -inf 1e308 800 1 1 nan 1\n1 1 1 0 0 0 0 0 0\n2 1 1 0 1 0 0 0 0\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := ReadTrace("t.csv", strings.NewReader(text), []string{"mu", "sigma"}); err == nil {
			if result, _ := against(t, normal(t), text); result.Headline == "" {
				t.Error("no headline")
			}
		}
	})
}

func TestASpreadsheetErrorIsNoComment(t *testing.T) {
	_, err := ReadTrace("t.csv", strings.NewReader("logp,step,eps,q,p,grad\n-0.5,0,,1,0,-1\n#NUM!,1,0.5,1,1,1\n"), []string{"x"})
	if err == nil || !strings.HasPrefix(err.Error(), `t.csv:3: logp is "#NUM!"`) {
		t.Errorf("got %v", err)
	}
}
