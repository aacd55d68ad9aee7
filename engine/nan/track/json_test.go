package track_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/ulpscope/ulpscope/engine/nan/track"
)

func TestNumbersAreNumbersInJSONAndPrint(t *testing.T) {
	var row struct {
		H track.F16
		S track.F32
		D track.F64
	}
	const text = `{"H":0.1,"S":0.1,"D":0.1}`
	if err := json.Unmarshal([]byte(text), &row); err != nil || row.H.Float64() != 0.0999755859375 || row.S.Value() != 0.1 {
		t.Fatal(row, err)
	}
	if again, err := json.Marshal(row); err != nil || string(again) != text {
		t.Errorf("got %s, %v", again, err)
	}
	if got := fmt.Sprint(row.H.Value()); got != "0.1" {
		t.Errorf("a Half prints as %s", got)
	}
	if json.Unmarshal([]byte("70000"), &row.H) == nil {
		t.Error("70000 fits a Half")
	}
	if _, err := json.Marshal(track.New[float64](math.NaN())); err == nil {
		t.Error("a NaN is written")
	}
}
