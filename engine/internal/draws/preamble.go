package draws

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// maxPreamble is how many lines may go by before a table's header is known.
const maxPreamble = 50

// heldLine is one from the top of a file, which may be a title, the header, units or a row.
type heldLine struct {
	text   string
	number int
}

// hold keeps a line until a row of numbers, or a header that can be nothing else, shows where the table starts.
func (r *csvReader) hold(line string) error {
	r.held = append(r.held, heldLine{line, r.line})
	if namesChains(line) {
		return r.release(len(r.held) - 1)
	}
	if isMostlyNumbers(line) || len(r.held) > maxPreamble {
		return r.release(headerAmong(r.held))
	}
	return nil
}

// release opens the table at one of the held lines, and reads those after it.
func (r *csvReader) release(header int) error {
	held, now := r.held, r.line
	defer func() { r.held, r.line = nil, now }()
	if len(held) == 0 {
		return nil
	}
	if header > 0 {
		r.set.note(fmt.Sprintf("The table in %s starts on line %d, and the text above it was skipped.", finding.Visible(r.name), held[header].number))
	}
	r.line = held[header].number
	if err := r.openTable(held[header].text); err != nil {
		return err
	}
	for _, line := range held[header+1:] {
		r.line = line.number
		if err := r.take(line.text, false); err != nil {
			return err
		}
	}
	return nil
}

// headerAmong is the first line that names each field of the last. Failing that it is the first of all, whose faults are then told.
func headerAmong(held []heldLine) int {
	return max(0, slices.IndexFunc(held, func(line heldLine) bool {
		separator := separatorOf(line.text)
		names, row := splitFields(nil, line.text, separator), splitFields(nil, held[len(held)-1].text, separator)
		_, err := layoutOf(names, false)
		// A spreadsheet pads a title with empty cells. Only row names, which come first, go unnamed.
		return err == nil && len(names) >= len(unpadded(row, 0)) && len(names) <= len(row) &&
			len(unpadded(names, 0)) >= len(unpadded(row, 0)) && !slices.Contains(unpadded(names, 1)[1:], "") &&
			(len(names) > 1 || separatorOf(held[len(held)-1].text) == ' ')
	}))
}

// unpadded drops the empty fields at the end, but keeps so many fields.
func unpadded(fields []string, keep int) []string {
	for len(fields) > keep && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// namesChains reports whether a line is surely a header of draws: it has Stan's lp__, or columns of chains and draws.
func namesChains(line string) bool {
	header := splitFields(nil, line, separatorOf(line))
	l, err := layoutOf(header, false)
	placed := l.find(chainID) >= 0 && max(l.find(drawInChain), l.find(drawOverall)) >= 0
	return err == nil && (placed || slices.Contains(header, "lp__"))
}

func isMostlyNumbers(line string) bool {
	lead := 0
	for _, field := range splitFields(nil, line, separatorOf(line)) {
		if _, ok := parseValue(field, true); !ok {
			lead--
		} else if field != "" {
			lead++
		}
	}
	return lead > 0
}

// isUnits reports whether a row has no number, and some cell that is written as only a unit is: -, [m] or (kg).
func isUnits(fields []string) bool {
	return !slices.ContainsFunc(fields, isNumber) && slices.ContainsFunc(fields, func(field string) bool {
		bracketed := len(field) > 1 && slices.Contains([]string{"[]", "()"}, field[:1]+field[len(field)-1:])
		return field == "-" || bracketed && strings.ContainsFunc(field, func(r rune) bool { return r == '%' || r == '-' || unicode.IsLetter(r) })
	})
}

// cells is what a parameter's column has held so far. One of words alone, such as a backend's name, is left out.
type cells struct {
	hasNumber, wordsVary bool
	// word is the first, and line is where it is.
	word string
	line int
}

// admit reports whether a field, whose value is x if it is a number, agrees with the column's earlier ones.
func (c *cells) admit(field string, x float64, isNumber bool, line int) bool {
	switch {
	case isNumber:
		c.hasNumber = c.hasNumber || !math.IsNaN(x)
	case !isWord(field):
		c.word, c.line = field, line
		return false
	case c.word == "":
		c.word, c.line = field, line
	default:
		c.wordsVary = c.wordsVary || field != c.word
	}
	return !c.hasNumber || c.word == ""
}

// isWord tells a label from a number that is damaged or wrapped, such as #NUM! or tensor(0.5).
func isWord(field string) bool {
	return strings.IndexFunc(field, unicode.IsLetter) == 0 && !strings.ContainsAny(field, "([")
}

// dropWords leaves out the columns that have words and no number.
func (r *csvReader) dropWords() error {
	t := r.table
	var kept []int
	var dropped []string
	for i, c := range t.cells {
		if c.word == "" {
			kept = append(kept, i)
		} else {
			dropped = append(dropped, clip(t.names[i]))
		}
	}
	for i, c := range t.cells {
		// Words that vary beside one column of numbers may say which parameter each row is of.
		if c.word != "" && (len(kept) == 0 || len(kept) == 1 && c.wordsVary) {
			return r.errorAt(c.line, "%s is \"%s\", which is not a number; give each parameter a column of numbers", clip(t.names[i]), clip(c.word))
		}
	}
	if len(dropped) == 0 {
		return nil
	}
	r.set.note("Columns of text were left out: " + finding.Visible(strings.Join(dropped, ", ")) + ".")
	names := pick(t.names, kept)
	for _, c := range t.chains {
		c.Names, c.Values = names, pick(c.Values, kept)
	}
	return nil
}

func pick[T any](all []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = all[index]
	}
	return picked
}
