package numdiff

import (
	"bytes"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
)

// ignorer blanks out what is not to be compared.
type ignorer []ignorePattern

type ignorePattern struct {
	*regexp.Regexp
	// wholeLine is set for a phrase. It matches nothing that could vary, so it
	// can only be meant to pick out lines.
	wholeLine bool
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
		all = append(all, ignorePattern{compiled, !hasWildcard(tree)})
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

// mask returns line with spaces in place of what is ignored, so that offsets
// hold, and whether there was any. It writes to scratch, never to line.
func (ig ignorer) mask(line []byte, scratch *[]byte) (masked []byte, matched bool) {
	line = withoutEnding(line)
	masked = line
	for _, pattern := range ig {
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
