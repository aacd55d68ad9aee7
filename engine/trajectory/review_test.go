package trajectory

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestHolesAreNoIntervals(t *testing.T) {
	rows := systems[4].run(0, variation{})[:301]
	only := func(keep func(step int) bool) string {
		return printed(slices.DeleteFunc(slices.Clone(rows), func(row []float64) bool { return !keep(int(row[0])) }), 17)
	}
	whole, tenth := printed(rows, 17), printed(every(10, rows), 17)
	for _, e := range []example{
		{name: "stretch", a: whole, b: only(func(i int) bool { return i < 100 || i >= 200 }), says: "Side b has rows missing between step 99 and 200."},
		{name: "single rows", a: only(func(i int) bool { return i%100 != 50 }), b: whole, says: "Side a has rows missing between step 49 and 51, and in 2 more places."},
		{name: "second row", a: whole, b: only(func(i int) bool { return i != 1 }), says: "Side b has rows missing between step 0 and 2."},
		{name: "before the last", a: whole, b: only(func(i int) bool { return i < 50 || i == 300 }), says: "Side b has rows missing between step 49 and 300."},
		{name: "sparse side", a: whole, b: only(func(i int) bool { return i%10 == 0 && i != 100 }), says: "Side b has rows missing between step 90 and 110."},
		{name: "dense side", a: tenth, b: only(func(i int) bool { return i < 95 || i > 125 }), says: "Side b has rows missing between step 90 and 130."},
	} {
		if r := compareTexts(t, e.a, e.b, Options{}); r.Verdict != inconclusive || !strings.HasPrefix(r.Headline, e.says+" Identical") {
			t.Errorf("%s: %s, %s", e.name, r.Verdict, r.Headline)
		}
	}
	for name, pair := range map[string][2]string{
		"longer later":  {whole, only(func(i int) bool { return i < 100 || i%20 == 0 })},
		"shorter later": {whole, only(func(i int) bool { return i > 100 || i%20 == 0 })},
		"doubling":      {whole, only(func(i int) bool { return i&(i-1) == 0 || i == 300 })},
		"extra rows":    {tenth, only(func(i int) bool { return i%10 == 0 || i == 1 || i == 155 || i == 299 })},
		"two runs":      {whole, only(func(i int) bool { return i%50 == 0 || i == 125 })},
	} {
		if r := compareTexts(t, pair[0], pair[1], Options{}); r.Verdict != pass {
			t.Errorf("%s: %s", name, r.Headline)
		}
	}
}

func TestNothingIsPassedOverInSilence(t *testing.T) {
	log := func(header, format string, late func(i int, x float64) any) [2]string {
		var texts [2]string
		for side := range texts {
			texts[side] = tabulate(header, 40, func(i int, x float64) string {
				if side == 1 && i >= 30 {
					return fmt.Sprintf(format, i, x, late(i, x))
				}
				return fmt.Sprintf(format, i, x, late(0, x))
			})
		}
		return texts
	}
	doubled := func(i int, x float64) any { return x * float64(1+min(i, 1)) }
	energies := log("", "Step Time\n%d %v\nEnergies (kJ/mol)\nBond Angle Total\n1.5 2.5 %v\n", doubled)
	solves := log("", "Time = %d\nCourant %v\nResidual 0.5\nResidual %v", doubled)
	status := log("step,x,status", "%d,%v,%v", func(i int, _ float64) any { return []string{"ok", "failed"}[min(i, 1)] })
	wall := log("step x T_wall", "%d %v %v", doubled)
	long := log("step,name,value", "%[1]d,energy,%[2]ve12\n%[1]d,rate,%[3]v", doubled)
	check(t, []example{
		{name: "energies", a: energies[0], b: energies[1], verdict: fail, pattern: Jump, says: "Total"},
		{name: "same energies", a: energies[0], b: energies[0], verdict: pass, pattern: Identical, says: "Every other table passes too"},
		{name: "solves", a: solves[0], b: solves[1], verdict: fail, pattern: Jump, says: "Residual"},
		{name: "status", a: status[0], b: status[1], verdict: inconclusive, pattern: Identical, says: "text in status first differs on step 30"},
		{name: "skipped status", a: status[0], b: status[1], options: Options{Skip: []string{"status"}}, verdict: pass, pattern: Identical},
		{name: "label", a: status[0], b: strings.ReplaceAll(status[0], "ok", "gpu"), verdict: pass, pattern: Identical, says: "differs from the start"},
		{name: "wall", a: wall[0], b: wall[1], verdict: fail, pattern: Jump, says: "T_wall"},
		{name: "wall clock", a: strings.Replace(wall[0], "T_wall", "wall_s", 1), b: strings.Replace(wall[1], "T_wall", "wall_s", 1), verdict: pass, pattern: Identical},
		{name: "long", a: long[0], b: long[1], verdict: inconclusive, pattern: Rounding, says: "several rows"},
		{name: "renamed", a: "step n x y\n0 1 2 3\n1 1 2 3\n", b: "step n u v\n0 1 4 5\n1 1 4 5\n", verdict: inconclusive, pattern: Identical, says: "no partner"},
		{name: "header only", a: wall[0], b: "seed 5\nstep x T_wall\n", verdict: fail, says: "b ends early"},
		{name: "cut number", a: wall[0], b: wall[0][:len(wall[0])-14], verdict: fail, pattern: Jump, says: "may be cut off"},
	})
}

func TestDates(t *testing.T) {
	dated := func(year, hours int, kick float64) string {
		return tabulate("date,x", 96/hours+1, func(i int, _ float64) string {
			hour := i * hours
			return fmt.Sprint(time.Date(year, 2, 27, hour, 0, 0, 0, time.UTC).Format(time.DateTime), ",", math.Sin(float64(hour))+kick*float64(hour/54))
		})
	}
	if r := compareTexts(t, dated(2024, 1, 0), dated(2024, 1, 0.1), Options{}); !r.Dated || r.onset() != 1709186400 || r.Evidence.Charts[0].X.Label != "row" {
		t.Errorf("onset at %d, against %s", r.onset(), r.Evidence.Charts[0].X.Label)
	}
	check(t, []example{
		{name: "intervals", a: dated(2024, 1, 0), b: dated(2024, 3, 0), verdict: pass, pattern: Identical, says: "over 33 steps"},
		{name: "jump", a: dated(2024, 1, 0), b: dated(2024, 3, 0.1), verdict: fail, pattern: Jump, says: "2024-02-29 06:00:00"},
		{name: "wall clock", a: dated(2024, 1, 0), b: dated(2025, 1, 0), verdict: pass, pattern: Identical, says: "date is a timing"},
	})
}

func TestRoundingIsBlamedOnlyWithEvidence(t *testing.T) {
	lorenz := systems[0]
	plain := lorenz.run(0, variation{})
	nudged := lorenz.run(0, variation{change: func(step int, x []float64) {
		if step == 1 {
			x[0] += 1e-5
		}
	}})
	if r := compareRows(t, plain, nudged, 4); r.Pattern != Amplified || !strings.Contains(r.Headline, "leads back to") {
		t.Errorf("another start: %s", r.Headline)
	}
	for seed := range 4 * *seeds {
		if r := compareRows(t, lorenz.run(seed, variation{}), lorenz.run(seed, variation{wobble: true}), 4); !strings.Contains(r.Headline, "rounding, amplified") {
			t.Errorf("seed %d: %s", seed, r.Headline)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	speed := func() string {
		return tabulate(`#"Step","x","Speed (ns/day)"`, 20, func(i int, x float64) string { return fmt.Sprint(i, ",", x, ",", 90+random.IntN(9)) })
	}
	solve := func(last string) string { return "0 Norm 0.712345\n1 Norm 0.312345\n2 Norm " + last + "\n" }
	check(t, []example{
		{name: "residual", a: solve("3.12345e-13"), b: solve("1.12345e-05"), verdict: fail, pattern: Jump, says: "3.1e-13 in a"},
		{name: "speed", a: speed(), b: speed(), verdict: pass, pattern: Identical, says: "is a timing"},
	})
}

func TestALogsChatterIsNotJudged(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	runs := func(count, steps int) (log string) {
		for run := range count {
			log += fmt.Sprintf("Per rank memory allocation = %.3f Mbytes\n", random.Float64())
			log += tabulate("Step Temp Press", steps+1, func(i int, x float64) string { return fmt.Sprint(run*steps+i, " ", x, " ", -x) })
			log += fmt.Sprintf("Loop time of %.4f on %d procs\nSection | min time | avg time | max time | %%total\n", random.Float64(), random.IntN(9))
			for _, part := range []string{"Pair", "Neigh", "Comm", "Output", "Modify"} {
				log += fmt.Sprintf("%s | %.4f | %.4f | 0.5 | 20.0\n", part, random.Float64(), random.Float64())
			}
			log += strings.Repeat(fmt.Sprintf("Histogram: %d 0 0 0 0 0 0 0 0 0\n", random.IntN(9)), 3)
		}
		return log
	}
	for _, size := range [][2]int{{1, 0}, {2, 1}, {3, 5}, {20, 1}, {20, 10}, {12, 0}} {
		if r := compareTexts(t, runs(size[0], size[1]), runs(size[0], size[1]), Options{}); r.Verdict != pass {
			t.Errorf("%d runs of %d steps: %s", size[0], size[1], r.Headline)
		}
	}
	busy := func() string {
		return tabulate("", 20, func(i int, x float64) string {
			return fmt.Sprintf("step %d x = %v\nsolved in %.3f s\nmemory used: %d MB", i, x, random.Float64(), random.IntN(99))
		})
	}
	check(t, []example{{name: "busy", a: busy(), b: busy(), verdict: pass, pattern: Identical, says: "solved in and memory used measure time or memory"}})
}
