package rulebook

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// Pattern is a regular expression that is quick to turn down most lines.
type Pattern struct {
	*regexp.Regexp
	// Every match holds one of needed, unless that is nil.
	needed [][]byte
}

// Compile reads a regular expression in Go's syntax.
func Compile(text string) (*Pattern, error) {
	tree, err := syntax.Parse(text, syntax.Perl)
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s in '%s'", mistake.Code, mistake.Expr)
	}
	compiled, err := regexp.Compile(text)
	if err != nil {
		return nil, err
	}
	return &Pattern{compiled, neededIn(tree)}, nil
}

// MustCompile is [Compile] for a pattern that the program made.
func MustCompile(text string) *Pattern {
	pattern, err := Compile(text)
	if err != nil {
		panic(err)
	}
	return pattern
}

func neededIn(tree *syntax.Regexp) (needed [][]byte) {
	shortest := func(choices [][]byte) int {
		if choices == nil {
			return 0
		}
		return len(slices.MinFunc(choices, func(x, y []byte) int { return len(x) - len(y) }))
	}
	switch tree.Op {
	case syntax.OpLiteral:
		// U+FFFD also matches any byte that is not UTF-8.
		if tree.Flags&syntax.FoldCase == 0 && !slices.Contains(tree.Rune, utf8.RuneError) {
			return [][]byte{[]byte(string(tree.Rune))}
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range tree.Sub {
			if choices := neededIn(sub); shortest(choices) > shortest(needed) {
				needed = choices
			}
		}
	case syntax.OpAlternate:
		for _, sub := range tree.Sub {
			choices := neededIn(sub)
			if choices == nil {
				return nil
			}
			needed = append(needed, choices...)
		}
	}
	return needed
}

// MayMatch is false only for text in which nothing matches.
func (p *Pattern) MayMatch(text []byte) bool {
	return p.needed == nil || slices.ContainsFunc(p.needed, func(word []byte) bool { return bytes.Contains(text, word) })
}

// Finds reports a match in a line that has no ending.
func (p *Pattern) Finds(line []byte) bool { return p.MayMatch(line) && p.Match(line) }

// Glob matches the end of a path, or with a leading slash all of it. Its parts
// are those of [path.Match], and ** for any folders.
type Glob string

// GlobFor matches just one name, from its start.
func GlobFor(name string) Glob {
	return Glob("/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name))
}

func (g Glob) parts() []string {
	pattern, anchored := strings.CutPrefix(strings.TrimPrefix(string(g), "./"), "/")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if !anchored {
		pattern = "**/" + pattern
	}
	return strings.Split(pattern, "/")
}

func (g Glob) check() error {
	for _, part := range g.parts() {
		if _, err := path.Match(part, ""); err != nil {
			return fmt.Errorf("'%s' is not a glob: a [ is not closed, or a \\ ends it", g)
		}
	}
	return nil
}

// Match takes a name with forward slashes.
func (g Glob) Match(name string) bool {
	return matchAll(g.parts(), strings.Split(strings.TrimPrefix(name, "/"), "/"), "**", func(pattern, part string) bool {
		matched, _ := path.Match(pattern, part) // check has seen the pattern
		return matched
	})
}

// MatchLabel matches a whole label. In the pattern, * is any text, and \* and \\ are those characters.
func MatchLabel(pattern, label string) bool {
	if !strings.ContainsAny(pattern, `*\`) {
		return pattern == label
	}
	const anyText = -1
	var units []rune
	escaped := false
	for _, r := range pattern {
		switch {
		case escaped && r != '*' && r != '\\':
			units, escaped = append(units, '\\', r), false
		case escaped:
			units, escaped = append(units, r), false
		case r == '\\':
			escaped = true
		case r == '*':
			units = append(units, anyText)
		default:
			units = append(units, r)
		}
	}
	return matchAll(units, []rune(label), anyText, func(x, y rune) bool { return x == y })
}

// QuoteLabel is the pattern that matches just label.
func QuoteLabel(label string) string {
	return strings.NewReplacer(`\`, `\\`, `*`, `\*`).Replace(label)
}

// matchAll matches items against a pattern in which star stands for any run of them.
func matchAll[T comparable](pattern, items []T, star T, matches func(pattern, item T) bool) bool {
	// Only the latest star ever needs to take more, which keeps this quadratic.
	p, i, afterStar, starTook := 0, 0, -1, 0
	for i < len(items) {
		switch {
		case p < len(pattern) && pattern[p] == star:
			p++
			afterStar, starTook = p, i
		case p < len(pattern) && matches(pattern[p], items[i]):
			p, i = p+1, i+1
		case afterStar >= 0:
			starTook++
			p, i = afterStar, starTook
		default:
			return false
		}
	}
	return !slices.ContainsFunc(pattern[p:], func(unit T) bool { return unit != star })
}
