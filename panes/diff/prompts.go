package diff

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
)

// The answers to the prompts.
type (
	searchMsg struct {
		query   string
		pattern *regexp.Regexp
	}
	lineMsg      struct{ place finding.Place }
	toleranceMsg struct{ request finding.Request }
)

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	switch {
	case key.Matches(pressed, p.keys.Search):
		return panes.Prompt{Label: "Search", Hint: "text, or re: and a regular expression", Submit: submitSearch}, true
	case key.Matches(pressed, p.keys.line):
		return panes.Prompt{Label: "Go to line", Hint: "120 in a, b120 in b", Submit: submitLine}, true
	case key.Matches(pressed, p.keys.tolerance) && p.canRerun:
		// It starts empty, since a new tolerance is quicker to type than the old one to delete.
		hint := "now " + p.options.String() + "; try 1e-6, abs 1e-12, ulps 4 as f32, exact"
		return panes.Prompt{Label: "Tolerance", Hint: hint, Submit: p.submitTolerance}, true
	}
	return panes.Prompt{}, false
}

func submitSearch(query string) (tea.Msg, error) {
	if query == "" {
		return searchMsg{}, nil
	}
	pattern, err := compileSearch(query)
	if err != nil {
		return nil, err
	}
	return searchMsg{query, pattern}, nil
}

// compileSearch takes a query literally, since numbers are full of dots and
// plus signs, and in either case unless it has a capital.
func compileSearch(query string) (*regexp.Regexp, error) {
	expression, isExpression := strings.CutPrefix(query, "re:")
	if !isExpression {
		expression = regexp.QuoteMeta(query)
	}
	if _, err := regexp.Compile(expression); err != nil || query != strings.ToLower(query) || strings.ToUpper(expression) == expression {
		return regexp.Compile(expression)
	}
	return regexp.Compile("(?i)" + expression)
}

func submitLine(text string) (tea.Msg, error) {
	text = strings.NewReplacer(",", "", "_", "", " ", "", ":", "").Replace(text)
	if text == "" {
		return nil, nil
	}
	place := finding.Place{}
	number, inB := strings.CutPrefix(text, "b")
	if inB {
		place.Input = 1
	} else {
		number = strings.TrimPrefix(text, "a")
	}
	var err error
	if place.Line, err = strconv.ParseInt(number, 10, 64); err != nil || place.Line < 1 {
		return nil, errors.New("give a line number from 1, such as 120, or b120 for a line of b")
	}
	return lineMsg{place}, nil
}

func (p *pane) submitTolerance(text string) (tea.Msg, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	options, err := finding.OptionsOf[numdiff.Options](p.request)
	if err != nil {
		return nil, err
	}
	if options.Tolerance, err = numdiff.ParseTolerance(text); err != nil {
		return nil, err
	}
	if len(p.request.Inputs) != 2 {
		return nil, fmt.Errorf("this finding names %s, and a comparison needs two", finding.Plural(int64(len(p.request.Inputs)), "input"))
	}
	request, err := numdiff.NewRequest(p.request.Inputs[0], p.request.Inputs[1], options)
	if err != nil {
		return nil, err
	}
	request.Dir = p.request.Dir
	return toleranceMsg{request}, nil
}
