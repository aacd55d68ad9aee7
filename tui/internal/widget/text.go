// Package widget holds the workbench's own parts of the screen: prompts,
// questions, scrolling text and lists. None of them knows of tabs or sessions.
package widget

import (
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Width is the number of cells that styled text takes.
func Width(text string) int { return ansi.StringWidth(text) }

// Cut shortens styled text to width, and shows where it did.
func Cut(text string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(text, width, theme.Ellipsis)
}

// Pad makes styled text exactly width cells wide.
func Pad(text string, width int) string {
	text = Cut(text, width)
	return text + Spaces(width-Width(text))
}

// Spaces is n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Spread puts right at the end of a line that starts with left, if both fit.
func Spread(left, right string, width int) string {
	gap := width - Width(left) - Width(right)
	if gap < 1 || right == "" {
		return Cut(left, width)
	}
	return left + Spaces(gap) + right
}

// Wrap makes users' text visible and breaks it into lines. It breaks only at
// spaces, so that 1e-9 stays whole, unless one word is longer than a line.
func Wrap(text string, width int) []string {
	width = max(width, 2) // the widest character
	lines, used := []string{""}, 0
	for word := range strings.SplitSeq(finding.Visible(text), " ") {
		size := Width(word)
		switch {
		case used > 0 && used+1+size <= width:
			lines[len(lines)-1] += " " + word
			used += 1 + size
			continue
		case word == "":
			continue
		case used == 0:
			lines = lines[:len(lines)-1]
		}
		lines = append(lines, strings.Split(ansi.Hardwrap(word, width, true), "\n")...)
		used = Width(lines[len(lines)-1])
	}
	return lines
}

// Hang wraps users' text after a styled lead, and indents the further lines to match.
func Hang(lead, text string, style lipgloss.Style, width int) []string {
	lines := Wrap(text, width-Width(lead))
	for i, line := range lines {
		lines[i] = lead + style.Render(line)
		lead = Spaces(Width(lead))
	}
	return lines
}

// Head keeps the first count lines, and shows it if there were more.
func Head(lines []string, count, width int) []string {
	if len(lines) <= count {
		return lines
	}
	lines = lines[:max(count, 0)]
	if count > 0 {
		lines[count-1] = ansi.Truncate(lines[count-1], width-1, "") + theme.Ellipsis
	}
	return lines
}

// Block returns exactly height lines.
func Block(lines []string, height int) []string {
	block := make([]string, max(height, 0))
	copy(block, lines)
	return block
}

// Clipper cuts frames to the screen's width. It remembers the last frame, since
// measuring is slow and most lines are the same in the next, if in another row.
type Clipper struct {
	width   int
	clipped map[string]string
}

// Clip cuts each of lines to width, in place.
func (c *Clipper) Clip(lines []string, width int) {
	clipped := make(map[string]string, len(lines))
	for i, line := range lines {
		short, known := c.clipped[line]
		if !known || width != c.width {
			short = ansi.Truncate(line, width, "")
		}
		lines[i], clipped[line] = short, short
	}
	c.width, c.clipped = width, clipped
}

// Rule is a line across the screen, with a styled label in it if one is given.
func Rule(t theme.Theme, label string, width int) string {
	if label == "" || width < 8 {
		return t.Rule.Render(strings.Repeat("─", max(width, 0)))
	}
	label = Cut(label, width-4)
	return t.Rule.Render("─") + " " + label + " " + t.Rule.Render(strings.Repeat("─", width-3-Width(label)))
}

// Hints lists as many of the enabled bindings as fit, in order.
func Hints(t theme.Theme, bindings []key.Binding, width int) string {
	line, gap := "", ""
	for _, binding := range bindings {
		if !binding.Enabled() {
			continue
		}
		help := binding.Help()
		label, meaning := finding.Visible(help.Key), finding.Visible(help.Desc)
		if width -= len(gap) + Width(label) + 1 + Width(meaning); width < 0 {
			break
		}
		line, gap = line+gap+t.Key.Render(label)+" "+t.Muted.Render(meaning), "  "
	}
	return line
}

// HintsWidth is the room that [Hints] needs for all of bindings.
func HintsWidth(bindings []key.Binding) int {
	width := 0
	for _, binding := range bindings {
		width += Width(binding.Help().Key) + 1 + Width(binding.Help().Desc) + 2
	}
	return max(width-2, 0)
}
