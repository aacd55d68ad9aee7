// Package nan reads logs of NaN and Inf events, and says where a NaN was born,
// where it went and where it vanished. Make a request with [NewRequest] or
// [NewDiffRequest], and carry it out with [Run] or [RunDiff].
package nan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// The kinds of request and finding.
const (
	Kind     = "nan"
	DiffKind = "nan-diff"
)

var errNoInputs = errors.New("name a log, or a folder of logs")

// Options say how logs are read.
type Options struct {
	// As is the kind of the events in a per-kind file whose name doesn't say.
	As EventKind `json:"as,omitempty"`
	// Kinds, if any, are those that the graph holds, and that a diff compares.
	Kinds []EventKind `json:"kinds,omitempty"`
	// Nodes is the most that the graph keeps. Zero is [DefaultNodes].
	Nodes int `json:"nodes,omitempty"`
	// Follow reads local logs as far as they have been written, and asks a pane to follow them.
	Follow bool `json:"follow,omitempty"`
}

// DefaultNodes is how many of the busiest nodes a graph keeps.
const DefaultNodes = 300

// allKinds is in the order in which a value meets them.
var allKinds = [...]EventKind{Injected, Gen, Prop, Kill, Seen}

func (o Options) check() error {
	for _, kind := range o.Kinds {
		if !slices.Contains(allKinds[:], kind) {
			return fmt.Errorf("--kind takes gen, prop, kill, injected or seen, not %q", kind)
		}
	}
	if o.As != "" && !slices.Contains(allKinds[:], o.As) {
		return fmt.Errorf("--as takes gen, prop, kill or injected, not %q", o.As)
	}
	if o.Nodes < 0 {
		return errors.New("--nodes can't be negative")
	}
	return nil
}

func (o Options) takes(kind EventKind) bool {
	return len(o.Kinds) == 0 || slices.Contains(o.Kinds, kind)
}

func (o Options) mostNodes() int {
	if o.Nodes == 0 {
		return DefaultNodes
	}
	return o.Nodes
}

func (o Options) command(name string) []string {
	kinds, nodes := make([]string, len(o.Kinds)), ""
	for i, kind := range o.Kinds {
		kinds[i] = string(kind)
	}
	if o.mostNodes() != DefaultNodes {
		nodes = strconv.Itoa(o.Nodes)
	}
	words := command.WithFlags([]string{"ulpscope", "nan", name}, "--as", string(o.As), "--kind", strings.Join(kinds, ","), "--nodes", nodes)
	if o.Follow {
		words = append(words, "--follow")
	}
	return words
}

// requestOptions are the options with what a request's maker learnt of its folders.
type requestOptions struct {
	Options
	Skipped skippedFiles `json:"skipped,omitzero"`
	// InputsOfA counts the first inputs of a diff, which are run a.
	InputsOfA int    `json:"inputs_of_a,omitempty"`
	Split     string `json:"split,omitempty"`
	AllowSame bool   `json:"allow_same,omitempty"`
}

func optionsOf(request finding.Request) (requestOptions, error) {
	options, err := finding.OptionsOf[requestOptions](request)
	switch {
	case err != nil:
		return options, err
	case len(request.Inputs) == 0:
		return options, errNoInputs
	}
	return options, options.check()
}

// NewRequest asks for the inputs to be read as one run. A folder stands for the logs in it.
func NewRequest(inputs []string, options Options) (finding.Request, error) {
	request := finding.Request{Kind: Kind, Command: command.WithInputs(options.command("log"), inputs...)}
	if err := options.check(); err != nil {
		return request, err
	}
	stored := requestOptions{Options: options}
	files, err := stored.Skipped.expand(inputs)
	if err != nil {
		return request, err
	}
	request.Inputs, request.Roles = files, rolesOf(files)
	return stored.into(request)
}

// rolesOf keeps a report from calling two logs of one run a and b.
func rolesOf(files []string) []string {
	if len(files) == 2 {
		return []string{"Log", "Log"}
	}
	return nil
}

// IsLog reports whether head, the start of the named input, is that of a log that [Run] reads.
func IsLog(name string, head []byte) bool {
	if _, promised := logs.RunOfName(name); promised != "" && len(head) == 0 {
		return true
	}
	return logs.Sniff(name, head) != ""
}

// Run is an [engine.RunFunc]. It hands a [*Source] to env.Browse.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	options, err := optionsOf(request)
	if err != nil {
		return nil, err
	}
	if options.Follow {
		return snapshot(ctx, request, options, env)
	}
	return analyse(ctx, request, options, env, request.Inputs)
}

// FromLogs is the finding of a request of any kind whose run wrote the named
// logs. A log with no event passes only if it has its end record. The source
// given to env.Browse reads through env.Inputs, which holds the logs open.
func FromLogs(ctx context.Context, request finding.Request, env engine.Env, names ...string) (*finding.Finding, error) {
	if len(names) == 0 {
		return nil, errNoInputs
	}
	return analyse(ctx, request, requestOptions{}, env, names)
}

func analyse(ctx context.Context, request finding.Request, options requestOptions, env engine.Env, names []string) (*finding.Finding, error) {
	defer runenv.OwnInputs(&env, request)()
	t := newTally(options.Options)
	r := newRun(names, options.As, t.add)
	if env.Browse != nil {
		r.timeline = &liveTimeline{as: options.As}
		env.Browse(&Source{r.timeline})
	}
	if err := r.read(ctx, env); err != nil {
		return nil, err
	}
	return report(request, options, r, t)
}
