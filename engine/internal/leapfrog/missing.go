package leapfrog

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// missingTerm is the hypothesis that the log density lacks one of its terms, or has it twice.
type missingTerm struct {
	// fromGradientToo is set if it fits, and the gradient has the same fault.
	fromGradientToo bool
}

// suspect is a term, and what the rows so far say of it.
type suspect struct {
	// term is nil for the Jacobian.
	term *ir.Term
	// sign is 1 if it is missing, and -1 if it is counted twice.
	sign float64
	// rest is what the first row is off by without it, and misfit the most that any other differs from that, in slacks.
	rest, misfit float64
}

// valuation is a model's graph at one point.
type valuation struct{ values, weights []float64 }

func (e *examiner) valueAt(position []float64) valuation {
	m := e.side.Model
	values := m.Graph.Evaluate(position, e.side.Variant)
	return valuation{values, m.Graph.Weights(m.Density[logDensity], values)}
}

func (e *examiner) worth(s *suspect, at valuation) (sum float64) {
	if s.term != nil {
		return s.sign * s.term.Value(at.values, at.weights)
	}
	for _, v := range e.side.Model.Jacobian {
		sum += at.values[v]
	}
	return s.sign * sum
}

func (m *missingTerm) find(e *examiner, l level) (*Explanation, bool) {
	if !e.varies(l) {
		return nil, false
	}
	suspects := e.suspects(l)
	if len(suspects) == 0 {
		return nil, false
	}
	// The list starts with the best descriptions, so a later one must fit clearly better.
	const clearlyBetter, noise = 4, 1e-3
	best, alike := suspects[0], 0
	for _, s := range suspects {
		if clearlyBetter*max(s.misfit, noise) < best.misfit {
			best = s
		}
	}
	for _, s := range suspects {
		if s.term != nil && s.term.Elements > 0 && s.misfit <= clearlyBetter*max(best.misfit, noise) {
			alike++
		}
	}
	subject, verb := "log density", [2]string{"lacks", "has an extra copy of"}
	if m.fromGradientToo = e.gradientLacks(l, &best, []int{e.usable[0], e.usable[len(e.usable)-1]}); m.fromGradientToo {
		subject, verb = "log density and gradient", [2]string{"lack", "have an extra copy of"}
	}
	what := "the Jacobian of the parameters' transforms"
	if t := best.term; t != nil {
		if what = "a term"; t.Elements > 0 {
			what = fmt.Sprintf("term %s of the %s", finding.Count(int64(t.Element)), finding.Count(int64(t.Elements)))
		}
		if what += fmt.Sprintf(" on line %d", t.At.Line); alike > 1 {
			what += ", or one just like it"
		}
		if t.Elements > 0 && best.sign > 0 {
			what += ", as if an observation were dropped"
		}
		what += ": " + sourceLine(e.side.Model.Source.Text, t.At.Line)
	} else {
		what += "."
	}
	return e.say(MissingTerm, finding.Fail, "%s %s %s", subject, verb[int(1-best.sign)/2], what), true
}

// suspects lists the terms without which the log density would be right in every row, up to a constant.
func (e *examiner) suspects(l level) []suspect {
	var suspects []suspect
	first := e.usable[0]
	for _, row := range e.usable {
		if e.ctx.Err() != nil {
			return nil
		}
		at := e.valueAt(e.Rows[row].Position)
		if row == first {
			suspects = []suspect{{sign: 1}, {sign: -1}}
			terms := e.side.Model.Graph.Terms(at.weights)
			for i := range terms {
				suspects = append(suspects, suspect{term: &terms[i], sign: 1}, suspect{term: &terms[i], sign: -1})
			}
		}
		for i := range suspects {
			s := &suspects[i]
			rest := e.got[row][logDensity] - e.want[row][logDensity] + e.worth(s, at)
			if row == first {
				s.rest = rest
			}
			s.misfit = max(s.misfit, math.Abs(rest-s.rest)/(e.slack(l, row, logDensity)+e.slack(l, first, logDensity)))
		}
		if suspects = slices.DeleteFunc(suspects, func(s suspect) bool { return !(s.misfit <= 1) }); len(suspects) == 0 {
			break
		}
	}
	return suspects
}

// gradientWithoutJacobian is a common fault of a gradient that is written by hand.
func (e *examiner) gradientWithoutJacobian(l level) (*Explanation, bool) {
	// Where the Jacobian's slope is within the slack, any small error would fit.
	fits := len(e.side.Model.Jacobian) > 0 && len(e.offElements(coarse)) > 0 && e.gradientLacks(l, &suspect{sign: 1}, e.usable)
	return e.say(MissingTerm, finding.Fail, "gradient lacks the Jacobian of the parameters' transforms."), fits
}

// gradientLacks holds the gradient's error against the suspect's slope along one direction, in some rows.
func (e *examiner) gradientLacks(l level, s *suspect, rows []int) bool {
	const tolerance = 1e-3
	if len(e.offElements(l)) == 0 {
		return false
	}
	return all(rows, func(row int) bool {
		// No one step suits every scale and precision.
		for _, step := range []float64{1e-3, 1e-5, 1e-7} {
			ahead, behind := slices.Clone(e.Rows[row].Position), slices.Clone(e.Rows[row].Position)
			var off, slack float64
			for i := range ahead {
				direction := 1 / math.Sqrt(float64(i%17+2))
				ahead[i], behind[i] = ahead[i]+float64(step*direction), behind[i]-float64(step*direction)
				off += float64(direction * (e.got[row][i+1] - e.want[row][i+1]))
				slack += float64(direction * e.slack(l, row, i+1))
			}
			slope := (e.worth(s, e.valueAt(ahead)) - e.worth(s, e.valueAt(behind))) / (2 * step)
			if math.Abs(off+slope) <= slack+float64(tolerance*math.Abs(slope)) {
				return true
			}
		}
		return false
	})
}
