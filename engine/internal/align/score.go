package align

import (
	"hash/crc32"
	"math"
	"math/bits"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// Scores of a pair of lines, and costs of leaving lines unpaired.
const (
	bestScore      = 100 // equal
	usualScore     = 85  // the same shape, and values that agree to about 12 digits
	shapeScore     = 30  // the same shape, and values that have nothing in common
	wordsScore     = 25  // another shape with the same words
	gapOpeningCost = 60
	gapLineCost    = 1
)

// MaxDisagreement is the [Disagreement] of values with nothing in common.
const MaxDisagreement = 53

// Disagreement is how many of a float64's significant bits the relative
// difference rel spoils, and at least 1. It tells 1e-15 from 1e-6 as clearly as
// 1e-6 from 1, which is what finds a shift in a slowly changing series.
func Disagreement(rel float64) int {
	const bias = 1023
	return max(1, min(MaxDisagreement, int(math.Float64bits(rel)>>52&0x7ff)-bias+MaxDisagreement+1))
}

// LeadWeight is how many numbers the first of a line's n counts for. In a table
// it is the step or the time, which still agrees when the rest have diverged.
func LeadWeight(n int) int { return max(1, n/3) }

// features is what scoring needs to know of a line.
type features struct {
	shape uint32
	count int32
	// words has a bit set for each of the line's three-letter sequences.
	words [2]uint64
	// values holds count of the numbers, spread evenly over a long line.
	values [8]float64
}

func (f *features) describe(line *numtext.Line) {
	*f = features{shape: crc32.ChecksumIEEE(line.Skeleton), count: int32(min(len(line.Numbers), len(f.values)))}
	for i := range int(f.count) {
		f.values[i] = line.Numbers[i*(len(line.Numbers)-1)/max(1, int(f.count)-1)].Approx()
	}
	const describedBytes, golden = 80, 0x9e3779b1
	var three uint32
	for _, c := range line.Skeleton[:min(len(line.Skeleton), describedBytes)] {
		three = (three<<8 | uint32(c)) & 0xffffff
		bit := three * golden >> 25
		f.words[bit>>6] |= 1 << (bit & 63)
	}
}

// score says how likely two lines are to belong together.
func score(a, b *features) int {
	if a.shape != b.shape || a.count != b.count {
		shared := bits.OnesCount64(a.words[0]&b.words[0]) + bits.OnesCount64(a.words[1]&b.words[1])
		all := bits.OnesCount64(a.words[0]|b.words[0]) + bits.OnesCount64(a.words[1]|b.words[1])
		return wordsScore * shared / max(1, all)
	}
	if a.count == 0 {
		return bestScore
	}
	extra := LeadWeight(int(a.count)) - 1
	spoiled := extra * disagreement(a.values[0], b.values[0])
	for i, x := range a.values[:a.count] {
		spoiled += disagreement(x, b.values[i])
	}
	// Rounded up, so that only equal values get the best score.
	worst := (int(a.count) + extra) * MaxDisagreement
	return bestScore - ((bestScore-shapeScore)*spoiled+worst-1)/worst
}

func disagreement(x, y float64) int {
	if x == y || math.IsNaN(x) && math.IsNaN(y) {
		return 0
	}
	// The exponents give the ratio to within a factor of two, with no division.
	const sign = 1 << 63
	difference := int(math.Float64bits(x-y) &^ sign >> 52)
	larger := int(max(math.Float64bits(x)&^sign, math.Float64bits(y)&^sign) >> 52)
	return max(1, min(MaxDisagreement, difference-larger+MaxDisagreement+1))
}
