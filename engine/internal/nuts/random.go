package nuts

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/ulpscope/ulpscope/engine/internal/elementary"
)

// stream is one chain's random numbers. Its bits are those of the ChaCha8Rand
// specification, keyed by seed and chain. The deviates are made here, since
// those of math/rand differ between processors.
type stream struct {
	bits     *rand.ChaCha8
	spare    float64
	hasSpare bool
}

func newStream(seed uint64, chain int) stream {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(chain))
	return stream{bits: rand.NewChaCha8(key)}
}

// uniform is one of 2^52 evenly spaced values inside (0, 1).
func (s *stream) uniform() float64 {
	return float64(float64(s.bits.Uint64()>>11|1) * 0x1p-53)
}

// symmetric is inside (−1, 1), and never 0.
func (s *stream) symmetric() float64 { return float64(2*s.uniform()) - 1 }

// normal is a standard normal deviate, by Marsaglia's polar method.
func (s *stream) normal() float64 {
	if s.hasSpare {
		s.hasSpare = false
		return s.spare
	}
	for {
		x, y := s.symmetric(), s.symmetric()
		if square := float64(x*x) + float64(y*y); square < 1 {
			scale := math.Sqrt(-2 * elementary.Log(square) / square)
			s.spare, s.hasSpare = y*scale, true
			return float64(x * scale)
		}
	}
}
