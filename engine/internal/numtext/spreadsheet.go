package numtext

import (
	"slices"
	"strings"
)

var spreadsheetErrors = []string{"#N/A", "#DIV/0!", "#NUM!", "#VALUE!", "#NAME?", "#REF!"}

// StartsWithSpreadsheetError tells a row whose first cell is such as #NUM! from a comment.
func StartsWithSpreadsheetError(line string) bool {
	line = strings.TrimLeft(line, " \t\"")
	return slices.ContainsFunc(spreadsheetErrors, func(e string) bool { return strings.HasPrefix(line, e) })
}
