// Package summary gives the quantiles and convergence diagnostics of Markov
// chains, and says whether their draws can be trusted. Make a request with
// [NewRequest] and carry it out with [Run].
package summary

import (
	"context"
	"errors"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/draws/review"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
)

// Kind is the kind of a summary's requests and findings.
const Kind = "summary"

var errNoInputs = errors.New("name the files of the chains, or a folder of them")

// NewRequest asks for the summary of the chains in the inputs. A folder stands for the files of draws in it.
func NewRequest(inputs []string) (finding.Request, error) {
	if len(inputs) == 0 || slices.Contains(inputs, "") {
		return finding.Request{}, errNoInputs
	}
	files, err := draws.Files(inputs)
	return finding.Request{Kind: Kind, Inputs: files, Command: command.WithInputs([]string{"ulpscope", Kind}, inputs...)}, err
}

// Run is an [engine.RunFunc].
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	if len(request.Inputs) == 0 {
		return nil, errNoInputs
	}
	defer runenv.OwnInputs(&env, request)()
	set, read, err := draws.Load(ctx, env.Inputs, request.Inputs, func(done int) {
		if env.Progress != nil {
			env.Progress(engine.Progress{Done: int64(done), Total: int64(len(request.Inputs)), Unit: "file"})
		}
	})
	if err != nil {
		return nil, err
	}
	r, err := review.Of(ctx, set)
	if err != nil {
		return nil, err
	}
	result := &finding.Finding{Kind: Kind, Verdict: r.Verdict, Headline: r.Headline, Request: request, Inputs: read, Evidence: r.Evidence}
	return result, result.SetFigures(r.Figures)
}
