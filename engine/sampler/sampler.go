// Package sampler draws from the posterior of a Stan program with the No-U-Turn
// sampler, on the CPU or on Vulkan. Make a request with [NewRequest] and carry
// it out with [Run].
package sampler

import (
	"context"
	"encoding/json"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/sampling"
)

// Kind is the kind of a run's requests and findings.
const Kind = sampling.Kind

// Options say how to sample, with a field for each flag of the sample command. Start from [Defaults].
type Options = sampling.Options

// Defaults are CmdStan's, with four chains and a fixed seed.
func Defaults() Options { return sampling.Defaults() }

// NewRequest asks for draws from the Stan program of the given name.
func NewRequest(program string, options Options) (finding.Request, error) {
	plan, err := sampling.NewPlan(options)
	if err != nil {
		return finding.Request{}, err
	}
	request := model.Files{Program: program, Data: options.Data, Init: plan.InitFile}.Request(Kind)
	request.Command = command.WithFlags(command.WithInputs([]string{"ulpscope", Kind}, program), "--data", options.Data)
	if options.Backend != Defaults().Backend {
		request.Command = append(request.Command, "--backend", options.Backend)
	}
	request.Command = append(request.Command, plan.Flags(Defaults())...)
	request.Options, err = json.Marshal(plan.Options)
	return request, err
}

// Run is an [engine.RunFunc]. It writes files if the options name a folder, and
// what it has drawn stays in them whatever stops it. The draws are the same for
// any number of cores.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	plan, err := sampling.NewPlan(options)
	if err != nil {
		return nil, err
	}
	m, err := model.Load(ctx, request, env.Inputs)
	if err != nil {
		return nil, err
	}
	run, err := sampling.Draw(ctx, sampling.Job{Plan: plan, Request: request, Side: m.On(plan.Target), Progress: env.Progress})
	if err != nil {
		return nil, err
	}
	return run.Finding(ctx)
}

// Merge is an [engine.MergeFunc]. It reads the chains' files, if the shards wrote any.
func Merge(ctx context.Context, shards []engine.Shard) (*finding.Finding, error) {
	return sampling.Merge(ctx, shards)
}
