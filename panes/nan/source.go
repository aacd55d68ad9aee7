package nan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/demo"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

const (
	// keptFiles bounds the source files in memory.
	keptFiles = 16
	// shiftStep is how far a key moves the source sideways, and longestLine how many bytes of a line can be seen.
	shiftStep, longestLine = 16, 1024
	// pathWidth is how much of a path a message has.
	pathWidth = 40
)

// listing is the lines of a source file, or why there are none.
type listing struct {
	lines []string
	// from says where they came from, and caveat why they may mislead.
	from, caveat string
	problem      string
}

func (p *pane) askForCode() {
	frame, ok := p.frame()
	if _, asked := p.code[frame.File]; asked || !ok || frame.File == "" || !p.canReadCode {
		return
	}
	if len(p.code) >= keptFiles {
		clear(p.code)
	}
	p.code[frame.File] = nil
	p.send(panes.ReadCode(frame.File, false))
}

// withheld reports whether the chosen frame's file is read only if the user asks.
func (p *pane) withheld() bool {
	frame, _ := p.frame()
	return p.code[frame.File] != nil && p.code[frame.File].Withheld
}

func (p *pane) listingOf(frame nan.Frame) listing {
	if text, ok := demo.Source(frame.File); ok {
		return listing{lines: strings.Split(strings.TrimRight(text, "\n"), "\n"), from: frame.File, caveat: "built in"}
	}
	code := p.code[frame.File]
	switch {
	case frame.File == "":
		return listing{problem: "The log names no source file."}
	case !p.canReadCode:
		return listing{problem: "Guests see no source files."}
	case code == nil:
		return listing{}
	case code.Withheld:
		return listing{problem: "L reads the source, which is outside this folder: " + frame.File}
	case code.Problem != "":
		return listing{problem: "No source: " + strings.Replace(code.Problem, frame.File, styled.Tail(frame.File, pathWidth), 1)}
	case frame.Line > len(code.Lines):
		return listing{problem: "No source: " + code.Path + " has only " + finding.Plural(int64(len(code.Lines)), "line") + "."}
	}
	l := listing{lines: code.Lines, from: code.Path}
	if code.Path != frame.File {
		l.caveat = "found by name"
	} else if p.finding != nil && len(p.finding.Inputs) > 0 && !slices.ContainsFunc(p.finding.Inputs, func(in finding.Input) bool {
		return in.Modified.IsZero() || !in.Modified.Before(code.Modified)
	}) {
		l.caveat = "newer than the log"
	}
	return l
}

// scrollSource keeps the middle of the source within the file.
func (p *pane) scrollSource(by int) {
	frame, _ := p.frame()
	if l := p.listingOf(frame); len(l.lines) > 0 {
		at := max(frame.Line, 1) - 1
		p.panel.scroll = min(max(p.panel.scroll+by, -at), len(l.lines)-1-at)
	}
}

// drawSource shows at most height lines, with the chosen frame's in the middle.
func (p *pane) drawSource(width, height int) []styled.Line {
	frame, ok := p.frame()
	if !ok || height <= 0 {
		return nil
	}
	l := p.listingOf(frame)
	if l.problem != "" {
		lines := page.Prose(p.pens.Muted, l.problem, width)
		return lines[:min(len(lines), height, 3)]
	}
	if len(l.lines) == 0 {
		return nil
	}
	var lines []styled.Line
	if height > 1 {
		title := styled.Text(p.pens.Muted, styled.Tail(l.from, width-len(l.caveat)-9))
		lines, height = append(lines, styled.Rule(p.pens.Rule, title, styled.Text(p.pens.Muted, l.caveat), width)), height-1
	}
	at := max(frame.Line, 1) - 1
	from := max(min(at+p.panel.scroll-height/2, len(l.lines)-height), 0)
	shown := l.lines[from:min(from+height, len(l.lines))]
	digits := len(strconv.Itoa(from + len(shown)))
	for i, text := range shown {
		number := from + i + 1
		pen, numberPen, gutter := styled.Plain, p.pens.Muted, "   "
		if number == frame.Line {
			pen, numberPen, gutter = p.pens.Strong, p.pens.Accent, " "+theme.CursorGlyph+" "
		}
		line := styled.Text(numberPen, gutter).Join(styled.Text(numberPen, strconv.Itoa(number)).Right(digits)).Space(2)
		code := styled.Text(pen, strings.ReplaceAll(text[:min(len(text), longestLine)], "\t", "    "))
		if p.panel.open {
			code = code.Slice(p.panel.shift, width)
		}
		line = line.Join(code).Fit(width)
		if number == frame.Line {
			line = line.Over(p.pens.CursorRow)
		}
		lines = append(lines, line)
	}
	return lines
}

func (p *pane) edit() {
	frame, ok := p.frame()
	if !ok || frame.File == "" {
		p.notify("There is no source file here to open.")
		return
	}
	p.send(panes.Edit(frame.File, frame.Line))
}

func (p *pane) loadSource() {
	if frame, ok := p.frame(); ok && frame.File != "" {
		p.send(panes.ReadCode(frame.File, true))
	}
}
