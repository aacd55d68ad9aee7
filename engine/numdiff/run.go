// Package numdiff compares two texts with numbers in them. It finds the numbers
// wherever they stand, compares the text between them, realigns after inserted
// lines, and says in a sentence how the two differ.
//
// Make a request with [NewRequest] and carry it out with [Run]. The finding's
// figures are a [Figures]. A [Source] gives the aligned rows for browsing.
package numdiff

import (
	"context"
	"fmt"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/brief"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/parallel"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
)

// workers is a variable so that tests can ask for more.
var workers = func() int {
	const enough = 16 // to keep up with reading, which is serial
	return parallel.Cores(enough)
}

// Run compares the request's two inputs. It is an [engine.RunFunc], and hands
// env.Browse a [*Source]. The result is the same for any number of cores.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	r, err := rulesOf(request)
	if err != nil {
		return nil, err
	}
	if err := runenv.CheckBrowsing(env); err != nil {
		return nil, err
	}
	defer runenv.OwnInputs(&env, request)()
	sums, files, err := compareInputs(ctx, r, request, env, nil)
	if err != nil {
		return nil, err
	}
	sums.columns.setAside()
	figures := sums.figures()
	result := &finding.Finding{
		Kind: Kind, Verdict: sums.verdict(), Headline: sums.headline(), Request: request,
		Inputs: []finding.Input{files[sideA].Info(), files[sideB].Info()},
	}
	if !sums.brief {
		result.Evidence = sums.evidence(&figures)
	}
	return result, result.SetFigures(figures)
}

func rulesOf(request finding.Request) (*rules, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	return newRules(options)
}

func compareInputs(ctx context.Context, r *rules, request finding.Request, env engine.Env, observe func(*blockView)) (*totals, []*input.File, error) {
	if len(request.Inputs) != 2 {
		return nil, nil, fmt.Errorf("diff compares two inputs, not %d", len(request.Inputs))
	}
	files, err := env.Inputs.OpenAll(ctx, request.Inputs...)
	if err != nil {
		return nil, nil, err
	}
	sums, err := compare(ctx, r, [2]string(request.Inputs), [2]*input.File(files), env, observe)
	return sums, files, err
}

// compare adds up two inputs. It shows observe, unless that is nil, each block in order.
func compare(ctx context.Context, r *rules, names [2]string, files [2]*input.File, env engine.Env, observe func(*blockView)) (*totals, error) {
	texts, spools, err := r.texts(ctx, names, files)
	for _, spool := range spools {
		if spool != nil {
			defer spool.Close() //nolint:errcheck // it is scratch
		}
	}
	if err != nil {
		return nil, err
	}
	feeds := [2]*lines.Feed{lines.NewFeed(names[sideA], texts[sideA]), lines.NewFeed(names[sideB], texts[sideB])}
	sums := newTotals(r, names, storedWorst)
	sums.brief = brief.Asked(ctx)
	var live *liveRows
	if env.Browse != nil {
		sums.worst.keep = liveWorst
		live = &liveRows{rules: r, names: names, files: files}
		env.Browse(&Source{live})
	}
	p := pipeline{cutter: newCutter(feeds, r), totals: sums}
	p.accepted = func(j *job) {
		if live != nil {
			live.add(j, sums)
		}
		if observe != nil {
			observe(&blockView{block: &j.block, log: j.tally.headings, inherited: sums.inherited.headings, pair: &sums.pair})
		}
		if env.Progress != nil {
			env.Progress(progressOf(files))
		}
	}
	return sums, p.run(ctx, workersFor(files))
}

// workersFor spares small files the cost of starting workers that would get no block.
func workersFor(files [2]*input.File) int {
	const small = 32 << 10
	for _, file := range files {
		if info := file.Info(); info.Origin != finding.LocalFile || info.Size > small {
			return workers()
		}
	}
	return 1
}

func progressOf(files [2]*input.File) engine.Progress {
	doneA, totalA := files[sideA].Progress()
	doneB, totalB := files[sideB].Progress()
	if totalA == 0 || totalB == 0 {
		return engine.Progress{Done: doneA + doneB}
	}
	return engine.Progress{Done: doneA + doneB, Total: totalA + totalB}
}
