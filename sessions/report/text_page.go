package report

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
)

const (
	indent       = "  "
	defaultWidth = 80
	minWidth     = 40
	// maxProseWidth keeps sentences readable on a wide terminal.
	maxProseWidth = 110
)

// style is a list of SGR parameters. Only the basic colours are used, which
// every terminal and CI log has, and which follow a light or dark palette.
type style string

const (
	plain       style = ""
	bold        style = "1"
	faint       style = "2"
	red         style = "31"
	green       style = "32"
	yellow      style = "33"
	magenta     style = "35"
	cyan        style = "36"
	highlighted style = "1;4"
)

func (s style) and(other style) style { return style(joinGiven(";", string(s), string(other))) }

func verdictStyle(v verdict) style {
	return bold.and([...]style{magenta, red, yellow, green}[v.rank()])
}

func statusStyle(s finding.Status) style {
	switch s {
	case finding.Failing:
		return red
	case finding.Tolerated:
		return cyan
	}
	return plain
}

// page collects lines of text.
type page struct {
	width int
	color bool
	out   bytes.Buffer
	lines int
	// gapDue asks for a blank line before the next line, if there is one.
	gapDue bool
}

func newPage(options Options) page {
	if options.Width <= 0 {
		options.Width = defaultWidth
	}
	return page{width: max(options.Width, minWidth), color: options.Color}
}

func (p *page) bytes() []byte { return p.out.Bytes() }

func (p *page) gap() { p.gapDue = p.out.Len() > 0 }

func (p *page) line(text string) {
	if p.gapDue {
		p.out.WriteByte('\n')
		p.gapDue = false
		p.lines++
	}
	p.lines++
	p.out.WriteString(strings.TrimRight(text, " "))
	p.out.WriteByte('\n')
}

func (p *page) paint(s style, text string) string {
	if !p.color || s == plain || strings.TrimSpace(text) == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

func (p *page) piece(part piece) string {
	return part.Before + p.paint(highlighted.and(statusStyle(part.Status)), part.Marked) + part.After
}

// hanging prints lead, and wraps text in the room to its right.
func (p *page) hanging(lead, text string) {
	leadWidth := width(lead)
	for _, part := range wrap(text, min(p.width, maxProseWidth)-leadWidth) {
		p.line(lead + part)
		lead = spaces(leadWidth)
	}
}

func (p *page) title(text string) {
	p.gap()
	if text == "" {
		return
	}
	for _, part := range wrap(text, p.width) {
		p.line(p.paint(bold, part))
	}
}

func (p *page) rule(text string) {
	const ends = len("-- " + " --")
	text = ansi.Truncate(text, p.width-ends, "…")
	p.line("── " + p.paint(bold, text) + " ──" + strings.Repeat("─", max(0, min(p.width, maxProseWidth)-ends-width(text))))
}

// wrap breaks text at spaces only, so that no number or path is split. It gives at least one line.
func wrap(text string, columns int) []string {
	if width(text) <= columns {
		return []string{text}
	}
	var lines []string
	var current strings.Builder
	used := 0
	for word := range strings.FieldsSeq(text) {
		if used > 0 && used+1+width(word) > columns {
			lines = append(lines, current.String())
			current.Reset()
			used = 0
		}
		if used > 0 {
			current.WriteByte(' ')
			used++
		}
		current.WriteString(word)
		used += width(word)
	}
	return append(lines, current.String())
}

func width(text string) int { return ansi.StringWidth(text) }

func spaces(count int) string { return strings.Repeat(" ", max(count, 0)) }

func padLeft(text string, columns int) string { return spaces(columns-width(text)) + text }

func padRight(text string, columns int) string { return text + spaces(columns-width(text)) }
