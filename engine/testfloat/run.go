// Package testfloat checks a floating-point implementation against IEEE 754 on
// vectors in Berkeley TestFloat's line format, and says why it is wrong.
//
// Make a request with [NewRequest] and carry it out with [Run]. The finding's
// figures are a [Figures]. A [Source] gives the rows for browsing, and [Explain]
// works one of them out.
package testfloat

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
)

const (
	// maxWorkers is more than it takes to keep up with reading, which is serial.
	maxWorkers = 8
	// blockBytes keeps a block and its vectors in a core's own cache.
	blockBytes = 128 << 10
)

// Run checks the request's inputs. It is an [engine.RunFunc], and hands
// env.Browse a [*Source]. The result is the same for any number of cores.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	return run(ctx, request, env, nil)
}

// RunSavingFailures gives a [Run] that also writes every failing vector to out,
// which is to be a file of the given name. Headings give the spec where that name doesn't.
func RunSavingFailures(out io.Writer, name string) engine.RunFunc {
	return func(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
		return run(ctx, request, env, &failureFile{out: out, name: name})
	}
}

func run(ctx context.Context, request finding.Request, env engine.Env, failures *failureFile) (*finding.Finding, error) {
	options, err := finding.OptionsOf[requestOptions](request)
	if err != nil {
		return nil, err
	}
	r, err := newRules(options.Options)
	switch {
	case err != nil:
		return nil, err
	case len(request.Inputs) == 0:
		return nil, errors.New("name a file or a folder of vectors")
	}
	if err := runenv.CheckBrowsing(env); err != nil {
		return nil, err
	}
	defer runenv.OwnInputs(&env, request)()
	c := &cutter{rules: r, inputs: env.Inputs, names: request.Inputs, skipped: options.Skipped}
	if options.On != "" && options.On != softTarget {
		if c.on, err = options.openTarget(ctx, request.Dir); err != nil {
			return nil, err
		}
		defer c.on.Close() //nolint:errcheck // its results are all in
	}
	sums, err := checkAll(ctx, c, env, failures)
	if err != nil {
		return nil, err
	}
	return c.report(request, sums)
}

func checkAll(ctx context.Context, c *cutter, env engine.Env, failures *failureFile) (*collector, error) {
	sums := collector{failures: failures, progress: env.Progress, inputs: len(c.names), carries: c.shard.Count > 0}
	if env.Browse != nil {
		sums.live = &liveRows{shard: c.shard}
		env.Browse(&Source{sums.live})
	}
	workers, size := workFor(c.on)
	p := pipeline{
		cutter: c, blockBytes: size, accept: sums.accept,
		keepsFailures: failures != nil, keepsResults: sums.live != nil && c.on != nil,
	}
	if err := p.run(ctx, workers); err != nil {
		return nil, err
	}
	sums.finishSheet()
	return &sums, nil
}

// workFor gives a target with costly calls few and large ones.
func workFor(on target.Target) (workers, bytes int) {
	const usualLine, largest = 64, 4 << 20
	workers = min(runtime.GOMAXPROCS(0), maxWorkers)
	if on == nil || on.Info().Batch == 0 {
		return workers, blockBytes
	}
	return min(workers, 2), min(max(blockBytes, usualLine*on.Info().Batch), largest)
}

func (c *cutter) report(request finding.Request, sums *collector) (result *finding.Finding, err error) {
	figures := figuresOf(sums.files)
	figures.Shard = c.shard.String()
	result = &finding.Finding{Request: request, Inputs: c.read}
	if c.on != nil {
		figures.describeTarget(c.on)
		result.Device = c.on.Info().Device
	}
	if sums.carries {
		if result.Carry, err = json.Marshal(carry{sums.carried, c.overruled}); err != nil {
			return nil, err
		}
	}
	return result, figures.describe(result, c.overruled, c.skipped)
}

// describe fills in all of result that follows from the figures.
func (f Figures) describe(result *finding.Finding, overruled string, skipped skippedFiles) error {
	result.Kind, result.Verdict, result.Headline, result.Evidence = Kind, f.verdict(), f.headline(), evidenceOf(f)
	if overruled != "" {
		result.Evidence.Notes = append(result.Evidence.Notes, "The options overrule the function or mode that "+overruled+" is named for.")
	}
	skipped.mention(result)
	return result.SetFigures(f)
}
