package chainstat

import (
	"math"
	"reflect"
	"testing"
)

var nan = math.NaN()

// series is an autoregression on the minimal standard generator, which R can repeat exactly.
func series(chains, length int, rho float64) [][]float64 {
	state, all := int64(1), make([][]float64, chains)
	for c := range all {
		x := 0.0
		for range length {
			state = state * 48271 % math.MaxInt32
			x = float64(rho*x) + (float64(state)/math.MaxInt32 - 0.5)
			all[c] = append(all[c], x)
		}
	}
	return all
}

func wantSummary(t *testing.T, name string, got, want Summary) {
	t.Helper()
	for i := range reflect.TypeFor[Summary]().NumField() {
		x, y := reflect.ValueOf(got).Field(i).Float(), reflect.ValueOf(want).Field(i).Float()
		// The expected values have 12 digits.
		if near := x == y || math.Abs(x-y) <= 1e-10*math.Abs(y) || math.IsNaN(x) && math.IsNaN(y); !near {
			t.Errorf("%s: %s is %v, want %v", name, reflect.TypeFor[Summary]().Field(i).Name, x, y)
		}
	}
}

// The expected values are from R's posterior 1.4.0, on the same series.
func TestEqualToPosterior(t *testing.T) {
	same := func(x float64) float64 { return x }
	for _, c := range []struct {
		name           string
		chains, length int
		rho            float64
		change         func(float64) float64
		want           Summary
	}{
		{"independent", 4, 500, 0, same, Summary{
			-0.000828683349457, 0.293671794274, -0.453472424673, -0.259254555804, 0.00424124160979, 0.254617372064, 0.453650046281,
			0.999201150789, 2096.25004833, 1979.27509442, 0.00640672640075,
		}},
		{"slow, of odd length", 3, 1001, 0.99, same, Summary{
			0.0158161007825, 1.59378169041, -2.81082241103, -0.962407297666, -0.0136199508918, 1.02858349038, 2.79780181216,
			1.19084686191, 11.4430997276, 72.2350703566, 0.478202544002,
		}},
		{"antithetic", 2, 400, -0.9, same, Summary{
			-0.000595723248021, 0.642756157678, -1.07513293078, -0.462789048583, -0.00551753842052, 0.445333733671, 1.06810897635,
			1.00090800286, 2322.47198959, 244.267158684, 0.0133373946955,
		}},
		{"one short chain", 1, 9, 0.5, same, Summary{
			-0.0990699957746, 0.385920918458, -0.598964795959, -0.285260715883, -0.0963337626666, 0.0113156982932, 0.474007372415,
			1.63225971868, 4, nan, 0.192960459229,
		}},
		{"heavy tails", 4, 300, 0.3, func(x float64) float64 { return 1 / x }, Summary{
			-2.64226431464, 65.4079801429, -20.8661609482, -3.86882025169, -1.79735706625, 3.94442649741, 16.6577595412,
			1.0059775386, 1349.49101865, 1207.51363142, 1.88256480446,
		}},
		{"ties", 4, 200, 0.5, func(x float64) float64 { return math.Floor(8 * x) }, Summary{
			-0.52625, 2.70063468876, -5, -3, -1, 1, 4,
			0.99941623927, 282.172934036, 378.983304731, 0.15876102177,
		}},
	} {
		wantSummary(t, c.name, Summarise(mapped(series(c.chains, c.length, c.rho), c.change)), c.want)
	}
}

func TestScaleChangesNoDiagnostic(t *testing.T) {
	chains := series(4, 100, 0.5)
	s := Summarise(chains)
	for _, k := range []float64{0x1p-900, 0x1p900} {
		wantSummary(t, "scaled", Summarise(mapped(chains, func(x float64) float64 { return k * x })),
			Summary{k * s.Mean, k * s.SD, k * s.Q05, k * s.Q25, k * s.Q50, k * s.Q75, k * s.Q95, s.Rhat, s.ESSBulk, s.ESSTail, k * s.MCSEMean})
	}
}

func TestWhatCannotBeComputedIsNaN(t *testing.T) {
	none := Summary{nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan}
	wantSummary(t, "no draws", Summarise(nil), none)
	wantSummary(t, "a NaN", Summarise([][]float64{{1, 2, nan, 3, 4, 5, 6, 7}}), none)
	wantSummary(t, "one draw", Summarise([][]float64{{3}}), Summary{3, nan, 3, 3, 3, 3, 3, nan, nan, nan, nan})
	wantSummary(t, "constant", Summarise([][]float64{{.1, .1, .1, .1, .1, .1, .1}}), Summary{.1, 0, .1, .1, .1, .1, .1, nan, nan, nan, nan})
}

func TestChainsOfUnequalLength(t *testing.T) {
	chains := series(2, 100, 0)
	even := Summarise(chains)
	chains[1] = append(chains[1], 1000)
	if got := Summarise(chains); got.ESSBulk != even.ESSBulk || got.Mean < 4 {
		t.Errorf("the extra draw must count in the mean and not in the ESS: %+v", got)
	}
}

func BenchmarkSummarise(b *testing.B) {
	chains := series(4, 1000, 0.3)
	for b.Loop() {
		Summarise(chains)
	}
}
