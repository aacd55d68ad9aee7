package suggest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// Role says what a number seems to be, from the words around it.
type Role uint8

// The roles. All but Result describe the run and not what it found.
const (
	Result Role = iota
	Timing
	Memory
	// Processes is how many there were, or threads, or how they were laid out.
	Processes
	// PerProcess is one process's share of the work. It is set aside only if Processes differ.
	PerProcess
	// BareTime may be simulated time. It is set aside only if no result differs.
	BareTime
	roleCount
)

type words []string

func wordsOf(text string) words {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '/' })
}

// has takes its choices with spaces between them.
func (w words) has(choices string) bool {
	return slices.ContainsFunc(strings.Fields(choices), func(choice string) bool { return slices.Contains(w, choice) })
}

func (w words) only(choices string) bool {
	return !slices.ContainsFunc(w, func(word string) bool { return !words{word}.has(choices) })
}

const (
	// modelWords mark a time that may be the simulation's own.
	modelWords = "model simulation simulated sim physical"
	// vagueWords count things in the sciences too, so they need plainWords, and nothing else, around them.
	vagueWords   = "processes ranks cores"
	plainWords   = "n no num number of total available used using use running run on with cpu physical logical parallel worker "
	processWords = "mpi procs nprocs processors threads nthreads cpus gpus pid"
	timeUnits    = "s sec secs second seconds ms msec us µs min minutes"
)

// Roles gives those of a line's numbers. byLabel knows the labels of timings and
// memory. previous is the role of the first number on the line before.
func Roles(line *numtext.Line, labels []string, byLabel func(string) Role, previous Role) []Role {
	const enough = 400
	text := strings.ToLower(string(line.Text[:min(len(line.Text), enough)]))
	all := wordsOf(text)
	shared := strings.Contains(text, "/proc") || strings.Contains(text, "/rank") || all.has("per") && all.has("proc process processor rank thread") ||
		all.has("ave avg") && all.has("max") && all.has("min") || all.has("histogram") && previous == PerProcess
	roles := make([]Role, len(labels))
	var unitBefore words
	for i, label := range labels {
		named, unit := wordsOf(label), unitOf(line, i)
		// In "4 procs for 300 steps", the word before 300 is the unit of 4.
		isCounted := unit.has(processWords) || unit.has(vagueWords) && (all.has("on using running "+processWords) || all.only(plainWords+vagueWords)) ||
			(named.has(processWords) || named.has(vagueWords) && named.only(plainWords+vagueWords)) && !named.has("per") && !unitBefore.has(processWords+" "+vagueWords)
		switch {
		case isCounted && line.Numbers[i].Integer:
			roles[i] = Processes
		case byLabel(label) == Timing && named.has(modelWords) && !named.has("cpu wall walltime wallclock took"):
			roles[i] = BareTime
		case byLabel(label) != Result:
			roles[i] = byLabel(label)
		case unit.has("kb mb gb kib mib gib kbytes mbytes gbytes") && all.has("memory mem heap rss peak allocated"):
			roles[i] = Memory
		case unit.has("ns/day hours/ns timesteps/s steps/s it/s"), unit.has(timeUnits) && all.has("finished completed done elapsed wall cpu took") && !named.has("t dt"):
			roles[i] = Timing
		case shared:
			roles[i] = PerProcess
		case named.has("time") && named.only("time total "+timeUnits):
			roles[i] = BareTime
		}
		unitBefore = unit
	}
	return roles
}

// unitOf is the word after number i, unless that word introduces the next number with "=" or ":".
func unitOf(line *numtext.Line, i int) words {
	const enough = 24
	rest := line.Text[line.Numbers[i].End:]
	if i+1 < len(line.Numbers) {
		rest = line.Text[line.Numbers[i].End:line.Numbers[i+1].Start]
	}
	text, _, _ := strings.Cut(string(rest[:min(len(rest), enough)]), ",")
	found := wordsOf(text)
	if len(found) == 1 && strings.ContainsAny(text, "=:") {
		return nil
	}
	return found[:min(1, len(found))]
}
