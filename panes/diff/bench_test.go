package diff

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// noisy is a table in which every number differs in its last digits.
func noisy(lines, columns, places int) (a, b string) {
	random := rand.New(rand.NewPCG(1, 1))
	var sides [2]strings.Builder
	for range lines {
		for range columns {
			x := 1 + random.Float64()
			fmt.Fprintf(&sides[0], " %.*f", places, x)
			fmt.Fprintf(&sides[1], " %.*f", places, x*(1+math.Pow10(3-places)*random.ExpFloat64()))
		}
		sides[0].WriteByte('\n')
		sides[1].WriteByte('\n')
	}
	return sides[0].String(), sides[1].String()
}

// BenchmarkKeyToFrame times a key, any reading that it causes, and the next
// frame, at 200×60 on two 38 MB files in which every number differs: with 8
// numbers to a line, and with 1,000.
func BenchmarkKeyToFrame(b *testing.B) {
	for _, columns := range []int{8, 1000} {
		left, right := noisy(2_000_000/columns, columns, 16)
		c := compare(b, left, right, rel("1e-12"))
		b.Run(fmt.Sprint(columns), func(b *testing.B) { benchmarkKeys(b, c) })
	}
}

func benchmarkKeys(b *testing.B, c comparison) {
	for _, bench := range []struct{ name, first, keys string }{
		{"line", "", "j"}, {"page", "", "pgdown"}, {"failure", "", "e E"}, {"ends", "", "G g"},
		{"worst", "v", "j k"}, {"chart", "V", "l h"}, {"views", "", "v"},
	} {
		b.Run(bench.name, func(b *testing.B) {
			d := browse(b, c, 200, 60)
			d.Press(bench.first)
			keys := strings.Fields(bench.keys)
			for i := 0; b.Loop(); i++ {
				d.Press(keys[i%len(keys)])
				d.View()
			}
		})
	}
}

func TestScrollingOneLineSendsLittle(t *testing.T) {
	const width, height = 120, 36 // what 120×40 leaves a pane
	for _, shape := range []struct{ columns, places int }{{2, 16}, {3, 16}, {8, 16}, {3, 7}, {5, 7}, {9, 7}} {
		a, b := noisy(100, shape.columns, shape.places)
		d := browse(t, compare(t, a, b, rel(fmt.Sprint(math.Pow10(3-shape.places)))), width, height)
		most := d.MostBytes("j", 60)
		if t.Logf("%+v: at most %d bytes", shape, most); most == 0 || most >= 1000 {
			t.Errorf("with %+v, one line cost %d bytes", shape, most)
		}
	}
}
