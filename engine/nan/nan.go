// Package nan reads logs of NaN and Inf events, and says where a NaN was born,
// where it went and where it vanished. Make a request with [NewRequest] or
// [NewDiffRequest], and carry it out with [Run] or [RunDiff].
package nan

import (
	"context"
	"errors"
	"io"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
)

// The kinds of request and finding.
const (
	Kind     = "nan"
	DiffKind = "nan-diff"
)

var errNoReader = errors.New("this build can't read NaN logs")

// Options say how logs are read.
type Options struct {
	// Follow reads local logs as far as they have been written, and asks a pane to follow them.
	Follow bool `json:"follow,omitempty"`
}

// NewRequest asks for the inputs to be read as one run. A folder stands for the logs in it.
func NewRequest(inputs []string, _ Options) (finding.Request, error) {
	return finding.Request{Kind: Kind, Inputs: inputs}, nil
}

// Run is an [engine.RunFunc]. It hands a [*Source] to env.Browse.
func Run(context.Context, finding.Request, engine.Env) (*finding.Finding, error) {
	return nil, errNoReader
}

// FromLogs is the finding of a request of any kind whose run wrote the named logs.
func FromLogs(_ context.Context, _ finding.Request, _ engine.Env, _ ...string) (*finding.Finding, error) {
	return nil, errNoReader
}

// Follow calls update with the finding so far, at once and whenever the request's logs grow, until ctx ends.
func Follow(_ context.Context, _ finding.Request, _ func(*finding.Finding, *Source)) error {
	return errNoReader
}

// CanFollow reports whether the request's inputs are plain local files.
func CanFollow(finding.Request) bool { return false }

// WriteDOT writes a graph for Graphviz.
func WriteDOT(io.Writer, finding.Graph) error { return errNoReader }

// Source gives a run's timeline, a few events at a time.
type Source struct{}

// Stored is the source of the events that a finding holds.
func Stored(*finding.Finding) (*Source, error) { return &Source{}, nil }

// Len is the number of records so far.
func (s *Source) Len() int64 { return 0 }

// Complete reports whether every record is there to be had.
func (s *Source) Complete() bool { return false }

// Events gives the events that the query selects, in the order in which they are met.
func (s *Source) Events(context.Context, Query) ([]Event, error) { return nil, nil }

// Query asks for events.
type Query struct {
	// From is the Index to start at, itself included.
	From     int64
	Backward bool
	Limit    int
	Filter
}

// Filter selects events. Its zero value takes them all.
type Filter struct {
	Kinds []EventKind
	Class Class
	// File is part of the path of the event's site.
	File string
	// Site takes only the events that it counts.
	Site *Site
	// Text is sought, in any case, in the operation, its operands and result, and the stack.
	Text string
	// SkipDeliberate leaves out tests such as isnan.
	SkipDeliberate bool
}
