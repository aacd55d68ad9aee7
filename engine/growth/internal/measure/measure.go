// Package measure runs a command at several sizes, and counts a number that it prints, its instructions or its time.
package measure

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth/internal/fit"
	"github.com/ulpscope/ulpscope/engine/growth/internal/read"
	"github.com/ulpscope/ulpscope/engine/internal/family"
)

// Placeholder stands for the size in a command.
const Placeholder = "{n}"

// Meter says what is counted.
type Meter string

// The meters. Instructions is Perf where that works, and otherwise Valgrind.
const (
	Output       Meter = "output"
	Time         Meter = "time"
	Instructions Meter = "instructions"
	Perf         Meter = "perf"
	Valgrind     Meter = "valgrind"
)

// Plan says what to run.
type Plan struct {
	Command []string
	// Dir is where it runs. Empty is the current folder.
	Dir    string
	Sizes  []int64
	Repeat int
	Meter  Meter
	// Pattern, if set, finds the number in the output: its first group, or else the whole match.
	Pattern *regexp.Regexp
	// Timeout is the limit for one run.
	Timeout  time.Duration
	Progress func(done, total int64)
}

var errTimeout = errors.New("timed out")

// Run goes through the sizes in rounds, so that a busy moment doesn't fall on all the runs of
// one. A run that passes the time limit ends the list of sizes. Any other failure is an error.
func Run(ctx context.Context, plan Plan) (*read.Data, error) {
	folder, err := os.MkdirTemp("", "ulpscope-growth-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // only the counters' files are in it
	r := runner{Plan: plan, folder: folder}
	if err := r.chooseMeter(ctx); err != nil {
		return nil, err
	}
	series := read.Series{Timed: r.Meter == Time, Unit: map[Meter]string{Time: "seconds", Perf: "instructions", Valgrind: "instructions"}[r.Meter]}
	data, sizes := &read.Data{}, plan.Sizes
	if r.Meter == Perf || r.Meter == Valgrind {
		data.Notes = append(data.Notes, fmt.Sprintf("Instructions were counted by %s, outside the kernel.", r.Meter))
	}
	for round := range plan.Repeat {
		for i := 0; i < len(sizes); i++ {
			plan.Progress(int64(round*len(sizes)+i), int64(plan.Repeat*len(sizes)))
			cost, err := r.measure(ctx, sizes[i])
			if errors.Is(err, errTimeout) && i > 0 {
				data.Notes = append(data.Notes, fmt.Sprintf("The run at size %s was stopped after %s, and no larger one followed. Raise --timeout, or measure smaller sizes.", finding.Count(sizes[i]), plan.Timeout))
				data.Unfinished, sizes = true, sizes[:i]
				break
			}
			sample := fit.Sample{N: float64(sizes[i]), Cost: cost}
			if err == nil {
				err = sample.Check()
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", finding.Request{Command: r.words(sizes[i])}.CommandLine(), err)
			}
			series.Samples = append(series.Samples, sample)
		}
	}
	data.Series = []read.Series{series}
	return data, nil
}

type runner struct {
	Plan
	folder string
}

func (r runner) words(n int64) []string {
	words := make([]string, len(r.Command))
	for i, word := range r.Command {
		words[i] = strings.ReplaceAll(word, Placeholder, strconv.FormatInt(n, 10))
	}
	return words
}

func (r runner) measure(ctx context.Context, n int64) (float64, error) {
	words := r.words(n)
	// Under a counter, a missing program would look like the counter's own failure.
	program := words[0]
	if filepath.Base(program) != program && !filepath.IsAbs(program) && r.Dir != "" {
		program = r.Dir + string(filepath.Separator) + program
	}
	if _, err := exec.LookPath(program); err != nil {
		return 0, fmt.Errorf("can't run it: %w; build it, or correct its path", errors.Unwrap(err))
	}
	if r.Meter == Perf || r.Meter == Valgrind {
		return r.instructions(ctx, words)
	}
	out, err := r.execute(ctx, words)
	switch {
	case err != nil:
		return 0, err
	case r.Meter == Time:
		return out.elapsed.Seconds(), nil
	}
	return r.printed(out, n)
}

// tail keeps the end of what a program writes.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 1 << 20
	if *t = append(*t, p...); len(*t) > 2*kept {
		*t = append((*t)[:0], (*t)[len(*t)-kept:]...)
	}
	return len(p), nil
}

func (t tail) lastLine() string {
	text := strings.TrimSpace(string(t))
	return fmt.Sprintf("%.200s", strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]))
}

type outcome struct {
	stdout, stderr tail
	elapsed        time.Duration
}

func (r runner) execute(ctx context.Context, words []string) (*outcome, error) {
	limited, stop := context.WithTimeout(ctx, r.Timeout)
	defer stop()
	var out outcome
	cmd := exec.CommandContext(limited, words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.Dir, &out.stdout, &out.stderr
	if r.Meter != Output {
		cmd.Stdout = nil
	}
	family.SetApart(cmd)
	cmd.Cancel, cmd.WaitDelay = func() error { return family.Kill(cmd.Process) }, time.Second
	start := time.Now()
	err := cmd.Run()
	out.elapsed = time.Since(start)
	if cmd.Process != nil {
		family.KillOrphans(cmd.Process)
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err == nil:
		return &out, nil
	case limited.Err() != nil:
		return nil, fmt.Errorf("it %w after %s; raise --timeout, or start at a smaller size", errTimeout, r.Timeout)
	case errors.Is(err, exec.ErrWaitDelay):
		return nil, errors.New("it left a process running; make it wait for its children")
	case out.stderr.lastLine() != "":
		return nil, fmt.Errorf("it failed (%w): %s", err, out.stderr.lastLine())
	}
	return nil, fmt.Errorf("it failed (%w)", err)
}

// printed is the last number on standard output, or the pattern's last match on either stream.
func (r runner) printed(out *outcome, n int64) (float64, error) {
	text := string(out.stdout)
	if r.Pattern != nil {
		matches := r.Pattern.FindAllStringSubmatch(string(out.stderr)+"\n"+text, -1)
		if len(matches) == 0 {
			return 0, fmt.Errorf("nothing that it printed matches --pattern %s", r.Pattern)
		}
		last := matches[len(matches)-1]
		text = last[min(1, len(last)-1)]
	}
	text = regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(text, "")
	number := regexp.MustCompile(`(?:\B-)?(?:\b\d{1,3}(?:,\d{3})+\b(?:\.\d+)?|(?:\b\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\b(?:NaN|nan|Inf|inf)\b)`)
	numbers := number.FindAllString(text, -1)
	if len(numbers) == 0 {
		return 0, errors.New("it printed no number; make it print its cost, or give --count time or --count instructions")
	}
	last := numbers[len(numbers)-1]
	if r.Pattern == nil && strings.HasPrefix(last, fmt.Sprint(n, ",")) {
		return 0, fmt.Errorf("it printed %s, which may be one number or the size and another; pick the cost with --pattern", last)
	}
	return strconv.ParseFloat(strings.ReplaceAll(last, ",", ""), 64)
}
