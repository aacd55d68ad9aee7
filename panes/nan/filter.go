package nan

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/nan/fuzz"
	"github.com/ulpscope/ulpscope/panes/internal/page"
)

// withoutTests is the kind of the filter that takes all but deliberate tests.
const withoutTests = "no tests"

// filter selects sites, events and the graph's leaves alike. Its zero value takes them all.
type filter struct {
	// Kind is an event's kind, a fuzzed run's outcome, or withoutTests.
	Kind  string    `json:"kind,omitempty"`
	Class nan.Class `json:"class,omitempty"`
	// File is part of a site's path.
	File string `json:"file,omitempty"`
}

// fileMsg answers the prompt for a file.
type fileMsg string

func (f filter) takes(row *siteRow) bool {
	return f.takesKind(row.kind) && (f.Class == "" || row.site == nil || hasClass(row.site, f.Class)) && strings.Contains(row.frame.File, f.File)
}

func (f filter) takesLeaf(leaf nan.Leaf) bool {
	return f.takesKind(kindOf(leaf.Kind, leaf.Deliberate)) && (f.Class == "" || slices.Contains(leaf.Classes, f.Class)) && strings.Contains(leaf.File, f.File)
}

func (f filter) takesKind(kind string) bool {
	return f.Kind == "" || f.Kind == kind || f.Kind == withoutTests && kind != testKind
}

func hasClass(s *nan.Site, class nan.Class) bool {
	return s.First.Class == class || class == nan.NaN && s.NaN > 0 || class == nan.Inf && s.Inf > 0
}

func (f filter) ofEvents(site *nan.Site) nan.Filter {
	selected := nan.Filter{Class: f.Class, File: f.File, Site: site, SkipDeliberate: f.Kind != ""}
	if f.Kind != "" && f.Kind != withoutTests {
		selected.Kinds = []nan.EventKind{nan.EventKind(f.Kind)}
	}
	return selected
}

func (f filter) describe(fuzzed *fuzz.Figures) []string {
	var parts []string
	switch {
	case f.Kind != "" && fuzzed != nil:
		parts = append(parts, fuzz.Outcome(f.Kind).Label(fuzzed.Value))
	case f.Kind == withoutTests:
		parts = append(parts, f.Kind)
	case f.Kind != "":
		parts = append(parts, f.Kind+" only")
	}
	if f.Class != "" {
		parts = append(parts, f.Class.String()+" only")
	}
	if f.File != "" {
		parts = append(parts, "in "+f.File)
	}
	return parts
}

// kinds are the values of a filter's Kind that select something.
func (p *pane) kinds() []string {
	c := p.figures.Counts
	met := map[string]bool{
		string(nan.Gen): c.Gen > 0, string(nan.Prop): c.Prop > 0, string(nan.Kill): c.Kill > 0,
		string(nan.Injected): c.Injected > 0, string(nan.Seen): c.Seen > 0, "": true,
	}
	for _, row := range p.sites.all {
		met[row.kind] = true
	}
	met[withoutTests] = met[testKind] || p.figures.Deliberate > 0
	kinds := []string{"", string(nan.Gen), string(nan.Prop), string(nan.Kill), string(nan.Injected), string(nan.Seen), withoutTests}
	for _, outcome := range fuzz.Outcomes() {
		kinds = append(kinds, string(outcome))
	}
	return slices.DeleteFunc(kinds, func(kind string) bool { return !met[kind] })
}

func (p *pane) cycleKind(way int) {
	next := p.filter
	next.Kind = page.Turn(p.kinds(), next.Kind, way)
	p.setFilter(next)
}

func (p *pane) cycleClass() {
	if p.fuzzed != nil {
		return
	}
	classes := []nan.Class{"", nan.NaN, nan.Inf}
	if slices.ContainsFunc(p.sites.all, func(row *siteRow) bool { return hasClass(row.site, nan.Subnormal) }) {
		classes = append(classes, nan.Subnormal)
	}
	next := p.filter
	next.Class = page.Turn(classes, next.Class, 1)
	p.setFilter(next)
}

func (p *pane) setFilter(f filter) {
	p.filter, p.sites.table, p.graph.rows = f, nil, nil
	p.traffic.Abandon()
	p.timeline.forget()
}
