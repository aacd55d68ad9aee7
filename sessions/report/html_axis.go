package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// wantedTicks is about how many ticks an axis gets. Their labels must fit a phone.
const wantedTicks = 5

// tick is a label at a share of an axis's length.
type tick struct {
	Label string
	share float64
}

// Percent is the tick's position, for CSS.
func (t tick) Percent() string { return strconv.FormatFloat(100*t.share, 'f', 1, 64) }

// withTicks widens e to round values where that helps, and labels it.
func (e extent) withTicks() (extent, []tick) {
	if e.log {
		return e.withDecades()
	}
	values := e.roundValues()
	ticks := make([]tick, len(values))
	for i, label := range distinctLabels(values) {
		ticks[i] = tick{label, e.share(values[i])}
	}
	return e, ticks
}

func (e extent) withDecades() (extent, []tick) {
	const slack = 1e-9 // the logarithm of a power of ten may be a little off
	first, last := int(math.Floor(log10(e.low)+slack)), int(math.Ceil(log10(e.high)-slack))
	if first == last {
		first, last = first-1, last+1
	}
	const leastPower, greatestPower = -323, 308
	first, last = max(first, leastPower), min(last, greatestPower)
	e.low, e.high = min(e.low, math.Pow10(first)), max(e.high, math.Pow10(last))

	var ticks []tick
	step := max(1, (last-first+wantedTicks)/(wantedTicks+1))
	for power := first; power <= last; power++ {
		if power%step == 0 {
			ticks = append(ticks, tick{finding.Short(math.Pow10(power), 1), e.share(math.Pow10(power))})
		}
	}
	return e, ticks
}

// log10 is right for subnormal values too, unlike math.Log10 on amd64.
func log10(x float64) float64 { return math.Log2(x) * (math.Ln2 / math.Ln10) }

// roundValues are multiples of 1, 2 or 5 times a power of ten within e, or else its ends.
func (e extent) roundValues() []float64 {
	rough := e.high/wantedTicks - e.low/wantedTicks
	if rough < 1e-300 {
		return slices.Compact([]float64{e.low, e.high})
	}
	step := math.Pow10(int(math.Floor(log10(rough))))
	for _, factor := range []float64{1, 2, 5, 10} {
		if factor*step >= 0.9*rough {
			step *= factor
			break
		}
	}
	var values []float64
	for i := range 2 * wantedTicks {
		// Adding zero turns -0 into 0.
		if v := (math.Ceil(e.low/step)+float64(i))*step + 0; e.low <= v && v <= e.high+step/1e6 && !math.IsInf(v, 0) {
			values = append(values, v)
		}
	}
	if values = slices.Compact(values); len(values) < 2 {
		return []float64{e.low, e.high}
	}
	return values
}

// distinctLabels uses enough digits that no two labels look the same.
func distinctLabels(values []float64) []string {
	labels := make([]string, len(values))
	for digits := 6; digits <= 17; digits++ {
		for i, v := range values {
			labels[i] = finding.Short(v, digits)
			if v == math.Trunc(v) && math.Abs(v) < 1e9 {
				labels[i] = finding.Count(int64(v))
			}
		}
		if len(slices.Compact(slices.Clone(labels))) == len(labels) {
			break
		}
	}
	return labels
}
