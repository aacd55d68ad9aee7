package gorun

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/nan/internal/instrument"
)

// run is what is known of a run besides its log.
type run struct {
	options   Options
	program   *instrument.Program
	injecting bool
	outcome   instrument.Outcome
	output    tail
}

const mostGaps = 200

// conclude adds the run to the finding of its log.
func (r *run) conclude(f *finding.Finding) error {
	logged, err := finding.FiguresOf[nan.Figures](f)
	if err != nil {
		return err
	}
	gaps := slices.Clone(r.program.Gaps)
	slices.SortStableFunc(gaps, func(a, b Gap) int { return rank(a) - rank(b) })
	figures := Figures{
		Figures: logged, ExitStatus: r.outcome.Status, Signal: r.outcome.Signal, Mismatches: r.outcome.Mismatches,
		Operations: r.program.Operations, Packages: r.program.Packages, Unseen: append([]Gap{}, gaps[:min(len(gaps), mostGaps)]...),
	}
	if r.outcome.TimedOut {
		figures.Stopped = "timeout"
	} else if r.outcome.Interrupted {
		figures.Stopped = "interrupt"
	}
	r.judge(f, logged, gaps)
	if len(r.outcome.Mismatches) > 0 {
		f.Headline = "The replay no longer matches its recording. " + f.Headline
	}
	r.addEvidence(&f.Evidence, logged.Counts, gaps)
	return f.SetFigures(figures)
}

// judge weighs the log's verdict with how the run went.
func (r *run) judge(f *finding.Finding, logged nan.Figures, gaps []Gap) {
	onlyInf := slices.ContainsFunc(logged.Story, func(s nan.Step) bool { return s.Role == "first" && s.Event.Class == nan.Inf })
	switch {
	case onlyInf && r.options.AllowInf:
		f.Verdict, f.Headline = r.withoutFaults("No NaN was seen", logged, gaps)
		f.Headline += " Inf was allowed."
	case f.Verdict == finding.Fail:
		if onlyInf {
			f.Evidence.Notes = append(f.Evidence.Notes, "If the program uses Inf on purpose, --allow-inf fails it only on NaN.")
		}
		if !r.outcome.Succeeded() {
			f.Headline += " Then " + r.ending() + "."
		}
	case logged.Untested > 0 && r.outcome.Succeeded(): // the log's headline has the place
	default:
		f.Verdict, f.Headline = r.withoutFaults("No NaN or Inf was seen", logged, gaps)
	}
}

// rank puts whole files before single operations.
func rank(g Gap) int {
	return -slices.Index([]string{instrument.Cgo, instrument.Assembly, instrument.Untracked}, g.Reason)
}

func (r *run) ending() string {
	switch o := r.outcome; {
	case o.TimedOut:
		return "the program was stopped at its time limit of " + r.options.Timeout
	case o.Interrupted:
		return "the program was interrupted"
	case o.Signal != "":
		return fmt.Sprintf("a signal ended the program (%s)", o.Signal)
	}
	return fmt.Sprintf("the program failed with exit status %d", r.outcome.Status)
}

func (r *run) withoutFaults(headline string, logged nan.Figures, gaps []Gap) (finding.Verdict, string) {
	counted := func(n uint64, noun string) string { return finding.Plural(int64(min(n, 1<<62)), noun) }
	none := headline + ", but "
	switch untracked := packagesWith(gaps, instrument.Untracked); {
	case !r.outcome.Succeeded():
		return finding.Inconclusive, none + r.ending() + "."
	case untracked != "":
		return finding.Inconclusive, none + untracked + " could not be tracked."
	case !r.outcome.Tracked:
		return finding.Inconclusive, "Nothing was checked: no tracked floating-point operation ran."
	case r.injecting && logged.Counts.Injected == 0:
		return finding.Inconclusive, "Nothing was injected, and n" + headline[1:] + "."
	case logged.Untested > 0:
		return finding.Inconclusive, fmt.Sprintf("No operation met a NaN, but %s from math.NaN() went untested, and may have reached the output.", counted(logged.Untested, "NaN"))
	}
	if logged.Deliberate > 0 {
		headline += ", apart from " + counted(logged.Deliberate, "deliberate use")
	}
	for _, reason := range []string{instrument.Assembly, instrument.Cgo} {
		if where := packagesWith(gaps, reason); where != "" {
			headline += fmt.Sprintf(". The %s in %s could not be tracked", strings.Replace(reason, instrument.Cgo, "C code", 1), where)
		}
	}
	return finding.Pass, headline + "."
}

func (r *run) tracked() string {
	return finding.Plural(int64(r.program.Operations), "operation") + " in " + finding.Plural(int64(r.program.Packages), "package")
}

// packagesWith names one package, counts several, and is empty for none.
func packagesWith(gaps []Gap, reason string) string {
	var names []string
	for _, g := range gaps {
		if g.Reason == reason && !slices.Contains(names, g.Package) {
			names = append(names, g.Package)
		}
	}
	if len(names) > 1 {
		return finding.Plural(int64(len(names)), "package")
	}
	return strings.Join(names, "")
}

func (r *run) addEvidence(e *finding.Evidence, counts nan.Counts, gaps []Gap) {
	e.Facts = slices.DeleteFunc(e.Facts, func(f finding.Fact) bool { return f.Label == "Read" })
	e.Facts = append(e.Facts, finding.Fact{Label: "Tracked", Value: r.tracked() + "; not the standard library"})
	if runtime.GOOS == "windows" && counts != (nan.Counts{}) {
		e.Notes = append(e.Notes, "On Windows, the count of a busy site may be up to a fifth short.")
	}
	if r.injecting && counts.Injected == 0 && r.options.Replay == "" {
		e.Notes = append(e.Notes, "No operation was chosen for an injection. Check the filters, or shorten the odds.")
	}
	if r.options.Record != "" && counts.Injected > 0 {
		again, _ := NewRequest(Options{Command: r.options.Command, Replay: r.options.Record, Timeout: r.options.Timeout})
		e.Facts = append(e.Facts, finding.Fact{Label: "Replay", Value: again.CommandLine()})
	}
	if slices.ContainsFunc(gaps, func(g Gap) bool { return g.Reason == instrument.Assembly && strings.HasPrefix(g.Package, "gonum.org/") }) {
		e.Notes = append(e.Notes, "gonum's assembly is not tracked. Give go -tags noasm to use its Go twin.")
	}
	if len(gaps) > 0 {
		table := finding.Table{
			ID: "unseen", Title: "Not seen", Omitted: int64(max(len(gaps)-mostGaps, 0)),
			Columns: []finding.Column{{Name: "Package"}, {Name: "What"}, {Name: "Count", Numeric: true}, {Name: "First"}},
		}
		for _, g := range gaps[:min(len(gaps), mostGaps)] {
			table.Rows = append(table.Rows, []string{g.Package, g.Reason, finding.Count(int64(g.Count)), g.First})
		}
		e.Tables = append(e.Tables, table)
	}
	if table := r.output.table(); table.Rows != nil {
		e.Tables = append(e.Tables, table)
	}
}

// tail keeps the end of a program's output.
type tail struct {
	text  []byte
	lines int64
}

const (
	tailBytes = 16 << 10
	tailLines = 40
)

func (t *tail) Write(text []byte) (int, error) {
	t.lines += int64(bytes.Count(text, []byte("\n")))
	t.text = append(t.text, text...)
	t.text = t.text[max(len(t.text)-tailBytes, 0):]
	return len(text), nil
}

func (t *tail) table() finding.Table {
	table := finding.Table{ID: "output", Title: "The end of the program's output", Columns: []finding.Column{{Name: "Line"}}}
	for line := range strings.Lines(string(t.text)) {
		table.Rows = append(table.Rows, []string{strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")})
	}
	table.Rows = table.Rows[max(len(table.Rows)-tailLines, 0):]
	table.Omitted = max(t.lines-int64(len(table.Rows)), 0)
	return table
}
