// Package command spells out the command line that is equivalent to a request.
package command

import (
	"fmt"
	"strings"
)

// WithFlags takes flags and values by turns, and skips a flag whose value is empty.
func WithFlags(words []string, pairs ...string) []string {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			words = append(words, pairs[i], pairs[i+1])
		}
	}
	return words
}

// Unless is a flag's value for [WithFlags]: empty where it is the usual one.
func Unless[T comparable](value, usual T) string {
	if value == usual {
		return ""
	}
	return fmt.Sprint(value)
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
