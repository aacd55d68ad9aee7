package nan

import "github.com/ulpscope/ulpscope/engine/nan/internal/event"

type (
	// Event is one record of a log.
	Event = event.Event
	// Frame is one call of an event's stack.
	Frame = event.Frame
	// EventKind is an event's part in a value's life.
	EventKind = event.Kind
	// Class is the sort of value that an event is about.
	Class = event.Class
)

// The kinds of event. Seen is for formats with no lifecycle.
const (
	Gen      = event.Gen
	Prop     = event.Prop
	Kill     = event.Kill
	Injected = event.Injected
	Seen     = event.Seen
)

// The classes. An empty one is NaN or Inf, where the log doesn't say which.
const (
	NaN       = event.NaN
	Inf       = event.Inf
	Subnormal = event.Subnormal
)

// GraphID names the coalesced stack graph among a finding's graphs. Its edges
// run from caller to callee, and its leaves are the events.
const GraphID = "stacks"

// Figures are the results of reading a run's logs.
type Figures struct {
	Counts Counts `json:"counts"`
	// Deliberate counts those of the events that are tests such as isnan.
	Deliberate uint64 `json:"deliberate"`
	// Untested counts the calls of math.NaN beyond the tests that found a NaN.
	Untested uint64 `json:"untested,omitempty"`
	// Sites has the most frequent first, and deliberate tests last.
	Sites []Site `json:"sites"`
	// WithoutSite counts the events with no frame of users' code, and Unlisted those at sites that were not kept.
	WithoutSite uint64 `json:"without_site"`
	Unlisted    uint64 `json:"unlisted"`
	// Story is what the headline tells, in order.
	Story []Step `json:"story,omitempty"`
	// Records is the length of the timeline, and Timeline its start.
	Records  int64    `json:"records"`
	Timeline Timeline `json:"timeline,omitempty"`
	// Ordered means that the timeline is in the order in which things happened.
	Ordered bool `json:"ordered"`
	// CutOff means that a log stops before its end, as after a crash.
	CutOff bool `json:"cut_off"`
	// Logs has one entry for each input.
	Logs []Log `json:"logs"`
	// Leaves are the stack graph's.
	Leaves []Leaf `json:"leaves,omitempty"`
}

// Leaf says which events a leaf of the stack graph stands for.
type Leaf struct {
	// Node indexes the graph's nodes.
	Node int       `json:"node"`
	Kind EventKind `json:"kind"`
	// Classes has two for a GPU's report of both NaN and Inf.
	Classes    []Class `json:"classes"`
	Deliberate bool    `json:"deliberate,omitempty"`
	// File is the site's, as the log has it.
	File string `json:"file"`
}

// Counts are the logs' records as written, with the repeats that they count. They stop at the largest uint64.
type Counts struct {
	Gen      uint64 `json:"gen"`
	Prop     uint64 `json:"prop"`
	Kill     uint64 `json:"kill"`
	Injected uint64 `json:"injected"`
	Seen     uint64 `json:"seen"`
}

// Site gathers the events of one kind at one line of users' code. Deliberate tests have sites of their own.
type Site struct {
	Kind EventKind `json:"kind"`
	// File is as the log has it. It is empty where only Function is known.
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function,omitempty"`
	Count    uint64 `json:"count"`
	// NaN and Inf count the events known to be about each. A GPU's report may be about both.
	NaN uint64 `json:"nan"`
	Inf uint64 `json:"inf"`
	// Converted counts the kills whose result was still not finite.
	Converted  uint64 `json:"converted,omitempty"`
	Deliberate bool   `json:"deliberate,omitempty"`
	// Ops are the first few operations met.
	Ops []string `json:"ops,omitempty"`
	// First is the site's first event. Its Index gives the order of appearance.
	First Event `json:"first"`
}

// Place is short, as in "models.jl:16".
func (s *Site) Place() string { return Frame{Function: s.Function, File: s.File, Line: s.Line}.Place() }

// Step is one moment of the story.
type Step struct {
	// Role is "source" (the Inf behind the first NaN), "first" or "kill".
	Role string `json:"role"`
	Text string `json:"text"`
	// Likely means that the log can't prove this step's link to the first event.
	Likely bool  `json:"likely,omitempty"`
	Event  Event `json:"event"`
}

// Log says how one input was read.
type Log struct {
	Name string `json:"name"`
	// Format is one of those in docs/nan.md, or "empty".
	Format  string `json:"format"`
	Records int64  `json:"records"`
	// OtherLines counts the lines that were skipped as the program's own output.
	OtherLines int64 `json:"other_lines"`
	CutOff     bool  `json:"cut_off,omitempty"`
	// Duplicate means that it was left out, since an error log among the inputs has the same events.
	Duplicate bool `json:"duplicate,omitempty"`
}

// DiffFigures are the results of comparing two runs, a and b, or the early part of one with the rest.
type DiffFigures struct {
	// Split means that a is the early part of one run, and b the rest.
	Split bool   `json:"split"`
	A     Counts `json:"a"`
	B     Counts `json:"b"`
	// OnlyInA, OnlyInB and Changed count sites.
	OnlyInA int64 `json:"only_in_a"`
	OnlyInB int64 `json:"only_in_b"`
	Changed int64 `json:"changed"`
	// ChangedEdges counts the edges of the stack graph whose counts differ.
	ChangedEdges int64 `json:"changed_edges"`
	// Sites has those of one side only first, then the largest changes.
	Sites []SiteChange `json:"sites"`
	// Leaves are the stack graph's.
	Leaves []Leaf `json:"leaves,omitempty"`
}

// SiteChange is a site with its count on each side. Site is b's, unless only a has it.
type SiteChange struct {
	Site
	CountA uint64 `json:"count_a"`
	CountB uint64 `json:"count_b"`
	// OtherClass means that the counts are equal, but not their shares of NaN and Inf.
	OtherClass bool `json:"other_class,omitempty"`

	// a and b count the NaNs and the Infs of each side.
	a, b [2]uint64
}
