package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

const (
	// screenLines is the height of a usual terminal.
	screenLines = 36
	// briefDetails is how many of a session's findings a brief report gives evidence for.
	briefDetails = 3
)

// limits say how much evidence a report shows of one finding.
type limits struct {
	tableRows, charts, excerpts, excerptRows, listed, graphs, graphRows int
}

var (
	noLimits    = limits{math.MaxInt32, math.MaxInt32, math.MaxInt32, math.MaxInt32, math.MaxInt32, math.MaxInt32, math.MaxInt32}
	briefLimits = limits{tableRows: 5, charts: 2, excerpts: 2, excerptRows: 3, listed: 20, graphs: 1, graphRows: 14}
)

// rowsOf is how many rows of t to show. It doesn't cut a table to save only a few.
func (l limits) rowsOf(t table) int {
	if len(t.Rows) <= l.tableRows+l.tableRows*2/3 {
		return len(t.Rows)
	}
	return min(max(l.tableRows, t.Essential), len(t.Rows))
}

// textReport lays a document out for a terminal or a log.
type textReport struct {
	page
	options Options
	limits  limits
	// clipLines cuts quoted lines to the width.
	clipLines bool
	// leftOut counts what a brief report has skipped, by noun.
	leftOut map[string]int
}

func newTextReport(options Options) *textReport {
	t := &textReport{page: newPage(options), options: options, limits: briefLimits, leftOut: map[string]int{}}
	if options.Full || options.Descriptive {
		t.limits = noLimits
	}
	t.clipLines = t.brief()
	return t
}

func (t *textReport) brief() bool { return t.limits != noLimits }

func renderText(d *document, options Options) []byte {
	t := newTextReport(options)
	only, headline := d.Single(), d.Headline
	if only != nil {
		headline = only.Headline
	}
	if !options.Headless {
		t.headline(d.Verdict, headline)
	}
	t.warnings(d.Warnings)
	if only != nil {
		t.marks(d.Marks, false)
		t.body(only)
	} else {
		t.list(d.Sections)
		t.marks(d.Marks, true)
		t.details(d.Sections, briefDetails)
	}
	t.footer()
	// A terminal and a CI log show the end, by when the top has scrolled away.
	if t.lines > screenLines && !options.Descriptive && !options.Headless {
		t.gap()
		t.headline(d.Verdict, headline)
	}
	return t.bytes()
}

func (t *textReport) headline(v verdict, headline string) {
	if t.options.Descriptive {
		t.hanging("", headline)
		return
	}
	t.hanging(t.paint(verdictStyle(v), v.Label())+"  ", headline)
}

func (t *textReport) warnings(warnings []string) {
	for _, warning := range warnings {
		t.hanging(indent+t.paint(yellow, "Warning:")+" ", warning)
	}
}

// list gives each section a line, keeping the worst where there are too many.
func (t *textReport) list(sections []*section) {
	unlisted := map[verdict]int64{}
	if len(sections) > t.limits.listed {
		sorted := worstFirst(sections)
		listed := t.limits.listed
		if sorted[0].Depth > 0 { // among so many children, a pass is not worth a line beside a failure
			listed = min(listed, cmp.Or(len(sorted)-countPasses(sorted), briefDetails))
		}
		for _, s := range sorted[listed:] {
			unlisted[s.Verdict]++
		}
		t.leftOut["finding"] += len(sorted) - listed
		sections = sorted[:listed]
	}
	numberWidth := 0
	for _, s := range sections {
		numberWidth = max(numberWidth, len(s.Number))
	}
	t.gap()
	for _, s := range sections {
		lead := indent + padLeft(s.Number, numberWidth) + " " + t.paint(verdictStyle(s.Verdict), s.Verdict.Symbol()) + " "
		t.hanging(lead, s.Title+": "+s.Headline)
	}
	if len(unlisted) > 0 {
		t.line(indent + t.paint(faint, "… and of the others, "+tally(unlisted)))
	}
}

// details prints the evidence of sections that have been listed. A brief report
// does so for the worst few that didn't pass.
func (t *textReport) details(sections []*section, count int) {
	shown := sections
	if t.brief() {
		shown = slices.DeleteFunc(worstFirst(sections), func(s *section) bool { return s.Verdict == pass })
		shown = shown[:min(len(shown), count)]
		t.leftOut["finding's evidence"] += len(sections) - len(shown)
	}
	for _, s := range shown {
		t.gap()
		t.rule(s.Number + " " + s.Title)
		if !t.brief() || s.Depth == 0 || len(sections) > fewChildren { // else the list just above has it
			t.headline(s.Verdict, s.Headline)
		}
		t.body(s)
	}
}

func (t *textReport) body(s *section) {
	for _, note := range s.Notes {
		t.hanging(indent+t.paint(yellow, "Note:")+" ", note)
	}
	hasDetail := len(s.Tables)+len(s.Charts)+len(s.Excerpts)+len(s.Graphs)+len(s.Children) > 0
	if t.brief() && s.Verdict == pass && !hasDetail {
		return // the headline has said it all
	}
	t.facts(append(s.InputFacts(), s.Facts...))
	if len(s.Children) > 0 && len(s.Cases) == 0 {
		t.list(s.Children)
	}
	t.evidence(s)
	if t.options.Full {
		t.provenance(s)
	}
	if len(s.Cases) > 0 {
		t.details(s.Children, 0) // the tables have each one's headline
	} else {
		t.details(s.Children, 1)
	}
}

func (t *textReport) evidence(s *section) {
	start := t.lines
	first, others := s.excerpts()
	t.excerpts(first)
	for _, tab := range s.Tables {
		rows := t.limits.rowsOf(tab)
		t.leftOut["table row"] += len(tab.Rows) - rows
		t.table(tab.head(rows))
	}
	for _, c := range s.Charts[:t.take("chart", len(s.Charts), t.limits.charts)] {
		t.chart(c)
	}
	for _, g := range s.Graphs[:t.take("graph", len(s.Graphs), t.limits.graphs)] {
		t.graph(g, t.limits.graphRows)
	}
	wanted := t.limits.excerpts - 1
	if t.brief() && (s.Verdict == pass || t.lines-start > screenLines) {
		wanted = 0
	}
	t.excerpts(others[:t.take("excerpt", len(others), wanted)])
}

func (t *textReport) excerpts(excerpts []excerpt) {
	for _, e := range excerpts {
		t.title(e.Title)
		t.quote(e)
	}
}

func (t *textReport) quote(e excerpt) {
	t.excerpt(e.around(t.take("quoted row", len(e.Rows), t.limits.excerptRows)))
}

// take is how many of count things fit limit. It notes the others as left out.
func (t *textReport) take(noun string, count, limit int) int {
	t.leftOut[noun] += max(0, count-limit)
	return min(count, limit)
}

func (t *textReport) facts(facts []finding.Fact) {
	t.gap()
	t.labelled(facts)
}

func (t *textReport) labelled(facts []finding.Fact) {
	labelWidth := 0
	for _, fact := range facts {
		labelWidth = max(labelWidth, width(fact.Label))
	}
	labelWidth = min(labelWidth, t.width/3)
	for _, fact := range facts {
		t.hanging(indent+t.paint(faint, padRight(fact.Label, labelWidth))+"  ", fact.Value)
	}
}

func (t *textReport) provenance(s *section) {
	facts := s.provenance()
	if len(facts)+len(s.Commands) == 0 {
		return
	}
	t.title("To reproduce")
	for _, command := range s.Commands {
		t.line(indent + command) // unwrapped, so that it can be pasted
	}
	t.labelled(facts)
}

func (t *textReport) marks(marks []mark, nameSections bool) {
	for _, m := range marks[:t.take("mark", len(marks), t.limits.listed)] {
		place := m.Place
		if nameSections && m.Section != nil {
			place += " in finding " + m.Section.Number
		}
		t.title("Mark at " + place)
		for _, text := range m.Note {
			t.hanging(indent+"│ ", text)
		}
		if m.Byline != "" {
			t.hanging(indent+"— ", m.Byline)
		}
		t.quote(m.Evidence)
	}
}

func (t *textReport) footer() {
	var parts []string
	for _, noun := range []string{"finding", "mark", "input", "table row", "chart", "chart row", "bar", "graph", "excerpt", "quoted row"} {
		if n := t.leftOut[noun]; n > 0 {
			parts = append(parts, finding.Plural(int64(n), noun))
		}
	}
	if n := t.leftOut["finding's evidence"]; n > 0 {
		parts = append(parts, "the evidence of "+finding.Plural(int64(n), "finding"))
	}
	if len(parts) == 0 {
		return
	}
	t.gap()
	for _, text := range wrap("Left out: "+strings.Join(parts, ", ")+". --full prints everything.", t.width) {
		t.line(t.paint(faint, text))
	}
}
