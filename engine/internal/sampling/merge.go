package sampling

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/draws/review"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

// Merge is an [engine.MergeFunc]. It judges all the shards' chains together.
func Merge(ctx context.Context, shards []engine.Shard) (*finding.Finding, error) {
	// The data and the start are compared as inputs, whatever their names.
	parts, err := shard.Rules{Kind: Kind, Free: []string{"data", "init", "ahead", "output"}, Traits: traitsOf}.Gather(shards)
	if err != nil {
		return nil, err
	}
	request, options, err := shard.Whole[Options](parts[0])
	if err != nil {
		return nil, err
	}
	plan, err := NewPlan(options)
	if err != nil {
		return nil, parts[0].Damaged(err)
	}
	whole := assembly{Plan: plan, figures: Figures{ByChain: make([]chainFigures, plan.Chains)}, set: draws.Set{Chains: make([]*draws.Chain, plan.Chains)}}
	for _, p := range parts {
		if err := cmp.Or(ctx.Err(), whole.add(p)); err != nil {
			return nil, err
		}
	}
	if err := whole.readFiles(ctx); err != nil {
		return nil, err
	}
	judged, err := review.Of(ctx, &whole.set)
	if err != nil {
		return nil, err
	}
	result := &finding.Finding{Request: request, Inputs: parts[0].Inputs, Device: strings.Join(whole.devices, "; ")}
	return result, plan.describe(result, whole.figures, judged, whole.notes)
}

func traitsOf(f *finding.Finding) ([]shard.Trait, error) {
	options, optionsErr := finding.OptionsOf[Options](f.Request)
	figures, figuresErr := finding.FiguresOf[Figures](f)
	radius, file := options.start()
	start := "a file"
	if file == "" {
		start = "within ±" + finding.Short(radius, 17)
	}
	return []shard.Trait{
		{Differs: "gave its inputs other roles", Value: strings.Join(f.Request.Roles, ", "), Quoted: true},
		{Differs: "has another start", Value: start, Quoted: true},
		{Differs: "ran on a device with other arithmetic", Value: figures.Deviation, Quoted: true},
	}, cmp.Or(optionsErr, figuresErr)
}

// assembly is a whole run, as its shards are added.
type assembly struct {
	Plan
	figures        Figures
	set            draws.Set
	devices, notes []string
	// filed are the chains whose draws are yet to be read.
	filed []filedChain
}

func (a *assembly) add(p shard.Part) error {
	f, err := finding.FiguresOf[Figures](p.Finding)
	if err != nil {
		return p.Damaged(err)
	}
	carried, err := shard.CarryOf[carry](p)
	if err != nil {
		return err
	}
	own := a.Plan
	own.shard = p.Place
	numbers := own.ChainNumbers()
	if len(carried.Chains) != len(numbers) || !slices.EqualFunc(f.ByChain, numbers, func(c chainFigures, number int) bool { return c.Chain == number }) {
		return p.Damaged(errors.New("its chains are not its share"))
	}
	if p.Place.Index == 0 {
		a.figures.Backend, a.figures.Deviation, a.notes = f.Backend, f.Deviation, carried.Notes
	} else if !slices.Equal(carried.Names, a.set.Names()) {
		return p.Damaged(errors.New("it has other parameters than the first"))
	}
	// The shards ran side by side.
	if a.figures.Seconds = max(a.figures.Seconds, f.Seconds); !slices.Contains(a.devices, p.Device) {
		a.devices = append(a.devices, p.Device)
	}
	for i, number := range numbers {
		chain, kept := a.newChain(number, carried.Names), carried.Chains[i]
		a.figures.ByChain[number-1], a.set.Chains[number-1] = f.ByChain[i], &chain
		if name := f.ByChain[i].File; name != "" {
			a.filed = append(a.filed, filedChain{part: p, name: name, sum: kept.Sum, chain: &chain})
		} else if err := kept.unpack(&chain); err != nil {
			return p.Damaged(err)
		}
	}
	return nil
}
