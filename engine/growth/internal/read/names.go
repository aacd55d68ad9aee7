package read

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/growth/internal/fit"
	"github.com/ulpscope/ulpscope/engine/internal/table"
)

// run is one result of a benchmark, whose size is somewhere in its name.
type run struct {
	// group tells apart benchmarks of one name, and place is for errors.
	group, name, place string
	unit               string
	cost               float64
	timed              bool
	// failure is set if the run has no result.
	failure error
}

const sizePattern = `(\d+\^\d+|\d+(?:\.\d+)?(?:[eE]\+?\d+)?)(?:([kKMG])(i?)(B?)\b|([kKMG])_)?`

var sizeExpression = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(sizePattern) })

// ParseSize reads 1000, 1e6, 2^10, 4k (4,000), and 4Ki or 4KB (4,096).
func ParseSize(text string) (float64, bool) {
	parts := sizeExpression().FindStringSubmatch(text)
	if parts == nil || parts[0] != text {
		return 0, false
	}
	digits, exponent, isPower := strings.Cut(parts[1], "^")
	size, err := strconv.ParseFloat(digits, 64)
	if isPower {
		times, _ := strconv.Atoi(exponent) // too many digits give the largest int
		base := size
		size = 1
		for range min(times, 2000) {
			size *= base
		}
	}
	thousand := 1000.0
	if parts[3]+parts[4] != "" {
		thousand = 1024
	}
	if prefix := strings.ToUpper(parts[2] + parts[5]); prefix != "" {
		for range 1 + strings.Index("KMG", prefix) {
			size *= thousand
		}
	}
	return size, err == nil
}

// family is the runs whose names differ only in their numbers.
type family struct {
	// between is the text round the numbers, and numbers has those of each run.
	between []string
	numbers [][]string
	runs    []run
}

func families(runs []run) (all []*family) {
	known := map[string]*family{}
	for _, r := range runs {
		between := sizeExpression().Split(r.name+"\x00", -1)
		between[len(between)-1] = strings.TrimSuffix(between[len(between)-1], "\x00")
		key := r.group + "\x00" + strings.Join(between, "\x00")
		f := known[key]
		if f == nil {
			f = &family{between: between}
			known[key], all = f, append(all, f)
		}
		f.numbers, f.runs = append(f.numbers, sizeExpression().FindAllString(r.name, -1)), append(f.runs, r)
	}
	return all
}

// sizeSlot picks the number that is the size: the one that has the wanted name, or a size's
// usual name, or else the one with the most values. It is -1 if there is none.
func (f *family) sizeSlot(wanted string) int {
	best, top := -1, 0
	for slot, before := range f.between[:len(f.between)-1] {
		values := map[string]bool{}
		for _, numbers := range f.numbers {
			values[numbers[slot]] = true
		}
		key := strings.Trim(before[strings.LastIndexAny(before, "/,")+1:], "=:_- ")
		if wanted != "" {
			if strings.EqualFold(key, wanted) || wanted == strconv.Itoa(slot+1) {
				return slot
			}
			continue
		}
		// Go ends a name with the number of processors, unless that is 1.
		last := slot == len(f.between)-2 && f.between[slot+1] == ""
		processors := last && strings.HasSuffix(before, "-") && (best >= 0 || !isSize(key) && !strings.Contains(f.runs[0].name, "/"))
		if len(values) < 2 || processors || slices.Contains([]string{"threads", "repeats", "iterations"}, key) {
			continue
		}
		score := len(values)
		if words := table.Words(key); len(words) > 0 && isSize(words[len(words)-1]) {
			score += len(f.runs)
		}
		if score > top {
			best, top = slot, score
		}
	}
	return best
}

// nameOf is the name of a run with {n} for its size.
func (f *family) nameOf(run, slot int) string {
	var name strings.Builder
	name.WriteString(f.runs[run].group)
	for i, number := range f.numbers[run] {
		if i == slot {
			number = "{n}" + strings.Repeat("_", strings.Count(number, "_"))
		}
		name.WriteString(f.between[i] + number)
	}
	return name.String() + f.between[len(f.between)-1]
}

// bySize sorts runs into series.
func bySize(input string, runs []run, size string) (*Data, error) {
	var c collector
	var unsized []string
	for _, f := range families(runs) {
		slot := f.sizeSlot(size)
		if slot < 0 {
			// It may have been the first of several sizes.
			if at := slices.IndexFunc(f.runs, func(r run) bool { return r.failure != nil }); at >= 0 {
				c.Series = append(c.Series, Series{Name: f.runs[at].name, Failure: f.runs[at].failure})
			}
			unsized = append(unsized, f.runs[0].name)
			continue
		}
		for i, r := range f.runs {
			n, _ := ParseSize(f.numbers[i][slot]) // one that overflows fails the check
			sample := fit.Sample{N: n, Cost: r.cost}
			if err := sample.Check(); err != nil && r.failure == nil {
				return nil, fmt.Errorf("%s: %s: %w", input, r.place, err)
			}
			c.add(Series{Name: f.nameOf(i, slot), Unit: r.unit, Timed: r.timed, ZeroIsReal: !r.timed, Failure: r.failure}, sample)
		}
	}
	switch {
	case len(c.Series) == 0 && size != "":
		return nil, fmt.Errorf("%s: no benchmark has a parameter %q; they are %s", input, size, listed(unsized))
	case len(c.Series) == 0:
		return nil, fmt.Errorf("%s: no benchmark was run at several sizes; put the size in its name, as in Sort/n=1000", input)
	case len(unsized) > 0:
		c.Notes = append(c.Notes, "Left out, having no sizes to compare: "+listed(unsized)+".")
	}
	return &c.Data, nil
}
