package trajectory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/operation"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
)

// descent is one iteration of a sampler, opened to its leapfrog steps.
type descent struct {
	iteration int
	// read is nil until the iteration has been run again.
	read *verify.Descent
	// steps are those of read, after one for the start. The cursor is among them.
	steps  []verify.Step
	cursor list.Cursor
	// firstDiffering indexes steps, and is -1 if all have the same bits.
	firstDiffering int
	// sheet covers the steps.
	sheet *sheet
}

// sheet shows the first operation that differs at a leapfrog step.
type sheet struct {
	step int
	// known says that the search has ended, and found is what it found, if anything.
	known  bool
	found  *probe.Operation
	reader page.Reader
}

func (d *descent) step() (verify.Step, bool) {
	if d.cursor.Index < 0 || d.cursor.Index >= len(d.steps) {
		return verify.Step{}, false
	}
	return d.steps[d.cursor.Index], true
}

func (d *descent) goTo(number int) {
	d.cursor.Index = max(slices.IndexFunc(d.steps, func(s verify.Step) bool { return s.Number == number }), 0)
}

// set puts the cursor on the step that says most: the call that differed, or where the bits first do.
func (d *descent) set(read *verify.Descent) {
	d.read, d.steps = read, append([]verify.Step{{Gaps: read.Start}}, read.Steps...)
	d.firstDiffering = slices.IndexFunc(d.steps, func(s verify.Step) bool { return operation.Differs(s.Gaps) })
	switch {
	case read.Decision != nil:
		d.goTo(read.Decision.Step)
	case read.Operation != nil:
		d.goTo(read.Operation.Step)
	default:
		d.cursor.Index = max(d.firstDiffering, 0)
	}
	d.cursor.Top = d.cursor.Index - 2
}

func (p *pane) stopReplay() {
	p.replay.Stop()
	p.replay = nil
}

func (p *pane) descend(iteration int) { p.descendThen(iteration, func(*descent) {}) }

// descendThen opens an iteration, and calls then once its steps are there.
func (p *pane) descendThen(iteration int, then func(*descent)) {
	kept := slices.IndexFunc(p.sampler.Descents, func(d verify.Descent) bool { return d.Iteration == iteration })
	if kept < 0 && p.descender == nil {
		p.notify(p.whyNoDescent())
		return
	}
	p.showChart()
	d, source := &descent{iteration: iteration}, p.descender
	p.descent, p.row = d, rowOf(iteration)
	arrive := func(read *verify.Descent) {
		d.set(read)
		then(d)
	}
	if kept >= 0 {
		arrive(&p.sampler.Descents[kept])
		return
	}
	p.replay = start(p, func(ctx context.Context) (*verify.Descent, error) { return source.Descend(ctx, iteration) }, arrive)
}

func (p *pane) whyNoDescent() string {
	var kept []string
	for _, d := range p.sampler.Descents {
		kept = append(kept, finding.Count(int64(d.Iteration)))
	}
	if len(kept) == 0 {
		return "The session has no leapfrog steps. After a new run, any iteration opens."
	}
	return fmt.Sprintf("The session has the leapfrog steps of iteration %s only. After a new run, any iteration opens.", strings.Join(kept, " and "))
}

// turnIteration opens the next iteration that can be opened.
func (p *pane) turnIteration(way int) {
	from := p.descent.iteration
	next, found := from+way, from+way >= 1 && from+way <= p.sampler.Warmup+p.sampler.Draws
	if p.descender == nil {
		found = false
		for _, d := range p.sampler.Descents {
			if (d.Iteration-from)*way > 0 && (!found || (d.Iteration-next)*way < 0) {
				next, found = d.Iteration, true
			}
		}
	}
	if found {
		p.descend(next)
	} else if p.descender == nil {
		p.notify(p.whyNoDescent())
	}
}

// openSheet shows the first operation that differs at the cursor's step. A
// session has only the iteration's first, so the cursor then goes to that one's step.
func (p *pane) openSheet() {
	d, source := p.descent, p.descender
	step, ok := d.step()
	if !ok {
		return
	}
	s, first := &sheet{step: step.Number}, d.read.Operation
	d.sheet = s
	if source != nil && (first == nil || first.Step != step.Number) {
		p.replay = start(p, func(ctx context.Context) (*probe.Operation, error) { return source.Operation(ctx, d.iteration, s.step) },
			func(found *probe.Operation) { s.known, s.found = true, found })
		return
	}
	if s.known, s.found = true, first; first != nil && first.Step != step.Number {
		s.step = first.Step
		d.goTo(first.Step)
		p.notify("This is the iteration's first differing operation, which is at " + leapName(first.Step) + ".")
	}
}

func leapName(number int) string {
	if number == 0 {
		return "the start"
	}
	return "step " + finding.Count(int64(number))
}

func (p *pane) actOnDescent(input tea.Msg) {
	k, d := &p.keys, p.descent
	if d.sheet != nil {
		p.actOnSheet(input)
		return
	}
	top, height, _ := p.descentHeights()
	step, moves := list.Step(input, &k.Keys, height)
	click, clicked := input.(tea.MouseClickMsg)
	switch sideways, next := press.Way(input, k.Right, k.Left), press.Way(input, k.Next, k.Previous); {
	case sideways != 0:
		p.turnIteration(sideways)
	case moves:
		d.cursor.Move(step)
	case next != 0:
		var found bool
		if d.cursor.Index, found = list.Find(len(d.steps), d.cursor.Index, next, func(i int) bool { return d.remark(i) != "" }); !found {
			p.notify("Nothing more happens in this iteration that way.")
		}
	case press.Is(input, k.bits):
		p.inspectStep()
	case press.Is(input, k.Inspect), clicked && d.cursor.Click(click.Y-top-1, len(d.steps), height):
		p.openSheet()
	}
	d.cursor.Clamp(len(d.steps), height)
}

// inspectStep shows the bits of the element that differs most at the cursor's step.
func (p *pane) inspectStep() {
	step, _ := p.descent.step()
	var worst operation.Part
	for _, part := range operation.Parts(step.Gaps) {
		if part.Differing > 0 && (worst.Differing == 0 || part.Rel > worst.Rel) {
			worst = part
		}
	}
	if worst.Differing == 0 {
		p.notify("No bits differ at this step.")
		return
	}
	p.inspector = bits.New(operation.Pair(strings.TrimSpace(worst.Part+" "+worst.Name), worst.A, worst.B))
}

func (p *pane) actOnSheet(input tea.Msg) {
	k, d := &p.keys, p.descent
	switch way := press.Way(input, k.Right, k.Left); {
	case way != 0 && p.descender == nil:
		p.notify("The session has only this operation. After a new run, any step opens.")
	case way != 0:
		p.stopReplay()
		d.cursor.Index = max(min(d.cursor.Index+way, len(d.steps)-1), 0)
		p.openSheet()
	case press.Is(input, k.Inspect, k.bits) && d.sheet.found != nil:
		p.inspector = bits.New(operation.Bits(d.sheet.found))
	default:
		d.sheet.reader.Lines = p.sheetLines()
		d.sheet.reader.Scroll(input, &k.Keys, p.height)
	}
}

func (p *pane) findInDescent(way int, fresh bool) bool {
	d := p.descent
	if d.sheet != nil {
		d.sheet.reader.Lines = p.sheetLines()
		return d.sheet.reader.Find(p.search.Pattern, way, fresh, p.height)
	}
	return p.findRow(&d.cursor, d.rows(), way, fresh)
}
