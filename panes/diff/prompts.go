package diff

import (
	"errors"
	"fmt"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/search"
)

// The answers to the prompts.
type (
	lineMsg      struct{ place finding.Place }
	toleranceMsg struct{ request finding.Request }
)

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	switch {
	case key.Matches(pressed, p.keys.Search):
		return search.Prompt("text"), true
	case key.Matches(pressed, p.keys.line):
		return panes.Prompt{Label: "Go to line", Hint: "120 in a, b120 in b", Submit: submitLine}, true
	case key.Matches(pressed, p.keys.tolerance) && p.canRerun:
		// It starts empty, since a new tolerance is quicker to type than the old one to delete.
		hint := "now " + p.options.String() + "; try 1e-6, abs 1e-12, ulps 4 as f32, exact"
		if p.options.Rules != nil {
			hint = "for numbers that no rule selects; try 1e-6, abs 1e-12, ulps 4 as f32"
		}
		return panes.Prompt{Label: "Tolerance", Hint: hint, Submit: p.submitTolerance}, true
	}
	return p.promptForRule(pressed)
}

func submitLine(text string) (tea.Msg, error) {
	text = strings.Trim(text, " :")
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
	var ok bool
	if place.Line, ok = search.LineNumber(number); !ok {
		return nil, errors.New("give a line number from 1, such as 120, or b120 for a line of b")
	}
	return lineMsg{place}, nil
}

func (p *pane) submitTolerance(text string) (tea.Msg, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	request, err := p.requestWith(func(o numdiff.Options) (_ numdiff.Options, err error) {
		o.Tolerance, err = numdiff.ParseTolerance(text)
		return o, err
	})
	return toleranceMsg{request}, err
}

// requestWith is the newest request with its options changed.
func (p *pane) requestWith(change func(numdiff.Options) (numdiff.Options, error)) (finding.Request, error) {
	options, err := finding.OptionsOf[numdiff.Options](p.request)
	if err == nil {
		options, err = change(options)
	}
	if err != nil {
		return finding.Request{}, err
	}
	if len(p.request.Inputs) != 2 {
		return finding.Request{}, fmt.Errorf("this finding names %s, and a comparison needs two", finding.Plural(int64(len(p.request.Inputs)), "input"))
	}
	request, err := numdiff.NewRequest(p.request.Inputs[0], p.request.Inputs[1], options)
	request.Dir = p.request.Dir
	return request, err
}
