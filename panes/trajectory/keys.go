package trajectory

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/operation"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/search"
)

// strides is how many presses of H or L cross a chart.
const strides = 20

type keys struct {
	panes.Keys
	previousView, step, bits, decision key.Binding
	farLeft, farRight                  key.Binding
	zoomIn, zoomOut, whole             key.Binding
}

func newKeys() keys {
	return keys{
		Keys:         panes.CommonKeys(),
		previousView: panes.Bind("V", "previous view", "V"),
		step:         panes.Bind(":", "go to step", ":"),
		bits:         panes.Bind("b", "bits", "b"),
		decision:     panes.Bind("d", "decision", "d"),
		farLeft:      panes.Bind("H", "far left", "H", "shift+left"),
		farRight:     panes.Bind("L", "far right", "L", "shift+right"),
		zoomIn:       panes.Bind("+", "zoom in", "+", "=", "z"),
		zoomOut:      panes.Bind("-", "zoom out", "-", "Z"),
		whole:        panes.Bind("0", "every step", "0"),
	}
}

// leaves reports whether input turns away from a descent, and so needn't wait for it.
func (k *keys) leaves(input tea.Msg) bool {
	_, goes := input.(panes.GoToMsg)
	return goes || press.Is(input, k.Back, k.Left, k.Right, k.View, k.previousView)
}

// stepMsg asks for the first row at or after a step.
type stepMsg float64

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	switch {
	case key.Matches(pressed, p.keys.Search) && p.view.hasCursor() && p.descent == nil:
		return search.Prompt("a column's name, or a value at this step"), true
	case key.Matches(pressed, p.keys.Search):
		return search.Prompt("text"), true
	case key.Matches(pressed, p.keys.step):
		return panes.Prompt{Label: "Go to " + p.indexName(), Submit: submitStep}, true
	}
	return panes.Prompt{}, false
}

func submitStep(text string) (tea.Msg, error) {
	if text = strings.NewReplacer(",", "", "_", "", " ", "").Replace(text); text == "" {
		return nil, nil
	}
	step, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(step) {
		return nil, errors.New("give a number, such as 1200 or 0.25")
	}
	return stepMsg(step), nil
}

// act carries out one input.
func (p *pane) act(input tea.Msg) {
	if p.finding == nil {
		return
	}
	p.opening = false
	k := &p.keys
	if p.actOnRequest(input) {
		return
	}
	if p.inspector != nil {
		if !p.inspector.Update(input) && press.Is(input, k.Back, k.Inspect, k.bits) {
			p.inspector = nil
		}
		return
	}
	if notice, taken := p.search.Act(input, &k.Keys, p.find); taken {
		p.notify(notice)
		return
	}
	switch turn := press.Way(input, k.View, k.previousView); {
	case turn != 0:
		p.setView(page.Turn(p.views(), p.view, turn))
	case press.Is(input, k.Back):
		p.goBack()
	case press.Is(input, k.decision) && p.sampler != nil:
		p.goToDecision()
	case p.descent != nil:
		p.actOnDescent(input)
	case p.view == warmupView:
		p.actOnWarmup(input)
	case p.view == divergencesView:
		p.actOnDivergences(input)
	case p.view == summaryView && !press.Is(input, k.Next, k.Previous):
		p.summary.Scroll(input, &k.Keys, p.height)
	case p.ready():
		p.showChart()
		p.actOnChart(input)
	}
}

// actOnRequest takes the inputs that mean the same wherever the user is.
func (p *pane) actOnRequest(input tea.Msg) bool {
	switch input := input.(type) {
	case panes.GoToMsg:
		p.goToKey(input.Place.Key)
	case stepMsg:
		if p.showChart(); p.ready() {
			p.goToStep(float64(input))
		}
	case tea.MouseClickMsg:
		if input.Y >= 0 || p.descent == nil {
			return page.ClickView(input, p.views(), p.width, p.setView)
		}
		p.goBack()
	default:
		return false
	}
	return true
}

func (p *pane) setView(v view) {
	p.closeLayers()
	if v == warmupView {
		p.warmup.window = p.windowAt(int(p.row) + 1)
	}
	if v == divergencesView && len(p.divergencesOf(p.divergences.side).Transitions) == 0 {
		p.divergences.side = min(len(p.divergencesOf(1).Transitions), 1)
	}
	// The other views stay on the column that the error view was on.
	if p.view == errorView && (v == overlayView || v == heatView) && p.columns.pinned == "" {
		p.columns.pinChosen()
	}
	p.view, p.heat, p.columns.cursor.Top = v, nil, 0
}

// showChart turns to a view that has the cursor, unless one is open.
func (p *pane) showChart() {
	if p.closeLayers(); !p.view.hasCursor() {
		p.setView(errorView)
	}
}

func (p *pane) closeLayers() {
	p.stopReplay()
	p.descent, p.inspector = nil, nil
}

// goBack closes a layer or a view, or else puts the error chart back as it opened.
func (p *pane) goBack() {
	switch {
	case p.inspector != nil:
		p.inspector = nil
	case p.descent != nil && p.descent.sheet != nil:
		p.stopReplay()
		p.descent.sheet = nil
	case p.descent != nil:
		p.closeLayers()
	case p.view != errorView:
		p.setView(errorView)
	default:
		p.search.Pattern, p.zoom = nil, p.atHome()
		p.columns.pin("")
	}
}

func (p *pane) find(way int, fresh bool) bool {
	switch {
	case p.descent != nil:
		return p.findInDescent(way, fresh)
	case p.view == summaryView:
		return p.summary.Find(p.search.Pattern, way, fresh, p.height)
	case p.view == warmupView:
		return p.findRow(&p.warmup.cursor, p.tuningRows(), way, fresh)
	case p.view == divergencesView:
		side := p.divergences.side
		return p.findRow(&p.divergences.cursors[side], p.transitionRows(side), way, fresh)
	}
	return p.findColumn(way, fresh)
}

// findRow moves a cursor to the next of a table's rows that has a match.
func (p *pane) findRow(cursor *list.Cursor, rows [][]string, way int, fresh bool) (found bool) {
	cursor.Index, found = list.Search(len(rows), cursor.Index, way, fresh, func(i int) bool {
		return p.search.Pattern.MatchString(strings.Join(rows[i], " "))
	})
	return found
}

func (p *pane) actOnChart(input tea.Msg) {
	k, c := &p.keys, &p.columns
	if p.actOnTimeline(input) {
		return
	}
	step, moves := list.Step(input, &k.Keys, p.listHeight())
	click, clicked := input.(tea.MouseClickMsg)
	switch {
	case moves:
		c.cursor.Move(step)
		c.pinChosen()
	case press.Is(input, k.Filter):
		c.differingOnly, p.heat = !c.differingOnly, nil
	case press.Is(input, k.Inspect) && p.sampler != nil:
		p.descend(int(p.row) + 1)
	case press.Is(input, k.Inspect, k.bits):
		p.inspect()
	case clicked && click.Y < p.chartHeight():
		p.clickChart(click.X, click.Y)
	case clicked && p.view != heatView:
		if c.cursor.Click(click.Y-p.height+p.listHeight(), len(c.listed), p.listHeight()) {
			p.inspect()
		}
		c.pinChosen()
	}
}

// actOnTimeline takes the inputs that move along the steps or zoom. The wheel zooms over a plot.
func (p *pane) actOnTimeline(input tea.Msg) bool {
	k := &p.keys
	zoom := press.Way(input, k.zoomIn, k.zoomOut)
	sideways := press.Way(input, k.Right, k.Left)
	if wheel, ok := input.(tea.MouseWheelMsg); ok {
		sideways = map[tea.MouseButton]int{tea.MouseWheelRight: 1, tea.MouseWheelLeft: -1}[wheel.Button]
		if p.view != heatView && wheel.Y < p.chartHeight() {
			zoom = map[tea.MouseButton]int{tea.MouseWheelUp: 1, tea.MouseWheelDown: -1}[wheel.Button]
		}
	}
	switch far, end, next := press.Way(input, k.farRight, k.farLeft), press.Way(input, k.Bottom, k.Top), press.Way(input, k.Next, k.Previous); {
	case zoom != 0:
		p.zoomBy(zoom)
	case press.Is(input, k.whole):
		p.zoom = span{}
	case sideways != 0:
		p.stepBy(int64(sideways))
	case far != 0:
		p.stepBy(int64(far) * max(p.shown().len()/strides, 1))
	case end != 0:
		p.stepBy(int64(end) * p.source.Len())
	case next != 0:
		p.nextLandmark(next)
	default:
		return false
	}
	return true
}

func (p *pane) inspect() {
	if v, ok := p.chosenValue(); ok {
		subject := operation.Pair(p.columns.all[v.Column].Name+", "+p.stepName(p.current.Step), v.A, v.B)
		subject.Computed = p.sampler != nil // a file's values were read from decimals
		if p.figures.Format == "float32" {
			subject.Format = "f32"
		}
		p.inspector = bits.New(subject)
	}
}

func (p *pane) goToDecision() {
	switch d := p.sampler.Decision; {
	case d == nil:
		p.notify("Both sides made the same decisions throughout.")
	case p.descent != nil:
		p.descend(d.Iteration)
	default:
		p.showChart()
		p.row = rowOf(d.Iteration)
	}
}
