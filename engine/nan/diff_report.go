package nan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// filePairs renames b's files to a's where they are the same file in another
// folder, as they are for runs from two checkouts.
type filePairs map[string]string

// pairFiles matches the files that only one side has by their shortest endings that are unique on both sides.
func pairFiles(sides [2]*tally) filePairs {
	const mostFolders = 8
	files := [2]map[string]bool{sides[0].files(), sides[1].files()}
	for path := range files[0] {
		if files[1][path] {
			delete(files[0], path)
			delete(files[1], path)
		}
	}
	pairs := filePairs{}
	for folders := range mostFolders {
		var byEnding [2]map[string][]string
		for side := range files {
			byEnding[side] = map[string][]string{}
			for path := range files[side] {
				byEnding[side][ending(path, folders)] = append(byEnding[side][ending(path, folders)], path)
			}
		}
		for end, a := range byEnding[0] {
			if b := byEnding[1][end]; len(a) == 1 && len(b) == 1 {
				pairs[b[0]] = a[0]
				delete(files[0], a[0])
				delete(files[1], b[0])
			}
		}
	}
	return pairs
}

func ending(path string, folders int) string {
	start := len(path) + 1
	for ; folders >= 0 && start > 0; folders-- {
		start -= len(event.BaseName(path[:start-1])) + 1
	}
	return strings.ReplaceAll(path[start:], `\`, "/")
}

func (t *tally) files() map[string]bool {
	files := map[string]bool{}
	for frame := range maps.Keys(t.graph.frames) {
		files[frame.File] = true
	}
	for _, g := range t.groups {
		files[g.site.File] = true
	}
	return files
}

func (p filePairs) inA(frame Frame) Frame {
	frame.File = cmp.Or(p[frame.File], frame.File)
	return frame
}

func (c *comparison) changes(pairs filePairs) []SiteChange {
	changes, indexes := []SiteChange{}, map[siteKey]int{}
	for _, site := range c.sides[0].sites() {
		indexes[site.key()] = len(changes)
		changes = append(changes, SiteChange{Site: site, CountA: site.Count, a: site.classes()})
	}
	for _, site := range c.sides[1].sites() {
		key := site.key()
		key.place = pairs.inA(key.place)
		if _, shared := indexes[key]; !shared {
			indexes[key], changes = len(changes), append(changes, SiteChange{})
		}
		change := &changes[indexes[key]]
		change.Site, change.CountB, change.b = site, site.Count, site.classes()
		change.OtherClass = change.CountA == change.CountB && change.a != change.b
	}
	slices.SortStableFunc(changes, func(x, y SiteChange) int {
		return cmp.Or(falseFirst(x.Deliberate, y.Deliberate), cmp.Compare(x.rank(), y.rank()),
			byInterest(x.Kind, y.Kind), cmp.Compare(gap(y.CountA, y.CountB), gap(x.CountA, x.CountB)))
	})
	return changes
}

func (s *Site) classes() [2]uint64 { return [2]uint64{s.NaN, s.Inf} }

func gap(a, b uint64) uint64 { return max(a, b) - min(a, b) }

// The ways in which a site can change, the most telling first.
const (
	onlyInB = iota
	onlyInA
	changed
	unchanged
)

func (s *SiteChange) rank() int {
	switch {
	case s.CountA == 0:
		return onlyInB
	case s.CountB == 0:
		return onlyInA
	case s.CountA != s.CountB || s.OtherClass:
		return changed
	}
	return unchanged
}

// overlay lays the two graphs over one another.
func (c *comparison) overlay(pairs filePairs) *stackGraph {
	both := newStackGraph()
	nodes := map[groupKey]*node{}
	for side, t := range c.sides {
		merged := make([]int32, len(t.graph.nodes))
		for i, n := range t.graph.nodes {
			key := groupKey{n.frame, n.action}
			if side == 1 {
				key.site = pairs.inA(key.site)
			}
			if nodes[key] == nil {
				nodes[key] = both.add(key.site, key.action)
			}
			merged[i] = nodes[key].index
		}
		for _, e := range t.graph.edges {
			key := edgeKey{merged[e.from], merged[e.to]}
			if both.byEnds[key] == nil {
				both.byEnds[key] = &edge{edgeKey: key}
				both.edges = append(both.edges, both.byEnds[key])
			}
			both.byEnds[key].count[side] = logs.Sum(both.byEnds[key].count[side], e.count[0])
		}
		both.partial = both.partial || t.graph.partial
	}
	return &both
}

func (c *comparison) report(request finding.Request) (*finding.Finding, error) {
	pairs := filePairs{}
	if len(c.runs) == 2 {
		pairs = pairFiles(c.sides)
	}
	changes, graph := c.changes(pairs), c.overlay(pairs)
	figures := DiffFigures{Split: len(c.runs) == 1, A: c.sides[0].totals(), B: c.sides[1].totals()}
	for i := range changes {
		switch changes[i].rank() {
		case onlyInA:
			figures.OnlyInA++
		case onlyInB:
			figures.OnlyInB++
		case changed:
			figures.Changed++
		}
		if i >= mostStacks {
			changes[i].First = withSiteOnly(changes[i].First)
		}
	}
	for _, e := range graph.edges {
		if e.count[0] != e.count[1] {
			figures.ChangedEdges++
		}
	}
	figures.Sites = changes[:min(len(changes), mostSites)]

	f := &finding.Finding{Kind: DiffKind, Request: request}
	title := "Coalesced stacks" + c.options.ofKinds() + ", a against b"
	if figures.Split {
		f.Verdict, f.Headline = c.judgeSplit(figures, changes)
		title = "Coalesced stacks" + c.options.ofKinds() + ", the early part (a) against the rest (b)"
	} else {
		f.Verdict, f.Headline = c.judgePair(figures, changes, graph.partial)
	}
	c.addEvidence(f, changes)
	if len(graph.edges) > 0 {
		compared, leaves := graph.export(title, c.options.mostNodes(), func(e *edge) uint64 { return gap(e.count[0], e.count[1]) })
		compared.Compared = true
		f.Evidence.Graphs, figures.Leaves = []finding.Graph{compared}, leaves
	}
	if graph.partial {
		f.Evidence.Notes = append(f.Evidence.Notes, partialGraph)
	}
	return f, f.SetFigures(figures)
}

// names are those of the sides in sentences and over columns.
func (c *comparison) names() [2]string {
	if len(c.runs) == 1 {
		return [2]string{"Early", "Later"}
	}
	return [2]string{"In a", "In b"}
}

func (c *comparison) addEvidence(f *finding.Finding, changes []SiteChange) {
	names := c.names()
	for side, t := range c.sides {
		f.Evidence.Facts = append(f.Evidence.Facts, finding.Fact{Label: names[side], Value: t.account()})
	}
	for _, r := range c.runs {
		f.Inputs = append(f.Inputs, r.inputs()...)
		for _, note := range r.notes() {
			if !slices.Contains(f.Evidence.Notes, note) {
				f.Evidence.Notes = append(f.Evidence.Notes, note)
			}
		}
	}
	if len(c.runs) == 1 {
		f.Evidence.Notes = append(f.Evidence.Notes, "Counts are not scaled to the lengths of the two parts.")
	}
	if unlisted := logs.Sum(c.sides[0].unlisted, c.sides[1].unlisted); unlisted > 0 {
		f.Evidence.Notes = append(f.Evidence.Notes, fmt.Sprintf("There are too many sites to keep: %s at others were not compared.", finding.Plural(unlisted, "event")))
	}
	if c.options.Skipped.Count > 0 {
		f.Evidence.Notes = append(f.Evidence.Notes, c.options.Skipped.note())
	}
	table := finding.Table{ID: "sites", Title: "Sites", Essential: 10, Omitted: int64(max(0, len(changes)-mostRows)), Columns: []finding.Column{
		{Name: "Kind"}, {Name: "Site"}, {Name: "Function"}, {Name: "By"}, {Name: names[0], Numeric: true}, {Name: names[1], Numeric: true}, {Name: "Change", Numeric: true},
	}}
	for _, s := range changes[:min(len(changes), mostRows)] {
		table.Rows = append(table.Rows, append(s.cells(), finding.Count(s.CountA), finding.Count(s.CountB), s.change()))
	}
	if len(table.Rows) > 0 {
		f.Evidence.Tables = []finding.Table{withoutEmptyColumns(table)}
	}
}

func (s *SiteChange) change() string {
	switch rank := s.rank(); {
	case rank == onlyInB:
		return "new"
	case rank == onlyInA:
		return "gone"
	case rank == unchanged:
		return "same"
	case s.CountA == s.CountB:
		return "other class"
	case s.CountB > s.CountA:
		return "+" + finding.Count(s.CountB-s.CountA)
	}
	return "−" + finding.Count(s.CountA-s.CountB)
}

func (s *Site) phrase() string { return s.label() + " " + where(&s.First) }

// leading names the first of the n sites of some rank.
func leading(changes []SiteChange, rank int, n int64) string {
	first := changes[slices.IndexFunc(changes, func(s SiteChange) bool { return s.rank() == rank })]
	text := fmt.Sprintf("%s (%s)", first.phrase(), times(max(first.CountA, first.CountB)))
	if rank == changed && first.CountA == first.CountB {
		text = fmt.Sprintf("%s, from %s to %s", first.phrase(), finding.Plural(first.a[0], "NaN"), finding.Count(first.b[0]))
	} else if rank == changed {
		text = fmt.Sprintf("%s, from %s to %s", first.phrase(), finding.Count(first.CountA), finding.Count(first.CountB))
	}
	if n > 1 {
		text += ", and " + finding.Plural(n-1, "other site")
	}
	return text
}

// judgePair fails runs that have a fault, as nan log would, unless that is allowed where they are known to have the same.
func (c *comparison) judgePair(d DiffFigures, changes []SiteChange, partial bool) (finding.Verdict, string) {
	var s story
	for _, part := range []struct {
		label string
		rank  int
		n     int64
	}{{"Only in b", onlyInB, d.OnlyInB}, {"Only in a", onlyInA, d.OnlyInA}, {"Changed", changed, d.Changed}} {
		if part.n > 0 {
			s.say("%s: %s.", part.label, leading(changes, part.rank, part.n))
		}
	}
	a, b := c.sides[0], c.sides[1]
	var quiet [2]finding.Verdict
	for side, r := range c.runs {
		quiet[side], _ = r.judgeQuiet(c.sides[side])
	}
	if a.faults > 0 && b.faults == 0 && len(c.options.Kinds) == 0 && quiet[1] == finding.Pass {
		s.sentences = slices.Insert(s.sentences, 0, "Run b has no NaN or Inf.")
	}
	switch {
	case a.faults == 0 && b.faults == 0 && len(c.options.Kinds) == 0 && quiet == [2]finding.Verdict{finding.Pass, finding.Pass}:
		return finding.Pass, "Neither run has a NaN or an Inf, deliberate tests aside."
	case a.faults == 0 && b.faults == 0:
		return finding.Inconclusive, "Neither log has a NaN or Inf event to compare."
	case len(s.sentences) > 0:
		return finding.Fail, strings.Join(s.sentences, " ")
	case d.A != d.B:
		return finding.Fail, fmt.Sprintf("The counts differ where no site was kept: a has %s, and b has %s.", a.account(), b.account())
	case d.ChangedEdges > 0:
		return finding.Fail, fmt.Sprintf("The sites and counts are the same, but the calls or operations differ on %s of the stack graph.", finding.Plural(d.ChangedEdges, "edge"))
	}
	same := fmt.Sprintf("Both runs have the same %s, at %s", finding.Plural(a.total(), "event"), finding.Plural(len(changes), "site"))
	agreeing, doubtful := finding.Fail, finding.Fail
	if c.options.AllowSame {
		agreeing, doubtful = finding.Pass, finding.Inconclusive
	}
	switch {
	case c.runs[0].any(isFlawed) || c.runs[1].any(isFlawed):
		return doubtful, same + ", but a log is cut off or damaged."
	case partial || a.unlisted > 0 || b.unlisted > 0:
		return doubtful, same + ", but there were too many stacks to compare them all."
	}
	return agreeing, same + ". They agree, but neither is free of NaN or Inf."
}

func isFlawed(l *logReader) bool { return l.CutOff || l.Damaged > 0 }

// judgeSplit has the verdict of the run itself, since its parts are bound to differ.
func (c *comparison) judgeSplit(d DiffFigures, changes []SiteChange) (finding.Verdict, string) {
	early, later := c.sides[0], c.sides[1]
	if early.faults == 0 && later.faults == 0 {
		if len(c.options.Kinds) > 0 {
			return finding.Inconclusive, "The log has no NaN or Inf event of that kind to compare."
		}
		return c.runs[0].judgeQuiet(&tally{
			deliberate: early.deliberate + later.deliberate, subnormal: early.subnormal + later.subnormal, requested: early.requested.plus(later.requested),
		})
	}
	var s story
	start := "the first " + finding.Plural(early.total(), "event")
	if early.total() == 1 {
		start = "the first event"
	}
	if first := cmp.Or(early.firsts.fault, later.firsts.fault); first != nil {
		s.say("It starts with %s %s.", strings.ToUpper(string(first.Kind)), where(first))
	}
	if d.OnlyInA > 0 {
		s.say("Only in %s: %s.", start, leading(changes, onlyInA, d.OnlyInA))
	}
	switch {
	case later.total() == 0:
		s.say("No event comes after those.")
	case d.OnlyInB > 0:
		s.say("New in the %s: %s.", finding.Plural(later.total(), "later event"), leading(changes, onlyInB, d.OnlyInB))
	default:
		s.say("No new site appears after %s.", start)
	}
	return finding.Fail, strings.Join(s.sentences, " ")
}
