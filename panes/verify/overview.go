package verify

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/marked"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

var descend = panes.Bind("d", "first difference", "d")

const (
	// titleWidth is that of the longest title and a gap, and indent is where a title starts.
	titleWidth, indent = 13, 4
	// leastPreview is the fewest lines worth giving to the evidence under the axes.
	leastPreview = 8
)

func (p *pane) actOnOverview(input tea.Msg) tea.Cmd {
	k := &p.keys
	if isInput(input) { // an axis that was waiting for the run's end no longer is
		p.inside, p.wanted = false, nil
	}
	if notice, taken := p.search.Act(input, k, p.find); taken {
		return notify(notice)
	}
	step, moves := list.Step(input, k, len(p.axes))
	if _, wheeled := input.(tea.MouseWheelMsg); wheeled {
		step /= list.WheelStep
	}
	click, clicked := input.(tea.MouseClickMsg)
	switch way := press.Way(input, k.Next, k.Previous); {
	case moves:
		p.cursor, p.moved = min(max(p.cursor+step, 0), len(p.axes)-1), true
	case press.Is(input, k.Inspect, k.Right, k.View):
		return p.enter(p.cursor)
	case press.Is(input, k.Back):
		p.search.Pattern = nil
	case press.Is(input, descend):
		return p.goTo(finding.Place{Key: trajectory.Kind + keySeparator + marked.FirstDescent})
	case way != 0:
		next, found := list.Find(len(p.axes), p.cursor, way, func(i int) bool {
			return p.axes[i].finding != nil && p.axes[i].finding.Verdict != finding.Pass
		})
		if p.cursor, p.moved = next, true; !found {
			return notify("Every other axis that way passes.")
		}
	case clicked:
		_, owners := p.drawAxes()
		if click.Y >= 0 && click.Y < len(owners) {
			if owners[click.Y] == p.cursor {
				return p.enter(p.cursor)
			}
			p.cursor, p.moved = owners[click.Y], true
		}
	}
	return nil
}

func (p *pane) find(way int, fresh bool) (found bool) {
	p.moved = true
	p.cursor, found = list.Search(len(p.axes), p.cursor, way, fresh, func(i int) bool {
		return slices.ContainsFunc([]string{p.axes[i].title, p.answer(p.axes[i])}, p.search.Pattern.MatchString)
	})
	return found
}

// resultOf is nil if an axis has none yet. The probe's comes while the chains still run.
func (p *pane) resultOf(a *axis) *finding.Finding {
	if p.finding != nil {
		return a.finding
	}
	if early, ok := p.source.(*finding.Finding); ok && early.Kind == a.kind {
		return early
	}
	return nil
}

func (p *pane) answer(a *axis) string {
	switch result := p.resultOf(a); {
	case result != nil:
		return result.Headline
	case p.finding == nil:
		return ""
	}
	return "Not run."
}

func nameBackends(f *finding.Finding) string {
	figures, err := finding.FiguresOf[verify.Figures](f)
	if err != nil || figures.Backends[0] == "" {
		return ""
	}
	return "a " + figures.Backends[0] + " · b " + figures.Backends[1]
}

// drawAxes lists the axes, and says which axis each line is of. Where they don't
// fit, it gives up the blank lines, and then the ends of the longest answers.
func (p *pane) drawAxes() (lines []styled.Line, owners []int) {
	answers, total := make([][]styled.Line, len(p.axes)), len(p.axes)
	for i, a := range p.axes {
		if answer := p.answer(a); answer != "" {
			answers[i] = styled.Wrap(styled.Plain, answer, min(p.width-indent-1, page.ProseWidth))
		}
		total += len(answers[i])
	}
	spaced := total+len(p.axes)-1 <= p.height
	for ; total > max(p.height, len(p.axes)); total-- {
		longest := (p.cursor + 1) % len(p.axes)
		for i := range answers {
			if len(answers[i]) > len(answers[longest]) {
				longest = i
			}
		}
		kept := answers[longest][:len(answers[longest])-1]
		if answers[longest] = kept; len(kept) > 0 {
			kept[len(kept)-1] = kept[len(kept)-1].Add(styled.Plain, theme.Ellipsis)
		}
	}
	for i := range p.axes {
		block := []styled.Line{p.heading(i)}
		for _, line := range answers[i] {
			text := page.Plain([]styled.Line{line})
			block = append(block, styled.Line{}.Space(indent).Join(page.Highlight(&p.pens, styled.Plain, text, p.search.Pattern)))
		}
		if spaced && i < len(p.axes)-1 {
			block = append(block, styled.Line{})
		}
		lines, owners = append(lines, block...), append(owners, slices.Repeat([]int{i}, len(block))...)
	}
	top := min(max(p.cursor-p.height+1, 0), len(lines))
	return lines[top:], owners[top:]
}

func (p *pane) heading(index int) styled.Line {
	a := p.axes[index]
	glyph, verdict := styled.Text(p.pens.Muted, theme.FoldGlyph), styled.Line{}
	if result := p.resultOf(a); result != nil {
		glyph, verdict = page.Verdict(&p.pens, result.Verdict), styled.Text(p.pens.Muted, string(result.Verdict)).Space(1)
	} else if !p.running {
		glyph = styled.Text(p.pens.Muted, "–")
	}
	line := glyph.Space(1).Join(page.Highlight(&p.pens, p.pens.Strong, a.title, p.search.Pattern).Fit(titleWidth)).Add(p.pens.Muted, a.question)
	if len(a.marksMsg(p.marks).Marks) > 0 {
		line = line.Add(p.pens.Mark, " "+theme.MarkGlyph)
	}
	line = styled.Ends(line, verdict, min(p.width, page.ProseWidth+indent+1)-2)
	if index == p.cursor {
		return styled.Text(p.pens.Accent, theme.CursorGlyph).Space(1).Join(line).Fit(p.width).Over(p.pens.CursorRow)
	}
	return styled.Line{}.Space(2).Join(line)
}

// drawOverview puts under the axes as much as fits of the whole's notes, and of the cursor's evidence.
func (p *pane) drawOverview() []styled.Line {
	lines, _ := p.drawAxes()
	if p.running && p.inside {
		return page.Paragraphs(lines, page.Prose(p.pens.Accent, p.axes[p.cursor].title+" will open at the end of the run.", p.width))
	}
	if p.finding == nil {
		return page.Paragraphs(lines, page.Prose(p.pens.Muted, p.whyNothing(), p.width))
	}
	a, width := p.axes[p.cursor], p.width-2
	notes := page.Indent(page.Notes(&p.pens, p.finding.Evidence.Notes, min(width, page.ProseWidth)), 1)
	lines = page.Paragraphs(lines, p.notesOn(a.keyOf(""), p.width), notes)
	if room := p.height - len(lines) - 2; room >= leastPreview && a.finding != nil {
		lines = append(lines, styled.Line{}, page.Title(&p.pens, a.title, "⏎ opens it", p.width))
		lines = append(lines, page.Indent(p.preview(a.finding.Evidence, width), 1)...)
	}
	return lines
}

// preview sets an axis's first charts beside its other evidence, or else under it.
func (p *pane) preview(evidence finding.Evidence, width int) []styled.Line {
	const twoColumns = 170
	picture := finding.Evidence{Charts: evidence.Charts[:min(len(evidence.Charts), 2)]}
	evidence.Charts = nil
	if half := width * 2 / 5; width >= twoColumns && len(picture.Charts) > 0 {
		return styled.Beside(page.Evidence(&p.pens, evidence, width-half-3), page.Evidence(&p.pens, picture, half), width-half)
	}
	return page.Paragraphs(page.Evidence(&p.pens, evidence, width), page.Evidence(&p.pens, picture, width))
}
