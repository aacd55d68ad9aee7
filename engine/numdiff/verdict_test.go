package numdiff_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

func TestTolerances(t *testing.T) {
	for _, c := range []struct {
		a, b, tolerance string
		pass            bool
	}{
		{"1.0", "1.1", "abs 0.1", true},
		{"1.0", "1.10000000000000000000001", "abs 0.1", false},
		{"9", "10", "rel 0.1", true},
		{"9", "10", "rel 0.09999999999999999999", false},
		{"3e-17 5000000.1", "-1e-16 5000000.2", "abs 1e-12 rel 1e-7", true},
		{"0", "1e-300", "rel 0.5", false},
		{"1", "2", "abs 0", false},
		{"9007199254740993", "9007199254740992", "exact", false},
		{"0.100000000000000000001", "0.100000000000000000002", "exact", false},
		{"0.1000000000000000000000", "1e-1", "exact", true},
		{"1e400", "2e400", "rel 0.1", false},
		{"1e400", "1.01e400", "rel 0.1", true},
		{"1e-400", "2e-400", "exact", false},
		{"1e-400", "2e-400", "abs 1e-400", true},
		{"1e-400", "3e-400", "abs 1e-400", false},
		{"1.0e999999999", "1", "rel 1", true},
		{"1.0e999999999", "-1", "rel 1", false},
		{"0xc.8p+0", "12.5", "exact", true},
		{"0x1.999999999999ap-4", "0.1", "exact", false},
		{"0x1.999999999999ap-4", "0.1", "as f64", true},
		{"-0.0", "0", "exact", true},
		{"nan", "-nan(ind)", "exact", true},
		{"nan", "1", "abs 1e300 rel 5", false},
		{"inf", "-inf", "rel 5", false},
		{"inf", "1e400", "rel 5 ulps 9", false},
		{"0.100000001", "0.100000009", "ulps 1 as f32", true},
		{"0.100000001", "0.100000016", "ulps 1 as f32", false},
		{"1e39", "2e39", "ulps 1 as f32", false},
		{"65504", "70000", "ulps 9 as f16", false},
		{"1", "1.0000000000000002", "ulps 1", true},
		{"1", "1.0000000000000002", "ulps 0", false},
		{"3.3136052", "3.3136053", "last-digit 1", true},
		{"3.3136052", "3.3136054", "last-digit 1", false},
		{"0.474966", "4.749655985280e-01", "last-digit 1", true},
		{"1", "1.4", "last-digit 1", false},
		{"1", "1.0001", "last-digit 1", true},
		{"0.0", "0.0004", "last-digit 1", false},
		{"9.999e-1", "1.000e+0", "last-digit 1", true},
	} {
		for _, pair := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			r := compare(t, pair[0]+"\n", pair[1]+"\n", tolerance(t, c.tolerance))
			if (r.Verdict == finding.Pass) != c.pass || r.Compared == 0 {
				t.Errorf("%q under %s: %s: %s", pair, c.tolerance, r.Verdict, r.Headline)
			}
		}
	}
}

// The pairs cluster around the tolerance, in every printed form, and math/big is the judge.
func TestFiguresMatchExactArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	abs, rel := big.NewRat(1, 1000), big.NewRat(1, 100)
	var a, b strings.Builder
	var differing, failing int64
	var sumAbs, maxRel float64
	for i := range 12000 {
		digits, exp := random.Int64N(2000)-1000, random.IntN(8)-6
		x := fmt.Sprintf("%d.e%d", digits*100, exp-2)
		y := fmt.Sprintf("%d.%se%d", digits*int64(97+random.IntN(6))+random.Int64N(3)*10, strings.Repeat("0", random.IntN(3)*random.IntN(12)), exp-2)
		fmt.Fprintln(&a, i, x)
		fmt.Fprintln(&b, i, y)
		p, _ := new(big.Rat).SetString(x)
		q, _ := new(big.Rat).SetString(y)
		apart := new(big.Rat).Sub(p, q)
		if apart.Abs(apart).Sign() == 0 {
			continue
		}
		if p.Abs(p).Cmp(q.Abs(q)) < 0 {
			p = q
		}
		ratio := new(big.Rat).Quo(apart, p)
		if differing++; apart.Cmp(abs) > 0 && ratio.Cmp(rel) > 0 {
			failing++
		}
		d, _ := apart.Float64()
		r, _ := ratio.Float64()
		sumAbs, maxRel = sumAbs+d, max(maxRel, r)
	}
	options := tolerance(t, "abs 1e-3 rel 1e-2")
	options.Lockstep = true
	r := compare(t, a.String(), b.String(), options)
	if r.Differing != differing || r.Failing != failing || !near(r.MeanAbs, sumAbs/float64(differing), 1e-12) || !near(r.MaxRel, maxRel, 1e-15) {
		t.Errorf("got %d, %d, %v, %v; want %d, %d, %v, %v", r.Differing, r.Failing, r.MeanAbs, r.MaxRel, differing, failing, sumAbs/float64(differing), maxRel)
	}
}

func near(got finding.Float, want, rel float64) bool {
	return math.Abs(float64(got)-want) <= rel*math.Abs(want)
}

// The example of Oliver Sharp's article on ndiff. It prints 12.500% for the mean, which is a slip.
func TestSharpsReport(t *testing.T) {
	r := compare(t, "0.02 1026060.33 343.8599 4444444.33454 1000\n", "0.01 1033409.11 343.8667 4444493.22983 1000\n", numdiff.Options{})
	if r.Compared != 5 || r.Differing != 4 || !near(r.MeanAbs, 1849.423, 1e-6) || r.MaxAbs != 7348.78 || r.MaxRel != 0.5 || !near(r.MeanPercent, 12.679, 1e-4) {
		t.Errorf("wrong figures: %+v", r.Figures)
	}
	if got, want := fmt.Sprint(r.Thresholds), "[{0.001 7348.78 4} {0.01 7348.78 2} {0.1 7348.78 2} {1 0.01 1} {10 0.01 1}]"; got != want {
		t.Errorf("thresholds are %s, want %s", got, want)
	}
}

func TestThresholdsAreStrict(t *testing.T) {
	r := compare(t, "9 1.0\n", "10 1.0000001\n", numdiff.Options{})
	if got, want := fmt.Sprint(r.Thresholds), "[{0.001 1 1} {0.01 1 1} {0.1 1 1} {1 1 1} {10 0 0}]"; got != want {
		t.Errorf("thresholds are %s, want %s", got, want)
	}
}

func TestNeverAFalsePass(t *testing.T) {
	loose := numdiff.Options{Tolerance: numdiff.Tolerance{Rel: "0.5", LastDigit: "1"}}
	for name, c := range map[string]struct {
		a, b    string
		options numdiff.Options
		want    finding.Verdict
	}{
		"both empty":              {"", "", loose, finding.Inconclusive},
		"only white space":        {"\n \n", "\t\n", loose, finding.Inconclusive},
		"one empty":               {"1\n", "", loose, finding.Fail},
		"cut within a number":     {"x 3.14159\n", "x 3.1", loose, finding.Fail},
		"cut after a difference":  {"2.51 3.14159\n", "2.52 3.2", loose, finding.Fail},
		"fewer digits throughout": {"2.51234 3.14959\n", "2.51 3.15", loose, finding.Pass},
		"no last newline":         {"x 3.140\n", "x 3.14", loose, finding.Pass},
		"extra blank lines":       {"1\n\n2\n\n\n", "\n1\n2", loose, finding.Pass},
		"all lines ignored":       {"t 1\n", "t 2\n", numdiff.Options{Ignore: []string{"t"}}, finding.Inconclusive},
		"all numbers ignored":     {"t 1\n", "t 2\n", numdiff.Options{Ignore: []string{`\d`}}, finding.Inconclusive},
		"NaN on both sides":       {"1 nan\n", "1 nan\n", numdiff.Options{FailOnNaN: true}, finding.Fail},
		"decimal commas":          {"1,05\n", "1,5\n", numdiff.Options{}, finding.Fail},
		"a comma's sign":          {"x;-0,5\n", "x;0,5\n", numdiff.Options{}, finding.Fail},
		"zero-padded CSV":         {"1,05,2\n", "1,5,2\n", numdiff.Options{}, finding.Pass},
		"commas on one side":      {"1,5\n", "1,5\n", numdiff.Options{DecimalComma: "a"}, finding.Fail},
		"a version":               {"version 1.10\n", "version 1.1\n", loose, finding.Fail},
	} {
		if r := compare(t, c.a, c.b, c.options); r.Verdict != c.want {
			t.Errorf("%s: %s, want %s: %s", name, r.Verdict, c.want, r.Headline)
		}
	}
}

func TestIgnore(t *testing.T) {
	const a, b = "Loop time 1.5\nStep 5 CPU = 0.3 E 2.0\nWarning 7\nend 1\n", "Loop time 9\nStep 5 CPU = 12.25 E 2.5\nend 1\n"
	r := compare(t, a, b, numdiff.Options{Ignore: []string{`^\s*Loop time|Warning`, `CPU = \S+`}})
	if r.Compared != 3 || r.Failing != 1 || r.OnlyInA != 0 || r.Worst[0].A != "2.0" || r.Worst[0].Column != 20 {
		t.Errorf("wrong figures: %+v", r.Figures)
	}
}

func TestIgnoreReachesPlainLines(t *testing.T) {
	a, b := join(generate(9000, func(int) string { return "1.5 2.5e-03" })), join(generate(9000, func(int) string { return "1.5 7.5e-03" }))
	for pattern, want := range map[string]finding.Verdict{`\S+(?i:E|x)-03`: finding.Pass, `[0-9.]+ (s|ms)\b`: finding.Fail} {
		if r := compare(t, a, b, numdiff.Options{Ignore: []string{pattern}}); r.Verdict != want {
			t.Errorf("%s: %s", pattern, r.Headline)
		}
	}
}

func TestBadInputNamesItsPlace(t *testing.T) {
	good := join(table(9000, 0))
	for want, b := range map[string]string{
		"b.txt: line 9001 holds a NUL":       good + "1 \x00\n",
		"b.txt: line 9002 is longer than th": good + "\n" + strings.Repeat("1 ", 17<<20),
	} {
		if _, err := tryCompare(t, good, b, numdiff.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for _, text := range []string{"rel -1", "abs nan", "abs inf", "rel 1e-9x", "ulps 1.5", "as f80", "rel", "speed 3"} {
		if _, err := numdiff.ParseTolerance(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
	for _, options := range []numdiff.Options{{Ignore: []string{"("}}, {DecimalComma: "c"}} {
		if _, err := numdiff.NewRequest("a", "b", options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}
