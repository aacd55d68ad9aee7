package arrays

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/arrays/internal/compare"
)

// class is that of the pairs to speak of, and their number: the failing, or if there are none, the tolerated.
func (r *result) class() (class int, count int64) {
	if r.Failing > 0 {
		return 1, r.Failing
	}
	return 0, r.Differing
}

// gathering says where those pairs lie. It is empty if they are too few or too many to have a place.
func (r *result) gathering() string {
	class, count := r.class()
	if count < 2 || count == r.Compared {
		return ""
	}
	shape, places := r.A.Shape, r.tally.Places
	spreads := places.Spreads[class]
	box, inBox, inside := make([]string, len(shape)), int64(1), int64(1)
	for axis, length := range shape {
		s := &spreads[axis]
		box[axis], inBox = slice(s.Low, s.High+1, length), inBox*(s.High+1-s.Low)
		if compare.HasEdges(length) {
			length -= 2
		}
		inside *= length
	}
	edges, whole := r.Compared-inside, r.Name+"["+strings.Join(box, ", ")+"]"
	switch {
	case inBox == count:
		return "They fill " + whole
	case inBox <= r.Compared/2 && (count > 3 || inBox <= r.Compared/10):
		return "They all lie in " + whole
	case places.OnEdge[class] == count && count >= 8 && edges <= r.Compared/2:
		return "They all lie on the array's edges"
	case count < 20:
		return "" // so few can seem to cluster by chance
	}
	if crowd := r.crowd(spreads, count); crowd != "" {
		return crowd
	}
	if places.OnEdge[class] >= count-count/4 && edges <= r.Compared/4 {
		return percent(places.OnEdge[class], count) + " of them lie on the array's edges"
	}
	if inBox >= r.Compared-r.Compared/10 {
		return "They are spread all over"
	}
	return "They are spread over " + whole
}

// crowd looks for three quarters of the pairs in a third of some axis or less, and names the tightest such stretch.
func (r *result) crowd(spreads []compare.Spread, count int64) string {
	var sentence string
	tightest := 0.34
	for axis, length := range r.A.Shape {
		bands, shift := &spreads[axis].Bands, r.tally.Places.Shifts[axis]
		first, held := 0, int64(0)
		for last, n := range bands {
			for held += n; first < last && held-bands[first] >= count-count/4; first++ {
				held -= bands[first]
			}
			from, to := int64(first)<<shift, min(int64(last+1)<<shift, length)
			if share := float64(to-from) / float64(length); held >= count-count/4 && share < tightest {
				box := slices.Repeat([]string{":"}, len(r.A.Shape))
				box[axis], tightest = slice(from, to, length), share
				sentence = fmt.Sprintf("%s of them lie in %s[%s]", percent(held, count), r.Name, strings.Join(box, ", "))
			}
		}
	}
	return sentence
}

// slice writes the indices from one up to another as NumPy does.
func slice(from, to, length int64) string {
	switch {
	case from == 0 && to == length:
		return ":"
	case to == from+1:
		return strconv.FormatInt(from, 10)
	case to == length:
		return fmt.Sprintf("%d:", from)
	}
	return fmt.Sprintf("%d:%d", from, to)
}

// percent rounds down, so that 100% means all.
func percent(part, whole int64) string {
	return strconv.Itoa(int(100*float64(part)/float64(whole))) + "%"
}
