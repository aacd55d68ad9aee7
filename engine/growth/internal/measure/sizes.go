package measure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/growth/internal/read"
)

const (
	mostSizes   = 1000
	largestSize = 1 << 53
	// enoughSizes is the fewest that a range gives, if it has that many whole numbers.
	enoughSizes = 7
)

// Range doubles from low, and ends with high. A short range takes smaller steps.
func Range(low, high int64) []int64 {
	ratio := 2.0
	for float64(low)*math.Pow(ratio, enoughSizes-1) > float64(high) && ratio > 1.001 {
		ratio = math.Sqrt(ratio)
	}
	var sizes []int64
	for n := float64(low); n*math.Sqrt(math.Sqrt(ratio)) < float64(high); n *= ratio {
		sizes = append(sizes, int64(math.Round(n)))
	}
	return slices.Compact(append(sizes, high))
}

// ParseSizes reads a list of sizes and ranges: "1k..1M", "10..30:+2", "1..1e6:x10", "10,20,50". They come out in order.
func ParseSizes(text string) ([]int64, error) {
	var sizes []int64
	for item := range strings.SplitSeq(text, ",") {
		more, ok := parseRange(strings.TrimSpace(item))
		if !ok {
			return nil, fmt.Errorf("--sizes can't take %q; write whole sizes from 1, as in 1k..1M, 1k..1M:x10, 10..30:+2 or 10,20,50,100", item)
		}
		if sizes = append(sizes, more...); len(sizes) > mostSizes {
			return nil, fmt.Errorf("--sizes %s has over %d sizes; take larger steps", text, mostSizes)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes), nil
}

func parseRange(text string) (sizes []int64, ok bool) {
	text, step, stepped := strings.Cut(text, ":")
	from, to, ranged := strings.Cut(text, "..")
	low, lowOK := wholeSize(from)
	if !ranged {
		return []int64{low}, lowOK && !stepped
	}
	high, highOK := wholeSize(to)
	switch {
	case !lowOK || !highOK || high < low:
		return nil, false
	case !stepped:
		return Range(low, high), true
	}
	factor, multiplies := strings.CutPrefix(step, "x")
	by, ok := read.ParseSize(strings.TrimPrefix(factor, "+"))
	if !ok || by < 1 || multiplies && by == 1 {
		return nil, false
	}
	for n := float64(low); math.Round(n) <= float64(high) && len(sizes) <= mostSizes; {
		if sizes = append(sizes, int64(math.Round(n))); multiplies {
			n *= by
		} else {
			n += by
		}
	}
	return sizes, true
}

func wholeSize(text string) (int64, bool) {
	size, ok := read.ParseSize(text)
	whole := math.Round(size)
	return int64(whole), ok && whole >= 1 && whole <= largestSize && math.Abs(size-whole) < 1e-6
}
