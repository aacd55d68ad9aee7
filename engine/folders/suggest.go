package folders

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders/internal/tree"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
	"github.com/ulpscope/ulpscope/engine/internal/suggest"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// mostSuggested bounds the files that get rules of their own. Nobody would read more.
const mostSuggested = 1000

// Suggest is [numdiff.Suggest] for each pair of texts or arrays that differs. A rule
// names the files that need just that rule, so that one file's noise loosens no other.
func Suggest(ctx context.Context, request finding.Request, env engine.Env, path string) (finding.Request, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return finding.Request{}, err
	}
	if options.Shard != "" {
		return finding.Request{}, errors.New("rules can't be suggested for a shard; leave out --shard")
	}
	surveyed := options
	options.Tolerance, options.Ignore = numdiff.Tolerance{}, nil
	try := func(rules *numdiff.Rules) (*finding.Finding, []File, error) {
		options.Rules = rules
		return failingUnder(ctx, request, options, env)
	}
	_, failing, err := try(nil)
	if err != nil {
		return finding.Request{}, err
	}
	rules, reasons, err := suggestForEach(ctx, request, surveyed, failing, env)
	if err != nil {
		return finding.Request{}, err
	}
	proof, failing, err := try(&numdiff.Rules{Path: path, Text: suggest.TOML(rules)})
	if err != nil {
		return finding.Request{}, err
	}
	file := suggest.File{Inputs: request.Inputs, Rules: rules, Verdict: proof.Verdict, Headline: proof.Headline}
	for _, f := range failing {
		why := f.Headline
		if listed := reasons[f.Name]; listed != nil {
			why = strings.Join(listed[:min(len(listed), 2)], " ")
		}
		file.Real = append(file.Real, f.Name+": "+why)
	}
	file.Real = suggest.Abridge(file.Real, "file")
	options.Rules = &numdiff.Rules{Path: path, Text: file.Text(), Suggested: true, LooksReal: file.Real}
	if len(options.Rules.Text) > rulebook.MostBytes {
		return finding.Request{}, errors.New("the rules for these folders would be over 1 MiB; choose fewer files with --include")
	}
	return WithOptions(request, options)
}

// failingUnder compares a request's folders under other options, and lists the files that fail, worst first.
func failingUnder(ctx context.Context, request finding.Request, options Options, env engine.Env) (*finding.Finding, []File, error) {
	request, err := WithOptions(request, options)
	if err != nil {
		return nil, nil, err
	}
	found, err := Run(ctx, request, engine.Env{Progress: env.Progress})
	if err != nil {
		return nil, nil, err
	}
	figures, err := finding.FiguresOf[Figures](found)
	return found, slices.DeleteFunc(figures.Files, func(f File) bool { return f.Verdict != finding.Fail }), err
}

// suggestForEach gives the rules for the failing files, and by name what looks real in them.
func suggestForEach(ctx context.Context, request finding.Request, options Options, failing []File, env engine.Env) ([]*rulebook.Rule, map[string][]string, error) {
	failing = slices.DeleteFunc(failing, func(f File) bool { return f.Form != Text && f.Form != Array })
	if len(failing) > mostSuggested {
		return nil, nil, fmt.Errorf("%s differ, and rules are suggested for at most %s; choose typical ones with --include, and widen their rules' globs",
			finding.Plural(int64(len(failing)), "file"), finding.Count(mostSuggested))
	}
	slices.SortFunc(failing, func(x, y File) int { return strings.Compare(x.Name, y.Name) })
	c := &comparer{request: request, options: options}
	var all []*rulebook.Rule
	alike, reasons := map[string]*rulebook.Rule{}, map[string][]string{}
	for i, f := range failing {
		own, err := c.suggestFor(ctx, f)
		if err != nil {
			return nil, nil, err
		}
		reasons[f.Name] = own.LooksReal
		rules, err := rulebook.Parse(own.Text, func(rulebook.Tolerance) error { return nil })
		if err != nil {
			return nil, nil, err
		}
		for _, rule := range rules {
			key := rule.Selects() + "\n" + rule.Does()
			if alike[key] == nil {
				alike[key], all = rule, append(all, rule)
			} else if len(alike[key].Files) == 1 {
				alike[key].Reason = "In the first of these files: " + alike[key].Reason
			}
			alike[key].Files = append(alike[key].Files, rulebook.GlobFor(f.Name))
		}
		if env.Progress != nil {
			env.Progress(engine.Progress{Done: int64(i + 1), Total: int64(len(failing))})
		}
	}
	return all, reasons, nil
}

func (c *comparer) suggestFor(ctx context.Context, f File) (*numdiff.Rules, error) {
	request, err := c.requestFor(tree.Pair{Name: f.Name, Sides: [2]tree.Node{{Kind: tree.File}, {Kind: tree.File}}}, f.Form)
	if err != nil {
		return nil, err
	}
	forForm := numdiff.Suggest
	if f.Form == Array {
		forForm = arrays.Suggest
	}
	if request, err = forForm(ctx, request, engine.Env{}, numdiff.RulesName); err != nil {
		return nil, err
	}
	rules, _ := numdiff.RulesOf(request)
	return rules, nil
}
