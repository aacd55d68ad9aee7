package nan

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/runenv"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// DiffOptions say how runs are compared.
type DiffOptions struct {
	Options
	// Split is where the early part of a lone run ends, in each of its logs: a number of records, or a share such as "10%", the default.
	Split string
	// AllowSame passes two runs that have the same events, though they are NaNs.
	AllowSame bool
}

const defaultSplit = "10%"

// NewDiffRequest asks for two runs to be compared, or the early part of one with the rest. A run is a log or a folder of logs.
func NewDiffRequest(runs []string, options DiffOptions) (finding.Request, error) {
	words := command.WithFlags(options.command("diff"), "--split", options.Split)
	if options.AllowSame {
		words = append(words, "--allow-same")
	}
	request := finding.Request{Kind: DiffKind, Command: command.WithInputs(words, runs...)}
	stored := requestOptions{Options: options.Options, Split: options.Split, AllowSame: options.AllowSame}
	switch {
	case len(runs) == 0 || len(runs) > 2 && options.Split == "":
		return request, errors.New("name two logs or folders, or one to compare its early part with the rest")
	case len(runs) == 2 && options.Split == "" && runs[0] == "-" && runs[1] == "-":
		return request, errors.New("standard input can be only one of the two logs")
	case options.AllowSame && (len(runs) == 1 || options.Split != ""):
		return request, errors.New("--allow-same is for two runs, not the parts of one")
	case len(runs) == 1 && options.Split == "":
		stored.Split = defaultSplit
	}
	if err := options.check(); err != nil {
		return request, err
	}
	sides := [][]string{runs}
	if stored.Split == "" {
		sides = [][]string{runs[:1], runs[1:]}
	} else if _, err := parseSplit(stored.Split); err != nil {
		return request, err
	}
	for i, side := range sides {
		files, err := stored.Skipped.expand(side)
		if err != nil {
			return request, err
		}
		if request.Inputs = append(request.Inputs, files...); i == 0 {
			stored.InputsOfA = len(files)
		}
		request.Roles = append(request.Roles, slices.Repeat([]string{finding.SideName(i)}, len(files))...)
	}
	if len(sides) == 1 {
		request.Roles = rolesOf(request.Inputs)
	}
	return stored.into(request)
}

// split is a number of records or a percentage of them.
type split struct {
	records int64
	percent float64
}

func parseSplit(text string) (s split, err error) {
	if number, share := strings.CutSuffix(text, "%"); share {
		if s.percent, err = strconv.ParseFloat(number, 64); err == nil && s.percent > 0 && s.percent < 100 {
			return s, nil
		}
	} else if s.records, err = strconv.ParseInt(text, 10, 64); err == nil && s.records > 0 {
		return s, nil
	}
	return s, fmt.Errorf("--split takes a number of records, or a share between 0%% and 100%%, not %q", text)
}

// RunDiff is an [engine.RunFunc]. To split a stream at a share, env.Inputs must keep it, since it is read twice.
func RunDiff(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	options, err := optionsOf(request)
	if err != nil {
		return nil, err
	}
	defer runenv.OwnInputs(&env, request)()
	c := &comparison{options: options, sides: [2]*tally{newTally(options.Options), newTally(options.Options)}}
	if options.Split != "" {
		err = c.readSplit(ctx, env, request.Inputs)
	} else {
		err = c.readPair(ctx, env, request.Inputs)
	}
	if err != nil {
		return nil, err
	}
	return c.report(request)
}

// comparison is two tallies, and the one or two runs that filled them.
type comparison struct {
	options requestOptions
	sides   [2]*tally
	runs    []*run
}

func (c *comparison) readPair(ctx context.Context, env engine.Env, names []string) error {
	ofA := c.options.InputsOfA
	if ofA <= 0 || ofA >= len(names) {
		return errors.New("a diff needs the logs of two runs")
	}
	for side, first := range [...]int{0, ofA} {
		last := [...]int{ofA, len(names)}[side]
		r := newRun(names[first:last], c.options.As, func(record *logs.Record, at position) {
			if at.input += first; c.options.takes(record.Kind) {
				c.sides[side].add(record, at)
			}
		})
		if err := r.read(ctx, env); err != nil {
			return err
		}
		// The stacks are of no more use, and the other side needs the room.
		r.traces, c.sides[side].routes = logs.Traces{}, nil
		c.runs = append(c.runs, r)
	}
	return nil
}

// readSplit parts each log by itself, since per-kind files keep no order between them.
func (c *comparison) readSplit(ctx context.Context, env engine.Env, names []string) error {
	s, err := parseSplit(c.options.Split)
	if err != nil {
		return err
	}
	early := slices.Repeat([]int64{s.records}, len(names))
	if s.percent > 0 {
		counting := newRun(names, c.options.As, func(record *logs.Record, at position) {
			if c.options.takes(record.Kind) {
				early[at.input]++
			}
		})
		if err := counting.read(ctx, env); err != nil {
			return err
		}
		for i, records := range early {
			early[i] = int64(math.Ceil(float64(records) * s.percent / 100))
		}
	}
	r := newRun(names, c.options.As, func(record *logs.Record, at position) {
		if !c.options.takes(record.Kind) {
			return
		}
		side := 1
		if early[at.input] > 0 {
			side, early[at.input] = 0, early[at.input]-1
		}
		c.sides[side].add(record, at)
	})
	c.runs = []*run{r}
	if err := r.read(ctx, env); err != nil {
		return err
	}
	if i := slices.IndexFunc(r.logs, func(l *logReader) bool { return l.Format == logs.FPChecker }); i >= 0 {
		return fmt.Errorf("%s: an FPChecker log has counts and no order, so it has no early part; compare two logs", names[i])
	}
	return nil
}
