package leapfrog

import (
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
)

// move is how one element takes one step. The position moves with the momentum after a kick of lead,
// and the momentum gets the kicks before and after, from the old and the new gradient. Kicks are in time.
type move struct{ size, metric, lead, before, after float64 }

// scheme turns a leapfrog's move of element i, in the step to a row, into its own.
type scheme func(m move, row *Row, i int) move

func leapfrog(m move, _ *Row, _ int) move { return m }

// kicks is a scheme whose kicks are so many half steps.
func kicks(lead, before, after float64) scheme {
	return func(m move, _ *Row, _ int) move {
		return move{m.size, m.metric, lead * m.lead, before * m.before, after * m.after}
	}
}

func withMetric(change func(float64) float64) scheme {
	return func(m move, _ *Row, _ int) move {
		m.metric = change(m.metric)
		return m
	}
}

func (e *examiner) moveOf(row, i int, s scheme) move {
	to := &e.Rows[row]
	half := to.StepSize / 2
	return s(move{to.StepSize, to.InverseMetric[i], half, half, half}, to, i)
}

// follow is the position and momentum that a row should have, from the row before and the trace's own gradients.
func (e *examiner) follow(row int, s scheme) backend.State {
	from, to, next := &e.Rows[row-1], &e.Rows[row], backend.NewState(len(e.names))
	for i, p := range from.Momentum {
		m := e.moveOf(row, i, s)
		next.Position[i] = from.Position[i] + float64(m.size*float64(m.metric*(p+float64(m.lead*from.Gradient[i]))))
		next.Momentum[i] = p + float64(m.before*from.Gradient[i]) + float64(m.after*to.Gradient[i])
	}
	return next
}

// followsOn reports whether a row is a step from a finite state.
func (e *examiner) followsOn(row int) bool {
	return e.Rows[row].Step > 0 && isFinite(&e.Rows[row-1].State)
}

// stumble is a position or momentum, as a scheme would have it and as the trace does.
type stumble struct {
	couple
	row, element int
}

// misstep finds the first row that is not a scheme's step from the one before.
func (e *examiner) misstep(l level, s scheme) *stumble {
	r, _ := e.resolution(l)
	// product is how finely x×y is known.
	product := func(x, ofX, y float64) float64 { return float64(ofX*math.Abs(y)) + float64(math.Abs(x)*r.of(y)) }
	for row := range e.Rows {
		if !e.followsOn(row) {
			continue
		}
		from, to, want := &e.Rows[row-1], &e.Rows[row], e.follow(row, s)
		for i, p := range from.Momentum {
			m := e.moveOf(row, i, s)
			midway := p + float64(m.lead*from.Gradient[i])
			ofMidway := r.of(p) + product(m.before, r.of(m.size), from.Gradient[i])
			ofPosition := r.of(from.Position[i]) + r.of(want.Position[i]) + product(float64(m.metric*midway), product(midway, ofMidway, m.metric), m.size)
			ofMomentum := ofMidway + r.of(want.Momentum[i]) + product(m.after, r.of(m.size), to.Gradient[i])
			for _, c := range []struct {
				couple
				slack float64
			}{{couple{"position", want.Position[i], to.Position[i]}, ofPosition}, {couple{"momentum", want.Momentum[i], to.Momentum[i]}, ofMomentum}} {
				if finite(c.a) && !(math.Abs(c.a-c.b) <= margin*c.slack) {
					return &stumble{c.couple, row, i}
				}
			}
		}
	}
	return nil
}

// explainSteps is for rows that are not leapfrog steps. It names the first of the usual mistakes that fits every one of them.
func (e *examiner) explainSteps() *Explanation {
	first := e.misstep(coarse, leapfrog)
	x := e.say(Integrator, finding.Fail, "%s of %s is %v %s, but a leapfrog step from the state before gives %v.",
		first.name, e.names[first.element], first.b, e.place(first.row), first.a)
	mistakes := e.mistakes()
	for _, l := range []level{fine, coarse} {
		if i := slices.IndexFunc(mistakes, func(m mistake) bool { return e.misstep(l, m.scheme) == nil }); i >= 0 {
			x.Text += " " + mistakes[i].text
			break
		}
	}
	return x
}

// mistake is a way to get a leapfrog step, or its trace, wrong.
type mistake struct {
	scheme scheme
	text   string
}

func (e *examiner) mistakes() []mistake {
	const fits = "Every step fits "
	mistakes := []mistake{
		{kicks(2, 2, 2), fits + "two whole kicks of the momentum, where leapfrog has two halves."},
		{kicks(2, 2, 0), fits + "one whole kick of the momentum before the move, where leapfrog has a half on each side."},
		{kicks(0, 0, 2), fits + "one whole kick of the momentum after the move, where leapfrog has a half on each side."},
		{kicks(0, 2, 0), fits + "Euler's method."},
		{kicks(0, 1, 1), fits + "a move made with the momentum from before the first half kick."},
		{kicks(1, 1, 0), fits + "a leapfrog without its second half kick."},
		{kicks(-1, -1, -1), fits + "kicks against the gradient, as if it were a potential energy's."},
		{func(m move, row *Row, i int) move {
			if row.Step == 1 {
				return kicks(1, 1, 0)(m, row, i)
			}
			return kicks(2, 2, 0)(m, row, i)
		}, fits + "a momentum that is written before the second half kick; write it after."},
		{e.eitherWay(), fits + "once eps has the sign of its direction; write it negative for a step backwards."},
		{withMetric(func(m float64) float64 { return 1 / m }), fits + "the metric in place of its inverse."},
		{withMetric(math.Sqrt), fits + "the square root of inv_metric in its place."},
		{withMetric(func(float64) float64 { return 1 }), fits + "a move that leaves out inv_metric."},
	}
	if metric := e.impliedMetric(); metric != nil {
		mistakes = append(mistakes, mistake{func(m move, _ *Row, i int) move {
			m.metric = metric[i]
			return m
		}, fits + "a diagonal metric that the trace doesn't give; write it in the columns inv_metric.N."})
	}
	return mistakes
}

// eitherWay takes each step in the direction that ends nearer to the trace's position.
func (e *examiner) eitherWay() scheme {
	backwards := func(m move, _ *Row, _ int) move { return move{-m.size, m.metric, -m.lead, -m.before, -m.after} }
	turned := map[*Row]bool{}
	for row := range e.Rows {
		if !e.followsOn(row) {
			continue
		}
		distance := func(s scheme) (sum float64) {
			for i, q := range e.follow(row, s).Position {
				sum += math.Abs(q - e.Rows[row].Position[i])
			}
			return sum
		}
		turned[&e.Rows[row]] = distance(backwards) < distance(leapfrog)
	}
	return func(m move, row *Row, i int) move {
		if turned[row] {
			return backwards(m, row, i)
		}
		return m
	}
}

// impliedMetric is what each element's longest move shows, if the trace has a unit metric and enough steps to test another.
func (e *examiner) impliedMetric() []float64 {
	metric, longest, steps := make([]float64, len(e.names)), make([]float64, len(e.names)), 0
	for row := range e.Rows {
		if !e.followsOn(row) {
			continue
		}
		steps++
		from, to := &e.Rows[row-1], &e.Rows[row]
		for i, m := range to.InverseMetric {
			if m != 1 {
				return nil
			}
			unit := to.StepSize * (from.Momentum[i] + float64(to.StepSize/2*from.Gradient[i]))
			if math.Abs(unit) > longest[i] {
				metric[i], longest[i] = (to.Position[i]-from.Position[i])/unit, math.Abs(unit)
			}
		}
	}
	if steps < fewestRows || !allFinite(metric) || slices.Min(metric) <= 0 {
		return nil
	}
	return metric
}
