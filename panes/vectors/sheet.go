package vectors

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// sheet is the cursor's row explained, in place of the rows.
type sheet struct {
	page.Scroller
	open bool
	// row is what explanation and the lines are for.
	row         testfloat.Row
	explanation *testfloat.Explanation
}

// explaining is whether the sheet is on screen. It stays there while the next file's rows are read.
func (p *pane) explaining() bool { return p.view == rowsView && p.sheet.open && p.sheet.Lines != nil }

func (p *pane) explain() {
	if p.sheet.open = p.rows.row() != nil; !p.sheet.open && p.rows.entry() != nil {
		p.notify("These lines are not stored.")
	}
}

// explanationOf remembers the last one, since every frame asks for it.
func (p *pane) explanationOf(row *testfloat.Row) *testfloat.Explanation {
	if s := &p.sheet; s.explanation == nil || s.row != *row {
		explanation := testfloat.Explain(row.Function, row.Mode, row.Operands)
		s.row, s.explanation, s.Lines = *row, &explanation, nil
	}
	return p.sheet.explanation
}

func (p *pane) arrangeSheet() {
	s, row := &p.sheet, p.rows.row()
	if row == nil {
		if p.rows.loaded && p.traffic.Trip == nil || p.problem != nil {
			s.Lines, s.open = nil, s.open && p.rows.restored != nil
		}
		return
	}
	if e := p.explanationOf(row); s.open && s.Lines == nil {
		s.Lines = p.layOutSheet(row, e)
	}
	if !s.open {
		s.Top = 0
	}
	s.Clamp(p.height - 1)
}

func (p *pane) actOnSheet(input tea.Msg) {
	k := &p.keys
	if step, ok := list.Step(input, &k.Keys, p.height-1); ok {
		p.sheet.Top += min(step, len(p.sheet.Lines))
	} else if press.Is(input, k.Inspect) {
		p.sheet.open = false
	} else if sideways := press.Way(input, k.Right, k.Left); sideways != 0 {
		p.move(sideways, func() {
			p.moveOffGap(sideways)
			p.moveOffGap(-sideways) // the gap was the last entry
		})
	}
}

func (p *pane) drawSheet() []styled.Line {
	row := &p.sheet.row
	title := page.Title(&p.pens, row.ID(), describeMode(row), p.width)
	return append([]styled.Line{title}, p.sheet.Window(&p.pens, p.width, p.height-1)...)
}

// describeMode names the settings that matter to the row's function.
func describeMode(row *testfloat.Row) string {
	var settings []string
	f, mode := row.Function, row.Mode
	if f.UsesRounding() {
		settings = append(settings, mode.Rounding.String())
	}
	if f.UsesTininess(mode.Precision) {
		settings = append(settings, "tininess "+mode.Tininess.String()+" rounding")
	}
	if f.UsesPrecision() {
		settings = append(settings, "precision"+mode.Precision.String())
	}
	if f.UsesExact() && mode.Exact {
		settings = append(settings, "exact")
	} else if f.UsesExact() {
		settings = append(settings, "notexact")
	}
	return strings.Join(settings, ", ")
}

// verdict says how a row differs from what is right.
func (p *pane) verdict(row *testfloat.Row) string {
	contrast := p.explanationOf(row).Contrast(row.Got)
	var parts []string
	switch {
	case wrongResult(row):
		parts = append(parts, "The result is "+contrast+".")
	case contrast != "":
		parts = append(parts, "The result passes: it is "+contrast+".")
	case wrongFlags(row) == 0 && row.FlagsChecked:
		return "The result and the flags are right."
	default:
		parts = append(parts, "The result is right.")
	}
	if missing := wrongFlags(row) & row.WantFlags; missing != 0 {
		parts = append(parts, "Flags missing: "+missing.String()+".")
	}
	if needless := wrongFlags(row) & row.GotFlags; needless != 0 {
		parts = append(parts, "Raised wrongly: "+needless.String()+".")
	}
	if !row.FlagsChecked {
		parts = append(parts, "Flags went unchecked.")
	}
	return strings.Join(parts, " ")
}

// blame says which fault reproduces a row. It is empty for one that passes.
func (p *pane) blame(row *testfloat.Row) string {
	var parts []string
	switch f := p.file(); {
	case row.Cause == testfloat.Unexplained:
		parts = append(parts, "No fault model reproduces this row.")
	case row.Cause == "":
	case f.Cause == nil || *f.Cause == testfloat.Unexplained:
		parts = append(parts, "This row alone would fit "+row.Explanation+".")
	default:
		parts = append(parts, "Explained by "+row.Explanation+".")
	}
	if row.Permitted {
		parts = append(parts, "It is within "+p.rulesName()+".")
	}
	return strings.Join(parts, " ")
}

// sheetText is the explanation as plain text, for copying.
func (p *pane) sheetText(row *testfloat.Row) string {
	lines := []string{strings.TrimSpace(p.verdict(row) + " " + p.blame(row))}
	got := finding.Fact{Label: "Got", Value: testfloat.DatumOf(row.Function.Result, row.Got).String()}
	for _, fact := range append(p.explanationOf(row).Facts(wrongFlags(row)), got) {
		lines = append(lines, fact.Label+": "+fact.Value)
	}
	return strings.Join(lines, "\n")
}
