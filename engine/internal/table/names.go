package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Column heads one column of a table.
type Column struct {
	Name string
	// Title is the heading above a column that an inline label names.
	Title string
	// Unnamed says that Name only gives the column's position.
	Unnamed bool
}

// Counting is what a column's name says that it counts. A higher one makes a better index.
type Counting int

// The things counted.
const (
	Nothing Counting = iota
	Time
	Steps
)

// Words cuts a name into lower-case words, leaving out a unit in brackets.
func Words(name string) []string {
	if i := strings.IndexAny(name, "([{"); i > 0 {
		name = name[:i]
	}
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Counts tells the usual names of a step or a time.
func Counts(name string) Counting {
	words := Words(name)
	if len(words) > 1 && slices.Contains([]string{"s", "ms", "us", "ns", "ps", "fs", "h", "min", "sec", "days", "yr", "no", "number"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) > 1 && slices.Contains([]string{"at", "on", "sim", "simulation", "model", "current", "physical", "global", "md", "outer", "info", "debug"}, words[len(words)-2]) {
		words = words[len(words)-1:]
	}
	switch strings.Join(words, "") {
	case "step", "timestep", "istep", "nstep", "ts", "iter", "iteration", "it", "itr", "cycle", "ncycle", "epoch", "frame", "draw", "generation", "schritt":
		return Steps
	case "time", "simtime", "day", "days", "year", "zeit", "temps":
		return Time
	case "t":
		if !strings.Contains(name, "T") { // which is a temperature
			return Time
		}
	}
	return Nothing
}

func anyCounts(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Counts(name) != Nothing })
}

// distinct names the columns that have no name, and numbers repeats as x, x.2, x.3.
func distinct(columns []Column) []Column {
	seen := map[string]int{}
	for i := range columns {
		c := &columns[i]
		if c.Name == "" {
			c.Name, c.Unnamed = "column "+strconv.Itoa(i+1), true
		}
		for base := c.Name; seen[c.Name] > 0; {
			seen[base]++
			c.Name = base + "." + strconv.Itoa(seen[base])
		}
		seen[c.Name]++
	}
	return columns
}
