package ir

import "testing"

// An outer product fills every list, and so reaches each place that a slot can be in.
func TestEachOperationIsMadeOnce(t *testing.T) {
	const side = 60
	b := NewBuilder()
	for range side {
		b.Parameter()
	}
	for range 2 {
		for i := range Value(side * side) {
			if got := b.Mul(i/side, i%side); got != side+i {
				t.Fatalf("product %d is node %d, want %d", i, got, side+i)
			}
		}
	}
}
