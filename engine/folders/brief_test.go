package folders

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
)

// drifting makes logs that differ in most of the ways that a headline tells apart.
func drifting(count int) files {
	random, all := rand.New(rand.NewPCG(1, 2)), files{}
	for i := range count {
		var a, b strings.Builder
		size, share := []float64{1e-12, 1e-7, 1e-3}[i%3], random.Float64()
		for row := range 12 {
			x, y := random.Float64(), random.Float64()
			fmt.Fprintf(&a, "%d %.15g %.15g 0.5\n", row, x, y)
			switch luck := random.Float64(); {
			case luck < 0.01:
				fmt.Fprintf(&b, "%d NaN %.15g 0.5\n", row, y)
			case luck < 0.02:
				b.WriteString("restarted\n")
			case luck < share:
				fmt.Fprintf(&b, "%d %.15g %.15g 0.%d\n", row, x*(1+size*float64(row*row*row)), y*(1+size), 5+i%5/4)
			default:
				fmt.Fprintf(&b, "%d %.15g %.15g 0.5\n", row, x, y)
			}
		}
		all[fmt.Sprint("a/", i)], all[fmt.Sprint("b/", i)] = "step energy force cpu\n"+a.String(), "step energy force cpu\n"+b.String()
	}
	return all
}

func TestLeavingOutEvidenceChangesNoResult(t *testing.T) {
	l := newLab(t, drifting(60))
	for _, options := range []Options{{}, rel("1e-6")} {
		found, figures, source := l.run(options)
		for i, file := range figures.Files {
			whole := source.comparer.fill(t.Context(), &result{pair: source.seen[file.Name].pair})
			child := file.Detail(found)
			if file.Child = nil; file != whole.file {
				t.Errorf("got %+v, want %+v", file, whole.file)
			}
			if i < mostDetailed && (child == nil || len(child.Evidence.Excerpts) == 0 || !reflect.DeepEqual(child, whole.finding)) {
				t.Errorf("%s lacks its whole finding", file.Name)
			}
		}
	}
}

func TestEvidenceOfAChangedFileIsLeftOut(t *testing.T) {
	l := newLab(t, files{"a/x": "1\n", "b/x": "2\n"})
	found, err := Run(t.Context(), l.request(Options{}), engine.Env{Progress: func(engine.Progress) { l.write("b/x", "30\n") }})
	if l.must(err); len(found.Children) != 0 || len(found.Cases()) != 1 {
		t.Errorf("%d children for %v", len(found.Children), found.Cases())
	}
}

func BenchmarkSmallFilesThatDiffer(b *testing.B) {
	l := newLab(b, drifting(1000))
	b.ReportAllocs()
	for b.Loop() {
		_, err := Run(b.Context(), l.request(Options{}), engine.Env{})
		l.must(err)
	}
}
