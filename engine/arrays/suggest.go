package arrays

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays/internal/compare"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
	"github.com/ulpscope/ulpscope/engine/internal/suggest"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// Suggest is [numdiff.Suggest] for arrays, each of which is taken as one column.
func Suggest(ctx context.Context, request finding.Request, env engine.Env, path string) (finding.Request, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return finding.Request{}, err
	}
	if env.Inputs == nil {
		env.Inputs = input.NewSet(input.Options{Dir: request.Dir, Keep: true})
		defer env.Inputs.Close() //nolint:errcheck // they were only read
	}
	under := func(rules *numdiff.Rules) (finding.Request, error) {
		options.Tolerance, options.Rules = numdiff.Tolerance{}, rules
		next, err := NewRequest(request.Inputs[0], request.Inputs[1], options)
		next.Dir = request.Dir
		return next, err
	}
	if _, err := newComparison(request); err != nil {
		return finding.Request{}, err
	}
	exact, err := under(nil)
	if err != nil {
		return finding.Request{}, err
	}
	plan, err := planFor(ctx, exact, env)
	if err != nil {
		return finding.Request{}, err
	}
	options.Ignore = nil
	trial, err := under(&numdiff.Rules{Path: path, Text: suggest.TOML(plan.Rules)})
	if err != nil {
		return finding.Request{}, err
	}
	source, proof, err := runToBrowse(ctx, trial, env)
	if err != nil {
		return finding.Request{}, err
	}
	defer source.close()
	file := suggest.File{Inputs: request.Inputs, Rules: plan.Rules, Verdict: proof.Verdict, Headline: proof.Headline}
	for _, r := range source.comparison.results {
		switch name := cmp.Or(r.Name, "The array"); {
		case r.State == Failed:
			why := cmp.Or(plan.Real[r.Name], "up to rel "+finding.Short(float64(r.MaxRel), 2))
			file.Real = append(file.Real, fmt.Sprintf("%s, in %s: %s.", name, finding.Plural(r.Failing, "place"), why))
		case r.State.Status() == finding.Failing:
			file.Real = append(file.Real, fmt.Sprintf("%s: %s.", name, r.State))
		}
	}
	file.Real = suggest.Abridge(file.Real, "array")
	return under(&numdiff.Rules{Path: path, Text: file.Text(), Suggested: true, LooksReal: file.Real})
}

// runToBrowse compares, and gives a source that must be closed.
func runToBrowse(ctx context.Context, request finding.Request, env engine.Env) (source *Source, found *finding.Finding, err error) {
	env.Browse = func(given any) { source, _ = given.(*Source) }
	found, err = Run(ctx, request, env)
	return source, found, err
}

func (s *Source) close() {
	s.pair.close()
	for _, file := range s.comparison.files {
		file.Close()
	}
}

// planFor surveys the arrays that differ under a request with no tolerance. Those that it ignores get a rule.
func planFor(ctx context.Context, exact finding.Request, env engine.Env) (suggest.Plan, error) {
	source, _, err := runToBrowse(ctx, exact, env)
	if err != nil {
		return suggest.Plan{}, err
	}
	defer source.close()
	survey := suggest.Survey{Stored: true}
	var ignored []string
	byName := func(x, y *result) int { return cmp.Compare(x.Name, y.Name) }
	for _, r := range slices.SortedFunc(slices.Values(source.comparison.results), byName) {
		column := survey.Column(r.Name) // even if it is equal, so that no wildcard takes it in
		if r.flagged {
			ignored = append(ignored, rulebook.QuoteLabel(r.Name))
		}
		if r.State != Failed {
			survey.Add(column, suggest.Result, &suggest.Pair{}, nil)
		} else if err := source.survey(ctx, r, &survey, column); err != nil {
			return suggest.Plan{}, err
		}
	}
	plan := survey.Plan()
	if ignored != nil {
		plan.Rules = append(plan.Rules, &rulebook.Rule{Labels: ignored, Ignore: true, Reason: "Given with --ignore."})
	}
	return plan, nil
}

func (s *Source) survey(ctx context.Context, r *result, survey *suggest.Survey, column *suggest.Column) error {
	if err := s.prepare(ctx, r.Name); err != nil {
		return err
	}
	var raw [2][]byte
	var p compare.Pair
	quote := func() (suggest.Example, []byte) {
		e := r.element(&p)
		return suggest.Example{Line: p.Position + 1, Element: e.Place(), A: e.A, B: e.B}, nil
	}
	for start := int64(0); start < r.Compared && ctx.Err() == nil; start += compare.Block {
		count := int(min(compare.Block, r.Compared-start))
		for side, array := range s.pair {
			raw[side] = slices.Grow(raw[side][:0], count*array.Type.Size)[:count*array.Type.Size]
			if err := array.Read(raw[side], start); err != nil {
				return err
			}
		}
		for i := range count {
			p.Position = start + int64(i)
			for side, t := range r.judge.Types {
				copy(p.Raw[side][:t.Size], raw[side][i*t.Size:])
			}
			pair := r.judge.Survey(p.Raw[0][:], p.Raw[1][:], &p.Judgement)
			survey.Add(column, suggest.Result, &pair, quote)
		}
	}
	return ctx.Err()
}
