package trajectory

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/command"
)

// Kind is the kind of this analysis's requests and findings.
const Kind = "trajectory"

// Options are the settings of a comparison. The zero value finds everything out from the inputs.
type Options struct {
	// Abs and Rel are tolerances, as decimal text. A pair within either is no difference.
	Abs string `json:"abs,omitempty"`
	Rel string `json:"rel,omitempty"`
	// Index is the column that rows are matched by: a name, a number from 1, or "none" for their position.
	Index string `json:"index,omitempty"`
	// Columns are those to compare; none means all. Each is a name, a number from 1, or a pattern with *.
	Columns []string `json:"columns,omitempty"`
	// Skip are columns that are shown but don't bear on the result, named likewise.
	Skip []string `json:"skip,omitempty"`
	// Table picks one table of a log, from 1. With 0 all are compared.
	Table int `json:"table,omitempty"`
}

// NewRequest checks options and builds the request to compare inputs a and b.
func NewRequest(a, b string, options Options) (finding.Request, error) {
	if _, err := options.check(); err != nil {
		return finding.Request{}, err
	}
	encoded, err := json.Marshal(options)
	if err != nil {
		return finding.Request{}, fmt.Errorf("encoding the options: %w", err)
	}
	words := command.WithFlags([]string{"ulpscope", Kind}, "--abs", options.Abs, "--rel", options.Rel, "--index", options.Index,
		"--columns", strings.Join(options.Columns, ","), "--skip", strings.Join(options.Skip, ","), "--table", command.Unless(options.Table, 0))
	return finding.Request{Kind: Kind, Inputs: []string{a, b}, Options: encoded, Command: command.WithInputs(words, a, b)}, nil
}

// tolerance is how far two values may differ and still count as equal.
type tolerance struct {
	abs, rel float64
	given    bool
}

func (o Options) check() (tolerance, error) {
	if o.Table < 0 {
		return tolerance{}, fmt.Errorf("--table counts from 1, so it can't be %d", o.Table)
	}
	abs, err := limit("--abs", o.Abs)
	if err != nil {
		return tolerance{}, err
	}
	rel, err := limit("--rel", o.Rel)
	return tolerance{abs, rel, o.Abs != "" || o.Rel != ""}, err
}

func limit(flag, text string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !(x >= 0) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s takes a number that is 0 or more, such as 1e-9, not %q", flag, text)
	}
	return x, nil
}

// SplitNames cuts lists of columns at their commas, but not at those in brackets, as in "mu,theta[1,2]".
func SplitNames(lists ...string) (names []string) {
	for _, list := range lists {
		depth := 0
		for _, name := range strings.Split(list, ",") {
			if depth > 0 {
				names[len(names)-1] += "," + name
			} else if name = strings.TrimSpace(name); name != "" {
				names = append(names, name)
			}
			depth = max(0, depth+strings.Count(name, "[")+strings.Count(name, "(")-strings.Count(name, "]")-strings.Count(name, ")"))
		}
	}
	return names
}
