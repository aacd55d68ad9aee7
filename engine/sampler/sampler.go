// Package sampler draws from the posterior of a Stan program with the No-U-Turn
// sampler, on the CPU or on Vulkan. Make a request with [NewRequest] and carry
// it out with [Run].
package sampler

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
	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
)

// maxValues bounds the draws that are held for the summary: 17 GB.
const maxValues = 1 << 31

// run is one carrying out of a request.
type run struct {
	plan
	request finding.Request
	model   *model.Loaded
	// outputs computes the parameters as the model declares them, the same way for every backend.
	outputs *cpu.Code
	chains  []*recorder
	// modelDigest and dataDigest go in each chain's file.
	modelDigest, dataDigest [sha256.Size]byte

	device, deviation string
	started           time.Time
	elapsed           time.Duration

	progressMu sync.Mutex
	progress   engine.Progress
	report     func(engine.Progress)
}

// Run is an [engine.RunFunc]. It writes files if the options name a folder, and
// what it has drawn stays in them whatever stops it. The draws are the same for
// any number of cores.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	r := &run{request: request, report: env.Progress}
	if r.plan, err = newPlan(options); err != nil {
		return nil, err
	}
	if r.model, err = model.Load(ctx, request, env.Inputs); err != nil {
		return nil, err
	}
	if err := r.prepare(); err != nil {
		return nil, err
	}
	if err = r.createFiles(); err == nil {
		err = r.sample(ctx)
	}
	if err = cmp.Or(err, r.closeFiles()); err == nil {
		var result *finding.Finding
		if result, err = r.finding(ctx); err == nil {
			return result, nil
		}
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = context.Cause(ctx)
	}
	if fault, found := errors.AsType[initError](err); found {
		err = fault.error
	}
	return nil, r.withWhatIsKept(r.model.ExplainStart(ctx, err, "choose the start with --init"))
}

// initError is a fault in the file of initial values, and not in the chain that met it first.
type initError struct{ error }

func (e initError) Unwrap() error { return e.error }

func (r *run) prepare() error {
	numbers := r.chainNumbers()
	if values := float64(len(numbers)) * float64(r.Draws) * float64(len(r.model.Names)); values > maxValues {
		return fmt.Errorf("the draws would take %s GB of memory; ask for fewer, or split the chains with --shard", finding.Short(8*values/1e9, 2))
	}
	if r.initFile != "" {
		notices, err := r.model.CheckInit(r.model.Init)
		if err != nil {
			return err
		}
		r.model.Notices = append(r.model.Notices, notices...)
	}
	r.outputs = cpu.Compile(r.model.Graph.Schedule(r.model.Outputs, ir.Variant{}))
	r.progress = engine.Progress{Total: int64(len(numbers)) * int64(r.Warmup+r.Draws), Unit: "iteration"}
	for _, number := range numbers {
		r.chains = append(r.chains, r.newRecorder(number))
	}
	return nil
}

func (r *run) sample(ctx context.Context) error {
	chains := make([]nuts.Chain, len(r.chains))
	for i, c := range r.chains {
		chains[i] = nuts.Chain{Number: c.number, Observe: c.observe}
	}
	defer func() { r.elapsed = time.Since(r.started) }()
	if !r.target.Vulkan {
		code := cpu.Compile(r.model.Program(r.target.Variant))
		r.device, r.deviation = r.target.Describe(code.NewBackend())
		r.started = time.Now()
		return nuts.RunApart(ctx, r.settings(ctx), chains, code.NewBackend)
	}
	device, err := r.model.Open(ctx, r.target, len(chains))
	if err != nil {
		return err
	}
	r.device, r.deviation = r.target.Describe(device)
	r.started = time.Now()
	err = nuts.RunTogether(ctx, r.settings(ctx), chains, device, r.Ahead)
	return cmp.Or(err, device.Close())
}

func (r *run) settings(ctx context.Context) nuts.Settings {
	s := nuts.Settings{
		Names: r.model.UnconstrainedNames, Seed: uint64(r.Seed), Warmup: r.Warmup, Draws: r.Draws,
		AdaptDelta: r.AdaptDelta, MaxDepth: r.MaxDepth, InitRadius: r.initRadius,
	}
	if r.initFile != "" {
		var mu sync.Mutex
		s.Init = func(point []float64) (int, error) {
			mu.Lock()
			defer mu.Unlock()
			given, err := r.model.Unconstrain(ctx, r.model.Init, point)
			if err != nil {
				return 0, initError{err}
			}
			return given, nil
		}
	}
	return s
}

// tick counts one iteration of any chain.
func (r *run) tick() {
	if r.report == nil {
		return
	}
	r.progressMu.Lock()
	defer r.progressMu.Unlock()
	r.progress.Done++
	r.report(r.progress)
}
