package testfloat

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/testfloat/internal/fault"
)

// share is one fault's part in a file's failures.
type share struct {
	cause, gist string
	// failures is an estimate, good only for ranking.
	failures int64
	// breaches is set if it was seen in a failure that the target's own rules don't allow.
	breaches bool
}

// shares blames the kept failures, and lets those of a class stand for all of that class.
func (s *sheet) shares(t *tally, d fault.Diagnosis) []share {
	kept := map[Class]int64{}
	for _, r := range t.failures {
		kept[r.Class]++
	}
	blame := fault.Blamer(s.spec, s.strict, d.Model)
	shares := make([]share, len(d.Faults))
	for i, f := range d.Faults {
		shares[i] = share{cause: f.Cause, gist: f.Gist()}
	}
	for _, r := range t.failures {
		class := t.classes[slices.IndexFunc(t.classes, func(c ClassCount) bool { return c.Class == r.Class })]
		for _, f := range blame(r.got()) {
			i := slices.IndexFunc(shares, func(s share) bool { return s.gist == f.Gist() })
			shares[i].failures += class.Count / kept[r.Class]
			shares[i].breaches = shares[i].breaches || !r.Permitted
		}
	}
	return shares
}

// gistsOf names the faults in the files' causes, those behind the most failures first.
func gistsOf(files []File) []string {
	var counted counter
	for _, file := range files {
		for _, s := range file.shares {
			counted.add(s.gist, s.failures)
		}
	}
	return counted.ranked()
}
