package leapfrog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/model"
)

// level is a coarseness of rounding. A hypothesis is tried at fine first.
type level int

const (
	fine level = iota
	coarse
)

// logDensity is its index among a row's results, which then has the gradient.
const logDensity = 0

// examiner holds a trace against a reference, at the trace's own positions.
type examiner struct {
	*Trace
	ctx    context.Context //nolint:containedctx // it lasts for one call, whose predicates can't return errors
	side   *model.Side
	names  []string
	letter string
	// got and want have the results of each row, and are nil where the path has diverged.
	got, want [][]float64
	usable    []int
	slacks    [2][][]float64
	// reached is the coarsest level that a hypothesis has needed.
	reached level
}

func resultsOf(s *backend.State) []float64 { return append([]float64{s.LogDensity}, s.Gradient...) }

func newExaminer(ctx context.Context, side *model.Side, reference backend.Backend, t *Trace) (*examiner, error) {
	n := len(t.Rows)
	e := &examiner{
		Trace: t, ctx: ctx, side: side, names: side.Model.UnconstrainedNames,
		got: make([][]float64, n), want: make([][]float64, n), slacks: [2][][]float64{make([][]float64, n), make([][]float64, n)},
	}
	for i := range t.Rows {
		row := &t.Rows[i]
		if !allFinite(row.Position) {
			continue
		}
		want, err := evaluate(ctx, reference, row.Position)
		if err != nil {
			return nil, err
		}
		// Where both reject the point, the gradient means nothing.
		if finite(want.LogDensity) || finite(row.LogDensity) {
			e.got[i], e.want[i], e.usable = resultsOf(&row.State), resultsOf(&want), append(e.usable, i)
		}
	}
	return e, nil
}

func (e *examiner) resolution(l level) (r resolution, noise float64) {
	noise = [...]float64{fine: float64Noise, coarse: float32Noise}[l]
	return resolution{max(noise, e.printed.relative), e.printed.absolute}, noise
}

// slack is what rounding can do to result j of a row.
func (e *examiner) slack(l level, row, j int) float64 {
	if e.slacks[l][row] == nil {
		if e.ctx.Err() != nil {
			return 0
		}
		r, noise := e.resolution(l)
		e.slacks[l][row] = slackAt(e.side, e.Rows[row].Position, r, noise)
	}
	return e.slacks[l][row][j]
}

// within reports whether a difference in result j is no more than rounding can do in these rows together.
func (e *examiner) within(l level, difference float64, j int, rows ...int) bool {
	r, _ := e.resolution(l)
	least, whole := 0.0, 0.0
	for _, row := range rows {
		least += float64(margin * r.of(e.want[row][j]))
	}
	if math.Abs(difference) <= least {
		return finite(least) // the slack is costly, and at least this
	}
	for _, row := range rows {
		whole += e.slack(l, row, j)
	}
	return math.Abs(difference) <= whole
}

func (e *examiner) equal(l level, row, j int) bool {
	got, want := e.got[row][j], e.want[row][j]
	return !finite(got) && !finite(want) || e.within(l, got-want, j, row)
}

func all(rows []int, holds func(row int) bool) bool {
	return !slices.ContainsFunc(rows, func(row int) bool { return !holds(row) })
}

// stepped are the rows that follow from a usable one.
func (e *examiner) stepped() []int {
	return slices.DeleteFunc(slices.Clone(e.usable), func(row int) bool {
		return e.Rows[row].Step == 0 || e.want[row-1] == nil || !isFinite(&e.Rows[row-1].State)
	})
}

func (e *examiner) place(row int) string {
	switch r := &e.Rows[row]; {
	case r.Line > 0:
		return "on line " + finding.Count(int64(r.Line))
	case r.Iteration > 0:
		return "in iteration " + finding.Count(int64(r.Iteration))
	case r.Step > 0:
		return fmt.Sprintf("at step %d", r.Step)
	}
	return "at the start"
}

func (e *examiner) quantity(j int) string {
	if j == logDensity {
		return "log density"
	}
	return "gradient by " + e.names[j-1]
}

func (e *examiner) say(cause Cause, verdict finding.Verdict, format string, values ...any) *Explanation {
	return &Explanation{Cause: cause, Side: e.letter, Verdict: verdict, Text: e.Name + "'s " + fmt.Sprintf(format, values...)}
}

// hypothesis reports whether it fits. Its explanation is nil if there is then nothing to explain.
type hypothesis func(level) (_ *Explanation, fits bool)

func (e *examiner) firstOf(hypotheses ...hypothesis) (*Explanation, bool) {
	for _, l := range []level{fine, coarse} {
		for _, h := range hypotheses {
			if found, fits := h(l); fits {
				e.reached = max(e.reached, l)
				return found, true
			}
		}
	}
	return nil, false
}

// explain is empty if the rows have the reference's bits.
func (e *examiner) explain() ([]Explanation, error) {
	nonfinite := e.nonfinite()
	var missing missingTerm
	ofLogP, logPFits := e.firstOf(e.sameLogP, e.offset, e.lateLogP, e.scaledLogP, func(l level) (*Explanation, bool) { return missing.find(e, l) })
	// A log density that is late is finite once more than it should be, and the lag is the better account.
	if nonfinite != nil && (!logPFits || ofLogP == nil || ofLogP.Cause != Lag) {
		return []Explanation{*nonfinite}, e.ctx.Err()
	}
	var ofGradient, ofSteps *Explanation
	gradientFits := missing.fromGradientToo
	if !gradientFits {
		ofGradient, gradientFits = e.firstOf(e.sameGradient, e.lateGradient, e.scaledGradient, e.gradientWithoutJacobian)
	}
	if !logPFits {
		ofLogP = e.unexplained(logDensity, logDensity+1, Unexplained, "and no offset, lag, factor or missing term explains it")
	}
	switch {
	case gradientFits:
	case logPFits && (ofLogP == nil || ofLogP.Verdict == finding.Pass):
		ofGradient = e.unexplained(1, len(e.names)+1, WrongGradient, "though its log density is right")
	default:
		ofGradient = e.unexplained(1, len(e.names)+1, Unexplained, "and no lag or factor explains it")
	}
	// A gradient that is reported wrongly would put the blame on the integrator too.
	if ofGradient == nil {
		if _, fits := e.firstOf(func(l level) (*Explanation, bool) { return nil, e.misstep(l, leapfrog) == nil }); !fits {
			ofSteps = e.explainSteps()
		}
	}
	var found []Explanation
	for _, x := range []*Explanation{ofLogP, ofGradient, ofSteps} {
		if x != nil {
			found = append(found, *x)
		}
	}
	switch {
	case e.reached == coarse:
		found = append(found, *e.say(Precision, finding.Inconclusive, "steps are the model's only to the precision of float32."))
	case len(found) == 0 && e.gaps().Differ():
		found = append(found, *e.say(Rounding, finding.Pass, "steps are the model's, to within rounding."))
	}
	return found, e.ctx.Err()
}

// gaps holds each row against the reference's step from the row before.
func (e *examiner) gaps() *Gaps {
	var gaps Gaps
	for _, row := range e.usable {
		want := e.Rows[row].State
		if e.Rows[row].Step > 0 && e.want[row-1] != nil {
			want = e.follow(row, leapfrog)
		}
		want.LogDensity, want.Gradient = e.want[row][logDensity], e.want[row][1:]
		gaps.Add(e.names, &want, &e.Rows[row].State)
	}
	return &gaps
}

// nonfinite finds the first row in which only one side is finite, and sets all such rows aside.
func (e *examiner) nonfinite() (found *Explanation) {
	e.usable = slices.DeleteFunc(e.usable, func(row int) bool {
		for j, got := range e.got[row] {
			if want := e.want[row][j]; finite(got) != finite(want) {
				found = cmp.Or(found, e.say(Nonfinite, finding.Fail, "%s is %v %s, where the model's is %v.", e.quantity(j), got, e.place(row), want))
				e.got[row], e.want[row] = nil, nil
				return true
			}
		}
		return false
	})
	return found
}

// unexplained quotes the first row in which one of these results is beyond rounding, and the worst of them there.
func (e *examiner) unexplained(from, to int, cause Cause, remark string) *Explanation {
	for _, row := range e.usable {
		worst, gap := -1, 0.0
		for j := from; j < to; j++ {
			if c := (couple{a: e.want[row][j], b: e.got[row][j]}); !e.equal(coarse, row, j) && c.gap() > gap {
				worst, gap = j, c.gap()
			}
		}
		if worst >= 0 {
			return e.say(cause, finding.Fail, "%s is %v %s, where the model's is %v, %s.", e.quantity(worst), e.got[row][worst], e.place(row), e.want[row][worst], remark)
		}
	}
	return e.say(Unexplained, finding.Fail, "results are not the model's.")
}
