package track

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// Kind is a stage in the life of a NaN or an Inf. An operation makes one event
// at most, and NaN outranks Inf: Inf − Inf is the Gen of a NaN, and no Kill.
type Kind string

// The kinds of event.
const (
	Gen      Kind = "gen"      // the result is one, and no operand was: 0/0
	Prop     Kind = "prop"     // an operand was one, and so is the result: NaN + 1
	Kill     Kind = "kill"     // an operand was one, and the result is not: NaN < 1
	Test     Kind = "test"     // IsNaN or IsInf found one
	Injected Kind = "injected" // the tracker put one in place of a result
)

// Options configure a Tracker. With the zero value, events are only counted.
type Options struct {
	// File names the log, which "ulpscope nan log" reads. It is replaced if it exists.
	File string
	// Writer is given the same log. It must not use tracked numbers.
	Writer io.Writer
	// Stdout prints the events to standard output, for people to read.
	Stdout bool
	// CSTG also writes the stacks as FloatTracker does.
	CSTG CSTG

	// Buffer is how many events may wait in memory before they are written. A site's first event never waits.
	Buffer int
	// MaxFrames bounds each stack, and MaxEvents how many events are logged. 0 is no bound.
	MaxFrames, MaxEvents int
	// PerSite is how many events of a kind at one line are logged one by one. Later ones are
	// counted, and sampled ever more thinly. 0 is 20, and Every logs them all.
	PerSite int
	// Exclude lists the kinds that are counted and not logged.
	Exclude []Kind

	Inject Injection
}

// Every is the Options.PerSite that logs each event, however many there are.
const Every = -1

// CSTG configures the input of the CSTG tools, which draw coalesced stack trace graphs.
// That form has no counts, so it holds only the logged events: see Options.PerSite.
type CSTG struct {
	// Base starts the names of four files: BASE_cstg_gens.txt, and likewise props, kills and injects. Empty writes none.
	Base string
	// OmitLines leaves line numbers out, so that the graph has one node for each function.
	OmitLines bool
	// Args adds each operation's operands.
	Args bool
}

// Injection makes operations give NaN or Inf, to show what the program does then.
// Only an operation with finite operands and a finite result is chosen.
type Injection struct {
	// Count is the most values to inject. 0 injects none.
	Count int
	// Odds chooses 1 in that many operations; 0 is 1. The same Seed makes the same choices.
	Odds int64
	Seed uint64
	// Functions admits operations that run under one of these functions, however deep: "step", "Grid.step" or "heat.step".
	// Packages admits those that stand in one of these: "heat", "example.com/heat" or "example.com/...".
	// If both are empty, all are admitted.
	Functions, Packages []string
	// Value is what to inject: NaN, +Inf or −Inf. 0 is NaN.
	Value float64
	// Record names a file for the injections, which is replaced if it exists.
	Record string
	// Replay names such a file, or a log, whose injections are made again. All of the above but Record is then ignored.
	Replay string
}

func (o *Options) limits() (recorder.Limits, error) {
	limits := recorder.Limits{PerSite: o.PerSite, MaxFrames: o.MaxFrames, MaxEvents: o.MaxEvents}
	if min(o.Buffer, o.MaxFrames, o.MaxEvents) < 0 || o.PerSite < Every {
		return limits, errors.New("the Buffer, MaxFrames, MaxEvents and PerSite options can't be negative")
	}
	for _, kind := range o.Exclude {
		if !slices.Contains([]Kind{Gen, Prop, Kill, Test, Injected}, kind) {
			return limits, fmt.Errorf("can't exclude %q, which is no kind of event", kind)
		}
		limits.Exclude = append(limits.Exclude, recorder.Kind(kind))
	}
	return limits, nil
}

func (in *Injection) settings() recorder.Injection {
	value := in.Value
	if value == 0 {
		value = math.NaN()
	}
	return recorder.Injection{
		Count: in.Count, Odds: in.Odds, Seed: in.Seed, Functions: slices.Clone(in.Functions), Packages: slices.Clone(in.Packages),
		Value: strconv.FormatFloat(value, 'g', -1, 64), Record: in.Record, Replay: in.Replay,
	}
}
