// Package search reads what users type to find something: a query or a line number.
package search

import (
	"regexp"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
)

// Msg answers a [Prompt]. The zero value clears the search.
type Msg struct {
	Query   string
	Pattern *regexp.Regexp
}

// NoQuery is the notice for a key that repeats a search before there is one.
const NoQuery = "There is no search to repeat. Press / to start one."

// Prompt asks for a query. What says what a literal one may be: "text".
func Prompt(what string) panes.Prompt {
	return panes.Prompt{Label: "Search", Hint: what + ", or re: and a regular expression", Submit: submit}
}

func submit(query string) (tea.Msg, error) {
	if query == "" {
		return Msg{}, nil
	}
	pattern, err := compile(query)
	if err != nil {
		return nil, err
	}
	return Msg{query, pattern}, nil
}

// compile takes a query literally, since numbers are full of dots and plus
// signs, and in either case unless it has a capital.
func compile(query string) (*regexp.Regexp, error) {
	expression, isExpression := strings.CutPrefix(query, "re:")
	if !isExpression {
		expression = regexp.QuoteMeta(query)
	}
	if _, err := regexp.Compile(expression); err != nil || query != strings.ToLower(query) || strings.ToUpper(expression) == expression {
		return regexp.Compile(expression)
	}
	return regexp.Compile("(?i)" + expression)
}

// LineNumber reads a line number from 1, which may have its digits in groups.
func LineNumber(text string) (line int64, ok bool) {
	line, err := strconv.ParseInt(strings.NewReplacer(",", "", "_", "", " ", "", ":", "").Replace(text), 10, 64)
	return line, err == nil && line >= 1
}
