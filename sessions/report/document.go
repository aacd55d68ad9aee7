package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
)

// document is a session made ready to show. Every string in it has been through
// [finding.Visible], tables are rectangular and spans are resolved, so a format
// has only its layout and its own escaping to do.
type document struct {
	Verdict  verdict
	Headline string
	Warnings []string
	Sections []*section
	Marks    []mark
}

// section is one finding.
type section struct {
	// Number is the position in the document: "2", or "2.1" for a child.
	Number string
	Depth  int
	// Title is the kind, the inputs and the options: "diff a.log b.log --rel 1e-9".
	Kind, Title string
	Verdict     verdict
	Headline    string

	Notes    []string
	Facts    []finding.Fact
	Tables   []table
	Charts   []chart
	Excerpts []excerpt
	Graphs   []graph

	Inputs []input
	// SharesInputs is set for a child whose inputs are its parent's, so that they need not be named again.
	SharesInputs bool
	// Commands are the shell lines that run the analysis again.
	Commands []string
	// Origin says where and when the finding was made.
	Origin   []finding.Fact
	Created  time.Time
	HostName string

	Children []*section
	// Cases take the children's place in lists, where the finding has any.
	Cases []finding.Case
}

// fewChildren is how many children a finding may have before reports fold them.
const fewChildren = 12

// unnamedSide labels each input where they have no sides or roles.
const unnamedSide = "Input"

type input struct {
	// Size is empty for an input that was not read.
	Side, Name, Path, Size, SHA256 string
}

type mark struct {
	// Section is nil if the session lacks the mark's finding.
	Section *section
	Place   string
	// Note holds the note's lines.
	Note     []string
	Byline   string
	Evidence excerpt
}

func newDocument(session *sessions.Session) *document {
	overall, headline := sumUp(session)
	d := &document{Verdict: verdict(overall), Headline: headline, Warnings: visibleAll(session.Warnings)}
	byID := map[string]*section{}
	for i, entry := range entriesOf(session) {
		s := newSection(entry.Finding, strconv.Itoa(i+1), 0)
		s.Origin = append(originOf(entry), s.Origin...)
		s.Created, s.HostName = entry.Created, finding.Visible(entry.Host.Name)
		byID[entry.ID] = s
		d.Sections = append(d.Sections, s)
	}
	tellApart(d.Sections, entriesOf(session))
	for _, m := range session.Marks {
		d.Marks = append(d.Marks, newMark(m, byID[m.Entry]))
	}
	return d
}

// Single is the document's only section, if that says all there is to say of the verdict.
func (d *document) Single() *section {
	if len(d.Sections) == 1 && d.Sections[0].Verdict == d.Verdict {
		return d.Sections[0]
	}
	return nil
}

// All lists every section, each followed by its children.
func (d *document) All() []*section { return flatten(d.Sections) }

func flatten(sections []*section) []*section {
	var all []*section
	for _, s := range sections {
		all = append(append(all, s), flatten(s.Children)...)
	}
	return all
}

func entriesOf(session *sessions.Session) []sessions.Entry {
	return slices.DeleteFunc(slices.Clone(session.Entries), func(e sessions.Entry) bool { return e.Finding == nil })
}

func newSection(f *finding.Finding, number string, depth int) *section {
	s := &section{
		Number:   number,
		Depth:    depth,
		Kind:     finding.Visible(cmp.Or(f.Kind, "ulpscope")),
		Verdict:  verdictOf(f),
		Headline: finding.Visible(f.Headline),
		Notes:    visibleAll(f.Evidence.Notes),
		Inputs:   inputsOf(f),
		Commands: commandsOf(f.Request),
	}
	s.Title = titleOf(s, f.Request.Command, optionsOf(f))
	if f.Device != "" {
		s.Origin = []finding.Fact{{Label: "Device", Value: finding.Visible(f.Device)}}
	}
	s.addEvidence(f.Evidence)
	for _, c := range f.Cases() {
		c.Name, c.Headline, c.Verdict = finding.Visible(c.Name), finding.Visible(c.Headline), finding.Worst(c.Verdict)
		s.Cases = append(s.Cases, c)
	}
	for _, child := range f.Children {
		if child != nil {
			part := newSection(child, fmt.Sprintf("%s.%d", number, len(s.Children)+1), depth+1)
			part.dropShared(child, f)
			s.Children = append(s.Children, part)
		}
	}
	for _, c := range s.Cases {
		if child := s.childOf(c); child != nil {
			child.Title = c.Name
		}
	}
	return s
}

// childOf is the section with a case's evidence, or nil.
func (s *section) childOf(c finding.Case) *section {
	if c.Child == nil || *c.Child < 0 {
		return nil
	}
	return elementAt(s.Children, *c.Child)
}

// dropShared leaves out of a child's section what its parent's says already.
func (s *section) dropShared(child, parent *finding.Finding) {
	sameCommand := len(child.Request.Command) > 0 && slices.Equal(child.Request.Command, parent.Request.Command)
	if sameCommand {
		s.Commands, s.Title = nil, titleOf(s, nil, nil)
	}
	if len(child.Request.Inputs) > 0 && slices.Equal(child.Request.Inputs, parent.Request.Inputs) {
		s.SharesInputs, s.Title = true, s.Kind
	}
	if child.Device == parent.Device {
		s.Origin = nil
	}
}

func (s *section) addEvidence(evidence finding.Evidence) {
	for _, fact := range evidence.Facts {
		s.Facts = append(s.Facts, finding.Fact{Label: finding.Visible(fact.Label), Value: finding.Visible(fact.Value)})
	}
	for _, t := range evidence.Tables {
		if squared := newTable(t); len(squared.Columns) > 0 {
			s.Tables = append(s.Tables, squared)
		}
	}
	for _, c := range evidence.Charts {
		if drawable, ok := newChart(c); ok {
			s.Charts = append(s.Charts, drawable)
		}
	}
	for _, e := range evidence.Excerpts {
		if quoted := s.quote(e); len(quoted.Rows) > 0 {
			s.Excerpts = append(s.Excerpts, quoted)
		}
	}
	for _, g := range evidence.Graphs {
		if len(g.Nodes) > 0 {
			s.Graphs = append(s.Graphs, newGraph(g))
		}
	}
}

// hasSides reports whether the inputs go by short names. One needs none, and
// among many, "input 449" would say less than an excerpt's title does.
func (s *section) hasSides() bool {
	return s == nil || len(s.Inputs) == 0 || s.Inputs[0].Side == finding.SideName(0)
}

func (s *section) quote(e finding.Excerpt) excerpt {
	if s.hasSides() {
		return newExcerpt(e)
	}
	return newExcerpt(e).withoutSides()
}

// InputFacts say what the inputs are, in a line or two. The provenance lists them all.
func (s *section) InputFacts() []finding.Fact {
	if s.SharesInputs {
		return nil
	}
	if len(s.Inputs) > 2 && s.Inputs[2].Side == unnamedSide {
		names := s.Inputs[0].Name + " and " + finding.Count(int64(len(s.Inputs)-1)) + " more"
		return []finding.Fact{{Label: "Inputs", Value: names}}
	}
	var facts []finding.Fact
	for _, in := range s.Inputs {
		facts = append(facts, finding.Fact{Label: in.Side, Value: in.Name})
	}
	return facts
}

// provenance says what the inputs were, and where and when they were read.
func (s *section) provenance() []finding.Fact {
	var facts []finding.Fact
	for _, in := range s.Inputs {
		if s.SharesInputs {
			break
		}
		if in.Size != "" {
			facts = append(facts, finding.Fact{Label: in.Side, Value: cmp.Or(in.Path, in.Name) + ", " + in.Size})
		}
		if in.SHA256 != "" {
			facts = append(facts, finding.Fact{Label: "SHA-256", Value: in.SHA256})
		}
	}
	return append(facts, s.Origin...)
}

func commandsOf(request finding.Request) []string {
	if len(request.Command) == 0 {
		return nil
	}
	commands := []string{request.CommandLine()}
	if request.Dir != "" && len(request.Inputs) > 0 {
		commands = []string{"cd " + finding.ShellQuote(request.Dir), commands[0]}
	}
	return visibleAll(commands)
}

// titleOf is the kind, any subcommand, the inputs and the options. A subcommand's folder stands for its files.
func titleOf(s *section, command, options []string) string {
	const maxNames = 3
	words := []string{s.Kind}
	if len(options) > 1 && options[0]+"-"+options[1] == s.Kind { // the kind nan-diff is the command nan diff
		words, options = []string{strings.Replace(s.Kind, "-", " ", 1)}, options[2:]
	} else if len(options) > 0 && strings.HasPrefix(s.Kind, options[0]+"-") { // and the kind diff-folders the command diff
		words, options = []string{finding.Visible(options[0])}, options[1:]
	}
	if len(options) > 0 && elementAt(command, 1) == s.Kind && elementAt(command, 2) == options[0] && !strings.HasPrefix(options[0], "-") {
		words, options = append(words, finding.Visible(finding.ShellQuote(options[0]))), options[1:]
	}
	inputs := slices.DeleteFunc(slices.Clone(s.Inputs), func(in input) bool {
		return len(words) > 1 && slices.ContainsFunc(options, func(word string) bool {
			return word != "" && strings.HasPrefix(filepath.ToSlash(in.Name), strings.TrimSuffix(filepath.ToSlash(word), "/")+"/")
		})
	})
	for _, in := range inputs[:min(len(inputs), maxNames)] {
		words = append(words, in.Name)
	}
	if more := len(inputs) - maxNames; more > 0 {
		words = append(words, "and "+finding.Count(int64(more))+" more")
	}
	return joinGiven(" ", strings.Join(words, " "), finding.Visible(finding.Request{Command: options}.CommandLine()))
}

// optionsOf is the command line without the program, the kind and the inputs.
func optionsOf(f *finding.Finding) []string {
	words := slices.Clone(f.Request.Command)
	if len(words) == 2 {
		return nil // a command alone, such as demo, has none
	}
	inputs := slices.Clone(f.Request.Inputs)
	// The first input may follow a switch. A later one that follows a flag is its value, and the flag goes with it.
	for i := len(inputs) - 1; i > 0; i-- {
		if at := slices.Index(words, inputs[i]); at > 0 && strings.HasPrefix(words[at-1], "--") && words[at-1] != "--" {
			words, inputs = slices.Delete(words, at-1, at+1), slices.Delete(inputs, i, i+1)
		}
	}
	for _, known := range slices.Concat([]string{"ulpscope", f.Kind, "--"}, inputs) {
		if at := slices.Index(words, known); at >= 0 {
			words = slices.Delete(words, at, at+1)
		}
	}
	return words
}

// tellApart adds the folder to the titles of like commands that ran in different ones.
func tellApart(sections []*section, entries []sessions.Entry) {
	folder, ambiguous := map[string]string{}, map[string]bool{}
	for i, s := range sections {
		dir := entries[i].Finding.Request.Dir
		if first, seen := folder[s.Title]; seen && first != dir {
			ambiguous[s.Title] = true
		}
		folder[s.Title] = dir
	}
	for i, s := range sections {
		if ambiguous[s.Title] {
			s.Title = joinGiven(" in ", s.Title, finding.Visible(entries[i].Finding.Request.Dir))
		}
	}
}

// inputsOf lists the request's inputs, which the sides count, then any others that were read.
func inputsOf(f *finding.Finding) []input {
	names := slices.Clone(f.Request.Inputs)
	read, named := map[string]finding.Input{}, map[string]bool{}
	for _, name := range names {
		named[name] = true
	}
	for _, in := range f.Inputs {
		read[in.Name] = in
		if !named[in.Name] {
			named[in.Name], names = true, append(names, in.Name)
		}
	}
	// Where the facts have an a of their own, such as an operand, the inputs can't be a and b too.
	taken := slices.ContainsFunc(f.Evidence.Facts, func(fact finding.Fact) bool { return fact.Label == finding.SideName(0) })
	inputs := make([]input, len(names))
	for i, name := range names {
		inputs[i] = input{Side: finding.SideName(i), Name: finding.Visible(name)}
		if len(names) != 2 || taken {
			inputs[i].Side = unnamedSide
		}
		if role := elementAt(f.Request.Roles, i); role != "" {
			inputs[i].Side = finding.Visible(role)
		}
		if in, ok := read[name]; ok {
			inputs[i].Path, inputs[i].SHA256 = finding.Visible(in.Path), finding.Visible(in.SHA256)
			inputs[i].Size = finding.Plural(in.Size, "byte")
		}
	}
	return inputs
}

func originOf(entry sessions.Entry) []finding.Fact {
	host := entry.Host
	var facts []finding.Fact
	for _, fact := range []finding.Fact{
		{Label: "Made", Value: timeText(entry.Created)},
		{Label: "Host", Value: joinGiven(", ", host.Name, joinGiven("/", host.OS, host.Arch), host.CPU)},
		{Label: "Version", Value: host.Version},
	} {
		if fact.Value != "" {
			facts = append(facts, finding.Fact{Label: fact.Label, Value: finding.Visible(fact.Value)})
		}
	}
	return facts
}

func newMark(m sessions.Mark, in *section) mark {
	made := mark{Section: in, Evidence: pointOut(in.quote(m.Evidence), m.Evidence, m.Place), Byline: joinGiven(", ", finding.Visible(m.Author), timeText(m.Created))}
	if m.Place.Key != "" && !slices.ContainsFunc(m.Evidence.Rows, func(row finding.ExcerptRow) bool { return len(row.Lines) != 1 || row.Lines[0].Number != 0 }) {
		made.Evidence = made.Evidence.withoutSides() // it is the pane's own text
	}
	made.Place = finding.Visible(m.Place.Label)
	if m.Place.Line > 0 {
		name := finding.SideName(m.Place.Input)
		if !in.hasSides() && m.Place.Input >= 0 {
			name = cmp.Or(elementAt(in.Inputs, m.Place.Input).Name, name)
		}
		made.Place = joinGiven(", ", made.Place, fmt.Sprintf("line %d of %s", m.Place.Line, name))
	}
	if m.Place.Column > 0 {
		made.Place = joinGiven(", ", made.Place, fmt.Sprintf("column %d", m.Place.Column))
	}
	made.Place = cmp.Or(made.Place, "the whole finding")
	if m.Outdated != "" {
		made.Place += " (" + finding.Visible(m.Outdated) + ")"
	}
	if note := strings.TrimSpace(strings.ReplaceAll(m.Note, "\r\n", "\n")); note != "" {
		made.Note = visibleAll(strings.Split(note, "\n"))
	}
	return made
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02 15:04 UTC")
}

func visibleAll(texts []string) []string {
	shown := make([]string, len(texts))
	for i, text := range texts {
		shown[i] = finding.Visible(text)
	}
	return shown
}

// joinGiven joins the parts that are not empty.
func joinGiven(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}
