package trajectory

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/marked"
	"github.com/ulpscope/ulpscope/panes/internal/operation"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// addressKind says what sort of place an address is.
type addressKind string

const (
	stepAddress      addressKind = "step"
	leapAddress      addressKind = "leapfrog"
	operationAddress addressKind = "operation"
	windowAddress    addressKind = "window"
	divergentAddress addressKind = "divergence"
)

// address is a place that can be marked. Its JSON is the key of that place.
type address struct {
	Kind   addressKind   `json:"kind"`
	Row    int64         `json:"row,omitempty"`
	Step   finding.Float `json:"step,omitempty"`
	Column string        `json:"column,omitempty"`
	// Iteration is a sampler's, or the first of a window. Leap is a leapfrog step's number.
	Iteration int `json:"iteration,omitempty"`
	Leap      int `json:"leap,omitempty"`
	Side      int `json:"side,omitempty"`
	Chain     int `json:"chain,omitempty"`
}

func (a address) key() string {
	encoded, _ := json.Marshal(a) // finding.Float encodes every value
	return string(encoded)
}

func parseAddress(key string) (a address, ok bool) {
	err := json.Unmarshal([]byte(key), &a)
	return a, err == nil
}

func (p *pane) stepAddress(column int) address {
	return address{Kind: stepAddress, Row: p.current.Row, Step: p.current.Step, Column: p.columns.all[column].Name}
}

func (p *pane) leapAddress(number int) address {
	return address{Kind: leapAddress, Iteration: p.descent.iteration, Leap: number}
}

func (p *pane) operationAddress() address {
	return address{Kind: operationAddress, Iteration: p.descent.iteration, Leap: p.descent.sheet.step}
}

func (p *pane) windowAddress() address {
	w, _ := p.window()
	return address{Kind: windowAddress, Iteration: w.First}
}

func transitionAddress(side int, t verify.Divergence) address {
	return address{Kind: divergentAddress, Side: side, Chain: t.Chain, Iteration: t.Iteration}
}

func (p *pane) isMarked(at address) bool { return len(p.notesAt(at)) > 0 }

func (p *pane) notesAt(at address) []styled.Line {
	return p.notes(func(marked address) bool { return marked == at })
}

func (p *pane) notes(wanted func(address) bool) []styled.Line {
	var lines []styled.Line
	for i := range p.marks {
		if at, ok := parseAddress(p.marks[i].Place.Key); ok && wanted(at) {
			lines = append(lines, page.Mark(&p.pens, &p.marks[i], p.width)...)
		}
	}
	return lines
}

// Selection implements [panes.Pane].
func (p *pane) Selection() panes.Selection {
	var s panes.Selection
	switch {
	case p.finding == nil:
	case p.descent != nil:
		s = p.selectInDescent()
	case p.view == summaryView:
		s.Text = page.Plain(p.summary.Lines)
	case p.view == warmupView:
		if w, ok := p.window(); ok {
			s = selection(p.windowAddress(), p.windowName(w), joinRows(p.tuningRows()))
		}
	case p.view == divergencesView:
		if t, ok := p.transition(); ok {
			side := p.divergences.side
			s = selection(transitionAddress(side, t), "divergence on "+transitionName(side, t), transitionText(p.divergencesOf(side), t))
		}
	case p.current != nil:
		s = p.selectStep()
	}
	if p.inspector != nil {
		s.Text = p.inspector.Text()
	}
	return s
}

func selection(at address, label, text string) panes.Selection {
	return panes.Selection{Place: finding.Place{Key: at.key(), Label: label}, Text: label + "\n" + text}
}

func joinRows(rows [][]string) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.TrimSpace(strings.Join(row, "  "))
	}
	return strings.Join(lines, "\n")
}

func (p *pane) selectStep() panes.Selection {
	r := p.current
	v, ok := p.chosenValue()
	if !ok {
		return selection(address{Kind: stepAddress, Row: r.Row, Step: r.Step}, p.stepName(r.Step), p.happenings(r.Row))
	}
	name, a, b := p.columns.all[v.Column].Name, page.Exact(v.A), page.Exact(v.B)
	label, size := name+" at "+p.stepName(r.Step), "error "+finding.Short(float64(v.Error), 2)
	row := finding.ExcerptRow{Index: r.Row, Remark: size, Lines: []finding.Line{
		{Input: 0, Number: r.LineA, Text: name + " " + a}, {Input: 1, Number: r.LineB, Text: name + " " + b},
	}}
	return panes.Selection{
		Place:    finding.Place{Key: p.stepAddress(v.Column).key(), Label: label},
		Evidence: finding.Excerpt{Title: label, Rows: []finding.ExcerptRow{row}},
		Text:     fmt.Sprintf("%s: a %s, b %s, %s", label, a, b, size),
	}
}

func (p *pane) selectInDescent() panes.Selection {
	d := p.descent
	step, ok := d.step()
	label := "iteration " + finding.Count(int64(d.iteration)) + ", " + leapName(step.Number)
	switch {
	case !ok:
		return selection(p.leapAddress(0), label, "")
	case d.sheet != nil && d.sheet.found != nil:
		s := selection(p.operationAddress(), operation.Name(d.sheet.found)+", "+label, operation.Text(d.sheet.found))
		s.Evidence = operation.Quote(d.sheet.found)
		return s
	}
	return selection(p.leapAddress(step.Number), label, page.Plain(operation.Gaps(&p.pens, step.Gaps, page.ProseWidth)))
}

func (p *pane) goToKey(key string) {
	at, _ := parseAddress(key)
	switch {
	case at.Kind == stepAddress && p.ready():
		p.showChart()
		p.row = at.Row
		p.columns.pin(at.Column)
	case p.sampler == nil:
	case key == marked.FirstDescent && p.sampler.FirstDifference == 0:
		p.notify("No bit differs in any iteration.")
	case key == marked.FirstDescent:
		p.descend(p.sampler.FirstDifference)
	case at.Kind == leapAddress || at.Kind == operationAddress:
		p.descendThen(at.Iteration, func(d *descent) {
			if d.goTo(at.Leap); at.Kind == operationAddress {
				p.openSheet()
			}
		})
	case at.Kind == windowAddress:
		p.setView(warmupView)
		p.warmup.window = p.windowAt(at.Iteration)
	case at.Kind == divergentAddress:
		p.setView(divergencesView)
		side := min(max(at.Side, 0), 1)
		index := slices.IndexFunc(p.divergencesOf(side).Transitions, func(t verify.Divergence) bool { return transitionAddress(side, t) == at })
		p.divergences.side, p.divergences.cursors[side].Index = side, max(index, 0)
	}
}
