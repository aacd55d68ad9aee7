package testfloat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// profileTable names the functions that round wrongly if there is room, and otherwise counts them.
func (a AuditFigures) profileTable() finding.Table {
	table := finding.Table{ID: "profile", Title: "Profile", Columns: []finding.Column{{Name: "Format"}}}
	if len(a.Formats) == 0 {
		return table
	}
	for _, label := range []string{"Correctly rounded", "Rounding modes", "mulAdd", "Subnormals", "Tininess", "NaNs", "Invalid integers", "Flags"} {
		table.Rows = append(table.Rows, []string{label})
	}
	// Six columns have no room for SoftFloat's names.
	short := strings.NewReplacer(softfloat.X86.String(), "x86", softfloat.ARM.String(), "ARM", softfloat.RISCV.String(), "RISC-V", " or ", "/")
	for _, p := range a.Formats {
		table.Columns = append(table.Columns, finding.Column{Name: p.Format})
		for i, cell := range []string{p.rounded(), p.modes(), p.MulAdd, p.Subnormals, p.Tininess, short.Replace(p.NaNs), short.Replace(p.InvalidInts), p.flags()} {
			table.Rows[i] = append(table.Rows[i], cmp.Or(cell, "-"))
		}
	}
	if printedWidth(table) > auditWidth {
		abbreviate(table.Rows)
	}
	for i, p := range a.Formats {
		cell := &table.Rows[0][i+1]
		if counted := *cell; len(p.Incorrect) > 0 && len(p.Correct) > 0 {
			if *cell = p.exceptions(); printedWidth(table) > auditWidth {
				*cell = counted
			}
		}
	}
	table.Rows = slices.DeleteFunc(table.Rows, func(row []string) bool { return strings.Trim(strings.Join(row[1:], ""), "-") == "" })
	return table
}

// abbreviate is for a target with many formats and many faults.
func abbreviate(rows [][]string) {
	shorter := strings.NewReplacer("results flushed", "FTZ", "operands flushed", "DAZ", "partly flushed", "partly",
		"rounded twice", "twice", "mostly ", "~", "near_", "")
	for _, row := range rows {
		for i := 1; i < len(row); i++ {
			if strings.HasPrefix(row[i], "wrong: ") {
				row[i] = "1 wrong"
			}
			row[i] = shorter.Replace(row[i])
		}
	}
}

// printedWidth allows two spaces before each column.
func printedWidth(table finding.Table) int {
	total := 0
	for i, column := range table.Columns {
		widest := len(column.Name)
		for _, row := range table.Rows {
			widest = max(widest, len(row[i]))
		}
		total += 2 + widest
	}
	return total
}

func (p FormatProfile) rounded() string {
	if len(p.Incorrect) == 0 {
		return fmt.Sprint("all ", len(p.Correct))
	}
	return fmt.Sprintf("%d of %d", len(p.Correct), len(p.Correct)+len(p.Incorrect))
}

func (p FormatProfile) exceptions() string {
	names := make([]string, len(p.Incorrect))
	for i, name := range p.Incorrect {
		names[i] = strings.TrimPrefix(name, p.Format+"_")
	}
	return "all but " + strings.Join(names, ", ")
}

func (p FormatProfile) modes() string {
	switch all := len(softfloat.Roundings()); {
	case len(p.IgnoredRoundings) > 0:
		return fmt.Sprint(len(p.IgnoredRoundings), " ignored")
	case len(p.Roundings) <= 1:
		return strings.Join(p.Roundings, "")
	case len(p.Roundings) == all:
		return fmt.Sprint("all ", all)
	default:
		return fmt.Sprintf("%d of %d", len(p.Roundings), all)
	}
}

func (p FormatProfile) flags() string {
	if n := strings.Count(p.Flags, ",") + 1; n > 1 {
		return fmt.Sprint(n, " wrong")
	}
	return p.Flags
}

func (a AuditFigures) failureTable() finding.Table {
	table := finding.Table{ID: "failures", Title: "Where it differs from IEEE 754", Columns: []finding.Column{
		{Name: "Function and mode"}, {Name: "Differ", Numeric: true}, {Name: "Cause"},
	}}
	if a.Rules != "" {
		table.Columns = slices.Insert(table.Columns, 2, finding.Column{Name: "Break " + a.Rules, Numeric: true})
	}
	for _, file := range a.Files {
		if file.Failed == 0 {
			continue
		}
		row := []string{file.Spec, finding.Count(file.Failed), cmp.Or(file.Explanation, Unexplained)}
		if a.Rules != "" {
			row = slices.Insert(row, 2, finding.Count(file.Failed-file.Permitted))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (a AuditFigures) notRunTable() finding.Table {
	table := finding.Table{ID: "not-run", Title: "Not run", Columns: []finding.Column{
		{Name: "Reason"}, {Name: "Vectors", Numeric: true}, {Name: "Functions"},
	}}
	for _, g := range a.reasonsNotRun() {
		functions := finding.Plural(int64(len(g.functions)), "function")
		if len(g.functions) <= 2 {
			functions = strings.Join(g.functions, ", ")
		}
		table.Rows = append(table.Rows, []string{g.name, finding.Count(g.vectors), functions})
	}
	return table
}
