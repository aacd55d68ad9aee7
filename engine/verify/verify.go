package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/leapfrog"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
	"github.com/ulpscope/ulpscope/engine/internal/sampling"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/trajectory"
)

// run is one carrying out of a request.
type run struct {
	options Options
	plan    sampling.Plan
	request finding.Request
	env     engine.Env
	model   *model.Loaded
	sides   [2]*model.Side
	chains  [2]chains
	// preface starts the headline.
	preface string
	// acquitted says that parity failed, and that a has the bits of b from b's seed.
	acquitted bool
}

// Run is an [engine.RunFunc], and hands env.Browse the probe's *[finding.Finding] while the chains run, and then a [*Source].
// It writes files if the options name a folder.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	r, err := newRun(ctx, request, env)
	if err != nil {
		return nil, err
	}
	return r.verify(ctx)
}

func newRun(ctx context.Context, request finding.Request, env engine.Env) (*run, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	plan, targets, err := options.parse()
	if err != nil {
		return nil, err
	}
	m, err := model.Load(ctx, request, env.Inputs)
	if err != nil {
		return nil, err
	}
	r := &run{options: options, plan: plan, request: request, env: env, model: m}
	for i, target := range targets {
		if target.Vulkan && options.StandIn && !hasDevice(ctx, target.Device) {
			target = model.Target{Variant: target.Variant}
			r.preface += fmt.Sprintf("There is no Vulkan device here, so %v stands in for %v. ", target, targets[i])
		}
		r.sides[i] = m.On(target)
	}
	return r, cmp.Or(r.checkSize(), r.checkEarlier())
}

func hasDevice(ctx context.Context, name string) bool {
	devices, err := vk.List(ctx)
	if err != nil {
		return false
	}
	device, err := vk.Choose(devices, name)
	_, hasFloat64 := device.Floats[64]
	return err == nil && hasFloat64
}

func (r *run) verify(ctx context.Context) (_ *finding.Finding, err error) {
	started := time.Now()
	pair, err := leapfrog.Open(ctx, r.sides[0], r.sides[1])
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, pair.Close()) }()
	f := Figures{Backends: [2]string{r.sides[0].String(), r.sides[1].String()}}
	if f.Probe, err = r.probe(ctx, pair); err != nil {
		return nil, err
	}
	if r.env.Browse != nil {
		r.env.Browse(f.Probe)
	}
	switch err := r.sample(ctx); {
	case err == nil:
		if err := r.judgeChains(ctx, pair, &f); err != nil {
			return nil, err
		}
	case ctx.Err() != nil || f.Probe.Verdict != finding.Fail:
		return nil, err
	default:
		// A backend that is known to be wrong may well fail to sample, and the probe is the answer.
		notRun := func(kind string) *finding.Finding {
			return &finding.Finding{Kind: kind, Verdict: finding.Inconclusive, Headline: "Not run: " + err.Error() + ".", Request: finding.Request{Kind: kind}}
		}
		f.Determinism, f.Trajectory, f.Parity = notRun(DeterminismKind), notRun(trajectory.Kind), notRun(parity.Kind)
	}
	f.Seconds = time.Since(started).Seconds()
	return r.finding(f, pair.OneBackend())
}

func (r *run) probe(ctx context.Context, pair *leapfrog.Pair) (*finding.Finding, error) {
	at, err := nuts.Start(ctx, r.plan.Settings(ctx, r.model), r.plan.ChainNumbers()[0], r.sides[0].Plain().Definition())
	if err != nil {
		return nil, r.model.ExplainStart(ctx, err, sampling.StartAdvice)
	}
	result, err := pair.Probe(ctx, leapfrog.Course{At: at}, true)
	if err != nil {
		return nil, err
	}
	result.Kind = probe.Kind
	result.Request, err = probe.NewRequest(r.request.Inputs[0], probe.Options{
		Data: r.plan.Data, Backends: r.sides[0].String() + "," + r.sides[1].String(),
		AllowRounding: true, At: strings.ReplaceAll(strings.Trim(fmt.Sprint(at), "[]"), " ", ","),
	})
	if result.Request.Dir = r.request.Dir; len(at) > maxNames {
		result.Request = finding.Request{Kind: probe.Kind} // nobody would type it
	}
	return result, err
}

func (r *run) judgeChains(ctx context.Context, pair *leapfrog.Pair, f *Figures) (err error) {
	source := &Source{run: r}
	if f.Determinism, err = r.determinism(); err != nil {
		return err
	}
	if f.Trajectory, source.trajectory, err = r.sameSeed(ctx, pair); err != nil {
		return err
	}
	var sets [2]parity.Chains
	for i, c := range r.chains {
		sets[i] = parity.Chains{Name: fmt.Sprintf("%v from seed %d", r.sides[i], c.all.Seed), Set: c.all.Set()}
	}
	f.Parity, err = parity.Compare(ctx, sets[0], sets[1], parity.Options{Contract: r.options.Contract}, engine.Env{Browse: func(s any) { source.parity = s }})
	if err == nil && f.Parity.Verdict == finding.Fail && SameSeedOf(f.Trajectory).FirstDifference == 0 {
		err = r.tryToAcquit(ctx, f.Parity)
	}
	if err == nil && r.env.Browse != nil {
		r.env.Browse(source)
	}
	return err
}

// tryToAcquit draws b's chains again on a. If they have the same bits, then what parity
// found lies between the two seeds, and would be the same with one backend on both sides.
func (r *run) tryToAcquit(ctx context.Context, result *finding.Finding) error {
	theirs := r.chains[1].all
	plan := theirs.Plan
	plan.Output = ""
	ours, err := sampling.Draw(ctx, sampling.Job{Plan: plan, Request: r.request, Side: r.sides[0], Progress: r.env.Progress})
	if err != nil || !slices.Equal(ours.Digests(), theirs.Digests()) {
		return err
	}
	result.Evidence.Notes = slices.Insert(result.Evidence.Notes, 0,
		fmt.Sprintf("Between seeds %d and %d, the test says: %s More --draws would tell chance from slow mixing.", r.plan.Seed, plan.Seed, result.Headline))
	result.Verdict, result.Headline = finding.Pass, fmt.Sprintf(
		"The backends agree: from seed %d, %v has the bits of %v in %s. So the test's alarm between seeds %d and %d is chance or slow mixing.",
		plan.Seed, r.sides[0], r.sides[1], finding.Plural(int64(len(plan.ChainNumbers())), "chain"), r.plan.Seed, plan.Seed)
	r.acquitted = true
	return nil
}

func (r *run) finding(f Figures, oneBackend bool) (*finding.Finding, error) {
	result := &finding.Finding{
		Kind: Kind, Request: r.request, Inputs: r.model.Inputs, Device: f.Probe.Device,
		Children: []*finding.Finding{f.Probe, f.Determinism, f.Trajectory, f.Parity},
	}
	result.Verdict = finding.Worst(f.Probe.Verdict, f.Determinism.Verdict, f.Trajectory.Verdict, f.Parity.Verdict)
	result.Headline = r.preface + r.headline(&f, result, oneBackend)
	result.Evidence.Notes = slices.Clone(r.model.Notices)
	if f.Parity.Verdict == finding.Fail && f.Probe.Verdict == finding.Pass && f.Trajectory.Verdict == finding.Pass && f.Determinism.Verdict == finding.Pass {
		result.Evidence.Notes = append(result.Evidence.Notes, "Only parity fails, which chance or slow mixing can also cause; try another --seed, or more --draws.")
	}
	result.Evidence.Facts = r.facts(&f)
	for _, axis := range []**finding.Finding{&f.Probe, &f.Determinism, &f.Trajectory, &f.Parity} {
		brief := **axis
		brief.Evidence, *axis = finding.Evidence{}, &brief
	}
	err := cmp.Or(trim(f.Trajectory, func(t *trajectory.Figures) { t.Kept = nil }), trim(f.Parity, func(p *parity.Figures) { p.Shapes = nil }))
	return result, cmp.Or(err, result.SetFigures(f))
}

// trim leaves a finding only the figures that are in T, less what only a pane needs.
func trim[T any](f *finding.Finding, drop func(*T)) error {
	figures, err := finding.FiguresOf[T](f)
	if err != nil || len(f.Figures) == 0 {
		return err
	}
	drop(&figures)
	return f.SetFigures(figures)
}

func (r *run) headline(f *Figures, whole *finding.Finding, oneBackend bool) string {
	both := f.Backends[0] + " and " + f.Backends[1]
	axes := [...]string{"the probe", "determinism", "the same-seed trajectory", "parity"}
	worst := slices.IndexFunc(whole.Children, func(axis *finding.Finding) bool { return axis.Verdict == whole.Verdict })
	switch {
	case whole.Verdict == finding.Fail:
		return fmt.Sprintf("%s fail on %s. %s", both, axes[worst], whole.Children[worst].Headline)
	case oneBackend:
		return f.Backends[0] + " was compared with itself, which shows only that it repeats. Name two backends."
	case whole.Verdict != finding.Pass && whole.Children[worst] != f.Parity:
		return fmt.Sprintf("For %s, %s is inconclusive. %s", both, axes[worst], whole.Children[worst].Headline)
	}
	s := SameSeedOf(f.Trajectory)
	if whole.Verdict != finding.Pass {
		known := "differ only by rounding"
		if s.FirstDifference == 0 {
			known = "give the same bits from one seed"
		}
		return fmt.Sprintf("%s %s, but parity is inconclusive. %s", both, known, f.Parity.Headline)
	}
	if r.acquitted {
		return both + " agree: the same bits from each of two seeds."
	}
	if s.FirstDifference == 0 {
		return both + " agree: the same bits from one seed, and the same posterior from two."
	}
	cause := ""
	if o := s.Descents[0].Operation; o != nil {
		cause = fmt.Sprintf(" in %v", o)
	}
	return fmt.Sprintf("%s draw the same posterior. From one seed they part at iteration %s, through rounding%s.", both, finding.Count(s.FirstDifference), cause)
}

func (r *run) facts(f *Figures) []finding.Fact {
	// The probe's first two say what the sides ran on.
	facts := slices.Clone(f.Probe.Evidence.Facts[:len(r.sides)])
	facts = append(facts, finding.Fact{Label: "Work", Value: fmt.Sprintf("%s a side, of %s after %s of warm-up, in %s s",
		finding.Plural(int64(len(r.plan.ChainNumbers())), "chain"), finding.Plural(int64(r.plan.Draws), "draw"),
		finding.Count(r.plan.Warmup), finding.Short(f.Seconds, 3))})
	if r.plan.Output != "" && r.chains[1].all != nil {
		facts = append(facts, finding.Fact{Label: "Draws", Value: r.chains[0].all.Output + " and " + r.chains[1].all.Output})
	}
	return facts
}
