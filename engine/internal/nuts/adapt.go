package nuts

import (
	"fmt"
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/elementary"
)

// The constants of dual averaging, as in Hoffman and Gelman, "The No-U-Turn
// Sampler" (2014), section 3.2. Their kappa is 0.75.
const (
	gamma = 0.05
	t0    = 10
)

// averager finds the step size that gives a mean acceptance.
type averager struct {
	count float64
	// centre is the log step size that early guesses shrink towards.
	centre        float64
	meanShortfall float64
	meanLogStep   float64
}

func newAverager(stepSize float64) averager { return averager{centre: elementary.Log(10 * stepSize)} }

// next learns by how much an iteration's acceptance fell short, and gives the step size to try.
func (a *averager) next(shortfall float64) float64 {
	a.count++
	root := math.Sqrt(a.count)
	a.meanShortfall = blend(a.meanShortfall, shortfall, 1/(a.count+t0))
	logStep := a.centre - a.meanShortfall*root/gamma
	a.meanLogStep = blend(a.meanLogStep, logStep, 1/(root*math.Sqrt(root)))
	return stepSizeOf(logStep)
}

// stepSizeOf is never 0, which asks a backend for no step, nor infinite.
func stepSizeOf(logStep float64) float64 { return elementary.Exp(max(-700, min(logStep, 700))) }

func blend(old, latest, weight float64) float64 {
	return float64((1-weight)*old) + float64(weight*latest)
}

// Schedule divides warm-up. The step size adapts throughout. The metric is
// estimated between the two buffers, in windows that double in length.
type Schedule struct {
	InitBuffer, FirstWindow, TermBuffer int
}

// ScheduleFor gives Stan's schedule. Under 20 iterations, it has no window.
func ScheduleFor(warmup int) Schedule {
	usual := Schedule{InitBuffer: 75, FirstWindow: 25, TermBuffer: 50}
	switch {
	case warmup < 20:
		return Schedule{InitBuffer: warmup}
	case warmup < usual.InitBuffer+usual.FirstWindow+usual.TermBuffer:
		first, last := warmup*15/100, warmup/10
		return Schedule{InitBuffer: first, FirstWindow: warmup - first - last, TermBuffer: last}
	}
	return usual
}

// WindowEnds lists how many iterations are done when each window closes. A
// window takes all that is left if the next would not fit.
func WindowEnds(warmup int) (ends []int) {
	s := ScheduleFor(warmup)
	last := warmup - s.TermBuffer
	for end, size := s.InitBuffer, s.FirstWindow; end < last; size *= 2 {
		if end += size; end+2*size > last {
			end = last
		}
		ends = append(ends, end)
	}
	return ends
}

// tuner adapts a walker's step size and metric.
type tuner struct {
	*walker
	averager   averager
	opens      int
	windowEnds []int
	// The open window's positions, summed by Welford's method.
	count         float64
	mean, squares []float64
}

func newTuner(w *walker) (*tuner, error) {
	err := w.findStepSize()
	return &tuner{
		walker: w, averager: newAverager(w.stepSize), opens: ScheduleFor(w.Warmup).InitBuffer, windowEnds: WindowEnds(w.Warmup),
		mean: make([]float64, len(w.Names)), squares: make([]float64, len(w.Names)),
	}, err
}

// learn takes in an iteration of warm-up.
func (t *tuner) learn(it *Iteration) error {
	t.stepSize = t.averager.next(t.AdaptDelta - it.Acceptance)
	done := it.Number + 1
	if done == t.Warmup {
		t.stepSize = stepSizeOf(t.averager.meanLogStep)
	}
	if done <= t.opens || len(t.windowEnds) == 0 {
		return nil
	}
	t.count++
	for i, q := range it.Position {
		before := q - t.mean[i]
		t.mean[i] += before / t.count
		t.squares[i] += float64(before * (q - t.mean[i]))
	}
	if done < t.windowEnds[0] {
		return nil
	}
	return t.closeWindow()
}

// closeWindow sets the metric to the window's variances, shrunk as if by five
// more draws of a small one, and starts the step size afresh.
func (t *tuner) closeWindow() error {
	const priorDraws, priorVariance = 5, 1e-3
	for i, squares := range t.squares {
		t.inverseMetric[i] = blend(squares/(t.count-1), priorVariance, priorDraws/(t.count+priorDraws))
		if !isFinite(t.inverseMetric[i]) {
			return fmt.Errorf("the variance of %s overflowed in warm-up; the posterior may be improper, so give it a prior or bounds", t.Names[i])
		}
	}
	clear(t.mean)
	clear(t.squares)
	t.count, t.windowEnds = 0, t.windowEnds[1:]
	err := t.findStepSize()
	t.averager = newAverager(t.stepSize)
	return err
}
