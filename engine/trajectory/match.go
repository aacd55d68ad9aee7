package trajectory

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/internal/table"
)

// pair is the place of one column on each side.
type pair struct {
	table.Column
	at [2]int
	// asked says that --columns names it outright, so it is judged whatever it holds.
	asked, skipped bool
}

// matching is how the columns of two series go together.
type matching struct {
	pairs []pair
	only  [2][]string
	// index names the steps, and indexed says that it is a column.
	index   string
	indexed bool
	// dated says that the steps are dates.
	dated bool
	// byPosition says that one side had no names to go by.
	byPosition bool
	sampler    bool
}

func match(sides [2]*side, options Options) (*matching, error) {
	m := &matching{}
	m.pairColumns(sides)
	if len(m.pairs) == 0 {
		return nil, fmt.Errorf("no column is in both: %s has %s, and %s has %s", sides[0].name, list(m.only[0]), sides[1].name, list(m.only[1]))
	}
	m.sampler = slices.ContainsFunc(m.pairs, func(p pair) bool { return p.Name == "lp__" })
	if err := m.mark(options); err != nil {
		return nil, err
	}
	if err := m.chooseIndex(sides, options.Index); err != nil {
		return nil, err
	}
	if len(options.Columns) > 0 {
		m.pairs = slices.DeleteFunc(m.pairs, func(p pair) bool { return !p.namedByAny(options.Columns) })
		m.only = [2][]string{}
	}
	if len(m.pairs) == 0 {
		return nil, fmt.Errorf("there is no column to compare but the index, %s; --index none compares that too", m.index)
	}
	return m, nil
}

// plainName is the same for "Time (s)" and "time", and for theta[1,2] and theta.1.2.
func plainName(name string) string {
	if i := strings.IndexAny(name, "([{"); i > 0 && i+1 < len(name) && name[i+1]-'0' < 10 {
		name = strings.NewReplacer("[", ".", "(", ".").Replace(name)
	}
	return strings.Join(table.Words(name), ".")
}

func (m *matching) pairColumns(sides [2]*side) {
	a, b := sides[0].reader.Columns, sides[1].reader.Columns
	partner, taken := slices.Repeat([]int{-1}, len(a)), make([]bool, len(b))
	if m.byPosition = unnamed(a) || unnamed(b); m.byPosition {
		pairByPosition(sides, partner, taken)
	} else {
		pairByName(a, b, partner, taken, func(name string) string { return name })
		pairByName(a, b, partner, taken, plainName)
	}
	for i, j := range partner {
		switch {
		case j < 0 && isPadding(sides[0], i):
		case j < 0:
			m.only[0] = append(m.only[0], a[i].Name)
		case a[i].Unnamed && !b[j].Unnamed:
			m.pairs = append(m.pairs, pair{Column: b[j], at: [2]int{i, j}})
		default:
			m.pairs = append(m.pairs, pair{Column: a[i], at: [2]int{i, j}})
		}
	}
	for j := range b {
		if !taken[j] && !isPadding(sides[1], j) {
			m.only[1] = append(m.only[1], b[j].Name)
		}
	}
}

// isPadding reports the empty column that a delimiter at the end of each line makes.
func isPadding(s *side, column int) bool {
	return s.reader.Columns[column].Unnamed && !s.batch.prints[column].Seen
}

func unnamed(columns []table.Column) bool {
	return !slices.ContainsFunc(columns, func(c table.Column) bool { return !c.Unnamed })
}

// pairByPosition passes over a leading column of steps that only the wider side has.
func pairByPosition(sides [2]*side, partner []int, taken []bool) {
	var skip [2]int
	for i, s := range sides {
		if other := sides[1-i]; s.width == other.width+1 && evenlySpaced(s.first(0)) && !evenlySpaced(other.first(0)) {
			skip[i] = 1
		}
	}
	for k := range min(len(partner)-skip[0], len(taken)-skip[1]) {
		partner[k+skip[0]], taken[k+skip[1]] = k+skip[1], true
	}
}

// pairByName pairs the columns still free whose keys are equal, and unique in b.
func pairByName(a, b []table.Column, partner []int, taken []bool, key func(string) string) {
	places := map[string][]int{}
	for j, c := range b {
		if !taken[j] {
			places[key(c.Name)] = append(places[key(c.Name)], j)
		}
	}
	for i, c := range a {
		if partner[i] >= 0 {
			continue
		}
		if found := places[key(c.Name)]; len(found) == 1 && !taken[found[0]] {
			partner[i], taken[found[0]] = found[0], true
		}
	}
}

// namedBy reports whether word is p's name, its number in a, or a pattern for it. The name
// of an array stands for its elements. Exactly leaves out patterns and other spellings.
func (p *pair) namedBy(word string, exactly bool) bool {
	if word == p.Name || word == p.Title || word == strconv.Itoa(p.at[0]+1) {
		return true
	}
	if exactly {
		return false
	}
	if strings.Contains(word, "*") {
		return glob(word, p.Name)
	}
	if name, key := plainName(p.Name), plainName(word); key != "" {
		rest, ok := strings.CutPrefix(name, key)
		return ok && (rest == "" || rest[0] == '.' && strings.Trim(rest, ".0123456789") == "")
	}
	return false
}

func (p *pair) namedByAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return p.namedBy(word, false) })
}

// glob has * as its only special character, since brackets are common in names.
func glob(pattern, name string) bool {
	parts := strings.Split(pattern, "*")
	name, ok := strings.CutPrefix(name, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		_, name, found = strings.Cut(name, part)
		ok = ok && found
	}
	return ok && strings.HasSuffix(name, parts[len(parts)-1])
}

// find is the first pair that word names, by its exact name if any has it.
func (m *matching) find(flag, word string) (int, error) {
	for _, exactly := range []bool{true, false} {
		if i := slices.IndexFunc(m.pairs, func(p pair) bool { return p.namedBy(word, exactly) }); i >= 0 {
			return i, nil
		}
	}
	var names []string
	for _, p := range m.pairs {
		names = append(names, p.Name)
	}
	return 0, fmt.Errorf("%s %s: the two sides have no such column in common; they have %s", flag, word, phrase.Some(names, 20))
}

func (m *matching) mark(options Options) error {
	for _, word := range options.Columns {
		i, err := m.find("--columns", word)
		if err != nil {
			return err
		}
		m.pairs[i].asked = m.pairs[i].asked || m.pairs[i].namedBy(word, true)
	}
	for i := range m.pairs {
		m.pairs[i].skipped = m.pairs[i].namedByAny(options.Skip)
	}
	return nil
}

func (m *matching) chooseIndex(sides [2]*side, word string) error {
	chosen := -1
	switch {
	case word == "" && !m.sampler:
		chosen = m.guessIndex(sides)
	case word != "" && word != "none":
		var err error
		if chosen, err = m.find("--index", word); err != nil {
			return err
		}
	}
	if chosen < 0 {
		m.countRows(sides)
		return nil
	}
	p := m.pairs[chosen]
	m.pairs, m.index, m.indexed = slices.Delete(m.pairs, chosen, chosen+1), p.Name, true
	m.dated = isDated(sides, p)
	var trend [2]float64
	for i, s := range sides {
		values := s.first(p.at[i])
		if len(values) == 0 && len(s.batch.lines) > 0 {
			return fmt.Errorf("%s: the index, %s, holds no numbers; name another with --index", s.name, p.Name)
		}
		s.index, trend[i] = p.at[i], direction(values)
	}
	if trend[0]*trend[1] < -0.8 {
		return fmt.Errorf("%s rises in one of %s and %s, and falls in the other; sort them the same way", p.Name, sides[0].name, sides[1].name)
	}
	if trend[0]+trend[1] < 0 {
		sides[0].sign, sides[1].sign = -1, -1
	}
	return nil
}

// countRows matches by position. A chain without its warm-up starts after the other's.
func (m *matching) countRows(sides [2]*side) {
	if m.index = "row"; !m.sampler {
		return
	}
	m.index = "draw"
	for i, s := range sides {
		if s.origin = 1; s.chain.Warmup == 0 {
			s.origin += float64(sides[1-i].chain.Warmup)
		}
	}
}

// guessIndex prefers a count of steps to a time, and either to a first column that merely looks like one.
func (m *matching) guessIndex(sides [2]*side) int {
	onBoth := func(p pair, test func([]float64) bool) bool {
		return test(sides[0].first(p.at[0])) && test(sides[1].first(p.at[1]))
	}
	best, top := -1, table.Nothing
	for i, p := range m.pairs {
		counts := table.Counts(p.Name)
		if isDated(sides, p) {
			continue
		}
		if counts == table.Steps && !onBoth(p, whole) {
			counts = table.Nothing // the length of a step, not its number
		}
		if counts > top && onBoth(p, func(values []float64) bool { return advances(values, counts) }) {
			best, top = i, counts
		}
	}
	if best >= 0 {
		return best
	}
	if p := m.pairs[0]; len(m.pairs) > 1 && p.at == [2]int{} && !isDated(sides, p) && onBoth(p, evenlySpaced) {
		return 0
	}
	// Dates that the sides don't share are those of a clock on the wall.
	return slices.IndexFunc(m.pairs, func(p pair) bool {
		if !isDated(sides, p) {
			return false
		}
		a, b := sides[0].first(p.at[0]), sides[1].first(p.at[1])
		return direction(a) > 0.7 && slices.ContainsFunc(a, func(date float64) bool { return slices.Contains(b, date) }) &&
			5*len(slices.Compact(slices.Clone(a))) > 4*len(a)
	})
}

func isDated(sides [2]*side, p pair) bool {
	return sides[0].batch.prints[p.at[0]].Date || sides[1].batch.prints[p.at[1]].Date
}

func whole(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) })
}

// direction is the share of changes that are rises, less that of falls.
func direction(values []float64) float64 {
	rises, changes := 0.0, 0.0
	for i := 1; i < len(values); i++ {
		if values[i] != values[i-1] {
			rises, changes = rises+math.Copysign(1, values[i]-values[i-1]), changes+1
		}
	}
	return rises / max(changes, 1)
}

// advances allows for restarts, and for steps that start over at each solve.
func advances(values []float64, counts table.Counting) bool {
	trend := direction(values)
	return len(values) == 1 || math.Abs(trend) > 0.7 || counts == table.Steps && trend > 0 && values[0] == slices.Min(values)
}

// evenlySpaced allows for a few other gaps, such as a restart's or the last.
func evenlySpaced(values []float64) bool {
	if len(values) < 3 {
		return false
	}
	gap, others := values[2]-values[1], 0
	for i := 1; i < len(values); i++ {
		if !(math.Abs(values[i]-values[i-1]-gap) < 1e-3*gap) {
			others++
		}
	}
	return gap > 0 && others <= min(len(values)/8, 3)
}
