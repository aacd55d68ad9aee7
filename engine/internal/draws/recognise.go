package draws

import (
	"bytes"
	"regexp"
	"strings"
)

// Recognise reports whether the start of a text is surely that of draws: a table with
// Stan's lp__ or a column of chains, or posteriordb's JSON.
func Recognise(head []byte) bool {
	if head = bytes.TrimSpace(head); bytes.HasPrefix(head, []byte("[")) {
		const numbers = 20
		opening := regexp.MustCompile(`^\[\s*\{\s*"[^"]+"\s*:\s*\[([-+.,\deE\s]+)`).FindSubmatch(head)
		return opening != nil && bytes.Count(opening[1], []byte(",")) >= numbers
	}
	for line := range strings.Lines(string(head)) {
		if line = strings.TrimSpace(line); isEmptyRow(line) || line[0] == '#' || strings.HasPrefix(line, "sep=") {
			continue
		}
		return namesChains(line)
	}
	return false
}
