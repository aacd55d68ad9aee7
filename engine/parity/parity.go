// Package parity says whether two runs of a sampler drew from the same
// posterior. Make a request with [NewRequest] and carry it out with [Run].
package parity

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
)

// Kind is the kind of a comparison's requests and findings.
const Kind = "parity"

var errTwoSides = errors.New("name two runs, each a file or a folder of chains")

// requested is what a request's options hold. Its inputs are a's files and then b's.
type requested struct {
	Options
	Names    [2]string `json:"names"`
	FilesOfA int       `json:"files_of_a"`
}

// NewRequest asks for two runs to be compared. Each is a file of draws, or a folder of them.
func NewRequest(a, b string, options Options) (finding.Request, error) {
	request := finding.Request{Kind: Kind}
	if a == "" || b == "" {
		return request, errTwoSides
	}
	if a == "-" && b == "-" {
		return request, errors.New("only one side can be standard input")
	}
	r := requested{Names: [2]string{a, b}}
	for side, name := range r.Names {
		files, err := draws.Files([]string{name})
		if err != nil {
			return request, err
		}
		r.FilesOfA = len(request.Inputs)
		request.Inputs = append(request.Inputs, files...)
		request.Roles = append(request.Roles, slices.Repeat([]string{finding.SideName(side)}, len(files))...)
	}
	request.Options, _ = json.Marshal(r) // it holds only strings and a count
	return WithOptions(request, options)
}

// WithOptions asks for a request's runs to be compared in another way.
func WithOptions(request finding.Request, options Options) (finding.Request, error) {
	r, err := finding.OptionsOf[requested](request)
	if err != nil {
		return request, err
	}
	if _, err := options.check(); err != nil {
		return request, err
	}
	r.Options, request.Command = options, command.WithInputs(options.commandLine(), r.Names[:]...)
	request.Options, err = json.Marshal(r)
	return request, err
}

// Recognise reports whether the first 64 KiB of a text are surely those of draws.
func Recognise(head []byte) bool { return draws.Recognise(head) }

// Run is an [engine.RunFunc]. What it hands to Browse is a [*Source].
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	r, err := finding.OptionsOf[requested](request)
	if err != nil {
		return nil, err
	}
	if r.FilesOfA < 1 || r.FilesOfA >= len(request.Inputs) {
		return nil, errTwoSides
	}
	defer runenv.OwnInputs(&env, request)()
	var sides [2]Chains
	var inputs []finding.Input
	for side, files := range [][]string{request.Inputs[:r.FilesOfA], request.Inputs[r.FilesOfA:]} {
		set, read, err := draws.Load(ctx, env.Inputs, files, func(done int) { progress(env, "file")(len(inputs)+done, len(request.Inputs)) })
		if err != nil {
			return nil, err
		}
		sides[side], inputs = Chains{r.Names[side], set}, append(inputs, read...)
	}
	result, err := Compare(ctx, sides[0], sides[1], r.Options, env)
	if err != nil {
		return nil, err
	}
	result.Request, result.Inputs = request, inputs
	return result, nil
}

func progress(env engine.Env, unit string) func(done, of int) {
	return func(done, of int) {
		if env.Progress != nil {
			env.Progress(engine.Progress{Done: int64(done), Total: int64(of), Unit: unit})
		}
	}
}

// Chains is one side's draws, with a name for people, such as a file's or a backend's.
type Chains struct {
	Name string
	Set  *draws.Set
}

// Compare judges chains that are in memory, for analyses that draw their own.
func Compare(ctx context.Context, a, b Chains, options Options, env engine.Env) (*finding.Finding, error) {
	c, err := compare(ctx, a, b, options, env)
	if err != nil {
		return nil, err
	}
	source := newSource(c)
	for _, p := range c.worstFirst()[:min(len(c.parameters), keptShapes)] {
		c.Shapes = append(c.Shapes, shapeOf(p.Name, p.draws, storedTracePoints))
	}
	result := &finding.Finding{Kind: Kind, Verdict: c.verdict(), Headline: c.headline(), Request: finding.Request{Kind: Kind}, Evidence: c.evidence()}
	if env.Browse != nil {
		env.Browse(source)
	}
	return result, result.SetFigures(c.Figures)
}
