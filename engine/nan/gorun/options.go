package gorun

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
	"github.com/ulpscope/ulpscope/engine/nan/internal/instrument"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// Options say what to run, and what to inject. Paths are relative to the request's Dir.
type Options struct {
	// Command is "go run …" or "go test …".
	Command []string `json:"command"`
	// Timeout is how long the program may run, such as "90s"; empty is no limit.
	Timeout string `json:"timeout,omitempty"`
	// Log is a file in which to keep the events.
	Log string `json:"log,omitempty"`
	// PerSite is how many events of each site are logged one by one; 0 is 20, and -1 is all.
	PerSite int `json:"per_site,omitempty"`
	// AllowInf lists Inf events, but fails only on NaN.
	AllowInf bool `json:"allow_inf,omitempty"`

	// Inject is the most results that each process has replaced. Odds, Value or a filter makes it at least 1.
	Inject int `json:"inject,omitempty"`
	// Odds is 1 in how many operations is chosen, and Seed picks which.
	Odds int64  `json:"odds,omitempty"`
	Seed uint64 `json:"seed,omitempty"`
	// Functions and Packages admit only operations that run under one of the functions, or stand in one of the packages.
	Functions []string `json:"functions,omitempty"`
	Packages  []string `json:"packages,omitempty"`
	// At admits one site, such as "solve.go:12" or "example.com/heat/solve.go:12:17".
	At string `json:"at,omitempty"`
	// Value is "NaN", "+Inf" or "-Inf"; empty is NaN.
	Value string `json:"value,omitempty"`
	// Record is a file for the injections that are made. Replay is such a file, whose injections are made again.
	Record string `json:"record,omitempty"`
	Replay string `json:"replay,omitempty"`
}

// chooses reports whether an option says where or what to inject.
func (o Options) chooses() bool {
	return o.Odds != 0 || len(o.Functions) > 0 || len(o.Packages) > 0 || o.At != "" || o.Value != ""
}

func (o Options) injection(dir string) recorder.Injection {
	in := recorder.Injection{
		Count: o.Inject, Odds: o.Odds, Seed: o.Seed, Functions: o.Functions, Packages: o.Packages, At: o.At, Value: o.Value,
		Record: absolute(dir, o.Record), Replay: absolute(dir, o.Replay),
	}
	if o.chooses() {
		in.Count = cmp.Or(in.Count, 1)
	}
	return in
}

// absolute needs dir to be so. Tests run in their own folders, where a relative path would go astray.
func absolute(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (o Options) timeout() (time.Duration, error) {
	if o.Timeout == "" {
		return 0, nil
	}
	limit, err := time.ParseDuration(o.Timeout)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("--timeout needs a time such as 30s or 5m, not %q", o.Timeout)
	}
	return limit, nil
}

func (o Options) check() error {
	in := o.injection("")
	switch {
	case o.Replay != "" && (o.Inject != 0 || o.Seed != 0 || o.chooses()):
		return errors.New("--replay makes the recording's injections, so it can't go with options that choose others")
	case !in.Active() && (o.Record != "" || o.Seed != 0):
		return errors.New("--record and --seed are for injections; add --inject N, or use --log to keep the events")
	case o.Log == "-" || o.Record == "-" || o.Replay == "-":
		return errors.New("--log, --record and --replay need files, since the program keeps the standard streams")
	}
	_, err := o.timeout()
	return cmp.Or(err, in.Check(), instrument.Check(o.Command))
}

// NewRequest asks for a command to be run with its floating-point operations tracked.
func NewRequest(o Options) (finding.Request, error) {
	if err := o.check(); err != nil {
		return finding.Request{}, err
	}
	words := command.WithFlags([]string{"ulpscope", "nan", "run"},
		"--inject", command.Unless(o.Inject, 0), "--odds", command.Unless(o.Odds, 0),
		"--seed", command.Unless(o.Seed, 0), "--at", o.At, "--value", o.Value, "--record", o.Record, "--replay", o.Replay,
		"--log", o.Log, "--per-site", command.Unless(o.PerSite, 0), "--timeout", o.Timeout)
	if o.AllowInf {
		words = append(words, "--allow-inf")
	}
	for _, name := range o.Functions {
		words = append(words, "--function", name)
	}
	for _, path := range o.Packages {
		words = append(words, "--package", path)
	}
	encoded, err := json.Marshal(o)
	return finding.Request{Kind: Kind, Options: encoded, Command: append(append(words, "--"), o.Command...)}, err
}
