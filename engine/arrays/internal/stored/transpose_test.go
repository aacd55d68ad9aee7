package stored

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/npy"
)

func TestTransposeInTiles(t *testing.T) {
	defer func(old int64) { tileBytes = old }(tileBytes)
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		tileBytes = 1 << random.IntN(12)
		shape := []int64{2 + random.Int64N(12), 2 + random.Int64N(12)}
		for range random.IntN(3) {
			shape = append(shape, 1+random.Int64N(5))
		}
		size := 1 << random.IntN(5)
		want := make([]byte, product(shape)*int64(size))
		for i := range want {
			want[i] = byte(random.Uint32())
		}
		byColumns := make([]byte, len(want))
		for n := range product(shape) {
			at, rest := int64(0), n
			for axis := len(shape) - 1; axis >= 0; axis-- {
				at, rest = at*shape[axis]+rest%shape[axis], rest/shape[axis]
			}
			copy(byColumns[int(at)*size:], want[int(n)*size:][:size])
		}
		a := &Array{Header: npy.Header{Type: npy.Type{Size: size}, Fortran: true, Shape: shape}, random: bytes.NewReader(byColumns)}
		got := make([]byte, len(want))
		if err := a.Transpose(t.Context()); err != nil {
			t.Fatal(err)
		}
		if err := a.Read(got, 0); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("shape %v of %d bytes, in tiles of %v: %v", shape, size, tileFor(shape, int64(size)), err)
		}
		a.Close()
	}
}

func TestTilesAreBounded(t *testing.T) {
	for _, shape := range [][]int64{{1e9, 2}, {3, 1e9}, {1e5, 1e5}, {1025, 1025, 1025, 1025}, {2, 1e9, 2}, {3, 5, 7, 1e6, 7, 5, 3}} {
		if bytes := 16 * product(tileFor(shape, 16)); bytes < tileBytes || bytes > 16*tileBytes {
			t.Errorf("a tile of %v has %d bytes", shape, bytes)
		}
	}
}
