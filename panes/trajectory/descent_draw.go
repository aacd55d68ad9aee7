package trajectory

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes/internal/chart"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/operation"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

const (
	// stepsWidth is what the list of steps keeps when it has a chart beside it, from a screen of twoColumns.
	stepsWidth, twoColumns = 104, 150
	// gapsHeight is that of a title and a table of gaps.
	gapsHeight = 6
	// roomForPanel is the height from which the steps have a panel under them.
	roomForPanel = 14
)

// trail is the way down to what is on screen.
func (p *pane) trail() styled.Line {
	d := p.descent
	parts := []string{"iteration " + finding.Count(int64(d.iteration)), "leapfrog steps"}
	if d.sheet != nil {
		parts = append(parts[:1], leapName(d.sheet.step), "operation")
	}
	if p.inspector != nil {
		parts = append(parts, "bits")
	}
	last := len(parts) - 1
	return styled.Text(p.pens.Muted, strings.Join(parts[:last], " › ")+" › ").Add(p.pens.Key, parts[last])
}

// preamble says how the iteration ended on each side, and why they differ.
func (p *pane) preamble() []styled.Line {
	read, width := p.descent.read, min(p.width, page.ProseWidth)
	var lines []styled.Line
	for side, t := range []verify.Transition{read.A, read.B} {
		outcome := "drew step " + finding.Count(int64(t.Chosen))
		if t.Chosen == 0 {
			outcome = "stayed put"
		}
		if t.Divergent {
			outcome = "diverged, and " + outcome
		}
		text := fmt.Sprintf(" depth %d, %s of size %s, %s", t.Depth, finding.Plural(int64(t.Steps), "step"), page.Exact(t.StepSize), outcome)
		lines = append(lines, styled.Text(p.pens.Series[side], " "+finding.SideName(side)).Add(p.pens.Muted, text))
	}
	summary := read.Summary
	if d := read.Decision; d != nil && p.height >= roomForPanel { // the panel has it, at its step
		summary = strings.Replace(summary, " "+d.Text, "", 1)
	}
	return append(head(page.Prose(styled.Plain, summary, width), p.height/4), lines[:min(p.height/6, 2)]...)
}

// descentHeights shares out the screen: the preamble, the steps under their heading, and the panel.
func (p *pane) descentHeights() (top, steps, panel int) {
	if p.descent.read == nil {
		return 0, 0, 0
	}
	top = len(p.preamble())
	switch {
	case p.height >= 40:
		top, panel = top+1, p.height*2/5
	case p.height >= roomForPanel:
		panel = gapsHeight
	}
	return top, p.height - top - panel - 1, panel
}

// remark says what is special about a step.
func (d *descent) remark(index int) string {
	var parts []string
	s, read := d.steps[index], d.read
	if read.Decision != nil && read.Decision.Step == s.Number {
		parts = append(parts, "decision differs")
	}
	if index == d.firstDiffering {
		parts = append(parts, "bits differ")
	}
	switch a, b := read.A.Chosen == s.Number, read.B.Chosen == s.Number; {
	case a && b:
		parts = append(parts, "the draw")
	case a:
		parts = append(parts, "a's draw")
	case b:
		parts = append(parts, "b's draw")
	}
	switch s.Number - 1 {
	case read.A.Steps:
		parts = append(parts, "a has stopped")
	case read.B.Steps:
		parts = append(parts, "b has stopped")
	}
	return strings.Join(parts, ", ")
}

func (d *descent) rows() [][]string {
	rows := make([][]string, len(d.steps))
	for i, s := range d.steps {
		row, times, energies := []string{"start"}, []string{}, []string{"", ""}
		if i > 0 {
			row[0] = finding.Count(int64(s.Number))
		}
		for side, leaf := range []*verify.Leaf{s.A, s.B} {
			if leaf != nil {
				times, energies[side] = append(times, fmt.Sprintf("%+d", leaf.Time)), finding.Short(float64(leaf.EnergyError), 3)
			}
		}
		row = append(row, strings.Join(slices.Compact(times), "/"))
		for _, part := range operation.Parts(s.Gaps) {
			text := ""
			if i == 0 || s.A != nil && s.B != nil {
				text = finding.Short(float64(part.Abs), 2)
			}
			row = append(row, text)
		}
		rows[i] = append(row, energies[0], energies[1], d.remark(i))
	}
	return rows
}

func (p *pane) drawDescent() []styled.Line {
	d := p.descent
	switch {
	case d.read == nil && p.replay == nil:
		return p.message("This iteration could not be run again.")
	case d.read == nil:
		return p.message("Running this iteration again on both backends…")
	case d.sheet != nil:
		d.sheet.reader.Lines = p.sheetLines()
		return d.sheet.reader.Draw(&p.pens, p.search.Pattern, p.width, p.height)
	}
	top, height, panel := p.descentHeights()
	d.cursor.Clamp(len(d.steps), height)
	var steps []styled.Line
	if p.width >= twoColumns {
		steps = styled.Beside(p.stepTable().Window(&p.pens, d.cursor, stepsWidth, height+1), p.gapPlot(p.width-stepsWidth-3, height+1), stepsWidth+2)
	} else {
		steps = p.stepTable().Window(&p.pens, d.cursor, p.width, height+1)
	}
	return slices.Concat(styled.Fill(p.preamble(), top), styled.Fill(steps, height+1), styled.Fill(p.explainStep(), panel))
}

func (p *pane) stepTable() *list.Table {
	d := p.descent
	number := func(name string, spare int) list.Column { return list.Column{Name: name, Numeric: true, Spare: spare} }
	columns := []list.Column{
		number("   step", 0), number("time", 2), number("|Δq|", 0), number("|Δp|", 1), number("|Δgrad|", 0), number("|Δlogp|", 0),
		number("ΔH a", 0), number("ΔH b", 0), {},
	}
	rows := d.rows()
	if p.width < stepsWidth { // one side's energy is no use without the other's
		columns = slices.Delete(columns, 6, 8)
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 6, 8)
		}
	}
	table := list.NewTable(columns, rows)
	table.Paint = func(row, column int, text string, _ int) styled.Line {
		pen := styled.Plain
		switch {
		case column == 0 && p.isMarked(p.leapAddress(d.steps[row].Number)):
			return styled.Text(p.pens.Mark, theme.MarkGlyph).Space(1).Add(pen, text)
		case column == len(columns)-1:
			pen = p.pens.Accent
		case column == 1 || text == "0":
			pen = p.pens.Muted
		}
		return page.Highlight(&p.pens, pen, text, p.search.Pattern)
	}
	return table
}

// gapPlot shows how the gaps grow within the iteration.
func (p *pane) gapPlot(width, height int) []styled.Line {
	d := p.descent
	c := finding.Chart{Kind: finding.Lines, Y: finding.Axis{Log: true}, Series: []finding.Series{{Name: "|Δq|"}, {Name: "|Δgrad|"}}}
	for _, s := range d.steps {
		for i, y := range []finding.Float{s.Gaps.Position.Abs, s.Gaps.Gradient.Abs} {
			c.Series[i].X, c.Series[i].Y = append(c.Series[i].X, finding.Float(s.Number)), append(c.Series[i].Y, y)
		}
	}
	if d.firstDiffering < 0 {
		return nil
	}
	step, _ := d.step()
	lines := chart.NewPlot(c, &p.pens, width, height-1).Lines(&chart.Point{X: float64(step.Number), Y: math.NaN()})
	return append([]styled.Line{styled.Ends(styled.Text(p.pens.Muted, "by step"), chart.Legend(c, &p.pens), width)}, lines...)
}

func (p *pane) explainStep() []styled.Line {
	d := p.descent
	step, _ := d.step()
	var aside []string
	for side, leaf := range []*verify.Leaf{step.A, step.B} {
		if leaf != nil {
			aside = append(aside, "ΔH "+finding.SideName(side)+" "+finding.Short(float64(leaf.EnergyError), 3))
		}
	}
	if d.read.Omitted > 0 {
		aside = append(aside, finding.Plural(int64(d.read.Omitted), "later step")+" not kept")
	}
	lines := append([]styled.Line{page.Title(&p.pens, leapName(step.Number), strings.Join(aside, " · "), p.width)}, p.notesAt(p.leapAddress(step.Number))...)
	gaps := operation.Gaps(&p.pens, step.Gaps, p.width-2)
	if step.Number > 0 && (step.A == nil || step.B == nil) {
		gaps = styled.Wrap(p.pens.Muted, "Only one side took this step.", p.width-2)
	}
	var call, first []styled.Line
	if decision := d.read.Decision; decision != nil && decision.Step == step.Number {
		call = styled.Wrap(p.pens.Accent, decision.Text, min(p.width-2, page.ProseWidth))
	}
	if op := d.read.Operation; op != nil {
		title := "The iteration's first differing operation, at " + leapName(op.Step)
		first = page.Section(&p.pens, title, operation.Lines(&p.pens, op, p.backends(), p.width-2))
	}
	if _, _, panel := p.descentHeights(); panel <= gapsHeight {
		if first = nil; call != nil {
			gaps = nil
		}
	}
	return append(lines, page.Indent(page.Paragraphs(call, gaps, first), 1)...)
}

func (p *pane) sheetLines() []styled.Line {
	d := p.descent
	s, width := d.sheet, p.width-2
	whose := "a"
	if s.step > d.read.A.Steps {
		whose = "b"
	}
	given := fmt.Sprintf("Both sides were given %s's position at %s of iteration %s", whose, leapName(s.step), finding.Count(int64(d.iteration)))
	switch {
	case !s.known && p.replay == nil:
		return p.message("The operation could not be found.")
	case !s.known:
		return p.message("Running the model on both backends…")
	case s.found == nil && p.descender == nil:
		return p.message("The session has no differing operation for this iteration.")
	case s.found == nil:
		return p.message(given + ", and no operation of the model differs there. h and l try the steps beside it.")
	}
	step, _ := d.step()
	return page.Indent(page.Paragraphs(
		page.Section(&p.pens, "The first operation that differs", operation.Lines(&p.pens, s.found, p.backends(), width)),
		p.notesAt(p.operationAddress()),
		styled.Wrap(p.pens.Muted, given+". Every operation before this one gave the same bits.", min(width, page.ProseWidth)),
		page.Section(&p.pens, "The chains' own states there", operation.Gaps(&p.pens, step.Gaps, width)),
	), 1)
}
