package demo

import (
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth"
	"github.com/ulpscope/ulpscope/engine/input"
)

// Growth returns the request to tell how the rounding error of a float32 sum grows with the number of terms,
// for naive, pairwise and Kahan summation. The table is provided to inputs, and computed when it is first read.
func Growth(inputs *input.Set) (finding.Request, error) {
	const name = "summation.csv"
	inputs.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(summationErrors())), nil })
	request, err := growth.NewRequest(name, growth.Options{})
	request.Command = []string{"ulpscope", "demo"}
	return request, err
}

// sums adds up one stream of terms in three ways.
type sums struct {
	count              uint
	naive, kahan, lost float32
	// blocks holds the sums of 1, 2, 4… terms that wait for a partner, like the bits of a counter.
	blocks [32]float32
}

func (s *sums) add(x float32) {
	s.naive += x

	corrected := x - s.lost
	next := s.kahan + corrected
	s.kahan, s.lost = next, (next-s.kahan)-corrected

	s.count++
	level := bits.TrailingZeros(s.count)
	for _, block := range s.blocks[:level] {
		x += block
	}
	s.blocks[level] = x
}

// summationErrors sums terms of either sign. The cost is the mean squared error, over what one rounding of
// each term would give. Independent roundings add in the square, so it counts those that a term goes through.
func summationErrors() string {
	const trials, first, last = 1500, 3, 12 // from 2^3 to 2^12 terms
	random := rand.New(rand.NewPCG(1, 2))
	var squares [last + 1][3]float64
	for range trials {
		var s sums
		var exact float64
		for level := first; level <= last; level++ {
			for s.count < 1<<level {
				x := float32(random.Float64() - 0.5)
				s.add(x)
				exact += float64(x)
			}
			for method, sum := range [...]float32{s.naive, s.blocks[level], s.kahan} {
				off := float64(sum) - exact
				squares[level][method] += float64(off * off)
			}
		}
	}
	// A term's mean square is 1/12, and a rounding's is about 0.18 times that of half an ULP of 1.
	const rounding = 0.18 * 0x1p-48 / 12
	var text strings.Builder
	text.WriteString("method,n,squared error\n")
	for level := first; level <= last; level++ {
		n := int(1) << level
		for method, name := range [...]string{"naive", "pairwise", "Kahan"} {
			fmt.Fprintf(&text, "%s,%d,%.4g\n", name, n, squares[level][method]/(float64(trials*n)*rounding))
		}
	}
	return text.String()
}
