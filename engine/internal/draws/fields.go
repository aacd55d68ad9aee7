package draws

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// separatorOf is the first of tab, semicolon and comma that a header has outside
// quotes and brackets. Failing those, it is a space, which stands for any run of white space.
func separatorOf(header string) byte {
	var bare []byte
	quoted, nesting := false, 0
	for _, c := range []byte(header) {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '(':
			nesting++
		case c == ']' || c == ')':
			nesting = max(0, nesting-1)
		case nesting == 0:
			bare = append(bare, c)
		}
	}
	for _, separator := range []byte("\t;,") {
		if strings.IndexByte(strings.TrimSpace(string(bare)), separator) >= 0 || len(bare) > 0 && bare[0] == separator {
			return separator
		}
	}
	return ' '
}

// splitFields appends the fields of a line, unquoted and trimmed. Unlike
// encoding/csv, it lets a name such as theta[1,2] go unquoted.
func splitFields(fields []string, line string, separator byte) []string {
	if separator == ' ' {
		line = strings.Join(strings.Fields(line), " ")
	}
	start, quoted, nesting := 0, false, 0
	for i := range len(line) {
		switch c := line[i]; {
		case c == separator && !quoted && nesting == 0:
			fields, start = append(fields, unquoted(line[start:i])), i+1
		case c == '"':
			quoted = !quoted
		case c == '[' && !quoted:
			nesting++
		case c == ']' && !quoted:
			nesting = max(0, nesting-1)
		}
	}
	return append(fields, unquoted(line[start:]))
}

func unquoted(field string) string {
	field = strings.TrimSpace(field)
	if len(field) >= 2 && field[0] == '"' && field[len(field)-1] == '"' {
		return strings.TrimSpace(strings.ReplaceAll(field[1:len(field)-1], `""`, `"`))
	}
	return field
}

// isEmptyRow takes a spreadsheet's row of bare separators too.
func isEmptyRow(line string) bool {
	return !strings.ContainsFunc(line, func(r rune) bool { return r != ',' && r != ';' && !unicode.IsSpace(r) })
}

// parseValue reads a number as C, R or Python writes it. A missing one is NaN.
func parseValue(text string, decimalComma bool) (float64, bool) {
	if decimalComma {
		text = strings.Replace(text, ",", ".", 1)
	}
	x, err := strconv.ParseFloat(text, 64)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return x, true
	}
	if rest, negative := strings.CutPrefix(text, "−"); negative {
		return parseValue("-"+rest, false)
	}
	switch strings.ToLower(text) {
	case "", "na", "n/a", "#n/a", "null", "-nan", "+nan", "nan(ind)", "-nan(ind)":
		return math.NaN(), true
	case "true":
		return 1, true
	case "false":
		return 0, true
	}
	return 0, false
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.ContainsAny(text, "0123456789")
}
