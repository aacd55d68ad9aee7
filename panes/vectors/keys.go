package vectors

import (
	"errors"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/search"
)

type keys struct {
	panes.Keys
	previousView, previousFilter, line key.Binding
}

func newKeys() keys {
	return keys{
		Keys:           panes.CommonKeys(),
		previousView:   panes.Bind("V", "previous view", "V"),
		previousFilter: panes.Bind("F", "previous filter", "F"),
		line:           panes.Bind(":", "go to line", ":"),
	}
}

// idMsg asks for a vector by its id. Without a function, it is in the chosen file.
type idMsg struct {
	function string
	line     int64
}

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	switch {
	case key.Matches(pressed, p.keys.Search) && p.view == rowsView:
		return search.Prompt("hex digits"), true
	case key.Matches(pressed, p.keys.Search):
		return search.Prompt("a function, file or cause"), true
	case key.Matches(pressed, p.keys.line):
		return panes.Prompt{Label: "Go to line", Hint: "120 in this file, or an id such as f32_mul:120", Submit: submitID}, true
	}
	return panes.Prompt{}, false
}

func submitID(text string) (tea.Msg, error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	colon := strings.LastIndexByte(text, ':')
	line, ok := search.LineNumber(text[colon+1:])
	if !ok {
		return nil, errors.New("give a line number from 1, such as 120, or an id, such as f32_mul:120")
	}
	return idMsg{text[:max(colon, 0)], line}, nil
}

// act carries out one input.
func (p *pane) act(input tea.Msg) {
	if p.file() == nil {
		return
	}
	p.opening, p.rows.restored = false, nil
	if p.actOnRequest(input) {
		return
	}
	k, views := &p.keys, p.views()
	switch turn, repeat := press.Way(input, k.View, k.previousView), press.Way(input, k.NextMatch, k.PreviousMatch); {
	case turn != 0:
		p.setView(page.Turn(views, p.view, turn))
	case repeat != 0 && !p.search.Resume():
		p.notify(search.NoQuery)
	case repeat != 0:
		p.findMatch(repeat, false)
	case press.Is(input, k.Back):
		p.goBack()
	case page.ClickView(input, views, p.width, p.setView):
	case p.view == matrixView:
		p.actOnMatrix(input)
	case p.view == diagnosisView:
		p.actOnDiagnosis(input)
	case p.view == summaryView:
		p.actOnSummary(input)
	case p.source != nil:
		p.actOnRows(input)
	}
}

// actOnRequest takes the inputs that mean the same in every view.
func (p *pane) actOnRequest(input tea.Msg) bool {
	switch input := input.(type) {
	case panes.GoToMsg:
		p.goToPlace(input.Place)
	case idMsg:
		p.goToID(input)
	case search.Msg:
		if p.search.Start(input) {
			p.findMatch(1, true)
		}
	default:
		return false
	}
	return true
}

func (p *pane) setView(v view) {
	p.view, p.sheet.open, p.matrix.picking = v, false, false
}

func (p *pane) goBack() {
	switch home := p.views()[0]; {
	case p.explaining():
		p.sheet.open = false
	case p.view != home:
		// The list of a cell's files is still open if ⏎ came from it.
		p.view, p.sheet.open = home, false
	case p.matrix.picking:
		p.matrix.picking = false
	default:
		p.search.Pattern = nil
	}
}

// findMatch searches the rows, or else the files. A fresh search starts with the cursor's own.
func (p *pane) findMatch(way int, fresh bool) {
	if p.view == summaryView {
		p.setView(matrixView)
	}
	if p.view != rowsView {
		p.searchFiles(way, fresh)
	} else if p.source != nil {
		p.searchRows(way, fresh)
	}
}

func (p *pane) goToPlace(place finding.Place) {
	if place.Line <= 0 || p.source == nil {
		return
	}
	if index, ok := p.source.FileAt(place.Input, place.Line); ok && index < len(p.files) {
		p.goTo(index, place.Line)
	} else {
		p.notify("No vectors were checked at that place.")
	}
}

// goToID prefers, of the files that an id may mean, one that is known to fail on that line.
func (p *pane) goToID(id idMsg) {
	best, highest := p.chosen, 0
	for _, i := range append([]int{p.chosen}, p.inOrder()...) {
		f := &p.files[i]
		if id.function == "" || !slices.Contains([]string{f.Function, f.Spec, f.Name}, id.function) {
			continue
		}
		score := 1
		if f.FirstLine <= id.line && id.line <= f.LastLine {
			score += 1 + int(min(f.Failed, 1))
		}
		for _, failure := range f.Failures {
			if failure.Line == id.line {
				score++
			}
		}
		if score > highest {
			best, highest = i, score
		}
	}
	if id.function != "" && highest == 0 {
		p.notify("There are no vectors for " + id.function + ".")
		return
	}
	p.goTo(best, id.line)
}

func (p *pane) actOnRows(input tea.Msg) {
	k, r := &p.keys, &p.rows
	step, moves := list.Step(input, &k.Keys, p.listHeight())
	sideways, failure, filter := press.Way(input, k.Right, k.Left), press.Way(input, k.Next, k.Previous), press.Way(input, k.Filter, k.previousFilter)
	click, clicked := input.(tea.MouseClickMsg)
	switch {
	case failure != 0:
		p.nextFailure(failure)
	case filter != 0:
		p.cycleFilter(filter)
	case p.explaining():
		p.actOnSheet(input)
	case moves:
		p.move(step, nil)
	case sideways != 0:
		p.stepFile(sideways)
	case press.Is(input, k.Inspect):
		p.explain()
	case clicked:
		y := click.Y - p.headingHeight()
		if index := r.cursor.Top + y; index == r.cursor.Index && y >= 0 {
			p.explain()
		} else if y >= 0 && y < p.listHeight() && index >= 0 && index < len(r.entries) {
			r.cursor.Index, r.line = index, r.entries[index].Line
		}
	}
}
