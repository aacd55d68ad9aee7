package draws

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// role is what a column of a table holds.
type role uint8

const (
	skipped role = iota
	parameter
	chainID
	// drawInChain orders a chain's rows. drawOverall does where there is no drawInChain.
	drawInChain
	drawOverall
	divergent
	depth
	energy
)

type column struct {
	role role
	name string
}

// statistic is where a chain keeps a column of the given role, if it is a sampler's statistic.
func (c *Chain) statistic(r role) *[]float64 {
	switch r {
	case divergent:
		return &c.Divergent
	case depth:
		return &c.Depth
	case energy:
		return &c.Energy
	}
	return nil
}

// statisticRole knows Stan's names and ArviZ's.
func statisticRole(name string) role {
	switch name {
	case "divergent__", "diverging":
		return divergent
	case "treedepth__", "tree_depth":
		return depth
	case "energy__", "energy":
		return energy
	}
	return skipped
}

// layout is the meaning of a table's header.
type layout struct {
	columns []column
	names   []string
	// shifted says that indices counted from 0, and now count from 1.
	shifted bool
	// grouped says that several of ArviZ's groups were joined.
	grouped bool
}

// layoutOf reads a header. Under Stan's comments, "chain" and "draw" can only be parameters.
func layoutOf(header []string, stanComments bool) (layout, error) {
	var l layout
	fromStan := stanComments || slices.Contains(header, "lp__")
	plainIndices := !stanComments && !slices.Contains(header, ".chain") && !slices.Contains(header, "chain__")
	for i, title := range header {
		c := columnOf(title, plainIndices)
		switch {
		case title == ".log_weight":
			return l, errors.New("the draws are weighted; resample them first, as posterior::resample_draws does")
		case c.role == parameter && isNumber(title):
			return l, fmt.Errorf("column %d is headed by the number %s; the first line must name the columns", i+1, clip(title))
		case c.role == parameter && fromStan:
			c.name = bracketed(c.name)
		}
		l.columns, l.grouped = append(l.columns, c), l.grouped || strings.HasPrefix(title, "('posterior',")
	}
	l.shifted = !fromStan && shiftIndices(l.columns)
	return l, l.listNames()
}

func (l *layout) listNames() error {
	seen := map[column]bool{}
	for _, c := range l.columns {
		key := column{role: c.role}
		if c.role == parameter {
			key, l.names = c, append(l.names, c.name)
		}
		if seen[key] && c.role != skipped {
			return fmt.Errorf("the header has %s twice", clip(c.name))
		}
		seen[key] = true
	}
	if len(l.names) == 0 {
		return errors.New("the header names no parameter")
	}
	return nil
}

func (l *layout) find(r role) int {
	return slices.IndexFunc(l.columns, func(c column) bool { return c.role == r })
}

// isPadding reports a row that is there only because another group, such as the prior, has more draws.
func (l *layout) isPadding(fields []string) bool {
	for i := 0; l.grouped && i < len(fields); i++ {
		if l.columns[i].role == parameter && fields[i] != "" {
			return false
		}
	}
	return l.grouped
}

func columnOf(title string, plainIndices bool) column {
	if plainIndices {
		switch strings.ToLower(title) {
		case "chain":
			return column{chainID, title}
		case "iteration":
			return column{drawInChain, title}
		case "draw":
			return column{drawOverall, title}
		}
	}
	switch {
	case strings.EqualFold(title, ".chain"), title == "chain__":
		return column{chainID, title}
	case strings.EqualFold(title, ".iteration"), title == "iter__":
		return column{drawInChain, title}
	case strings.EqualFold(title, ".draw"), title == "draw__":
		return column{drawOverall, title}
	case title == "", title == "...1", strings.HasPrefix(title, "Unnamed: "): // row names, as R and pandas leave them
		return column{skipped, title}
	case strings.HasSuffix(title, "__"):
		return column{statisticRole(title), title}
	case strings.HasPrefix(title, "(") && strings.HasSuffix(title, ")") && strings.ContainsAny(title, `'"`):
		return tupleColumn(title)
	}
	return column{parameter, title}
}

// tupleColumn reads ArviZ's (GROUP, NAME, COORDINATE…), where all but the name may be missing.
func tupleColumn(title string) column {
	parts := tupleParts(title[1 : len(title)-1])
	if len(parts) > 1 {
		switch group := parts[0]; {
		case group == "posterior":
			parts = parts[1:]
		case group == "sample_stats":
			return column{statisticRole(parts[1]), parts[1]}
		case isOtherGroup(group):
			return column{skipped, title}
		}
	}
	if len(parts) > 1 && !strings.HasSuffix(parts[0], "]") {
		return column{parameter, parts[0] + "[" + strings.Join(parts[1:], ",") + "]"}
	}
	return column{parameter, parts[0]}
}

func isOtherGroup(name string) bool {
	return strings.HasPrefix(name, "warmup_") || slices.Contains([]string{
		"posterior_predictive", "predictions", "log_likelihood", "log_prior", "prior", "prior_predictive",
		"sample_stats_prior", "unconstrained_posterior", "unconstrained_prior",
	}, name)
}

// tupleParts splits the inside of a Python tuple, and takes off quotes and wrappers such as np.int64().
func tupleParts(text string) []string {
	var parts []string
	var quote rune
	start := 0
	for i, r := range text + "," {
		switch {
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case r == quote:
			quote = 0
		case r == ',' && (quote == 0 || i == len(text)):
			part := strings.TrimSpace(text[start:i])
			if _, wrapped, found := strings.Cut(part, "("); found && strings.HasPrefix(part, "np.") {
				part = strings.TrimSuffix(wrapped, ")")
			}
			if start = i + 1; part != "" || len(parts) == 0 {
				parts = append(parts, strings.Trim(part, `'"`))
			}
		}
	}
	return parts
}

// bracketed turns CmdStan's theta.1.2 into theta[1,2].
func bracketed(name string) string {
	base, rest, _ := strings.Cut(name, ".")
	if _, ok := parseIndices(rest, "."); !ok {
		return name
	}
	return base + "[" + strings.ReplaceAll(rest, ".", ",") + "]"
}

// dotted is the reverse of bracketed.
func dotted(name string) string {
	return strings.NewReplacer("[", ".", ",", ".", "]", "").Replace(name)
}

func parseIndices(text, separator string) (indices []uint64, ok bool) {
	for word := range strings.SplitSeq(text, separator) {
		index, err := strconv.ParseUint(strings.TrimSpace(word), 10, 32)
		if err != nil {
			return nil, false
		}
		indices = append(indices, index)
	}
	return indices, true
}

func splitIndices(name string) (base string, indices []uint64) {
	base, rest, _ := strings.Cut(name, "[")
	if rest, closed := strings.CutSuffix(rest, "]"); closed {
		indices, _ = parseIndices(rest, ",")
	}
	return base, indices
}

// shiftIndices makes the indices of each variable that has an index 0 count from 1.
func shiftIndices(columns []column) bool {
	fromZero := map[string]bool{}
	for _, c := range columns {
		if base, indices := splitIndices(c.name); c.role == parameter && slices.Contains(indices, 0) {
			fromZero[base] = true
		}
	}
	for i, c := range columns {
		if base, indices := splitIndices(c.name); fromZero[base] && len(indices) > 0 {
			words := make([]string, len(indices))
			for k, index := range indices {
				words[k] = strconv.FormatUint(index+1, 10)
			}
			columns[i].name = base + "[" + strings.Join(words, ",") + "]"
		}
	}
	return len(fromZero) > 0
}
