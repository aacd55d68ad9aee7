package fuzz

import (
	"path"
	"path/filepath"
	"strconv"
)

// Outcome is what became of a run with one injected value.
type Outcome string

// The outcomes.
const (
	// Silent is a run that succeeded with other output and no sign of trouble, or whose tests let the value pass.
	Silent Outcome = "silent"
	Hang   Outcome = "hang"
	Crash  Outcome = "crash"
	// Output is a run that printed the NaN or Inf.
	Output Outcome = "output"
	// Reported is a run that failed in an orderly way, or printed an error.
	Reported  Outcome = "error"
	Unchanged Outcome = "unchanged"
	// Unclear is a run that didn't reach the site, or whose effect didn't repeat.
	Unclear Outcome = "unclear"
)

// Outcomes lists them all, the worst first.
func Outcomes() []Outcome {
	return []Outcome{Silent, Hang, Crash, Unclear, Output, Reported, Unchanged}
}

// Fails reports whether the outcome is a fault of the program's.
func (o Outcome) Fails() bool { return o == Silent || o == Hang || o == Crash }

// Label names the outcome for people. Value is the Figures' own.
func (o Outcome) Label(value string) string {
	switch o {
	case Silent:
		return "silently wrong output"
	case Output:
		return value + " reached the output"
	case Reported:
		return "error reported"
	case Unchanged:
		return "no change"
	}
	return string(o)
}

// Figures are the results of fuzzing a program.
type Figures struct {
	// Value is what was injected: "NaN", "+Inf" or "-Inf".
	Value string `json:"value"`
	// Found counts the sites that the program reaches, in all shards, and Digest identifies that list.
	Found  int64  `json:"found"`
	Digest string `json:"digest"`
	// Shard is I/N, where this is one.
	Shard string `json:"shard,omitempty"`
	// Tried and Untried count this shard's sites. Resumed are those of the tried whose outcome an earlier session saved.
	Tried   int64 `json:"tried"`
	Untried int64 `json:"untried"`
	Resumed int64 `json:"resumed"`
	// Outcomes counts the tried sites.
	Outcomes map[Outcome]int64 `json:"outcomes"`
	// Varying quotes a line that differs between runs with no injection, timings aside. A wrong value could hide in such lines.
	Varying string `json:"varying,omitempty"`
	// PlainNaN quotes a line that has a NaN with nothing injected, behind which an injected one could hide.
	PlainNaN string `json:"plain_nan,omitempty"`
	// Mute means that the program prints nothing that could be compared.
	Mute bool `json:"mute,omitempty"`
	// Sites has the worst outcomes first, and is cut at 5,000.
	Sites []Site `json:"sites"`
}

// Site is one operation, and what injecting there did.
type Site struct {
	// Name is what "nan run --at" takes.
	Name     string  `json:"name"`
	File     string  `json:"file"`
	Line     int     `json:"line"`
	Function string  `json:"function"`
	Op       string  `json:"op"`
	Outcome  Outcome `json:"outcome"`
	// Detail is one line of evidence: the panic, the error, or the output that changed.
	Detail string `json:"detail,omitempty"`
	// Killed says where the injected value was likely first lost, as in "`<` at solve.go:21".
	Killed string `json:"killed,omitempty"`
	// Replay is a shell command that repeats the run under "nan run".
	Replay string `json:"replay"`
	// Stack runs from the site outwards.
	Stack []Frame `json:"stack,omitempty"`
}

// Frame is one call in a stack.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// Place is short, as in "solve.go:12".
func (s *Site) Place() string { return place(s.File, s.Line) }

func place(file string, line int) string {
	return path.Base(filepath.ToSlash(file)) + ":" + strconv.Itoa(line)
}
