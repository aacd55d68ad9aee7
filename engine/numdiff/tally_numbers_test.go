package numdiff

import (
	"math"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/align"
	"github.com/ulpscope/ulpscope/engine/internal/decades"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

func TestBinadesAgreeWithTheFormulas(t *testing.T) {
	errors := []float64{0, math.SmallestNonzeroFloat64, 1e-300, 2}
	for _, edge := range decades.Edges[:decades.Count-1] {
		errors = append(errors, math.Nextafter(edge, 0), edge, math.Nextafter(edge, 2))
	}
	for power := 2.0; power > 1e-22; power /= 2 {
		errors = append(errors, power, math.Nextafter(power, 0))
	}
	for _, rel := range errors {
		var row differingRow
		var bins histogram
		addToRow(&row, &bins, []numtext.Gap{{Abs: 1, Rel: rel}}, []float64{0})
		if bins[decades.Of(rel)].count != 1 || row.disagreement != align.Disagreement(rel) {
			t.Errorf("%g has disagreement %d, want %d, and should be in bin %d of %v", rel, row.disagreement, align.Disagreement(rel), decades.Of(rel), bins)
		}
	}
}
