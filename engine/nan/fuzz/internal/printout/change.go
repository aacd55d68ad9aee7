package printout

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Change is how a run departs from a Model.
type Change struct {
	model          *Model
	added, missing []keyed
	// moved has, by place, the lines that stand where another always did. It is empty if more than the order differs.
	moved map[int]keyed
}

// Compare finds what is new or missing in a run.
func (m *Model) Compare(run []string) Change {
	lines := m.keys(run)
	c := Change{model: m, added: surplus(lines, m.usual), missing: surplus(m.usual, lines)}
	if c.None() {
		c.moved = map[int]keyed{}
		for i, l := range lines {
			if !m.wanders[i] && l.key != m.usual[i].key {
				c.moved[i] = l
			}
		}
	}
	return c
}

// None reports that the run printed what is usual.
func (c Change) None() bool { return len(c.added)+len(c.missing)+len(c.moved) == 0 }

// OnlyOrder reports that the run printed the usual lines in another order.
func (c Change) OnlyOrder() bool { return len(c.moved) > 0 }

// Shared is the part of c that another run has too.
func (c Change) Shared(other Change) Change {
	c.added, c.missing = surplus(c.added, surplus(c.added, other.added)), surplus(c.missing, surplus(c.missing, other.missing))
	c.moved = maps.Clone(c.moved)
	maps.DeleteFunc(c.moved, func(i int, l keyed) bool { return other.moved[i].key != l.key })
	return c
}

// Without is the part of c that a run with no injection doesn't have.
func (c Change) Without(control Change) Change {
	c.added, c.missing = surplus(c.added, control.added), surplus(c.missing, control.missing)
	c.moved = maps.Clone(c.moved)
	maps.DeleteFunc(c.moved, func(i int, _ keyed) bool { return control.moved[i].key != "" })
	return c
}

// Find is the first new line that pattern matches, or empty.
func (c Change) Find(pattern *regexp.Regexp) string {
	for _, l := range c.added {
		if pattern.MatchString(l.text) {
			return excerpt(l.text, 0)
		}
	}
	return ""
}

var complaint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(err(ors?)?|fail(s|ed|ure)?|fatal|invalid|warn(ing)?|unsupported|cannot|can't|could not|couldn't|unable|abort\w*|` +
		`diverg\w+|bad|illegal|recovered|(not|non)[- ]?(finite|a number|converge\w*)|no convergence|(is|got|found|detected) (a )?(NaN|[+-]?Inf)|(NaN|Inf) (found|detected))\b`)
})

// Complaint is the first line of a new form that reads like an error, or empty. A usual "max error 0.1" with another value is none.
func (c Change) Complaint() string {
	for _, l := range c.added {
		if c.model.shapes[l.shape] == nil && complaint().MatchString(l.text) {
			return excerpt(l.text, 0)
		}
	}
	return ""
}

// NonFinite is the first new line with a NaN or an Inf, unless as many have gone from other lines.
func (c Change) NonFinite() string {
	count := func(lines []keyed) (n int, first string) {
		for _, l := range lines {
			for _, token := range l.tokens {
				if nonFinite(token) {
					if n++; n == 1 {
						first = excerpt(l.text, strings.Index(l.text, token))
					}
				}
			}
		}
		return n, first
	}
	now, first := count(c.added)
	if before, _ := count(c.missing); now <= before {
		return ""
	}
	return first
}

// String describes the first difference.
func (c Change) String() string {
	added, missing := c.added, c.missing
	if c.OnlyOrder() {
		i := slices.Min(slices.Collect(maps.Keys(c.moved)))
		return fmt.Sprintf("the order changed: “%s” stands where “%s” did", excerpt(c.moved[i].text, 0), excerpt(c.model.usual[i].text, 0))
	}
	switch {
	case len(added) > 0 && len(missing) > 0:
		now := added[0]
		was := missing[max(0, slices.IndexFunc(missing, func(l keyed) bool { return l.shape == now.shape }))]
		at := 0
		for at < min(len(now.text), len(was.text)) && now.text[at] == was.text[at] {
			at++
		}
		return fmt.Sprintf("“%s” became “%s”", excerpt(was.text, at), excerpt(now.text, at))
	case len(added) > 0:
		return fmt.Sprintf("“%s” is new", excerpt(added[0].text, 0))
	case len(missing) > 0:
		return fmt.Sprintf("“%s” is missing", excerpt(missing[0].text, 0))
	}
	return ""
}

// excerpt is the part of a long line around the byte at.
func excerpt(text string, at int) string {
	const width = 120
	from := max(0, min(at-width/3, len(text)-width))
	to := min(len(text), from+width)
	part := strings.Join(strings.Fields(strings.ToValidUTF8(text[from:to], "")), " ")
	if from > 0 {
		part = "…" + part
	}
	if to < len(text) {
		part += "…"
	}
	return part
}
