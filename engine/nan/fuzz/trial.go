package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/ulpscope/ulpscope/engine/nan/fuzz/internal/printout"
	"github.com/ulpscope/ulpscope/engine/nan/internal/instrument"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// run is what one execution of the program did.
type run struct {
	exit     instrument.Outcome
	took     time.Duration
	lines    []string
	injected bool
	// kills has each site's first kill.
	kills   []recorder.Record
	reached []recorder.Record
}

func (f *fuzzer) execute(ctx context.Context, injection recorder.Injection, limit time.Duration) (*run, error) {
	folder, err := os.MkdirTemp("", "ulpscope-fuzz-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	config := recorder.Config{Log: filepath.Join(folder, "log"), PerSite: 1, MaxFrames: maxFrames, Injection: injection}
	var stdin io.Reader
	if f.Stdin != "" {
		file, err := os.Open(f.path(f.Stdin))
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		stdin = file
	}
	var stdout, stderr printout.Capture
	r, start := &run{}, time.Now()
	r.exit, err = f.program.Run(ctx, config, instrument.RunOptions{Stdin: stdin, Stdout: &stdout, Stderr: &stderr, Timeout: limit})
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	r.took, r.lines = time.Since(start), append(stdout.Lines(), stderr.Lines()...)
	return r, r.readLog(config.Log)
}

func (r *run) readLog(path string) error {
	log, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	killed := map[string]bool{}
	_, err = recorder.Scan(log, func(record *recorder.Record) {
		switch {
		case record.Type == recorder.Reached:
			r.reached = append(r.reached, *record)
		case record.Kind == recorder.Injected:
			r.injected = true
		case record.Type == recorder.Event && record.Kind == recorder.Kill && !killed[killKey(record)]:
			killed[killKey(record)], r.kills = true, append(r.kills, *record)
		}
	})
	return err
}

func killKey(r *recorder.Record) string { return r.Site + " " + string(r.Class) }

var signs = sync.OnceValue(func() (s struct{ stuck, crash, test, any *regexp.Regexp }) {
	s.stuck = regexp.MustCompile(`panic: test timed out|^fatal error: all goroutines are asleep|^\*\*\* Test killed`)
	s.crash = regexp.MustCompile(`^(panic|fatal error): |^signal: |^SIG[A-Z]+: |"Output":"(panic|fatal error): `)
	s.test = regexp.MustCompile(`_test\.go:\d+: \S`)
	s.any = regexp.MustCompile(`\S`)
	return s
})

// try injects at one site, and fills in what happened.
func (f *fuzzer) try(ctx context.Context, site *Site) error {
	injection := f.injection
	injection.At = site.Name
	r, err := f.execute(ctx, injection, f.limit)
	if err != nil {
		return err
	}
	change := f.usual.Compare(r.lines)
	if site.Outcome, site.Detail = f.judge(r, change); site.Outcome == Silent {
		if site.Outcome, site.Detail, err = f.confirm(ctx, injection, change); err != nil {
			return err
		}
	}
	for _, kill := range r.kills {
		// A kill that plain runs have too is not the injected value's, as far as can be told.
		if f.usualKills[killKey(&kill)] || !r.injected {
			continue
		}
		where := fmt.Sprintf("`%s` at %s", kill.Op, place(kill.Stack[0].File, kill.Stack[0].Line))
		site.Killed = cmp.Or(site.Killed, where)
		if site.Outcome == Unchanged && fooledTest(&kill) {
			site.Outcome, site.Killed = Silent, where
			site.Detail = fmt.Sprintf("the tests pass, since %s is %s", strings.Join(kill.Operands, " "+kill.Op+" "), kill.Result)
		}
	}
	site.Replay = f.given.replay(site, f.limit)
	return nil
}

// fooledTest recognises the likes of "if math.Abs(got-want) > tolerance", which a NaN passes.
func fooledTest(kill *recorder.Record) bool {
	return kill.Class == recorder.NaN && inTest(kill.Stack[0].File) && strings.ContainsAny(kill.Op, "<>")
}

func inTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// judge sorts one run. Its Silent is yet to be confirmed.
func (f *fuzzer) judge(r *run, change printout.Change) (Outcome, string) {
	s := signs()
	switch {
	case !r.injected:
		return Unclear, "this run didn't reach the site"
	case r.exit.TimedOut:
		return Hang, "still running after " + f.limit.String()
	case r.exit.Signal != "":
		return Crash, cmp.Or(change.Find(s.crash), "signal: "+r.exit.Signal)
	case r.exit.Succeeded():
	case change.Find(s.stuck) != "":
		return Hang, change.Find(s.stuck)
	case change.Find(s.crash) != "":
		return Crash, change.Find(s.crash)
	default:
		return Reported, cmp.Or(change.Find(s.test), change.Complaint(), change.NonFinite(), change.Find(s.any), fmt.Sprint("exit status ", r.exit.Status))
	}
	if line := change.Complaint(); line != "" {
		return Reported, line
	}
	if line := change.NonFinite(); line != "" {
		return Output, line
	}
	if change.None() {
		return Unchanged, ""
	}
	return Silent, ""
}

// confirm keeps the part of a change that comes again with the injection, and doesn't
// come without it. An order repeats by chance more easily than a value does.
func (f *fuzzer) confirm(ctx context.Context, injection recorder.Injection, first printout.Change) (Outcome, string, error) {
	// A survey pauses at the site as an injection does, which may be all that reorders goroutines.
	harmless := injection
	harmless.Survey = true
	change, rounds := first, 1
	if first.OnlyOrder() {
		rounds = 4
	}
	for ; rounds > 0 && !change.None(); rounds-- {
		again, err := f.execute(ctx, injection, f.limit)
		if err != nil {
			return "", "", err
		}
		control, err := f.execute(ctx, harmless, f.limit)
		if err != nil {
			return "", "", err
		}
		change = change.Shared(f.usual.Compare(again.lines)).Without(f.usual.Compare(control.lines))
	}
	switch {
	case !change.None():
		return Silent, change.String(), nil
	case first.OnlyOrder() || f.usual.Varying != "":
		return Unchanged, "", nil
	}
	return Unclear, first.String() + ", but not because of the injection alone", nil
}
