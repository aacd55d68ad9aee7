package numdiff_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

func TestRealignsAfterMissingLines(t *testing.T) {
	const n = 14000
	slow := generate(n, func(i int) string { return fmt.Sprintf("%.15f 7", 1+float64(i)*1e-7) })
	chaos := func(seed uint64) []string {
		random := rand.New(rand.NewPCG(seed, 1))
		return generate(n, func(i int) string { return fmt.Sprint(i, random.Float64(), random.Float64()) })
	}
	solver := generate(n, func(i int) string {
		return []string{"iteration", "  step", "  residual"}[i%3] + fmt.Sprint(" ", math.Sin(float64(i)))
	})
	for name, sides := range map[string][2][]string{
		"equal": {table(n, 0), table(n, 0)}, "noisy": {table(n, 0), table(n, 1e-10)}, "slowly changing": {slow, slow},
		"diverged but for the step": {chaos(1), chaos(2)}, "a repeating log": {solver, solver},
	} {
		for _, cut := range [][2]int{{0, 3}, {10, 1}, {500, 6}, {9000, 1}, {9001, 45}, {4000, 3000}, {n - 20, 12}} {
			first, end := cut[0], cut[0]+cut[1]
			r := compare(t, join(sides[0]), join(sides[1][:first], sides[1][end:]), numdiff.Options{})
			row, _ := r.source.RowOfLine(t.Context(), 1, int64(first+1))
			if r.OnlyInA != int64(cut[1]) || r.OnlyInB+r.TextMismatches != 0 || row != int64(end) {
				t.Errorf("%s, less %d lines from %d: b goes on at row %d: %s", name, cut[1], first+1, row, r.Headline)
			}
		}
	}
}

func TestRealignsAfterEditsThatKeepTheLength(t *testing.T) {
	a, b := table(20000, 0), table(20000, 1e-12)
	r := compare(t, join(a), join(b[:12000], b[12001:12200], []string{"1.5 2.5 3.5\n"}, b[12200:]), tolerance(t, "rel 1e-9"))
	if r.OnlyInA != 1 || r.OnlyInB != 1 || r.Failing != 0 {
		t.Error(r.Headline)
	}
}

func TestRealignsAfterReplacedText(t *testing.T) {
	rows := table(3000, 0)
	prose := func(n int, word string) []string {
		return generate(n, func(i int) string { return fmt.Sprintf("%s_%d", word, i) })
	}
	r := compare(t, join(rows[:50], prose(300, "gnu"), rows[50:]), join(rows[:50], prose(700, "intel"), rows[50:]), numdiff.Options{})
	if r.Compared != 9000 || r.Differing != 0 || r.TextMismatches+r.OnlyInA != 300 || r.TextMismatches+r.OnlyInB != 700 {
		t.Error(r.Headline)
	}
}

func TestDifferentValuesStayInStep(t *testing.T) {
	r := compare(t, join(table(9000, 0)), join(table(9000, 3)), numdiff.Options{})
	if r.Failing != 27000 || r.OnlyInA+r.OnlyInB != 0 {
		t.Error(r.Headline)
	}
}

func TestShortValuesStayInStep(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, values := range []int{10, 100} {
		draw := func() string {
			return join(generate(3000, func(int) string { return fmt.Sprint(random.IntN(values)) }))
		}
		if r := compare(t, draw(), draw(), numdiff.Options{}); r.Compared != 3000 {
			t.Errorf("%d values: %s", values, r.Headline)
		}
	}
}

func TestRealignsSparserOutput(t *testing.T) {
	line := func(i int, noise float64) string { return fmt.Sprintf("%d %.14f", i, math.Sin(float64(i)/100)+2+noise) }
	for _, stride := range []int{2, 10, 100} {
		a := generate(200*stride+1, func(i int) string { return line(i, 0) })
		b := generate(201, func(i int) string { return line(i*stride, 1e-12) })
		if r := compare(t, join(a), join(b), tolerance(t, "rel 1e-9")); r.Compared != 402 || r.Failing != 0 {
			t.Errorf("every %d: %s", stride, r.Headline)
		}
	}
}

func TestLinesThatPassAreNotPulledApart(t *testing.T) {
	ramp := generate(201, func(i int) string { return fmt.Sprint(i) })
	if r := compare(t, join(ramp[:200]), join(ramp[1:]), tolerance(t, "abs 1")); r.Verdict != finding.Pass {
		t.Error(r.Headline)
	}
}

func TestLockstep(t *testing.T) {
	rows := table(100, 0)
	if r := compare(t, join(rows), join(rows[1:]), numdiff.Options{Lockstep: true}); r.Failing != 297 || r.OnlyInA != 1 {
		t.Error(r.Headline)
	}
}

// edited damages lines in every way that a comparison has to account for.
func edited(random *rand.Rand, lines []string, edits int) []string {
	lines = slices.Clone(lines)
	for range edits {
		at := random.IntN(len(lines))
		switch random.IntN(5) {
		case 0:
			lines = slices.Delete(lines, at, min(len(lines)-1, at+random.IntN(40)))
		case 1:
			lines = slices.Insert(lines, at, "\n", "warning 5\n")
		case 2:
			lines[at] = "0.5 nan 1e-3\n"
		case 3:
			lines[at] = strings.Replace(lines[at], "1", "2", 1)
		case 4:
			lines = slices.Insert(lines, at, " \r\n")
		}
	}
	return lines
}

func TestEveryLineIsAccountedFor(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for _, size := range [][2]int{{3, 2}, {40, 9}, {300, 60}, {9000, 3}, {9000, 200}} {
		a, b := edited(random, table(size[0], 0), size[1]), edited(random, table(size[0], 1e-16), size[1])
		r := compare(t, join(a), join(b), tolerance(t, "rel 1e-15"))
		var shown [2][]string
		var compared, failing, unmatched int64
		for _, row := range r.allRows(t) {
			for side, line := range []finding.Line{row.A, row.B} {
				if line.Number > 0 {
					shown[side] = append(shown[side], line.Text)
				}
			}
			for _, pair := range row.Pairs {
				if compared++; pair.Failing {
					failing++
				}
			}
			if row.Kind != numdiff.Paired && row.Status == finding.Failing {
				unmatched++
			}
		}
		isShown := func(line, text string) bool { return strings.TrimRight(line, "\r\n") == text }
		if !slices.EqualFunc(a, shown[0], isShown) || !slices.EqualFunc(b, shown[1], isShown) {
			t.Errorf("%v: the rows don't hold each line once, in order", size)
		}
		if compared != r.Compared || failing != r.Failing || unmatched != r.OnlyInA+r.OnlyInB+r.TextMismatches {
			t.Errorf("%v: the rows show %d numbers, %d failing and %d unmatched lines: %s", size, compared, failing, unmatched, r.Headline)
		}
	}
}

func TestSameResultOnAnyNumberOfCores(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	a, b := join(edited(random, table(60000, 0), 3)), join(edited(random, table(60000, 1e-10), 4))
	var first string
	for _, cores := range []int{1, 2, 7} {
		numdiff.SetWorkers(t, cores)
		encoded, err := compare(t, a, b, tolerance(t, "rel 4e-10")).MarshalJSON()
		if cores == 1 {
			first = string(encoded)
		}
		if err != nil || string(encoded) != first {
			t.Errorf("the finding on %d cores differs from that on one (%v)", cores, err)
		}
	}
}

// A pattern that matches nothing keeps every line off the fast paths.
func TestFastPathsChangeNoFigure(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	a, b := table(20000, 0), table(20000, 1e-10)
	a, b = edited(random, a, 20), edited(random, slices.Concat(b[:8000], a[8000:16000], b[16000:]), 20)
	options := tolerance(t, "rel 2e-10 abs 1e-11")
	fast := compare(t, join(a), join(b), options)
	options.Ignore = []string{`[7]{40}`}
	if slow := compare(t, join(a), join(b), options); string(slow.Finding.Figures) != string(fast.Finding.Figures) {
		t.Errorf("fast: %s\nslow: %s", fast.Headline, slow.Headline)
	}
}

// FuzzCompare checks that no two texts crash the comparison, and that a text equals itself.
func FuzzCompare(f *testing.F) {
	f.Add("Step T\n1 2.5\n\nnan\n", "Step T\n1 2.50001\nx\n1e400", uint8(0))
	f.Add("1,5;-0,5\n", "1,05;0,5\tá\x1b\n", uint8(3))
	f.Fuzz(func(t *testing.T, a, b string, choice uint8) {
		options := []numdiff.Options{
			{}, tolerance(t, "rel 1e-3 abs 1e-400"), tolerance(t, "ulps 2 as f16 last-digit 1"), {DecimalComma: "both"},
			{Ignore: []string{`x.`, "é"}}, {FailOnNaN: true, Lockstep: true}, tolerance(t, "ulps 0"),
		}[choice%7]
		r, err := tryCompare(t, a, b, options)
		if err != nil {
			return // binary
		}
		if rows := r.allRows(t); int64(len(rows)) != r.Rows || slices.ContainsFunc(rows, func(row numdiff.Row) bool { return row.Status == finding.Failing }) != (r.Verdict == finding.Fail) {
			t.Errorf("the rows disagree with the verdict: %s", r.Headline)
		}
		if self := compare(t, a, a, options); self.Verdict == finding.Fail && !options.FailOnNaN {
			t.Errorf("a differs from itself: %s", self.Headline)
		}
	})
}
