package nan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

const mostRows = 100

// report is the finding for a run as far as it has been read.
func report(request finding.Request, options requestOptions, r *run, t *tally) (*finding.Finding, error) {
	f := &finding.Finding{Kind: request.Kind, Request: request, Inputs: r.inputs()}
	sites := t.sites()
	figures := Figures{
		Counts: t.totals(), Deliberate: t.deliberate, Untested: t.requested.untested(), WithoutSite: t.withoutSite,
		Records: r.records, Timeline: t.timeline, Ordered: r.ordered(), CutOff: r.cutOff(), Logs: r.describe(),
	}
	figures.Sites, figures.Unlisted = listSites(sites)
	figures.Unlisted = logs.Sum(figures.Unlisted, t.unlisted)

	if t.faults == 0 {
		f.Verdict, f.Headline = r.judgeQuiet(t)
	} else {
		s := t.tell()
		if len(sites) > 0 && r.onlyCounts() {
			s = tellUnordered(sites)
		}
		if figures.CutOff {
			s.say("The log is cut off.")
		}
		f.Verdict, f.Headline = finding.Fail, strings.Join(s.sentences, " ")
		figures.Story, f.Evidence.Facts = s.steps, s.facts
	}
	if n := options.Skipped.Count; n > 0 && f.Verdict != finding.Fail {
		f.Headline += fmt.Sprintf(" Skipped %s.", finding.Plural(n, "other file"))
	}

	f.Evidence.Facts = append(f.Evidence.Facts, finding.Fact{Label: "Events", Value: t.account()}, finding.Fact{Label: "Read", Value: r.account()})
	f.Evidence.Facts = append(f.Evidence.Facts, r.totals()...)
	f.Evidence.Tables = siteTables(sites)
	if len(t.graph.edges) > 0 && !r.onlyCounts() {
		graph, leaves := t.graph.export("Coalesced stacks"+options.ofKinds(), options.mostNodes(), busiest)
		f.Evidence.Graphs, figures.Leaves = []finding.Graph{graph}, leaves
	}
	f.Evidence.Notes = slices.Concat(r.notes(), t.notes(figures))
	if options.Skipped.Count > 0 {
		f.Evidence.Notes = append(f.Evidence.Notes, options.Skipped.note())
	}
	return f, f.SetFigures(figures)
}

func (o Options) ofKinds() string {
	if len(o.Kinds) == 0 {
		return ""
	}
	words := make([]string, len(o.Kinds))
	for i, kind := range o.Kinds {
		words[i] = strings.ToUpper(string(kind))
	}
	return " of " + strings.Join(words, " and ")
}

func (r *run) any(match func(*logReader) bool) bool { return slices.ContainsFunc(r.logs, match) }

func (r *run) cutOff() bool { return r.any(func(l *logReader) bool { return l.CutOff }) }

// onlyCounts reports whether the logs have neither order nor stacks.
func (r *run) onlyCounts() bool {
	return !r.any(func(l *logReader) bool { return l.records > 0 && l.Format != logs.FPChecker })
}

func (r *run) inputs() []finding.Input {
	inputs := make([]finding.Input, len(r.logs))
	for i, l := range r.logs {
		inputs[i] = l.info
	}
	return inputs
}

// ordered is true of one log with events, unless it has only counts.
func (r *run) ordered() bool {
	filled := 0
	for _, l := range r.logs {
		if l.Format == logs.FPChecker {
			return false
		} else if l.records > 0 {
			filled++
		}
	}
	return filled <= 1
}

func (r *run) describe() []Log {
	described := make([]Log, len(r.logs))
	for i, l := range r.logs {
		described[i] = Log{Name: l.name, Format: string(l.Format), Records: l.records, OtherLines: l.OtherLines, CutOff: l.CutOff, Duplicate: l.duplicate}
		if l.duplicate {
			described[i].Format = string(logs.CSTG)
		} else if l.Format == "" {
			described[i].Format = "empty"
		}
	}
	return described
}

// judgeQuiet judges a run with no fault among its events. Only a log that shows it was written to the end can pass.
func (r *run) judgeQuiet(t *tally) (finding.Verdict, string) {
	var reported uint64
	for _, l := range r.logs {
		for _, total := range l.Totals {
			if total.Fault {
				reported = logs.Sum(reported, total.Count)
			}
		}
	}
	besides := ""
	if t.deliberate > 0 {
		besides += fmt.Sprintf(", apart from %s such as isnan", finding.Plural(t.deliberate, "deliberate test"))
	}
	if t.subnormal > 0 {
		besides += fmt.Sprintf(", only %s of subnormals", finding.Plural(t.subnormal, "report"))
	}
	switch {
	case reported > 0:
		return finding.Fail, fmt.Sprintf("The log counts %s, but doesn't say where.", finding.Plural(reported, "NaN or Inf event"))
	case !r.any(func(l *logReader) bool { return l.Format != "" || !l.growing }):
		return finding.Inconclusive, "No tracker has written to the log so far."
	case !r.any(func(l *logReader) bool { return l.Format != "" }):
		return finding.Inconclusive, "Nothing was logged. An empty log can't tell a clean run from one that was not tracked, or never flushed."
	case t.requested.untested() > 0:
		return finding.Inconclusive, t.requested.doubt()
	case r.any(func(l *logReader) bool { return l.Damaged > 0 }):
		return finding.Inconclusive, fmt.Sprintf("No NaN or Inf%s, but some records are damaged.", besides)
	case r.any((*logReader).isOpenEnded):
		return finding.Inconclusive, fmt.Sprintf("No NaN or Inf so far%s, but the log stops before the end of the run.", besides)
	}
	return finding.Pass, fmt.Sprintf("No NaN or Inf%s.", besides)
}

// isOpenEnded reports whether a log may have more to come. FloatTracker marks no end, so a whole last record has to do.
func (l *logReader) isOpenEnded() bool {
	if l.CutOff || l.growing && !l.Closed {
		return true
	}
	if l.Format == "" {
		_, promised := logs.RunOfName(l.name)
		return promised == "" // only FloatTracker leaves a file empty on purpose
	}
	return !l.Closed && l.Format != logs.ErrorLog && l.Format != logs.CSTG
}

// account lists the counts by kind.
func (t *tally) account() string {
	var parts []string
	for i, kind := range allKinds {
		if t.counts[i] > 0 {
			parts = append(parts, finding.Count(t.counts[i])+" "+strings.ToUpper(string(kind)))
		}
	}
	if len(parts) == 0 {
		return "none"
	}
	text := strings.Join(parts, ", ")
	if t.deliberate > 0 {
		text += "; " + finding.Count(t.deliberate) + " of them deliberate"
	}
	if t.withoutSite > 0 {
		text += "; " + finding.Count(t.withoutSite) + " with no site"
	}
	return text
}

var formatNames = map[logs.Format]string{
	logs.ErrorLog: "FloatTracker error log", logs.CSTG: "per-kind file", logs.Recording: "FloatTracker recording",
	logs.Detector: "GPU-FPX detector log", logs.Analyzer: "GPU-FPX analyzer log", logs.Nixnan: "nixnan log",
	logs.FPChecker: "FPChecker log", logs.Own: "ulpscope log", "": "empty file",
}

// account says what was read.
func (r *run) account() string {
	var formats []logs.Format
	var other int64
	files := map[logs.Format]int64{}
	for _, l := range r.logs {
		if l.duplicate {
			continue
		}
		if files[l.Format]++; files[l.Format] == 1 {
			formats = append(formats, l.Format)
		}
		other += l.OtherLines
	}
	parts := make([]string, len(formats))
	for i, format := range formats {
		parts[i] = finding.Plural(files[format], formatNames[format])
	}
	text := strings.Join(parts, ", ")
	if other > 0 {
		text += fmt.Sprintf("; %s of other output skipped", finding.Plural(other, "line"))
	}
	return text
}

// totals are the tools' own closing figures, added over the logs.
func (r *run) totals() []finding.Fact {
	var all logs.Summary
	for _, l := range r.logs {
		for _, total := range l.Totals {
			all.AddTotal(total)
		}
	}
	if len(all.Totals) == 0 {
		return nil
	}
	parts := make([]string, len(all.Totals))
	for i, total := range all.Totals {
		if parts[i] = total.Label + ": " + finding.Count(total.Count); total.Repeats > 0 {
			parts[i] += " (" + finding.Plural(total.Repeats, "repeat") + ")"
		}
	}
	return []finding.Fact{{Label: "Also counted", Value: strings.Join(parts, "; ")}}
}

// notes are the caveats that come from the logs' formats and state.
func (r *run) notes() (notes []string) {
	const mostNotes = 10
	runs := map[string]bool{}
	for _, l := range r.logs {
		if name, format := logs.RunOfName(l.name); format != "" && l.records > 0 {
			runs[name] = true
		}
		if len(notes) < mostNotes {
			notes = append(notes, l.notes()...)
		}
	}
	if r.any(func(l *logReader) bool { return l.duplicate }) {
		notes = append(notes, "The per-kind files were left out, since their run's error log has the same events, in order and with operands.")
	}
	if len(runs) > 1 {
		notes = append(notes, fmt.Sprintf("By their names the files are from %d runs, which are added together. nan diff compares two.", len(runs)))
	}
	if !r.ordered() && !r.onlyCounts() {
		notes = append(notes, "The order of events between files is not known.")
	}
	if r.any(func(l *logReader) bool { return l.Swapped }) {
		notes = append(notes, "FloatTracker logs a > b as b < a.")
	}
	return notes
}

func (l *logReader) notes() (notes []string) {
	if l.CutOff && l.Format == logs.Own {
		notes = append(notes, l.name+" has no end record, so the run may have been cut short and counts may be low.")
	} else if l.CutOff {
		notes = append(notes, fmt.Sprintf("%s is cut off after line %s, so later events are missing.", l.name, finding.Count(l.Lines)))
	}
	if l.Damaged > 0 {
		notes = append(notes, fmt.Sprintf("%s has %s, which could not be read in full.", l.name, finding.Plural(l.Damaged, "damaged record")))
	}
	if l.Format == logs.CSTG && l.Kind() == Seen {
		notes = append(notes, l.name+" is a per-kind file whose name doesn't say its kind. Give it with --as gen, prop, kill or injected.")
	}
	for _, mismatch := range l.Mismatches {
		notes = append(notes, "The replay departed from its recording: "+mismatch)
	}
	return notes
}

func (t *tally) notes(figures Figures) (notes []string) {
	if slices.ContainsFunc(figures.Story, func(s Step) bool { return s.Likely }) {
		notes = append(notes, "Events don't say which value is which, so the links between them are likely, not proven.")
	}
	if t.converted > 0 {
		notes = append(notes, fmt.Sprintf("Of %s, %s only turned an Inf into NaN or back, so nothing vanished there.", finding.Plural(figures.Counts.Kill, "kill"), finding.Count(t.converted)))
	}
	if t.injections < figures.Counts.Injected {
		notes = append(notes, "FloatTracker logs each injection twice, for NaN and for Inf.")
	}
	if t.total() > math.MaxInt64 {
		notes = append(notes, "Some counts are too large to be true: the tracker's counters likely wrapped around.")
	}
	if figures.Unlisted > 0 {
		notes = append(notes, fmt.Sprintf("There are too many sites to keep: %s at others are in the totals, but not in the list of sites.", finding.Plural(figures.Unlisted, "event")))
	}
	if t.graph.partial || t.unlisted > 0 {
		notes = append(notes, partialGraph)
	}
	return notes
}

const partialGraph = "There are too many different stacks to keep, so the graph lacks some frames and calls."

// byInterest puts births and kills first, which are where a fault is mended.
func byInterest(a, b EventKind) int {
	order := []EventKind{Injected, Gen, Kill, Seen, Prop}
	return slices.Index(order, a) - slices.Index(order, b)
}

func siteTables(sites []Site) (tables []finding.Table) {
	columns := []finding.Column{
		{Name: "Kind"}, {Name: "Site"}, {Name: "Function"}, {Name: "By"}, {Name: "Count", Numeric: true}, {Name: "NaN", Numeric: true}, {Name: "Inf", Numeric: true},
	}
	faults := finding.Table{ID: "sites", Title: "Sites", Columns: columns, Essential: 10}
	tests := finding.Table{ID: "deliberate", Title: "Deliberate tests", Columns: columns}
	naNsFirst := func(a, b Site) int { return cmp.Or(byInterest(a.Kind, b.Kind), falseFirst(a.NaN == 0, b.NaN == 0)) }
	for _, s := range slices.SortedStableFunc(slices.Values(sites), naNsFirst) {
		table := &faults
		if s.Deliberate {
			table = &tests
		}
		if len(table.Rows) == mostRows {
			table.Omitted++
			continue
		}
		table.Rows = append(table.Rows, append(s.cells(), finding.Count(s.Count), finding.Count(s.NaN), finding.Count(s.Inf)))
	}
	for _, table := range []finding.Table{faults, tests} {
		if len(table.Rows) > 0 {
			tables = append(tables, withoutEmptyColumns(table))
		}
	}
	return tables
}

func (s *Site) label() string {
	if s.Deliberate {
		return "TEST"
	}
	return strings.ToUpper(string(s.Kind))
}

func (s *Site) cells() []string {
	function := shortFunction(s.Function)
	if s.File == "" {
		function = ""
	}
	return []string{s.label(), s.Place(), function, strings.Join(s.Ops, " ")}
}

func withoutEmptyColumns(table finding.Table) finding.Table {
	table.Columns = slices.Clone(table.Columns)
	for column := range slices.Backward(table.Columns) {
		if slices.ContainsFunc(table.Rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		table.Columns = slices.Delete(table.Columns, column, column+1)
		for i, row := range table.Rows {
			table.Rows[i] = slices.Delete(row, column, column+1)
		}
	}
	return table
}
