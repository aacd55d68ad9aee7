package numdiff

import (
	"fmt"
	"math"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// The sides of a comparison, as indices.
const (
	sideA = iota
	sideB
)

// rules are options that have been checked and made ready. They are read-only.
type rules struct {
	Options
	book
	abs, rel, lastDigit limit
	// ulps is -1 where not given.
	ulps   float64
	format ieee.Format
	ignore ignorer
	comma  [2]bool
	// extremeLimit marks a limit near the ends of float64's range, which needs exact arithmetic throughout.
	extremeLimit bool
	// readsPlain says that lines of plain numbers are read as they stand, and
	// allPlain that besides, a pair's gap is enough to judge it.
	readsPlain, allPlain bool
}

// limit is one tolerance.
type limit struct {
	given bool
	exact numtext.Decimal
	// inverse is 1/limit, which is +Inf where none is given.
	inverse float64
}

// newLimits readies all of options but the rules file.
func newLimits(options Options) (*rules, error) {
	r := &rules{Options: options, ulps: -1}
	var err error
	if r.abs, err = parseLimit("abs", options.Abs); err != nil {
		return nil, err
	}
	if r.rel, err = parseLimit("rel", options.Rel); err != nil {
		return nil, err
	}
	if r.lastDigit, err = parseLimit("last-digit", options.LastDigit); err != nil {
		return nil, err
	}
	if options.ULPs != "" {
		r.ulps, err = strconv.ParseFloat(options.ULPs, 64)
		if err != nil || r.ulps < 0 || r.ulps > 1<<53 || r.ulps != math.Trunc(r.ulps) {
			return nil, fmt.Errorf("ulps wants a whole number from 0 to 2^53, such as 4, not %q", options.ULPs)
		}
	}
	if options.As != "" {
		if r.format, err = ieee.FormatNamed(options.As); err != nil {
			return nil, err
		}
	}
	switch side := options.DecimalComma; side {
	case "", "a", "b", "both":
		r.comma = [2]bool{side == "a" || side == "both", side == "b" || side == "both"}
	default:
		return nil, fmt.Errorf("decimal-comma wants a, b or both, not %q", side)
	}
	r.extremeLimit = r.abs.isExtreme() || r.rel.isExtreme() || r.lastDigit.isExtreme()
	r.ignore, err = newIgnorer(options.Ignore)
	r.readsPlain = options.DecimalComma == "" && r.ignore.sparesPlain()
	r.allPlain = r.readsPlain && !r.extremeLimit && !r.lastDigit.given && r.ulps < 0 && options.As == ""
	return r, err
}

func parseLimit(name, text string) (limit, error) {
	if text == "" {
		return limit{inverse: math.Inf(1)}, nil
	}
	n, ok := numtext.Parse([]byte(text), false)
	if !ok || !n.Finite() || n.Negative {
		return limit{}, fmt.Errorf("%s wants a finite number that is not negative, such as 1e-9 or 2, not %q", name, text)
	}
	var l limit
	l.exact, _ = n.Exact([]byte(text))
	l.given = l.exact.Sign() > 0
	l.inverse = 1 / n.Approx()
	return l, nil
}

func (l *limit) isExtreme() bool { return l.given && (l.inverse < 1e-280 || l.inverse > 1e280) }

// hasLimit reports whether some difference is tolerated.
func (r *rules) hasLimit() bool {
	return r.abs.given || r.rel.given || r.lastDigit.given || r.ulps > 0 || r.varies()
}

// sameBytesAreEqual reports whether lines with the same bytes need only their numbers counted.
func (r *rules) sameBytesAreEqual() bool { return r.comma[sideA] == r.comma[sideB] }
