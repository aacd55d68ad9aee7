package growth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth/internal/fit"
	"github.com/ulpscope/ulpscope/engine/growth/internal/measure"
	"github.com/ulpscope/ulpscope/engine/internal/command"
)

// Kind is the kind of this analysis's requests and findings.
const Kind = "growth"

// Options are the settings of a request, which either reads a file or runs a command.
type Options struct {
	// Expect is the class that nothing may grow faster than.
	Expect string `json:"expect,omitempty"`
	// Count names the cost. In a file it is a column, a unit or a counter. For a
	// command it is output (the default), time, instructions, perf or valgrind.
	Count string `json:"count,omitempty"`

	// Size names a file's column of sizes, or the parameter in its benchmarks' names.
	Size string `json:"size,omitempty"`
	// Only is a regular expression that picks among a file's series by name.
	Only string `json:"only,omitempty"`

	// Command is run with {n} replaced by each of Sizes, such as "1k..1M".
	Command []string `json:"command,omitempty"`
	Sizes   string   `json:"sizes,omitempty"`
	// Repeat is the runs at each size: by default 5 for time, and otherwise 1.
	Repeat int `json:"repeat,omitempty"`
	// Pattern is a regular expression for the number that the command prints. By default that is the last one.
	Pattern string `json:"pattern,omitempty"`
	// Timeout limits one run, as in "30s". The default is a minute.
	Timeout string `json:"timeout,omitempty"`
}

// NewRequest checks options and builds the request to read file, or, if that is empty, to run the options' command.
func NewRequest(file string, options Options) (finding.Request, error) {
	request := finding.Request{Kind: Kind}
	if file != "" {
		request.Inputs = []string{file}
	}
	_, err := options.settle(request.Inputs)
	if err != nil {
		return finding.Request{}, err
	}
	if request.Options, err = json.Marshal(options); err != nil {
		return finding.Request{}, fmt.Errorf("encoding the options: %w", err)
	}
	o, repeat := options, ""
	if o.Repeat != 0 {
		repeat = strconv.Itoa(o.Repeat)
	}
	request.Command = command.WithInputs(command.WithFlags([]string{"ulpscope", Kind},
		"--expect", o.Expect, "--count", o.Count, "--size", o.Size, "--only", o.Only,
		"--sizes", o.Sizes, "--repeat", repeat, "--pattern", o.Pattern, "--timeout", o.Timeout), request.Inputs...)
	if file == "" {
		request.Command = slices.Concat(request.Command, []string{"--"}, o.Command)
	}
	return request, nil
}

// OnlyReads reports that a request runs no command.
func OnlyReads(request finding.Request) bool {
	options, err := finding.OptionsOf[Options](request)
	return err == nil && len(options.Command) == 0
}

// settings are options that have been parsed. Plan is nil for a file, and limit without an expectation.
type settings struct {
	limit *fit.Class
	only  *regexp.Regexp
	plan  *measure.Plan
}

func (o Options) settle(inputs []string) (s settings, err error) {
	if o.Expect != "" {
		limit, err := fit.Parse(o.Expect)
		if err != nil {
			return s, fmt.Errorf("--expect: %w", err)
		}
		s.limit = &limit
	}
	switch {
	case len(inputs) == 0 && len(o.Command) > 0:
		s.plan, err = o.plan()
	case len(inputs) != 1 || len(o.Command) > 0:
		err = errors.New("growth takes either one file, or --sizes and a command after --")
	case o.Sizes != "" || o.Repeat != 0 || o.Pattern != "" || o.Timeout != "":
		err = errors.New("--sizes, --repeat, --pattern and --timeout are for a command, as in --sizes 1k..1M -- ./program {n}")
	default:
		if s.only, err = regexp.Compile(o.Only); err != nil {
			err = fmt.Errorf("--only: %w", err)
		}
	}
	return s, err
}

func (o Options) plan() (plan *measure.Plan, err error) {
	const mostRepeats = 1000
	plan = &measure.Plan{Command: o.Command, Meter: cmp.Or(measure.Meter(o.Count), measure.Output), Repeat: cmp.Or(o.Repeat, 1)}
	meters := []measure.Meter{measure.Output, measure.Time, measure.Instructions, measure.Perf, measure.Valgrind}
	switch {
	case o.Sizes == "":
		return nil, errors.New("a command needs --sizes, such as 1k..1M")
	case !strings.Contains(strings.Join(o.Command, " "), measure.Placeholder):
		return nil, errors.New("the command has no {n} to stand for the size")
	case !slices.Contains(meters, plan.Meter):
		return nil, fmt.Errorf("for a command, --count takes output, time, instructions, perf or valgrind, not %q", o.Count)
	case o.Size != "" || o.Only != "":
		return nil, errors.New("--size and --only are for a file")
	case o.Repeat < 0 || o.Repeat > mostRepeats:
		return nil, fmt.Errorf("--repeat takes 1 to %d, not %d", mostRepeats, o.Repeat)
	case o.Pattern != "" && plan.Meter != measure.Output:
		return nil, fmt.Errorf("--pattern finds a printed number, so it can't go with --count %s", o.Count)
	case o.Repeat == 0 && plan.Meter == measure.Time:
		plan.Repeat = 5
	}
	if plan.Timeout, err = time.ParseDuration(cmp.Or(o.Timeout, "60s")); err != nil || plan.Timeout <= 0 {
		return nil, fmt.Errorf("--timeout takes a time such as 30s or 5m, not %q", o.Timeout)
	}
	if o.Pattern != "" {
		if plan.Pattern, err = regexp.Compile(o.Pattern); err != nil {
			return nil, fmt.Errorf("--pattern: %w", err)
		}
	}
	plan.Sizes, err = measure.ParseSizes(o.Sizes)
	return plan, err
}
