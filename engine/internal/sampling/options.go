package sampling

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

// Kind is the kind of a run's requests and findings.
const Kind = "sample"

// Options say how to sample.
type Options struct {
	// Data names the model's data, in CmdStan's JSON.
	Data string `json:"data,omitempty"`
	// Backend is cpu or vulkan[:DEVICE], then any variants, as in vulkan+f32log.
	Backend string `json:"backend"`
	Chains  int    `json:"chains"`
	// Warmup and Draws count the iterations of each chain.
	Warmup int    `json:"warmup"`
	Draws  int    `json:"draws"`
	Seed   uint32 `json:"seed"`
	// Init is a number R, to start each unconstrained parameter at random in
	// (−R, R), or names a JSON file of initial values. Empty is 2.
	Init       string  `json:"init,omitempty"`
	AdaptDelta float64 `json:"adapt_delta"`
	MaxDepth   int     `json:"max_depth"`
	// Ahead is the most leapfrog steps in one submission to Vulkan. It changes no draw.
	Ahead int `json:"ahead"`
	// Shard is I/N, to run only every Nth chain, starting with chain I+1.
	// NewRequest also takes "auto", under Slurm.
	Shard string `json:"shard,omitempty"`
	// Output is the folder for the chains' files. If it is empty, none is written.
	Output string `json:"output,omitempty"`
}

// Defaults are CmdStan's, with four chains and a fixed seed.
func Defaults() Options {
	return Options{Backend: "cpu", Chains: 4, Warmup: 1000, Draws: 1000, Seed: 1, AdaptDelta: 0.8, MaxDepth: 10, Ahead: backend.MaxSteps}
}

// Flags spell out all options but the data and the backend, where they are not the usual ones.
func (p Plan) Flags(usual Options) []string {
	o := p.Options
	return command.WithFlags(nil, "--chains", command.Unless(o.Chains, usual.Chains),
		"--warmup", command.Unless(o.Warmup, usual.Warmup), "--draws", command.Unless(o.Draws, usual.Draws), "--seed", fmt.Sprint(o.Seed),
		"--init", o.Init, "--adapt-delta", command.Unless(o.AdaptDelta, usual.AdaptDelta), "--max-depth", command.Unless(o.MaxDepth, usual.MaxDepth),
		"--ahead", command.Unless(o.Ahead, usual.Ahead), "--shard", o.Shard, "-o", o.Output)
}

// Plan is options that have been checked and read.
type Plan struct {
	Options
	Target     model.Target
	shard      shard.Shard
	InitRadius float64
	InitFile   string
}

const (
	maxChains     = 4096
	maxIterations = 1_000_000_000
)

// NewPlan checks options, and looks up a shard of "auto".
func NewPlan(o Options) (Plan, error) {
	var err error
	if o.Shard, err = shard.Resolve(o.Shard); err != nil {
		return Plan{}, err
	}
	p := Plan{Options: o}
	p.InitRadius, p.InitFile = o.start()
	within := func(flag string, value, least, most int) error {
		if value < least || value > most {
			return fmt.Errorf("%s takes %d to %s, not %d", flag, least, finding.Count(int64(most)), value)
		}
		return nil
	}
	var targetErr, shardErr error
	p.Target, targetErr = model.ParseTarget(o.Backend)
	p.shard, shardErr = shard.Parse(o.Shard)
	for _, err := range []error{
		targetErr, shardErr, within("--chains", o.Chains, 1, maxChains), within("--warmup", o.Warmup, 0, maxIterations),
		within("--draws", o.Draws, 1, maxIterations), within("--max-depth", o.MaxDepth, 1, nuts.DepthLimit), within("--ahead", o.Ahead, 1, backend.MaxSteps),
	} {
		if err != nil {
			return p, err
		}
	}
	switch {
	case !(o.AdaptDelta > 0 && o.AdaptDelta < 1):
		return p, fmt.Errorf("--adapt-delta must be between 0 and 1, not %v", o.AdaptDelta)
	case !(p.InitRadius >= 0) || math.IsInf(p.InitRadius, 0):
		return p, fmt.Errorf("--init takes a JSON file or a radius of 0 or more, not %s", o.Init)
	case p.shard.Index >= int64(o.Chains):
		return p, fmt.Errorf("shard %v would have none of the %s; --chains counts those of all shards", p.shard, finding.Plural(int64(o.Chains), "chain"))
	case o.Output == "-":
		return p, errors.New("-o takes a folder, since each chain has a file of its own")
	}
	return p, nil
}

// start reads Init.
func (o Options) start() (radius float64, file string) {
	if radius, err := strconv.ParseFloat(o.Init, 64); err == nil {
		return radius, ""
	}
	return nuts.UsualRadius, o.Init
}

// ChainNumbers are those of this shard's chains, which count from 1.
func (p Plan) ChainNumbers() (numbers []int) {
	for position := range p.Chains {
		if p.shard.Skip(int64(position)) == 0 {
			numbers = append(numbers, position+1)
		}
	}
	return numbers
}

// Alone is the plan for only the first chain of a whole run, with no files.
func (p Plan) Alone() Plan {
	p.Chains, p.Output = 1, ""
	return p
}
