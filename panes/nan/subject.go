package nan

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

// The starts of the keys by which marks and sessions name rows.
const (
	siteKey  = "site:"
	eventKey = "event:"
	nodeKey  = "node:"
)

// subject is a site, an event or a node of the graph, as the panel, marks and the clipboard take it.
type subject struct {
	key, title, aside string
	// sentences explain it.
	sentences []string
	// stack has the innermost frame first.
	stack []nan.Frame
	// replay is the command that repeats a fuzzed run.
	replay string
}

// quotedFrames is how many frames of users' code a mark quotes.
const quotedFrames = 6

// Selection implements [panes.Pane]. It holds no source code, which would then travel with the session.
func (p *pane) Selection() panes.Selection {
	s := p.subject()
	if s == nil {
		return panes.Selection{}
	}
	quoted := finding.Excerpt{Title: s.title}
	quote := func(status finding.Status, text string) {
		quoted.Rows = append(quoted.Rows, finding.ExcerptRow{Index: int64(len(quoted.Rows)), Status: status, Lines: []finding.Line{{Text: text}}})
	}
	text := append([]string{s.title}, s.sentences...)
	for _, sentence := range s.sentences {
		quote(finding.Neutral, sentence)
	}
	for _, frame := range s.stack {
		text = append(text, "  "+frameText(frame))
		if !frame.Library && len(quoted.Rows) < len(s.sentences)+quotedFrames {
			quote(finding.Neutral, "  "+strings.TrimSpace(frame.Function+" at "+frame.Place()))
		}
	}
	if s.replay != "" {
		quote(finding.Neutral, s.replay)
	}
	return panes.Selection{Place: finding.Place{Key: s.key, Label: s.title}, Evidence: quoted, Text: cmp.Or(s.replay, strings.Join(text, "\n"))}
}

// Busy implements [panes.Seeker].
func (p *pane) Busy() bool { return p.traffic.Trip != nil }

// text is all that a search looks in. A minus sign is there as it is typed, too.
func (s *subject) text(cells []string) string {
	parts := slices.Concat(cells, []string{s.title}, s.sentences)
	for _, frame := range s.stack {
		parts = append(parts, frameText(frame))
	}
	text := strings.Join(parts, "\n")
	if strings.Contains(text, "−") {
		text += "\n" + strings.ReplaceAll(text, "−", "-")
	}
	return text
}

// frameText has the whole path, in the form that editors and terminals make a link of.
func frameText(frame nan.Frame) string {
	switch {
	case frame.File == "":
		return frame.Function
	case frame.Line > 0:
		frame.File += ":" + strconv.Itoa(frame.Line)
	}
	return strings.TrimPrefix(frame.Function+" at "+frame.File, " at ")
}

func (p *pane) marksOn(key string) []*sessions.Mark {
	var on []*sessions.Mark
	for i := range p.marks {
		if p.marks[i].Place.Key == key {
			on = append(on, &p.marks[i])
		}
	}
	return on
}

// markGlyph is one cell, blank if the row has no mark.
func (p *pane) markGlyph(key string) styled.Line {
	if p.marksOn(key) == nil {
		return styled.Text(styled.Plain, " ")
	}
	return styled.Text(p.pens.Mark, theme.MarkGlyph)
}

// testKind stands for the kind of a deliberate test such as isnan.
const testKind = "test"

func kindOf(kind nan.EventKind, deliberate bool) string {
	if deliberate {
		return testKind
	}
	return string(kind)
}

// isTurn reports whether a kind is where a value's life turns, which the key for the next failure stops at.
func isTurn(kind string) bool { return kind != testKind && kind != string(nan.Prop) }

func (p *pane) kindPen(kind string) styled.Pen {
	switch nan.EventKind(kind) {
	case nan.Gen, nan.Seen:
		return p.pens.Fail
	case nan.Kill:
		return p.pens.Tolerated
	case nan.Injected:
		return p.pens.Series[1]
	}
	return p.pens.Muted
}

// className is short enough for a column.
func className(class nan.Class) string {
	if class == "" {
		return "?"
	}
	return class.String()
}

// operation is an event with its result: "Inf − Inf → NaN".
func operation(e *nan.Event) string {
	text := e.Expression()
	if e.Result != "" {
		text = strings.TrimSpace(text + " → " + e.Result)
	}
	return text
}

// meaning says in a few words what an event's kind means for its value.
func meaning(e *nan.Event) string {
	value := e.Class.String()
	switch {
	case e.Deliberate:
		return "a deliberate test or constant, which is no fault"
	case e.Converted:
		return value + " turns into another value that isn't finite"
	}
	return value + " " + cmp.Or(map[nan.EventKind]string{
		nan.Gen: "is born here", nan.Prop: "is passed on", nan.Kill: "vanishes here", nan.Injected: "was injected here",
	}[e.Kind], "was seen here")
}

// explained is an event as a sentence.
func explained(e *nan.Event) string {
	text := meaning(e)
	if op := operation(e); op != "" {
		text = op + "; " + text
	}
	if e.Remark != "" {
		text += " (" + e.Remark + ")"
	}
	return text + "."
}

// count formats the logs' counts, which may not fit an int64.
func count(n uint64) string {
	if n > math.MaxInt64 {
		return finding.Short(float64(n), 3)
	}
	return finding.Count(int64(n))
}

func events(n uint64) string {
	if n == 1 {
		return "1 event"
	}
	return count(n) + " events"
}

// logPlace says where an event's record is: "run.log:120".
func (p *pane) logPlace(e *nan.Event) string {
	if e.LogLine <= 0 || e.Input < 0 || e.Input >= len(p.figures.Logs) || len(p.request.Inputs) == 0 {
		return ""
	}
	return nan.Frame{File: p.figures.Logs[e.Input].Name, Line: int(e.LogLine)}.Place()
}
