// Package command spells out the command line that is equivalent to a request.
package command

import "strings"

// WithFlags takes flags and values by turns, and skips a flag whose value is empty.
func WithFlags(words []string, pairs ...string) []string {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			words = append(words, pairs[i], pairs[i+1])
		}
	}
	return words
}

// WithInputs adds the names of inputs, so that none is taken for a flag.
func WithInputs(words []string, names ...string) []string {
	for _, name := range names {
		if name != "-" && strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		words = append(words, name)
	}
	return words
}
