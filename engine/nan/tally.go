package nan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// Bounds on memory, in bytes. Each kind has its own, so that a flood of propagation can't crowd out a birth.
const (
	groupsBudget   = 5 << 20
	examplesBudget = 2 << 20
	groupCost      = 640
)

// Bounds on what a finding holds.
const (
	mostSites    = 1000 // of each kind
	mostStacks   = 200  // the sites of each kind whose first event keeps its whole stack
	mostTimeline = 200
	mostOps      = 4
)

// tally adds up a run's records in bounded memory.
type tally struct {
	options Options
	counts  [len(allKinds)]uint64
	// faults leaves out deliberate tests and subnormals.
	faults, deliberate, subnormal uint64
	withoutSite, unlisted         uint64
	// injections counts each once, though FloatTracker logs it twice.
	injections uint64
	// converted counts the kills that left a NaN or an Inf.
	converted uint64
	requested requestedNaNs

	groups            []*group // by first appearance
	byKey             map[groupKey]*group
	size, exampleSize [len(allKinds)]int
	sieve             sieve // of the groups' sites
	// routes has, by a trace's ID, what its records were last added to.
	routes []route
	graph  stackGraph

	timeline Timeline
	firsts   firsts
}

// groupKey is what the records of a group have in common.
type groupKey struct {
	site Frame
	action
}

// action is what a record did, wherever it was.
type action struct {
	op                             string
	kind                           EventKind
	class                          Class
	alsoInf, deliberate, converted bool
}

// group is the records of one operation at one site, from which sites and the graph's leaves are made.
type group struct {
	groupKey
	count uint64
	// foreign counts those from other programs than the first NaN's, as in go test ./..., which it can't have reached.
	foreign uint64
	first   Event
	// leaf is its node in the graph, if it has one.
	leaf *node
}

// route spares a record whose stack has been met before any search.
type route struct {
	resolved bool
	calls    callPath
	groups   []routeEnd
}

type routeEnd struct {
	group *group
	edge  *edge
}

func newTally(options Options) *tally {
	return &tally{options: options, byKey: map[groupKey]*group{}, graph: newStackGraph()}
}

func (t *tally) add(r *logs.Record, at position) {
	kind := kindIndex(r.Kind)
	t.counts[kind] = logs.Sum(t.counts[kind], r.Count)
	switch {
	case r.Deliberate:
		t.deliberate = logs.Sum(t.deliberate, r.Count)
		t.requested.note(r, at)
	case r.Class == Subnormal:
		t.subnormal = logs.Sum(t.subnormal, r.Count)
	default:
		t.faults = logs.Sum(t.faults, r.Count)
	}
	if r.Kind == Injected && !r.Echo {
		t.injections = logs.Sum(t.injections, r.Count)
	}
	if r.Converted {
		t.converted = logs.Sum(t.converted, r.Count)
	}
	if len(t.timeline) < mostTimeline {
		t.timeline = append(t.timeline, keep(r, at))
	}
	t.firsts.note(r, at, t.groups)
	if r.Trace.Site < 0 {
		t.withoutSite = logs.Sum(t.withoutSite, r.Count)
		return
	}
	calls, end := t.route(r, at)
	if end.group == nil {
		t.unlisted = logs.Sum(t.unlisted, r.Count)
		return
	}
	end.group.count = logs.Sum(end.group.count, r.Count)
	if t.firsts.nan != nil && r.Program != t.firsts.program {
		end.group.foreign = logs.Sum(end.group.foreign, r.Count)
	}
	if t.options.takes(r.Kind) {
		t.graph.count(calls, end.edge, r.Count)
	}
}

// route finds the edges and the group that a record counts towards. With no room for its group, it has neither.
func (t *tally) route(r *logs.Record, at position) (callPath, routeEnd) {
	const mostEnds = 6
	act := action{r.Op, r.Kind, r.Class, r.AlsoInf, r.Deliberate, r.Converted}
	var passing route
	known := &passing
	if id := r.Trace.ID; id >= 0 {
		t.routes = append(t.routes, make([]route, max(0, id+1-len(t.routes)))...)
		known = &t.routes[id]
		for _, end := range known.groups {
			if end.group.action == act {
				return known.calls, end
			}
		}
	}
	end := routeEnd{group: t.group(groupKey{r.Trace.SiteFrame(), act}, r, at)}
	if end.group == nil {
		return callPath{}, end
	}
	if t.options.takes(r.Kind) {
		if !known.resolved {
			known.calls, known.resolved = t.graph.path(r.Trace), true
		}
		end.edge = t.graph.leafEdge(known.calls, end.group)
	}
	if known != &passing && len(known.groups) < mostEnds {
		known.groups = append(known.groups, end)
	}
	return known.calls, end
}

// group is nil for a new key once there is no more room.
func (t *tally) group(key groupKey, r *logs.Record, at position) *group {
	if t.unlisted == 0 || t.sieve.mayHave(key.site) {
		if g := t.byKey[key]; g != nil {
			return g
		}
	}
	kind := kindIndex(key.kind)
	cost := groupCost + 2*(frameSize(key.site)+len(key.op)) + len(r.Operands) + len(r.Result) + len(r.Remark)
	if t.size[kind]+cost > groupsBudget {
		return nil
	}
	t.size[kind] += cost
	key.site, key.op, key.kind = cloneFrame(key.site), strings.Clone(key.op), allKinds[kind]
	g := &group{groupKey: key, first: keep(r, at)}
	for _, frame := range g.first.Stack {
		t.exampleSize[kind] += frameSize(frame)
	}
	if t.exampleSize[kind] > examplesBudget {
		g.first = withSiteOnly(g.first)
	}
	t.sieve.add(key.site)
	t.byKey[key], t.groups = g, append(t.groups, g)
	return g
}

func frameSize(frame Frame) int { return 48 + len(frame.Function) + len(frame.File) }

func cloneFrame(frame Frame) Frame {
	frame.Function, frame.File = strings.Clone(frame.Function), strings.Clone(frame.File)
	return frame
}

func withSiteOnly(e Event) Event {
	site, _ := e.Site()
	e.Stack = []Frame{site}
	return e
}

func (t *tally) totals() Counts {
	of := func(kind EventKind) uint64 { return t.counts[kindIndex(kind)] }
	return Counts{Gen: of(Gen), Prop: of(Prop), Kill: of(Kill), Injected: of(Injected), Seen: of(Seen)}
}

func (t *tally) total() (sum uint64) {
	for _, count := range t.counts {
		sum = logs.Sum(sum, count)
	}
	return sum
}

// siteKey tells sites apart. The function matters only where there is no file.
type siteKey struct {
	kind       EventKind
	deliberate bool
	place      Frame
}

func keyOfSite(kind EventKind, deliberate bool, frame Frame) siteKey {
	return siteKey{kind, deliberate, placeOf(frame)}
}

func placeOf(frame Frame) Frame {
	if frame.File != "" {
		frame.Function = ""
	}
	return frame
}

func (s *Site) key() siteKey {
	return keyOfSite(s.Kind, s.Deliberate, Frame{Function: s.Function, File: s.File, Line: s.Line})
}

// sites are all that were kept, the most frequent first and deliberate tests last.
func (t *tally) sites() []Site {
	sites, indexes := []Site{}, map[siteKey]int{}
	for _, g := range t.groups {
		key := keyOfSite(g.kind, g.deliberate, g.site)
		if _, known := indexes[key]; !known {
			indexes[key] = len(sites)
			sites = append(sites, Site{
				Kind: g.kind, File: logs.Clip(g.site.File), Line: g.site.Line, Function: logs.Clip(g.site.Function), Deliberate: g.deliberate, First: g.first,
			})
		}
		sites[indexes[key]].absorb(g)
	}
	slices.SortStableFunc(sites, func(a, b Site) int {
		return cmp.Or(falseFirst(a.Deliberate, b.Deliberate), cmp.Compare(b.Count, a.Count), cmp.Compare(b.NaN, a.NaN))
	})
	return sites
}

func (s *Site) absorb(g *group) {
	s.Count = logs.Sum(s.Count, g.count)
	if g.class == NaN {
		s.NaN = logs.Sum(s.NaN, g.count)
	}
	if g.class == Inf || g.alsoInf {
		s.Inf = logs.Sum(s.Inf, g.count)
	}
	if g.converted {
		s.Converted = logs.Sum(s.Converted, g.count)
	}
	if op := g.first.Op; op != "" && len(s.Ops) < mostOps && !slices.Contains(s.Ops, op) {
		s.Ops = append(s.Ops, op)
	}
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// listSites bounds sites for a finding, and counts the events at the rest. Each kind
// has a share of the room, since births are rare and matter most.
func listSites(sites []Site) (listed []Site, unlisted uint64) {
	var taken [len(allKinds)]int
	listed = make([]Site, 0, min(len(sites), mostSites))
	for _, site := range sites {
		kind := kindIndex(site.Kind)
		if taken[kind]++; taken[kind] > mostSites {
			unlisted = logs.Sum(unlisted, site.Count)
			continue
		}
		if taken[kind] > mostStacks {
			site.First = withSiteOnly(site.First)
		}
		listed = append(listed, site)
	}
	return listed, unlisted
}
