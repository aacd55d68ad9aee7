package chart

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

func text(lines []styled.Line) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString("\n" + strings.TrimRight(line.String(), " "))
	}
	return out.String()
}

func TestPlot(t *testing.T) {
	nan := finding.Float(math.NaN())
	c := finding.Chart{
		Kind: finding.Points, Y: finding.Axis{Log: true}, Levels: []finding.Level{{Label: "limit", Y: 1e-6}},
		Series: []finding.Series{
			{Status: finding.Tolerated, X: []finding.Float{0, 50, 60}, Y: []finding.Float{1e-8, 1e-7, 0}},
			{Status: finding.Failing, X: []finding.Float{75, 100}, Y: []finding.Float{nan, 1e-4}},
		},
	}
	const want = `
1e-4 ┤          │         ⠛
     │          │
1e-6 ┤╌╌╌╌╌╌╌╌╌╌╌╌╌ limit ╌
     │          ●
1e-8 ┤⣤         │
     └──────────▲────✗────✗
      0                 100`
	if got := text(NewPlot(c, &styled.Pens{}, 27, 7).Lines(&Point{51, 1e-7})); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestLinesBreakAtNaN(t *testing.T) {
	series := finding.Series{X: []finding.Float{0, 1, 2, 3, 4}, Y: []finding.Float{1, 1, finding.Float(math.NaN()), 1, 1}}
	got := text(NewPlot(finding.Chart{Kind: finding.Lines, Series: []finding.Series{series}}, &styled.Pens{}, 11, 3).Lines(nil))
	if !strings.Contains(got, "⠒⠒⠂  ⠐⠒⠒") {
		t.Errorf("got%s", got)
	}
}

func TestBarsKeepSmallParts(t *testing.T) {
	c := finding.Chart{Categories: []string{"low", "high"}, Series: []finding.Series{
		{Name: "ok", Status: finding.Tolerated, X: []finding.Float{0}, Y: []finding.Float{5000}},
		{Name: "bad", Status: finding.Failing, X: []finding.Float{0, 1}, Y: []finding.Float{1, 2}},
	}}
	const want = `
 low  5,001 ▒▒▒▒▒▒▒▒▒▒▒▇
high      2 ▇
            ▒ ok  ▇ bad`
	if got := text(Bars(c, &styled.Pens{}, 25)); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestSparkline(t *testing.T) {
	samples := []Sample{{Value: 1e-9}, {}, {Value: 1e-6}, {Value: 1}, {Value: 1e-2}, {Value: math.Inf(1)}, {Value: math.NaN(), Status: finding.Failing}}
	if got, want := Sparkline(samples, 3, &styled.Pens{}).String(), "▁·▃┃▆▇×"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnyValuesFit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := []float64{0, 1, -1, 2, 1e-320, 5e-324, 1 + 1e-15, 1e15, math.MaxFloat64, -math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1)}
	value := func() finding.Float { return finding.Float(values[random.IntN(len(values))]) }
	some := func() (xs []finding.Float) {
		for range random.IntN(4) {
			xs = append(xs, value())
		}
		return xs
	}
	axis := func() finding.Axis { return finding.Axis{Log: random.IntN(2) == 0, Min: value(), Max: value()} }
	for range 3000 {
		c := finding.Chart{
			Kind: finding.Lines, X: axis(), Y: axis(), Categories: []string{"温\x1b", "b"}, Levels: []finding.Level{{Label: "温\n", Y: value()}},
			Series:  []finding.Series{{X: some(), Y: some()}, {Status: finding.Failing, X: some(), Y: some()}},
			Moments: []finding.Moment{{Label: "m\n", X: value()}},
		}
		width, height := random.IntN(60), random.IntN(12)
		plot := NewPlot(c, &styled.Pens{}, width, height).Lines(&Point{float64(value()), float64(value())})
		if len(plot) != max(height, 3) {
			t.Fatalf("%d lines in a height of %d", len(plot), height)
		}
		plot = append(plot, NewHeat(c, &styled.Pens{}, width).Lines(0, height, &HeatCursor{X: float64(value())})...)
		for _, line := range append(plot, Bars(c, &styled.Pens{}, width)...) {
			if line.Width() > width {
				t.Fatalf("%q in a width of %d, for %+v", line, width, c)
			}
		}
	}
}

func TestMomentsAreLabelledWhereThereIsRoom(t *testing.T) {
	c := finding.Chart{
		Kind: finding.Lines, Moments: []finding.Moment{{Label: "start", X: 2}, {Label: "jump", X: 9}},
		Series: []finding.Series{{X: []finding.Float{0, 10}, Y: []finding.Float{0, 0}}}, Y: finding.Axis{Max: 1},
	}
	const want = `
1 ┤    ┊start    jump┊
  │    ┊             ┊
0 ┤⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀⣀
  └─────────────────────
   0                  10`
	plot := NewPlot(c, &styled.Pens{}, 24, 5)
	if got := text(plot.Lines(nil)); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
	for column := plot.Margin(); column < 24; column++ {
		x, _ := plot.XAt(column)
		if back, _ := plot.Column(x); back != column {
			t.Errorf("column %d has x %v, which is drawn in column %d", column, x, back)
		}
	}
}

func TestCloseTicksAreToldApart(t *testing.T) {
	c := finding.Chart{Series: []finding.Series{{X: []finding.Float{0, 1}, Y: []finding.Float{7.000000001, 7.000000005}}}}
	if got := text(NewPlot(c, &styled.Pens{}, 30, 8).Lines(nil)); !strings.Contains(got, "7.000000002") || !strings.Contains(got, "7.000000004") {
		t.Errorf("got%s", got)
	}
}

func TestHeatReadsWithoutColour(t *testing.T) {
	x := []finding.Float{0, 1, 2, 3}
	c := finding.Chart{Y: finding.Axis{Log: true}, Series: []finding.Series{
		{Name: "T", X: x, Y: []finding.Float{0, 1e-6, 1e-3, 1}},
		{Name: "E", X: x, Y: []finding.Float{0, 0, finding.Float(math.NaN()), finding.Float(math.Inf(1))}},
	}}
	const want = `
  T ││··▁▁▁▁▁▄▄▄▄▄▇▇▇
▶ E │●·······     ×××
    └▲───────────────
     0    1    2    3
1e-6 ▁▂▃▄▅▆▇ 1`
	heat := NewHeat(c, &styled.Pens{}, 21)
	if got := text(append(heat.Lines(0, 2, &HeatCursor{Series: 1}), heat.Legend())); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}
