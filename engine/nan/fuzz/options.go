package fuzz

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
	"github.com/ulpscope/ulpscope/engine/nan/internal/instrument"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// Options say what to fuzz, and how.
type Options struct {
	// Command is "go run …" or "go test …". It must succeed when nothing is injected.
	Command []string `json:"command"`
	// Stdin names a file that every run reads as its standard input.
	Stdin string `json:"stdin,omitempty"`
	// Value is "NaN", "+Inf" or "-Inf"; empty is NaN.
	Value string `json:"value,omitempty"`
	// Functions and Packages, if either is given, admit only the operations that run under one of the functions or stand in one of the packages.
	Functions []string `json:"functions,omitempty"`
	Packages  []string `json:"packages,omitempty"`
	// Ignore holds regular expressions for output that is not to be compared.
	Ignore []string `json:"ignore,omitempty"`
	// Timeout is each run's limit, such as "30s". Empty is ten times a plain run, and at least 5 s.
	Timeout string `json:"timeout,omitempty"`
	// Jobs is how many runs go on at once; 0 is one for each core.
	Jobs int `json:"jobs,omitempty"`
	// Limit is the most untried sites to try now; 0 is all.
	Limit int `json:"limit,omitempty"`
	// State names the file that keeps the outcomes, for resuming. Empty is one in the user's cache, which goes when every site is tried.
	State string `json:"state,omitempty"`
	// Fresh discards the outcomes that were kept.
	Fresh bool `json:"fresh,omitempty"`
	// Shard is I/N, to try only every Nth site, starting with site I from 0. NewRequest also takes "auto", under Slurm.
	Shard string `json:"shard,omitempty"`
}

// NewRequest checks the options, and asks for a program to be fuzzed.
func NewRequest(options Options) (finding.Request, error) {
	var err error
	if options.Shard, err = shard.Resolve(options.Shard); err != nil {
		return finding.Request{}, err
	}
	if _, err := options.resolve(); err != nil {
		return finding.Request{}, err
	}
	return options.request()
}

func (o Options) request() (finding.Request, error) {
	words := o.withInjection([]string{"ulpscope", "nan", "fuzz"})
	for _, pattern := range o.Ignore {
		words = append(words, "--ignore", pattern)
	}
	words = command.WithFlags(words, "--stdin", o.Stdin, "--timeout", o.Timeout, "--jobs", command.Unless(o.Jobs, 0), "--limit", command.Unless(o.Limit, 0),
		"--state", o.State, "--shard", o.Shard)
	if o.Fresh {
		words = append(words, "--fresh")
	}
	encoded, err := json.Marshal(o)
	return finding.Request{Kind: Kind, Options: encoded, Command: append(append(words, "--"), o.Command...)}, err
}

// withInjection adds the flags that "nan run" has too.
func (o Options) withInjection(words []string) []string {
	if o.Value != "" {
		words = append(words, "--value="+o.Value)
	}
	for _, name := range o.Functions {
		words = append(words, "--function", name)
	}
	for _, name := range o.Packages {
		words = append(words, "--package", name)
	}
	return words
}

// replay is the shell command that repeats a site's run. A hang gets a limit.
func (o Options) replay(site *Site, limit time.Duration) string {
	words := o.withInjection([]string{"ulpscope", "nan", "run", "--at", site.Name})
	if site.Outcome == Hang {
		words = append(words, "--timeout", limit.String())
	}
	line := finding.Request{Command: append(append(words, "--"), o.Command...)}.CommandLine()
	if o.Stdin != "" {
		line += " < " + finding.ShellQuote(o.Stdin)
	}
	return line
}

// settings are Options, parsed.
type settings struct {
	Options
	injection recorder.Injection
	ignore    *regexp.Regexp
	timeout   time.Duration
	shard     shard.Shard
}

func (o Options) resolve() (s settings, err error) {
	s = settings{Options: o, injection: recorder.Injection{Value: o.Value, Functions: o.Functions, Packages: o.Packages}}
	if err := instrument.Check(o.Command); err != nil {
		return s, err
	}
	if o.Jobs < 0 || o.Limit < 0 {
		return s, errors.New("--jobs and --limit can't be negative")
	}
	s.Jobs = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))
	if s.Value, err = recorder.ValueName(o.Value); err != nil {
		return s, err
	}
	if o.Timeout != "" {
		if s.timeout, err = time.ParseDuration(o.Timeout); err != nil || s.timeout <= 0 {
			return s, fmt.Errorf("--timeout takes a time such as 30s or 5m, not %q", o.Timeout)
		}
	}
	for _, pattern := range o.Ignore {
		if _, err := regexp.Compile(pattern); err != nil {
			return s, fmt.Errorf("--ignore: %w", err)
		}
	}
	if len(o.Ignore) > 0 {
		if s.ignore, err = regexp.Compile("(?:" + strings.Join(o.Ignore, ")|(?:") + ")"); err != nil {
			return s, fmt.Errorf("--ignore: %w", err)
		}
	}
	s.shard, err = shard.Parse(o.Shard)
	return s, err
}
