package fuzz

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/fuzz/internal/printout"
	"github.com/ulpscope/ulpscope/engine/nan/internal/instrument"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

const (
	// plainRuns are made with no injection, to find the sites and to learn what varies by itself.
	plainRuns = 3
	// plainLimit is for those, unless a limit is given.
	plainLimit = 30 * time.Minute
	leastLimit = 5 * time.Second
	maxFrames  = 16
)

// runner is a program that has been built for injection.
type runner interface {
	Run(context.Context, recorder.Config, instrument.RunOptions) (instrument.Outcome, error)
}

type fuzzer struct {
	settings
	given   Options
	dir     string
	program runner
	// source identifies the code that was built.
	source string
	notes  []string

	// What the plain runs showed.
	sites      []Site
	usual      *printout.Model
	usualKills map[string]bool
	limit      time.Duration
}

// Run is an engine.RunFunc. It builds and runs the request's program.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	f, err := newFuzzer(request)
	if err != nil {
		return nil, err
	}
	program, err := instrument.Build(ctx, instrument.Options{Command: f.Command, Dir: request.Dir})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	if f.source, err = program.SourceDigest(ctx); err != nil {
		return nil, err
	}
	f.program = program
	if gaps := program.Gaps; len(gaps) > 0 {
		f.notes = append(f.notes, fmt.Sprintf("Code that is not tracked was not tried, such as %s in %s; nan run lists it all.", gaps[0].Reason, gaps[0].Package))
	}
	return f.fuzz(ctx, request, env)
}

func newFuzzer(request finding.Request) (*fuzzer, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	f := &fuzzer{given: options}
	if f.settings, err = options.resolve(); err != nil {
		return nil, err
	}
	f.dir, err = filepath.Abs(request.Dir)
	return f, err
}

func (f *fuzzer) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.dir, name)
}

func (f *fuzzer) fuzz(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	if env.Progress == nil {
		env.Progress = func(engine.Progress) {}
	}
	if err := f.survey(ctx, env); err != nil {
		return nil, err
	}
	var names []string
	for _, site := range f.sites {
		names = append(names, site.Name)
	}
	figures := Figures{
		Value: f.Value, Found: int64(len(f.sites)), Digest: digest(names), Shard: f.shard.String(),
		Varying: brief(f.usual.Varying), PlainNaN: brief(f.usual.NaN), Mute: f.usual.Mute,
	}
	state, err := f.openState(figures.Digest)
	if err != nil {
		return nil, err
	}
	defer state.close()
	var untried []Site
	for i, site := range f.sites {
		if f.shard.Skip(int64(i)) > 0 {
			continue
		}
		if saved, ok := state.saved[site.Name]; ok {
			figures.Sites = append(figures.Sites, saved)
		} else {
			untried = append(untried, site)
		}
	}
	figures.Resumed = int64(len(figures.Sites))
	if f.Limit > 0 && len(untried) > f.Limit {
		figures.Untried, untried = int64(len(untried)-f.Limit), untried[:f.Limit]
	}
	if err := f.tryAll(ctx, untried, figures.Resumed, state, env); err != nil {
		return nil, err
	}
	figures.Sites = append(figures.Sites, untried...)
	figures.Tried, figures.Outcomes = int64(len(figures.Sites)), map[Outcome]int64{}
	for _, outcome := range Outcomes() {
		figures.Outcomes[outcome] = 0
	}
	for _, site := range figures.Sites {
		figures.Outcomes[site.Outcome]++
	}
	if figures.Untried == 0 && f.State == "" {
		state.remove() // the next session may have other input, which nothing here would show
	}
	result, err := describe(request, figures, f.notes)
	if err == nil {
		result.Carry, err = f.carry()
	}
	return result, err
}

// survey runs the program as it is.
func (f *fuzzer) survey(ctx context.Context, env engine.Env) error {
	var printed [][]string
	reached := map[string]Site{}
	f.usualKills, f.limit = map[string]bool{}, leastLimit
	for i := range plainRuns {
		env.Progress(engine.Progress{Done: int64(i), Total: plainRuns, Unit: "plain run"})
		// Only the first lists the sites, which is slower.
		injection, slack := recorder.Injection{}, 10
		if i == 0 {
			injection, slack = f.injection, 3
			injection.Survey = true
		}
		r, err := f.execute(ctx, injection, cmp.Or(f.timeout, plainLimit))
		if err != nil {
			return err
		}
		if !r.exit.Succeeded() {
			return f.plainFailure(r)
		}
		printed, f.limit = append(printed, r.lines), max(f.limit, (time.Duration(slack)*r.took).Round(time.Second))
		for _, kill := range r.kills {
			f.usualKills[killKey(&kill)] = true
		}
		for _, record := range r.reached {
			// Of several test programs that reach a site, any may be the first.
			if site := siteOf(&record); reached[site.Name].Name == "" || fmt.Sprint(site.Stack) < fmt.Sprint(reached[site.Name].Stack) {
				reached[site.Name] = site
			}
		}
	}
	f.usual, f.limit = printout.Learn(printed, f.ignore), cmp.Or(f.timeout, f.limit)
	f.sites = slices.SortedFunc(maps.Values(reached), inSourceOrder)
	if tested := slices.DeleteFunc(slices.Clone(f.sites), func(s Site) bool { return inTest(s.File) }); len(tested) > 0 {
		f.sites = tested
	}
	return nil
}

func (f *fuzzer) plainFailure(r *run) error {
	if r.exit.TimedOut {
		return fmt.Errorf("the program takes over %s with nothing injected; raise --timeout", cmp.Or(f.timeout, plainLimit))
	}
	text := fmt.Sprintf("the program fails with nothing injected (%s), so no failure could be put down to an injection",
		cmp.Or(r.exit.Signal, fmt.Sprint("exit status ", r.exit.Status)))
	change := printout.Learn([][]string{nil}, nil).Compare(r.lines)
	if line := cmp.Or(change.Find(signs().crash), change.Find(signs().test), change.Complaint(), change.Find(signs().any)); line != "" {
		text += ": " + finding.Visible(line)
	}
	return errors.New(text)
}

func siteOf(r *recorder.Record) Site {
	site := Site{Name: r.Site, File: r.Stack[0].File, Line: r.Stack[0].Line, Function: r.Stack[0].Func, Op: r.Op}
	for _, frame := range r.Stack[:min(len(r.Stack), maxFrames)] {
		site.Stack = append(site.Stack, Frame{Function: frame.Func, File: frame.File, Line: frame.Line})
	}
	return site
}

// inSourceOrder goes by names, so that every machine shares out the sites alike.
func inSourceOrder(a, b Site) int {
	fileA, _, _ := strings.Cut(a.Name, ":")
	fileB, _, _ := strings.Cut(b.Name, ":")
	return cmp.Or(cmp.Compare(fileA, fileB), cmp.Compare(a.Line, b.Line), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
}

func (f *fuzzer) tryAll(ctx context.Context, sites []Site, done int64, state *state, env engine.Env) error {
	total := done + int64(len(sites))
	env.Progress(engine.Progress{Done: done, Total: total, Unit: "site"})
	var mu sync.Mutex
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(f.Jobs)
	for i := 0; i < len(sites) && running.Err() == nil; i++ {
		group.Go(func() error {
			if err := f.try(running, &sites[i]); err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			env.Progress(engine.Progress{Done: done, Total: total, Unit: "site"})
			return state.add(&sites[i])
		})
	}
	err := group.Wait()
	if ctx.Err() == nil {
		return err
	}
	if state.file == nil {
		return context.Cause(ctx)
	}
	return fmt.Errorf("%w after %d of %s; the same command goes on from there", context.Cause(ctx), done, finding.Plural(total, "site"))
}

func digest(parts ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func brief(line string) string {
	const most = 100
	if runes := []rune(strings.TrimSpace(line)); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return strings.TrimSpace(line)
}
