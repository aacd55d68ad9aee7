package printout

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Model is what a program prints when it is left alone. It is safe for goroutines.
type Model struct {
	// Varying is a line that differed between the runs in more than timings and addresses.
	Varying string
	// NaN is a usual line that has one, other than in the name of a test.
	NaN string
	// Mute means that no line is left to compare.
	Mute bool

	ignore *regexp.Regexp
	shapes map[string]*shape
	known  map[string]line
	usual  []keyed
	// wanders marks the places among the usual lines that didn't hold the same line every time.
	wanders []bool
}

// shape is what is known of the lines that differ only in their values.
type shape struct {
	// loose lines come and go.
	loose bool
	// varies marks the tokens that are not compared.
	varies []bool
}

// keyed is a line with what it is compared by.
type keyed struct {
	line
	key string
}

// Learn takes at least one run. Text that ignore matches, if it is not nil, is never compared.
func Learn(runs [][]string, ignore *regexp.Regexp) *Model {
	m := &Model{ignore: ignore, shapes: map[string]*shape{}, known: map[string]line{}}
	byShape := make([]map[string][]line, len(runs))
	var order []string
	for i, run := range runs {
		byShape[i] = map[string][]line{}
		for _, text := range run {
			l := m.cut(text)
			m.known[text] = l
			if m.shapes[l.shape] == nil {
				m.shapes[l.shape], order = &shape{varies: make([]bool, len(l.tokens))}, append(order, l.shape)
			}
			byShape[i][l.shape] = append(byShape[i][l.shape], l)
		}
	}
	for _, name := range order {
		for _, other := range byShape[1:] {
			m.contrast(m.shapes[name], byShape[0][name], other[name])
		}
	}
	for _, run := range runs[1:] {
		// Each column may agree while the rows don't, as where workers share out the jobs.
		for _, l := range surplus(m.keys(run), m.keys(runs[0])) {
			m.loosen(l.line)
		}
	}
	m.usual = m.keys(runs[0])
	m.wanders = make([]bool, len(m.usual))
	for _, run := range runs[1:] {
		lines := m.keys(run)
		for i := range m.usual {
			m.wanders[i] = m.wanders[i] || i >= len(lines) || lines[i].key != m.usual[i].key
		}
	}
	if i := slices.IndexFunc(m.usual, func(l keyed) bool {
		return slices.Contains(l.tokens, "NaN") && l.tokens[0] != "---" && !strings.HasPrefix(l.text, "=== ")
	}); i >= 0 {
		m.NaN = m.usual[i].text
	}
	m.Mute = len(m.usual) == 0
	return m
}

func (m *Model) cut(text string) line {
	if l, ok := m.known[text]; ok {
		return l
	}
	return cut(text, m.ignore)
}

func (m *Model) loosen(l line) {
	m.shapes[l.shape].loose = true
	m.noteVarying(l)
}

func (m *Model) noteVarying(l line) {
	if m.Varying == "" {
		m.Varying = l.text
	}
}

// contrast learns from two runs' lines of one shape, whatever their order.
func (m *Model) contrast(s *shape, a, b []line) {
	if len(a) != len(b) {
		m.loosen(slices.Concat(a, b)[0])
		return
	}
	for i := range s.varies {
		counts := map[string]int{}
		for _, l := range a {
			counts[l.tokens[i]]++
		}
		for _, l := range b {
			if counts[l.tokens[i]]--; counts[l.tokens[i]] < 0 {
				if s.varies[i] = true; !l.incidental(i) {
					m.noteVarying(l)
				}
				break
			}
		}
	}
}

// keys drops empty and loose lines. A NaN counts even where any number would do.
func (m *Model) keys(run []string) []keyed {
	lines := make([]keyed, 0, len(run))
	for _, text := range run {
		l := m.cut(text)
		tokens, s := slices.Clone(l.tokens), m.shapes[l.shape]
		if len(tokens) == 0 || s != nil && s.loose && !slices.ContainsFunc(tokens, nonFinite) {
			continue
		}
		for i := range tokens {
			if s != nil && (s.varies[i] || s.loose) && !nonFinite(tokens[i]) {
				tokens[i] = blank
			}
		}
		lines = append(lines, keyed{l, strings.Join(tokens, " ")})
	}
	return lines
}

// surplus is the lines of a that b doesn't have as often.
func surplus(a, b []keyed) (rest []keyed) {
	counts := make(map[string]int, len(b))
	for _, l := range b {
		counts[l.key]++
	}
	for _, l := range a {
		if counts[l.key]--; counts[l.key] < 0 {
			rest = append(rest, l)
		}
	}
	return rest
}

// Digest identifies the lines that are compared, in any order. It is empty where they vary, since what is learnt then varies too.
func (m *Model) Digest() string {
	if m.Varying != "" {
		return ""
	}
	keys := make([]string, len(m.usual))
	for i, l := range m.usual {
		// Whether a coarse timing was seen to vary is luck.
		tokens := slices.Clone(l.tokens)
		for k := range tokens {
			if l.incidental(k) {
				tokens[k] = blank
			}
		}
		keys[i] = strings.Join(tokens, " ")
	}
	slices.Sort(keys)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(keys, "\n"))))
}
