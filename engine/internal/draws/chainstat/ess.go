package chainstat

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// ESS is the effective sample size, for their mean, of chains from [Split]. It sums
// autocorrelations by Geyer's initial monotone sequence.
func ESS(halves [][]float64) float64 {
	n := len(halves[0])
	if n < 3 || isConstant(halves) {
		return math.NaN()
	}
	within, pooled := variances(halves)
	covariances := newAutocovariance(halves)
	correlation := func(lag int) float64 { return 1 - (within-covariances.at(lag))/pooled }

	// Pairs of neighbouring lags are summed while they are positive, and none may exceed the one before.
	even, odd := 1.0, correlation(1)
	sum, ceiling, lag := 0.0, math.Inf(1), 0
	for lag < n-5 && even+odd > 0 {
		ceiling = min(ceiling, even+odd)
		sum += ceiling
		lag += 2
		even, odd = correlation(lag), correlation(lag+1)
	}
	if lag == 0 {
		sum = 1 // as posterior has it
	}
	time := 2*sum - 1
	if even > 0 || even+odd >= 0 {
		time += even // the next even lag steadies the estimate for antithetic chains
	}
	draws := float64(len(halves) * n)
	return draws / max(time, 1/math.Log10(draws))
}

// directLags is how many lags are cheaper one at a time than all are by FFT. Chains that mix well need fewer.
const directLags = 64

// autocovariance is the mean over chains of the biased estimate at each lag.
type autocovariance struct {
	centred [][]float64
	// sums has the products at every lag, once one beyond directLags is wanted.
	sums []float64
}

func newAutocovariance(chains [][]float64) *autocovariance {
	a := &autocovariance{centred: make([][]float64, len(chains))}
	for i, c := range chains {
		a.centred[i] = append([]float64(nil), c...)
		floats.AddConst(-stat.Mean(c, nil), a.centred[i])
	}
	return a
}

func (a *autocovariance) at(lag int) float64 {
	n := len(a.centred[0])
	count := float64(n * len(a.centred))
	if lag >= directLags {
		if a.sums == nil {
			a.transform()
		}
		return a.sums[lag] / count
	}
	sum := 0.0
	for _, c := range a.centred {
		sum += floats.Dot(c[:n-lag], c[lag:])
	}
	return sum / count
}

// transform pads to twice the length or more, so that no lag wraps around.
func (a *autocovariance) transform() {
	size := 1 << bits.Len(uint(2*len(a.centred[0])-1))
	fft, padded := fourier.NewFFT(size), make([]float64, size)
	spectrum, power := make([]complex128, size/2+1), make([]complex128, size/2+1)
	for _, c := range a.centred {
		copy(padded, c)
		for i, z := range fft.Coefficients(spectrum, padded) {
			power[i] += complex((real(z)*real(z)+imag(z)*imag(z))/float64(size), 0)
		}
	}
	a.sums = fft.Sequence(padded, power)
}
