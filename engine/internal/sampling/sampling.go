// Package sampling runs chains on one backend, and takes them to their files, digests and summary.
package sampling

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
)

// maxValues bounds the draws that are held for the summary: 17 GB.
const maxValues = 1 << 31

// Job is a run to be made.
type Job struct {
	Plan
	// Request names the model, and the folder that Output starts from.
	Request finding.Request
	Side    *model.Side
	// Watch, if set, may add to each chain before it starts.
	Watch    func(*nuts.Chain)
	Progress func(engine.Progress)
}

// Run is a job that has been carried out.
type Run struct {
	Job
	Device, Deviation string

	model *model.Loaded
	// outputs computes the parameters as the model declares them, the same way for every backend.
	outputs *cpu.Code
	chains  []*recorder
	// modelDigest and dataDigest go in each chain's file.
	modelDigest, dataDigest [sha256.Size]byte

	started time.Time
	elapsed time.Duration

	progressMu sync.Mutex
	progress   engine.Progress
}

// Draw carries out a job. What it has drawn stays in the job's files whatever stops it.
func Draw(ctx context.Context, job Job) (*Run, error) {
	r := &Run{Job: job, model: job.Side.Model}
	err := r.prepare()
	if err != nil {
		return nil, err
	}
	if err = r.createFiles(); err == nil {
		err = r.sample(ctx)
	}
	if err = cmp.Or(err, r.closeFiles()); err != nil {
		return nil, r.explain(ctx, err)
	}
	return r, nil
}

func (r *Run) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = context.Cause(ctx)
	}
	return r.withWhatIsKept(r.model.ExplainStart(ctx, err, StartAdvice))
}

// StartAdvice is for a chain that finds no place to start.
const StartAdvice = "choose the start with --init"

func (r *Run) prepare() error {
	numbers := r.ChainNumbers()
	switch values := float64(len(numbers)) * float64(r.Draws) * float64(len(r.model.Names)); {
	case values > maxValues:
		return fmt.Errorf("the draws would take %s GB of memory; ask for fewer, or split the chains with --shard", finding.Short(8*values/1e9, 2))
	case values > maxCarried && r.Shard != "" && r.Output == "":
		return fmt.Errorf("the shard's draws would take %s MB, too much for a session to take to the merge; write them to files with -o DIR", finding.Short(8*values/1e6, 4))
	}
	r.outputs = cpu.Compile(r.model.Graph.Schedule(r.model.Outputs, ir.Variant{}))
	r.progress = engine.Progress{Total: int64(len(numbers)) * int64(r.Warmup+r.Draws), Unit: "iteration"}
	for _, number := range numbers {
		r.chains = append(r.chains, r.newRecorder(number))
	}
	return nil
}

func (r *Run) sample(ctx context.Context) error {
	chains := make([]nuts.Chain, len(r.chains))
	for i, c := range r.chains {
		if chains[i] = (nuts.Chain{Number: c.number, Observe: c.observe}); r.Watch != nil {
			r.Watch(&chains[i])
		}
	}
	device, err := r.Side.Open(ctx, len(chains))
	if err != nil {
		return err
	}
	r.Device, r.Deviation = r.Side.Describe(device)
	r.started = time.Now()
	if r.Side.Vulkan {
		err = nuts.RunTogether(ctx, r.Settings(ctx, r.model), chains, device, r.Ahead)
	} else {
		err = nuts.RunApart(ctx, r.Settings(ctx, r.model), chains, r.Side.NewCPU)
	}
	r.elapsed = time.Since(r.started)
	return cmp.Or(err, device.Close())
}

// Settings are the sampler's, for a model.
func (p Plan) Settings(ctx context.Context, m *model.Loaded) nuts.Settings {
	s := nuts.Settings{
		Names: m.UnconstrainedNames, Seed: uint64(p.Seed), Warmup: p.Warmup, Draws: p.Draws,
		AdaptDelta: p.AdaptDelta, MaxDepth: p.MaxDepth, InitRadius: p.InitRadius,
	}
	if p.InitFile != "" {
		s.Init = func(point []float64) (int, error) { return m.Initialise(ctx, point) }
	}
	return s
}

// Set has the draws after warm-up.
func (r *Run) Set() *draws.Set {
	set := &draws.Set{}
	for _, c := range r.chains {
		set.Chains = append(set.Chains, &c.chain)
	}
	return set
}

// Outputs computes the parameters as the model declares them.
func (r *Run) Outputs() *cpu.Evaluator { return r.outputs.NewEvaluator() }

// tick counts one iteration of any chain.
func (r *Run) tick() {
	if r.Progress == nil {
		return
	}
	r.progressMu.Lock()
	defer r.progressMu.Unlock()
	r.progress.Done++
	r.Progress(r.progress)
}
