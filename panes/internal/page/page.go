// Package page lays out what panes have in common: prose, notes and facts, a
// page that scrolls, and the rule that names a pane's views.
package page

import (
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

// Indent moves lines to the right, in place.
func Indent(lines []styled.Line, by int) []styled.Line {
	for i, line := range lines {
		lines[i] = styled.Line{}.Space(by).Join(line)
	}
	return lines
}

// Paragraphs joins the blocks that aren't empty, with a blank line between each two.
func Paragraphs(blocks ...[]styled.Line) []styled.Line {
	var lines []styled.Line
	for _, block := range blocks {
		if len(lines) > 0 && len(block) > 0 {
			lines = append(lines, styled.Line{})
		}
		lines = append(lines, block...)
	}
	return lines
}

// Section puts a title over lines, if there are any.
func Section(pens *styled.Pens, title string, lines []styled.Line) []styled.Line {
	if len(lines) == 0 {
		return nil
	}
	return append([]styled.Line{styled.Text(pens.Strong, title)}, lines...)
}

// Title is the rule over the explanation of what the cursor is on.
func Title(pens *styled.Pens, title, aside string, width int) styled.Line {
	return styled.Rule(pens.Rule, styled.Text(pens.Strong, title), styled.Text(pens.Muted, aside), width)
}

// Prose wraps a sentence, with a margin on each side.
func Prose(pen styled.Pen, text string, width int) []styled.Line {
	return Indent(styled.Wrap(pen, text, width-2), 1)
}

// Message is a sentence in place of a view that has nothing to show.
func Message(pens *styled.Pens, text string, width, height int) []styled.Line {
	return append(make([]styled.Line, min(height/6, 1)), Indent(styled.Wrap(pens.Muted, text, width-3), 2)...)
}

// Hang wraps text to the right of lead.
func Hang(lead styled.Line, pen styled.Pen, text string, width int) []styled.Line {
	return styled.Beside([]styled.Line{lead}, styled.Wrap(pen, text, width-lead.Width()), lead.Width())
}

// Notes lists sentences under bullets.
func Notes(pens *styled.Pens, notes []string, width int) []styled.Line {
	var lines []styled.Line
	for _, note := range notes {
		lines = append(lines, Hang(styled.Text(pens.Accent, "•").Space(1), styled.Plain, note, width)...)
	}
	return lines
}

// Facts lists values beside their labels.
func Facts(pens *styled.Pens, facts []finding.Fact, width int) []styled.Line {
	labelWidth := 0
	for _, fact := range facts {
		labelWidth = min(max(labelWidth, styled.Width(finding.Visible(fact.Label))), width/3)
	}
	var lines []styled.Line
	for _, fact := range facts {
		label := styled.Wrap(pens.Muted, fact.Label, labelWidth)
		lines = append(lines, styled.Beside(label, styled.Wrap(styled.Plain, fact.Value, width-labelWidth-2), labelWidth+2)...)
	}
	return lines
}

// Mark quotes a mark's note.
func Mark(pens *styled.Pens, mark *sessions.Mark, width int) []styled.Line {
	text := mark.Note
	if text == "" {
		text = "marked"
	}
	if mark.Place.Label != "" {
		text = mark.Place.Label + ": " + text
	}
	// The note comes first, since a pane may have only a line for it.
	if about := strings.Trim(mark.Author+", "+mark.Outdated, ", "); about != "" {
		text += " (" + about + ")"
	}
	return Prose(pens.Mark, theme.MarkGlyph+" "+text, width)
}

// Scroller is a page that may be longer than the screen.
type Scroller struct {
	Top int
	// Lines is nil when the page has to be laid out again.
	Lines []styled.Line
}

// Clamp keeps a screen of the given height within the page.
func (s *Scroller) Clamp(height int) { s.Top = max(min(s.Top, len(s.Lines)-height), 0) }

// Window is the lines on screen. If more follow, the last line says so.
func (s *Scroller) Window(pens *styled.Pens, width, height int) []styled.Line {
	rest := s.Lines[s.Top:]
	if len(rest) <= height || height < 3 {
		return rest
	}
	more := styled.Text(pens.Muted, "↓ "+finding.Plural(int64(len(rest)-height+1), "more line"))
	return append(styled.Fill(rest, height-1), styled.Rule(pens.Rule, styled.Line{}, more, width))
}
