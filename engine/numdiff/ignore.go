package numdiff

import (
	"bytes"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// ignorer blanks out what is not to be compared.
type ignorer []ignorePattern

type ignorePattern struct {
	*regexp.Regexp
	// wholeLine is set for a phrase. It matches nothing that could vary, so it
	// can only be meant to pick out lines.
	wholeLine bool
	// needsWords says that it can match no line of plain numbers.
	needsWords bool
}

func newIgnorer(patterns []string) (ignorer, error) {
	var all ignorer
	for _, pattern := range patterns {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("ignore %q: %w", pattern, err)
		}
		tree, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			return nil, fmt.Errorf("ignore %q: %w", pattern, err)
		}
		all = append(all, ignorePattern{compiled, !hasWildcard(tree), needsWords(tree)})
	}
	return all, nil
}

// hasWildcard reports a part that stands for any digit or any letter. A class
// such as \s doesn't, and nor does the [12] that "run1|run2" is parsed into.
func hasWildcard(tree *syntax.Regexp) bool {
	const wideRange = 5
	for i := 0; tree.Op == syntax.OpCharClass && i < len(tree.Rune); i += 2 {
		if tree.Rune[i+1]-tree.Rune[i] >= wideRange {
			return true
		}
	}
	return tree.Op == syntax.OpAnyChar || tree.Op == syntax.OpAnyCharNotNL || slices.ContainsFunc(tree.Sub, hasWildcard)
}

func needsWords(tree *syntax.Regexp) bool {
	isOther := func(r rune) bool { return !strings.ContainsRune(numtext.PlainBytes, r) }
	switch tree.Op {
	case syntax.OpLiteral:
		return slices.ContainsFunc(tree.Rune, isOther)
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(tree.Rune, 2) {
			if strings.ContainsFunc(numtext.PlainBytes, func(r rune) bool { return bounds[0] <= r && r <= bounds[1] }) {
				return false
			}
		}
		return true
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(tree.Sub, needsWords)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !needsWords(sub) })
	default:
		return false
	}
}

// sparesPlain reports that no pattern can match a line of plain numbers, so those keep their fast paths.
func (ig ignorer) sparesPlain() bool {
	return !slices.ContainsFunc(ig, func(p ignorePattern) bool { return !p.needsWords })
}

// mask returns line with spaces in place of what is ignored, so that offsets
// hold, and whether there was any. It writes to scratch, never to line.
func (ig ignorer) mask(line []byte, scratch *[]byte) (masked []byte, matched bool) {
	line = withoutEnding(line)
	masked = line
	isPlain := len(bytes.TrimLeft(line, numtext.PlainBytes)) == 0
	for _, pattern := range ig {
		if isPlain && pattern.needsWords {
			continue
		}
		for _, match := range pattern.FindAllIndex(line, -1) {
			if match[0] == match[1] {
				continue
			}
			if pattern.wholeLine {
				return nil, true
			}
			if !matched {
				*scratch = append((*scratch)[:0], line...)
				masked, matched = *scratch, true
			}
			for i := match[0]; i < match[1]; i++ {
				masked[i] = ' '
			}
		}
	}
	return masked, matched
}

func withoutEnding(line []byte) []byte { return bytes.TrimRight(line, "\r\n") }
