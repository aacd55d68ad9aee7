package trajectory

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
)

// tabulate prints a header and n rows.
func tabulate(header string, n int, row func(i int, x float64) string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := range n {
		text.WriteString(row(i, math.Sin(0.1*float64(i)+1)) + "\n")
	}
	return text.String()
}

type example struct {
	name, a, b string
	options    Options
	verdict    finding.Verdict
	pattern    Pattern
	says       string
}

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		r := compareTexts(t, e.a, e.b, e.options)
		if said := r.Headline + strings.Join(r.Evidence.Notes, " "); r.Verdict != e.verdict || r.Pattern != e.pattern || !strings.Contains(said, e.says) {
			t.Errorf("%s: %s, %s: %s\nwant %s, %s: %s", e.name, r.Verdict, r.Pattern, said, e.verdict, e.pattern, e.says)
		}
	}
}

const pass, fail, inconclusive = finding.Pass, finding.Fail, finding.Inconclusive

func TestRowsAreMatched(t *testing.T) {
	rows := systems[4].run(0, variation{})
	whole, restarted := printed(rows, 17), printed(slices.Concat(rows[:300], rows[250:]), 17)
	timed := func(format string, dt float64) string {
		now := -dt
		return tabulate("time x", 100, func(_ int, x float64) string { now += dt; return fmt.Sprintf(format+" %v", now, x) })
	}
	chain := func(warmup, from, to int) string {
		header := fmt.Sprintf("# num_samples = 10\n# num_warmup = 5\n# save_warmup = %d\nlp__,t", warmup)
		return tabulate(header, to-from, func(i int, _ float64) string { return fmt.Sprintf("-%d.5,%d", i+from, i+from) })
	}
	check(t, []example{
		{name: "intervals", a: printed(every(7, rows), 17), b: printed(every(10, rows), 17), verdict: pass, pattern: Identical, says: "over 9 steps"},
		{name: "restart", a: whole, b: restarted, verdict: pass, pattern: Identical, says: "b repeats 50 steps"},
		{name: "both restart", a: restarted, b: restarted, verdict: pass, pattern: Identical, says: "over 650 steps"},
		{name: "late start", a: printed(rows[100:], 17), b: whole, verdict: pass, pattern: Identical, says: "Only b has another 100 steps"},
		{name: "one short", a: whole, b: printed(rows[:599], 17), verdict: fail, pattern: Identical, says: "b ends early, at step 598"},
		{name: "short and sparse", a: printed(every(10, rows[:500]), 17), b: whole, verdict: fail, pattern: Identical, says: "a ends early"},
		{name: "both cut", a: whole + "600 1", b: whole + "600 1", verdict: inconclusive, pattern: Identical, says: "cut off in line 602"},
		{name: "summed time", a: timed("%v", 0.1), b: timed("%.3f", 0.1), verdict: pass, pattern: Identical, says: "over 100 steps"},
		{name: "falling time", a: timed("%v", -0.1), b: timed("%.3f", -0.1), verdict: pass, pattern: Identical, says: "over 100 steps"},
		{name: "other times", a: timed("%v", 0.1), b: timed("%v", 0.1003), verdict: inconclusive, pattern: Identical, says: "don't match after time = 0"},
		{name: "by position", a: timed("%v", 0.1), b: timed("%v", 0.1003), options: Options{Index: "none"}, verdict: fail, pattern: Systematic, says: "in time on row 1"},
		{name: "shorter solve", a: "0 Norm 5\n1 Norm 4\n2 Norm 3\n0 Norm 2\n1 Norm 1\n", b: "0 Norm 5\n1 Norm 4\n0 Norm 2\n1 Norm 1\n", verdict: inconclusive, pattern: Identical, says: "start over"},
		{name: "saved warm-up", a: chain(1, 0, 15), b: chain(0, 5, 15), verdict: pass, pattern: Identical, says: "over 10 draws"},
		{name: "short chains", a: chain(0, 0, 8), b: chain(0, 0, 8), verdict: inconclusive, pattern: Identical, says: "8 of the 10 draws"},
		{name: "empty", verdict: inconclusive, says: "both sides are empty"},
		{name: "one empty", a: whole, b: "\n", verdict: fail, says: "b is empty"},
		{name: "all NaN", a: "step x\n0 nan\n1 nan\n", b: "step x\n0 nan\n1 nan\n", verdict: inconclusive, pattern: Identical, says: "NaN"},
	})
}

func TestColumnsAreJudged(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	with := func(name string, value func(i int, x float64) any) string {
		return tabulate("step x "+name, 60, func(i int, x float64) string { return fmt.Sprint(i, " ", x, " ", value(i, x)) })
	}
	noise := func(int, float64) any { return 1e-16 * random.NormFloat64() }
	jitter := func(int, float64) any { return 1 + random.Float64() }
	times := func(factor float64) func(int, float64) any { return func(_ int, x float64) any { return factor * x } }
	from := func(step int, before, after any) func(int, float64) any {
		return func(i int, _ float64) any { return map[bool]any{true: before, false: after}[i < step] }
	}
	drift := func(_ int, x float64) any { return 1e-8*x + 2e-16*float64(random.IntN(2)) }
	one, off := with("y", times(1)), with("y", times(1.001))
	check(t, []example{
		{name: "noise", a: with("p", noise), b: with("p", noise), verdict: pass, pattern: Identical, says: "p holds only noise"},
		{name: "noise asked for", a: with("p", noise), b: with("p", noise), options: Options{Columns: []string{"x", "p"}}, verdict: fail, pattern: Systematic},
		{name: "small signal", a: with("p", times(1e-20)), b: with("p", times(2e-20)), verdict: fail, pattern: Systematic},
		{name: "cancellation", a: with("drift", drift), b: with("drift", drift), verdict: pass, pattern: Rounding},
		{name: "timing", a: with("CPU", jitter), b: with("CPU", jitter), verdict: pass, pattern: Identical, says: "CPU is a timing"},
		{name: "jittering time", a: with("solve_time", jitter), b: with("solve_time", jitter), verdict: pass, pattern: Identical, says: "is a timing"},
		{name: "simulated time", a: with("time", times(1)), b: with("time", times(1.1)), verdict: fail, pattern: Systematic},
		{name: "wall stress", a: with("wall_stress", jitter), b: with("wall_stress", jitter), verdict: fail, pattern: Systematic},
		{name: "trimmed constant", a: with("h", from(0, 0, 0.5)), b: with("h", from(30, 0.5, 0.6)), verdict: fail, pattern: Jump, says: "on step 30"},
		{name: "count", a: with("n", from(0, 0, 1000000)), b: with("n", from(30, 1000000, 1000001)), verdict: fail, pattern: Jump},
		{name: "few short numbers", a: "1.0\n2.0\n3.0\n", b: "1.0\n2.0\n3.1\n", verdict: fail, pattern: Jump, says: "row 2"},
		{name: "other widths", a: one, b: with("y", func(_ int, x float64) any { return fmt.Sprintf("%.4f", x) }), verdict: pass, pattern: Rounding},
		{name: "other names", a: one, b: with("z", jitter), verdict: pass, pattern: Identical, says: "Only a has y. Only b has z."},
		{name: "other spellings", a: with("theta.1", times(1)), b: with("Theta[1]", times(2)), verdict: fail, pattern: Systematic},
		{name: "no header", a: one, b: strings.TrimPrefix(off, "step x y"), verdict: fail, pattern: Systematic, says: "in y on step 0"},
		{name: "tolerated", a: one, b: off, options: Options{Rel: "1e-3"}, verdict: pass, pattern: Rounding, says: "Within rel 1e-3"},
		{name: "not tolerated", a: one, b: off, options: Options{Abs: "5e-4"}, verdict: fail, pattern: Systematic},
		{name: "strict", a: one, b: with("y", times(1+1e-15)), options: Options{Rel: "0"}, verdict: fail, pattern: Rounding, says: "outside rel 0"},
		{name: "selected", a: one, b: off, options: Options{Columns: []string{"x*"}}, verdict: pass, pattern: Identical},
		{name: "skipped", a: one, b: off, options: Options{Skip: []string{"3"}}, verdict: pass, pattern: Identical, says: "y was skipped"},
		{name: "all skipped", a: one, b: off, options: Options{Skip: []string{"*"}}, verdict: inconclusive, pattern: Identical, says: "Nothing was compared"},
	})
}

func TestEveryTableIsCompared(t *testing.T) {
	first := tabulate("Step Temp", 50, func(i int, x float64) string { return fmt.Sprint(i, " ", x) }) + "done\n"
	second := func(last string) string { return "Step Energy Force\n0 1.25 2.25\n1 1.5 2.5\n2 1.75 " + last + "\n" }
	a, b := first+second("2.75"), first+second("9.75")
	check(t, []example{
		{name: "all", a: a, b: b, verdict: fail, pattern: Jump, says: "Table 2: The error in Force"},
		{name: "one", a: a, b: b, options: Options{Table: 1}, verdict: pass, pattern: Identical},
		{name: "by column", a: a, b: b, options: Options{Columns: []string{"energy"}}, verdict: pass, pattern: Identical, says: "over 3 steps"},
		{name: "missing", a: a, b: first, verdict: inconclusive, pattern: Identical, says: "Only a has the table at its line 54"},
	})
}

func TestATableBeyondTheSurveyIsNotOverlooked(t *testing.T) {
	long := "Step Temp\n0 1.5\n1 2.5\n" + strings.Repeat("# "+strings.Repeat("-", 1<<16)+"\n", 70) + "Step Force Energy\n0 1.25 2\n1 1.5 2\n2 "
	var files []string
	for i, text := range []string{long + "1.75 2\n", long + "9.75 2\n"} {
		files = append(files, filepath.Join(t.TempDir(), finding.SideName(i)))
		if err := os.WriteFile(files[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f, err := Run(t.Context(), finding.Request{Inputs: files}, engine.Env{})
	if r := resultOf(t, f, err); r.Pattern != Jump || r.Table != 2 {
		t.Errorf("from files: %s", r.Headline)
	}
	check(t, []example{{name: "from pipes", a: long + "1.75 2\n", b: long + "9.75 2\n", verdict: inconclusive, pattern: Identical, says: "read only once"}})
}

func TestTrouble(t *testing.T) {
	const a = "step x\n0 1\n1 2\n"
	for _, e := range []example{
		{b: "t y\n0 1\n1 2\n", says: "no column is in both"},
		{b: "step y\n0 1\n1 2\n", says: "no column to compare but the index"},
		{b: "step x\n5 1\n6 2\n", says: "a has 0 to 1, and b has 5 to 6"},
		{b: "step x\n1 2\n0 1\n", says: "sort them"},
		{b: "words only\n", says: "b: found no table"},
		{b: a + "2 x\n", says: "b: line 4"},
		{b: a, options: Options{Table: 2}, says: "only 1 table"},
		{b: a, options: Options{Index: "q"}, says: "they have step and x"},
		{b: a, options: Options{Abs: "nan"}, says: "--abs"},
	} {
		if _, err := runTexts(t.Context(), a, e.b, e.options, nil); err == nil || !strings.Contains(err.Error(), e.says) {
			t.Errorf("got %v, want %s", err, e.says)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := runTexts(ctx, a, a, Options{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
}

func TestAFlippedDecisionIsAmplified(t *testing.T) {
	a, b := Series{Columns: []string{"x", "depth"}}, Series{Columns: []string{"x", "depth"}}
	for i := range 100 {
		x := math.Sin(float64(i))
		a.Rows, b.Rows = append(a.Rows, []float64{x, 3}), append(b.Rows, []float64{x + 1e-16*math.Pow(1.4, float64(i)), 3})
		if i >= 75 {
			b.Rows[i] = []float64{math.Cos(float64(2 * i)), 4}
		}
	}
	f, _, err := Compare(t.Context(), a, b, Options{})
	if r := resultOf(t, f, err); r.Pattern != Amplified || !strings.Contains(r.Headline, "until depth differs on row 75") {
		t.Error(r.Headline)
	}
}

// The source, the crossings and the kept rows must all agree with a plain pass over every value.
func TestSourceAndFiguresAgree(t *testing.T) {
	s := systems[0]
	s.steps = 5000
	a, b := Series{[]string{"step", "x", "y", "z"}, s.run(0, variation{})}, Series{[]string{"step", "x", "y", "z"}, s.run(0, variation{wobble: true})}
	f, source, err := Compare(t.Context(), a, b, Options{})
	r := resultOf(t, f, err)
	errs := make([]float64, s.steps)
	for i, c := range source.Columns() {
		for row := range errs {
			errs[row] = max(errs[row], math.Abs(a.Rows[row][i+1]-b.Rows[row][i+1])/float64(c.Scale))
		}
	}
	for _, c := range r.Crossings[1:] {
		if want := slices.IndexFunc(errs, func(e float64) bool { return e >= math.Pow10(c.Power) }); int(c.Row) != want {
			t.Errorf("1e%d is crossed at %d, want %d", c.Power, c.Row, want)
		}
	}
	for _, kept := range r.Kept {
		row, err := source.Row(t.Context(), kept.Row)
		if err != nil || float64(row.Values[0].Error) != errs[kept.Row] || !reflect.DeepEqual(row.Values[0].Error, kept.Values[0].Error) {
			t.Errorf("the source has %v, %v, and the finding %v", row, err, kept)
		}
	}
	for _, span := range [][3]int64{{0, 5000, 77}, {1001, 1100, 40}, {4990, 9999, 80}} {
		all, err := source.Range(t.Context(), span[0], span[1], int(span[2]))
		if err != nil || all[0].From != span[0] || all[len(all)-1].To != min(span[1], 5000) {
			t.Fatalf("%v: %v", span, err)
		}
		for _, s := range all {
			if s.Error != slices.Max(errs[s.From:s.To]) || s.B[1] != b.Rows[s.From][2] {
				t.Errorf("%v: %+v", span, s)
			}
		}
	}
	if row, err := source.Find(t.Context(), 1234.5); row != 1235 || err != nil {
		t.Errorf("step 1234.5 is at row %d, %v", row, err)
	}
}

func TestRecordsStayBounded(t *testing.T) {
	const rows = 250_000
	var a, b Series
	a.Columns, b.Columns = []string{"x"}, []string{"x"}
	for i := range rows {
		a.Rows, b.Rows = append(a.Rows, []float64{1.5}), append(b.Rows, []float64{1.5 + 1e-16*math.Exp(float64(i)/8000) + float64(i)*0x1p-52})
	}
	f, source, err := Compare(t.Context(), a, b, Options{})
	if r := resultOf(t, f, err); r.Pattern != Amplified || source.tally.records > 10_000 || len(r.Kept) > 100 {
		t.Errorf("%d records and %d rows kept: %s", source.tally.records, len(r.Kept), r.Headline)
	}
}

func TestArrays(t *testing.T) {
	array := func(rows [][]float64) string {
		header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, 2)}", len(rows))
		data := append([]byte("\x93NUMPY\x01\x00"), byte(len(header)), 0)
		data = append(data, header...)
		for _, row := range rows {
			data, _ = binary.Append(data, binary.LittleEndian, []float32{float32(row[1]), float32(row[2])})
		}
		return string(data)
	}
	s := systems[4]
	plain, single := s.run(0, variation{}), s.run(0, variation{format: ieee.F32})
	check(t, []example{
		{name: "both float32", a: array(plain), b: array(single), verdict: pass, pattern: Rounding, says: "float32 ULP"},
		{name: "against text", a: printed(plain, 17), b: array(single), verdict: fail, pattern: Precision, says: "b's values are float32"},
		{name: "printed from it", a: printed(single, 7), b: array(single), verdict: pass, pattern: Rounding},
		{name: "shorter", a: array(plain), b: array(plain[:500]), verdict: fail, pattern: Identical, says: "b ends early, at row 499"},
	})
}

func TestRecognise(t *testing.T) {
	rows := printed(systems[4].run(0, variation{}), 8)
	for text, want := range map[string]bool{rows: true, "\x93NUMPY\x01": true, strings.Repeat("a line of text\n", 500) + rows: false, "1 2\n3 4\n5 6\n": false, "": false} {
		if Recognise([]byte(text)) != want {
			t.Errorf("%.30q: want %v", text, want)
		}
	}
}

func TestRealLogs(t *testing.T) {
	const corpus = "../../../shared/corpus/diff/pairs"
	if _, err := os.Stat(corpus); err != nil {
		t.Skipf("needs the corpus of pairs: %v", err)
	}
	for name, want := range map[string]string{
		"lammps-min-chaos": "amplified", "lammps-peptide": "CPU is a timing", "mom6-gyre-gnu-intel": "rounding. SL and Me hold only noise",
		"mom6-resting-negzero": "Identical", "mom6-seaice-gnu-pgi": "Area leaps from nothing to 7.6e-8 on step 6",
		"petsc-ex74-format": "in b on iteration 2 (row 2), after agreeing in print: a jump", "dealii-step31-avx": "no clear growth",
		"petsc-ex19-residuals": ": rounding.", "petsc-chwirut-path": "on iteration 4",
	} {
		files, _ := filepath.Glob(filepath.Join(corpus, name, "[ab].*"))
		f, err := Run(t.Context(), finding.Request{Inputs: files}, engine.Env{})
		if r := resultOf(t, f, err); !strings.Contains(r.Headline, want) {
			t.Errorf("%s: %s", name, r.Headline)
		}
	}
}

func FuzzRun(f *testing.F) {
	f.Add("step x y\n0 1 2\n1 1.5 3\n2 1e300 4\n3 5e-324 nan\n", "step x y\n0 1 2\n1 1.25 3\n2 -1e308 4\n3 0 inf\n")
	f.Add("t = 0\nx = 1.0\nt = 0.5\nx = 2.5\nt = 0\nx = 3\n", "t;x\n0;1,0\n0,5;2,6\n0;\n")
	f.Fuzz(func(t *testing.T, a, b string) {
		result, err := runTexts(t.Context(), a, b, Options{}, func(source any) {
			if _, err := source.(*Source).Range(t.Context(), 0, 100, 3); err != nil {
				t.Error(err)
			}
		})
		if err == nil && result.Headline == "" {
			t.Error("no headline")
		}
		if same, err := runTexts(t.Context(), a, a, Options{}, nil); err == nil && same.Verdict == fail {
			t.Errorf("a text fails against itself: %s", same.Headline)
		}
	})
}

// BenchmarkRun reads two tables of 50 columns that differ in every value.
func BenchmarkRun(b *testing.B) {
	var texts [2]string
	for side := range texts {
		texts[side] = tabulate("", 20_000, func(i int, x float64) string {
			row := fmt.Appendf(nil, "%d", i)
			for k := range 50 {
				row = fmt.Appendf(row, " %.17g", (x+float64(k))*(1+float64(side)*1e-15))
			}
			return string(row)
		})
	}
	b.SetBytes(int64(len(texts[0]) + len(texts[1])))
	for b.Loop() {
		if _, err := runTexts(b.Context(), texts[0], texts[1], Options{}, nil); err != nil {
			b.Fatal(err)
		}
	}
}
