package testfloat

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// AuditFigures are the results of an audit. Its Files are the functions in their modes.
type AuditFigures struct {
	Figures
	// Formats has a profile for each format in which anything ran.
	Formats []FormatProfile `json:"formats"`
	// Count and Seed are the -n and --seed with which `testfloat gen` writes the same vectors.
	Count int    `json:"count"`
	Seed  uint64 `json:"seed"`
}

// FormatProfile is how a target was seen to treat one format. A conversion counts
// under the narrower of its formats. An empty string means that nothing could tell.
type FormatProfile struct {
	Format string `json:"format"`
	// Correct and Incorrect list the functions that ran, by whether every value was
	// right in every mode. NaNs, invalid integers and subnormals are judged apart.
	Correct   []string `json:"correct"`
	Incorrect []string `json:"incorrect"`
	// Roundings are the modes that its arithmetic followed, or failing that its conversions.
	// IgnoredRoundings are those that it accepted, and then rounded in another.
	Roundings        []string `json:"roundings"`
	IgnoredRoundings []string `json:"ignored_roundings,omitempty"`
	// MulAdd is fused, unfused, rounded twice or wrong.
	MulAdd string `json:"mul_add"`
	// Subnormals is kept, flushed, results flushed, operands flushed, partly flushed or wrong.
	Subnormals string `json:"subnormals"`
	// Tininess is before, after, either (as the target is told) or mixed.
	Tininess string `json:"tininess"`
	// NaNs and InvalidInts are 8086-SSE, ARM-VFPv2 or RISCV, perhaps after "mostly ", or other.
	NaNs        string `json:"nans"`
	InvalidInts string `json:"invalid_ints"`
	// Flags is right, none, or "wrong: " and the flags that were.
	Flags string `json:"flags"`
}

// profileOf takes the trials of a format that ran.
func profileOf(format softfloat.Type, trials []trial, tininess string) FormatProfile {
	p := FormatProfile{Format: format.String(), Tininess: tininess, MulAdd: mulAddOf(trials), Flags: "right"}
	p.Correct, p.Incorrect = splitByRounding(trials)
	var nans, integers conventionCount
	var wrongFlags softfloat.Flags
	for _, t := range trials {
		nans.add(t.seen.nans)
		integers.add(t.seen.integers)
		wrongFlags |= t.seen.wrongFlags
	}
	p.NaNs, p.InvalidInts = nans.name(), integers.name()
	switch {
	case !trials[0].file.FlagsChecked:
		p.Flags = "none"
	case wrongFlags != 0:
		p.Flags = "wrong: " + wrongFlags.String()
	}
	plain := plainest(trials)
	p.Subnormals, p.Roundings = subnormalsOf(plain), []string{}
	for _, r := range softfloat.Roundings() {
		asked := func(t trial) bool { return t.spec.Function.UsesRounding() && t.spec.Mode.Rounding == r }
		switch {
		case slices.ContainsFunc(plain, func(t trial) bool { return asked(t) && !t.seen.heedsMode }):
			p.IgnoredRoundings = append(p.IgnoredRoundings, r.String())
		case slices.ContainsFunc(plain, asked):
			p.Roundings = append(p.Roundings, r.String())
		}
	}
	return p
}

// plainest keeps add, sub and mul, where any ran. They say most about a format: a
// division may have an underflow of its own inside, and a conversion its own modes.
func plainest(trials []trial) []trial {
	plain := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool {
		return !slices.Contains([]softfloat.Op{softfloat.Add, softfloat.Sub, softfloat.Mul}, t.spec.Function.Op)
	})
	if len(plain) == 0 {
		return trials
	}
	return plain
}

func splitByRounding(trials []trial) (correct, incorrect []string) {
	correct, incorrect = []string{}, []string{}
	for _, t := range trials {
		if name := t.file.Function; t.seen.misrounded > 0 && !slices.Contains(incorrect, name) {
			incorrect = append(incorrect, name)
		}
	}
	for _, t := range trials {
		if name := t.file.Function; !slices.Contains(incorrect, name) && !slices.Contains(correct, name) {
			correct = append(correct, name)
		}
	}
	return correct, incorrect
}

// mulAddOf names a fault only if the checker found that it reproduces every vector of some mode.
func mulAddOf(trials []trial) string {
	found := ""
	for _, t := range trials {
		switch {
		case t.spec.Function.Op != softfloat.MulAdd:
		case slices.Contains(causeParts(t.file), "unfused"):
			return "unfused"
		case slices.Contains(causeParts(t.file), "double-rounding"):
			return "rounded twice"
		case t.seen.misrounded > 0 && !slices.Contains(causeParts(t.file), "rounding-mode"): // whose model is fused
			found = "wrong"
		case found == "":
			found = "fused"
		}
	}
	return found
}

// causeParts lists the parts of a file's cause.
func causeParts(file File) []string {
	if file.Cause == nil {
		return nil
	}
	return strings.Split(*file.Cause, "+")
}

func subnormalsOf(trials []trial) string {
	var results, operands, either flushCount
	for _, t := range trials {
		results.add(t.seen.results)
		operands.add(t.seen.operands)
		either.add(t.seen.either)
	}
	if results == (flushCount{}) && operands == (flushCount{}) {
		results = either
	}
	switch {
	case results == flushCount{} && operands == flushCount{}:
		return ""
	case results.garbled > results.kept+results.flushed, operands.garbled > operands.kept+operands.flushed:
		return "wrong"
	case results.flushed+operands.flushed == 0:
		return "kept"
	case results.kept+operands.kept == 0:
		return "flushed"
	case results.kept == 0 && operands.flushed == 0:
		return "results flushed"
	case operands.kept == 0 && results.flushed == 0:
		return "operands flushed"
	}
	return "partly flushed"
}

// name is the convention that gave every result, or failing that nine in ten.
func (c conventionCount) name() string {
	best := slices.Max(c.fitted[:])
	var names []string
	for _, convention := range softfloat.Conventions() {
		if c.fitted[convention] == best {
			names = append(names, convention.String())
		}
	}
	switch {
	case c.seen == 0:
		return ""
	case best == c.seen:
		return phrase.Joined(names, "or")
	case 10*best >= 9*c.seen:
		return "mostly " + phrase.Joined(names, "or")
	}
	return "other"
}
