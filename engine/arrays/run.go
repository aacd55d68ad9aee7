// Package arrays compares NumPy's .npy and .npz files, and raw binary data,
// element by element. It takes the diff's tolerances and rules, counts ULPs in
// the stored type, and says where in an array the differences gather.
//
// Make a request with [NewRequest] or [FromDiff], and carry it out with [Run].
// The finding's figures are a [Figures]. A [Source] gives elements for browsing.
package arrays

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays/internal/compare"
	"github.com/ulpscope/ulpscope/engine/arrays/internal/stored"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/parallel"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// workers is a variable so that tests can ask for more.
var workers = func() int { return parallel.Cores(16) }

// comparison is one run.
type comparison struct {
	Options
	env    engine.Env
	files  [2]*stored.File
	ignore []*regexp.Regexp
	uses   []numdiff.RuleUse

	progress engine.Progress
	results  []*result
	total    *compare.Tally
}

// Run compares the request's two inputs. It is an [engine.RunFunc], and hands
// env.Browse a [*Source]. The result is the same for any number of cores.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	c, err := newComparison(request)
	if err != nil {
		return nil, err
	}
	if err := runenv.CheckBrowsing(env); err != nil {
		return nil, err
	}
	defer runenv.OwnInputs(&env, request)()
	c.env = env
	inputs, err := env.Inputs.OpenAll(ctx, request.Inputs...)
	if err != nil {
		return nil, err
	}
	layouts, err := c.Raw.layouts()
	if err != nil {
		return nil, err
	}
	for side, in := range inputs {
		if c.files[side], err = stored.Open(ctx, env.Inputs, in, layouts[side]); env.Browse == nil || err != nil {
			defer c.files[side].Close()
		}
		if err != nil {
			return nil, err
		}
	}
	if err := c.compareAll(ctx, request.Inputs); err != nil {
		return nil, err
	}
	if env.Browse != nil {
		env.Browse(&Source{comparison: c})
	}
	figures := c.figures()
	found := &finding.Finding{
		Kind: Kind, Verdict: c.verdict(), Headline: c.headline(), Request: request,
		Inputs: []finding.Input{inputs[0].Info(), inputs[1].Info()}, Evidence: c.evidence(&figures),
	}
	return found, found.SetFigures(figures)
}

func newComparison(request finding.Request) (*comparison, error) {
	if len(request.Inputs) != 2 {
		return nil, fmt.Errorf("diff compares two inputs, not %d", len(request.Inputs))
	}
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	// A request may come from a session, unchecked.
	if _, err := numdiff.NewRequest(request.Inputs[0], request.Inputs[1], options.Options); err != nil {
		return nil, err
	}
	c := &comparison{Options: options, total: compare.NewTally()}
	for _, text := range options.Ignore {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return nil, fmt.Errorf("ignore: %w", err)
		}
		c.ignore = append(c.ignore, pattern)
	}
	c.uses, err = options.RuleUses()
	return c, err
}

func (c *comparison) compareAll(ctx context.Context, inputs []string) error {
	results, err := c.match(inputs)
	if err != nil {
		return err
	}
	for _, r := range results {
		c.progress.Total += c.files[0].Size(r.Name)
	}
	for _, r := range results {
		done := c.progress.Done + c.files[0].Size(r.Name)
		if err := c.settle(ctx, r); err != nil {
			return err
		}
		c.progress.Done = done
		c.keep(r)
	}
	c.rank()
	return ctx.Err()
}

// match pairs the members of archives by name, in a's order. A lone array goes with an archive's only member.
func (c *comparison) match(inputs []string) ([]*result, error) {
	for side, file := range c.files {
		if other := c.files[1-side]; file.Form == stored.NPZ && (other.Form == stored.NPY || other.Form == stored.Raw) {
			if len(file.Names) != 1 {
				return nil, fmt.Errorf("%s holds %s and %s is a single one, so there is no telling which to compare; save both the same way",
					inputs[side], finding.Plural(len(file.Names), "array"), inputs[1-side])
			}
			return []*result{{Array: Array{Name: file.Names[0]}}}, nil
		}
	}
	var results []*result
	byName := map[string]*result{}
	for _, name := range c.files[0].Names {
		byName[name] = &result{Array: Array{Name: name, State: OnlyInA}}
		results = append(results, byName[name])
	}
	for _, name := range c.files[1].Names {
		if r := byName[name]; r != nil {
			r.State = ""
		} else {
			results = append(results, &result{Array: Array{Name: name, State: OnlyInB}})
		}
	}
	return results, nil
}

// settle applies the rules to one name, and compares its arrays if they ask for that.
func (c *comparison) settle(ctx context.Context, r *result) error {
	ruling, err := c.RulingFor(r.Name)
	if err != nil {
		return err
	}
	r.Rule, r.countsDigits = ruling.Rule, ruling.LastDigit != ""
	r.flagged = r.Name != "" && slices.ContainsFunc(c.ignore, func(pattern *regexp.Regexp) bool { return pattern.MatchString(r.Name) })
	if ruling.Ignore || r.flagged {
		r.State = Ignored
	} else if err := c.compareOne(ctx, r, ruling.Tolerance); err != nil {
		return err
	}
	for i := range c.uses {
		use := &c.uses[i]
		if slices.Contains(ruling.Matched, use.Line) {
			use.Matched++
		}
		if use.Line == ruling.Rule {
			use.Numbers, use.Failing = use.Numbers+r.Compared, use.Failing+r.Failing
		}
	}
	return nil
}

func (c *comparison) compareOne(ctx context.Context, r *result, tolerance numdiff.Tolerance) error {
	if r.State != "" && r.Name != "" {
		return nil // one side lacks it, so whatever it holds, that is the result
	}
	pair, err := c.open(ctx, r)
	defer pair.close()
	if err != nil {
		return err
	}
	r.A, r.B = layoutOf(pair[0]), layoutOf(pair[1])
	if r.State == "" && !slices.Equal(r.A.Shape, r.B.Shape) {
		r.State = ShapeMismatch
	}
	if r.State != "" {
		return pair.each(func(a *stored.Array) error { return a.Finish(ctx) })
	}
	if r.Fortran, err = pair.align(ctx); err != nil {
		return err
	}
	limits, err := compare.NewLimits(tolerance, c.FailOnNaN)
	if err != nil {
		return err
	}
	r.judge = compare.NewJudge(limits, pair.types())
	size := int64(pair[0].Type.Size)
	if c.files[0].Form != stored.NPZ {
		c.progress.Total = pair[0].Len() * size
	}
	scan := compare.Scan{Arrays: pair, Judge: r.judge, Order: r.order(), Done: func(block, count int64, highest compare.Level) {
		if c.env.Browse != nil {
			r.blocks = append(r.blocks, make([]compare.Level, max(0, block+1-int64(len(r.blocks))))...)
			r.blocks[block] = highest
		}
		if c.progress.Done += count * size; c.env.Progress != nil {
			c.env.Progress(c.progress)
		}
	}}
	tally, err := scan.Run(ctx, workers())
	if err == nil {
		r.take(tally)
		c.total.AddFigures(tally)
	}
	return err
}

func (c *comparison) verdict() finding.Verdict {
	switch {
	case slices.ContainsFunc(c.results, func(r *result) bool { return r.State.Status() == finding.Failing }):
		return finding.Fail
	case c.total.Compared == 0:
		return finding.Inconclusive
	}
	return finding.Pass
}
