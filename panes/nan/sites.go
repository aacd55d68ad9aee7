package nan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/nan/fuzz"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// sites is the view that lists places in the program.
type sites struct {
	// all is in the engine's order, and shown is what the filter leaves, in the chosen one.
	all, shown []*siteRow
	// table is nil when shown has to be made again.
	table  *list.Table
	cursor list.Cursor
	// at is the key of the row that the user chose, even if a filter hides it.
	at string
	// resorted is set for the order of first appearance or, for fuzzed sites, that of the source.
	resorted bool
}

type siteRow struct {
	subject
	cells []string
	// kind is an event's kind, or a fuzzed run's outcome.
	kind  string
	frame nan.Frame
	// site is nil for a fuzzed one.
	site *nan.Site
	// notable rows are those that the key for the next failure stops at.
	notable bool
}

func (p *pane) siteRows() []*siteRow {
	var rows []*siteRow
	switch {
	case p.compared != nil:
		for i := range p.compared.Sites {
			rows = append(rows, changeRow(&p.compared.Sites[i]))
		}
	case p.fuzzed != nil:
		for i := range p.fuzzed.Sites {
			rows = append(rows, fuzzedRow(&p.fuzzed.Sites[i], p.fuzzed.Value))
		}
	default:
		for i := range p.figures.Sites {
			rows = append(rows, p.loggedRow(&p.figures.Sites[i]))
		}
	}
	return rows
}

// newSiteRow leaves the cells between the value and the place to the caller.
func newSiteRow(s *nan.Site, counts ...string) *siteRow {
	kind := kindOf(s.Kind, s.Deliberate)
	row := &siteRow{kind: kind, site: s, frame: nan.Frame{Function: s.Function, File: s.File, Line: s.Line}, notable: isTurn(kind)}
	value := className(s.First.Class)
	if s.NaN > 0 && s.Inf > 0 {
		value = "NaN, Inf"
	}
	row.cells = slices.Concat([]string{" " + kind, value}, counts, []string{s.Place(), s.Function, operation(&s.First)})
	row.key = fmt.Sprintf("%s%s:%s:%d", siteKey, kind, cmp.Or(s.File, s.Function), s.Line)
	row.title, row.stack = kind+" at "+s.Place(), s.First.Stack
	if len(row.stack) == 0 {
		row.stack = []nan.Frame{row.frame}
	}
	return row
}

func (p *pane) loggedRow(s *nan.Site) *siteRow {
	row := newSiteRow(s, count(s.Count), finding.Count(s.First.Index+1))
	row.aside = events(s.Count)
	if s.NaN > 0 && s.Inf > 0 {
		row.aside += ": " + count(s.NaN) + " NaN, " + count(s.Inf) + " Inf"
	}
	if len(s.Ops) > 1 {
		row.aside += " · by " + strings.Join(s.Ops, " ")
	}
	first := explained(&s.First)
	if s.Count > 1 {
		first = "First here: " + first
	}
	// The headline's events may not be their sites' first.
	for _, step := range p.figures.Story {
		if !row.counts(&step.Event) {
			continue
		}
		sentence := roleOf(step) + ": " + explained(&step.Event)
		if step.Role == firstRole {
			row.sentences = slices.Insert(row.sentences, 0, sentence)
		} else {
			row.sentences = append(row.sentences, sentence)
		}
		if step.Event.Index == s.First.Index {
			first = ""
		}
	}
	if first != "" {
		row.sentences = append(row.sentences, first)
	}
	return row
}

func (row *siteRow) counts(e *nan.Event) bool {
	frame, _ := e.Site()
	return row.kind == kindOf(e.Kind, e.Deliberate) && row.frame.File == frame.File && row.frame.Line == frame.Line &&
		(frame.File != "" || row.frame.Function == frame.Function)
}

// firstRole is that of the story's step which the headline leads with.
const firstRole = "first"

func roleOf(step nan.Step) string {
	if step.Role == firstRole {
		return "The first " + step.Event.Class.String()
	}
	if step.Likely {
		return "The likely " + step.Role
	}
	return "The " + step.Role
}

func changeRow(c *nan.SiteChange) *siteRow {
	change := "same"
	switch {
	case c.OtherClass:
		change = "other class"
	case c.CountA == c.CountB:
	case c.CountA == 0:
		change = "only b"
	case c.CountB == 0:
		change = "only a"
	case c.CountB > c.CountA:
		change = "+" + count(c.CountB-c.CountA)
	default:
		change = "−" + count(c.CountA-c.CountB)
	}
	row := newSiteRow(&c.Site, count(c.CountA), count(c.CountB), change)
	row.aside = count(c.CountA) + " in a, " + count(c.CountB) + " in b"
	row.sentences, row.notable = []string{explained(&c.First)}, c.CountA != c.CountB || c.OtherClass
	if c.OtherClass {
		row.sentences = append(row.sentences, "The counts are equal, but not how many are NaN and how many Inf.")
	}
	return row
}

func fuzzedRow(s *fuzz.Site, value string) *siteRow {
	row := &siteRow{kind: string(s.Outcome), frame: nan.Frame{Function: s.Function, File: s.File, Line: s.Line}, notable: s.Outcome.Fails()}
	glyph := theme.PassGlyph
	if s.Outcome.Fails() {
		glyph = theme.FailGlyph
	} else if s.Outcome == fuzz.Unclear {
		glyph = theme.InconclusiveGlyph
	}
	label := s.Outcome.Label(value)
	row.cells = []string{" " + glyph + " " + label, s.Place(), s.Op, s.Function, s.Detail}
	row.key, row.title, row.aside = siteKey+s.Name, value+" injected at "+s.Place()+" ("+s.Op+")", label
	row.replay = finding.Visible(s.Replay) // a line break would run it as it is pasted
	if s.Detail != "" {
		row.sentences = append(row.sentences, s.Detail)
	}
	if s.Killed != "" {
		row.sentences = append(row.sentences, "It was likely lost in "+s.Killed+".")
	}
	for _, frame := range s.Stack {
		row.stack = append(row.stack, nan.Frame{Function: frame.Function, File: frame.File, Line: frame.Line})
	}
	if row.stack == nil {
		row.stack = []nan.Frame{row.frame}
	}
	return row
}

// firstSite is the key of the site that the headline leads with, if it is listed.
func (p *pane) firstSite() string {
	for _, step := range p.figures.Story {
		for _, row := range p.sites.all {
			if step.Role == firstRole && row.counts(&step.Event) {
				return row.key
			}
		}
	}
	return ""
}

func (p *pane) siteColumns() []list.Column {
	place, function := list.Column{Name: "site", Elastic: true}, list.Column{Name: "function", Elastic: true, Spare: 2}
	if p.fuzzed != nil {
		return []list.Column{{Name: "   outcome"}, place, {Name: "op"}, function, {Name: "what happened", Elastic: true, Spare: 1}}
	}
	counts := []list.Column{{Name: "count", Numeric: true}, {Name: "first", Numeric: true, Spare: 3}}
	if p.compared != nil {
		counts = []list.Column{{Name: "a", Numeric: true}, {Name: "b", Numeric: true}, {Name: "change", Numeric: true}}
	}
	return slices.Concat([]list.Column{{Name: " kind"}, {Name: "value"}}, counts, []list.Column{place, function, {Name: "first event", Elastic: true, Spare: 1}})
}

func (p *pane) arrangeSites() {
	s := &p.sites
	if s.table != nil {
		return
	}
	s.shown = slices.DeleteFunc(slices.Clone(s.all), func(row *siteRow) bool { return !p.filter.takes(row) })
	if s.resorted {
		slices.SortStableFunc(s.shown, func(a, b *siteRow) int {
			if a.site != nil {
				return cmp.Compare(a.site.First.Index, b.site.First.Index)
			}
			return cmp.Or(cmp.Compare(a.frame.File, b.frame.File), cmp.Compare(a.frame.Line, b.frame.Line))
		})
	}
	cells := make([][]string, len(s.shown))
	for i, row := range s.shown {
		cells[i] = row.cells
	}
	s.table = newTable(p.siteColumns(), cells)
	s.table.Paint = p.paintSite
	place(&s.cursor, slices.IndexFunc(s.shown, func(row *siteRow) bool { return row.key == s.at }))
}

// newTable leaves out the columns that the log has nothing for.
func newTable(columns []list.Column, cells [][]string) *list.Table {
	for c := range columns {
		if !slices.ContainsFunc(cells, func(row []string) bool { return row[c] != "" }) {
			columns[c].Name = ""
		}
	}
	return list.NewTable(columns, cells)
}

// place puts a cursor on the row at index, or else the first, and keeps its line on the screen.
func place(cursor *list.Cursor, index int) {
	index = max(index, 0)
	cursor.Index, cursor.Top = index, cursor.Top+index-cursor.Index
}

func (p *pane) paintSite(index, column int, text string, _ int) styled.Line {
	row, pen := p.sites.shown[index], styled.Plain
	switch {
	case column == 0 && row.site != nil:
		return p.markGlyph(row.key).Join(p.highlighted(p.kindPen(row.kind), text[1:]))
	case column == 0:
		pen = p.pens.Pass
		if row.notable {
			pen = p.pens.Fail
		} else if row.kind == string(fuzz.Unclear) {
			pen = p.pens.Tolerated
		}
		return p.markGlyph(row.key).Join(p.highlighted(pen, text[1:]))
	case row.kind == testKind || p.compared != nil && !row.notable || column == len(row.cells)-2:
		pen = p.pens.Muted
	case p.compared != nil && column == 4:
		pen = p.pens.Strong
	}
	return p.highlighted(pen, text)
}

// order names the sites' order, or with other, the one that the key would change it to.
func (p *pane) order(other bool) string {
	names := [2]string{"by count", "by first appearance"}
	if p.fuzzed != nil {
		names = [2]string{"by outcome", "by place"}
	} else if p.compared != nil {
		names[0] = "by change"
	}
	if p.sites.resorted != other {
		return names[1]
	}
	return names[0]
}

func (p *pane) sitesStatus() []string {
	if len(p.sites.all) == 0 {
		return nil
	}
	sites := finding.Plural(int64(len(p.sites.all)), "site")
	if len(p.sites.shown) < len(p.sites.all) {
		sites = finding.Count(int64(len(p.sites.shown))) + " of " + sites
	}
	status := []string{sites, p.order(false)}
	if p.compared != nil && p.compared.Split {
		status = append(status, "a is early, b the rest")
	}
	if p.fuzzed != nil && p.fuzzed.Untried > 0 {
		status = append(status, finding.Count(p.fuzzed.Untried)+" untried")
	}
	if n := p.figures.WithoutSite + p.figures.Unlisted; n > 0 {
		status = append(status, events(n)+" elsewhere")
	}
	return status
}

// showSiteEvents opens the timeline on the events of the cursor's site.
func (p *pane) showSiteEvents() {
	if len(p.sites.shown) == 0 || !slices.Contains(p.views(), timelineView) {
		return
	}
	row := p.sites.shown[p.sites.cursor.Index]
	p.timeline.site, p.timeline.at, p.timeline.pinned = row.site, row.site.First.Index, false
	p.timeline.forget()
	p.setView(timelineView)
}
