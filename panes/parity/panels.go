package parity

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// textPanelHeight is what a panel without charts keeps for itself under a long table.
const textPanelHeight = 9

// drawPanel explains the cursor's row.
func (p *pane) drawPanel(height int) []styled.Line {
	if p.view == correlationsView {
		return p.explainPair(p.pair())
	}
	x := p.parameter()
	if p.view == contractsView {
		return p.explainContracts(x)
	}
	return p.drawCharts(x, height, twoRows)
}

func (p *pane) prose(pen styled.Pen, text string) []styled.Line {
	return page.Prose(pen, text, min(p.width, page.ProseWidth))
}

// heading is a panel's title, and the notes on its row.
func (p *pane) heading(aside string) []styled.Line {
	l := p.listing()
	title := fmt.Sprintf("%s, %s of %s", l.current().name, finding.Count(int64(l.cursor.Index+1)), finding.Count(int64(len(l.shown))))
	lines := []styled.Line{page.Title(&p.pens, title, aside, p.width)}
	for _, mark := range p.marksOn(l.current()) {
		lines = append(lines, page.Mark(&p.pens, mark, p.width)...)
	}
	return lines
}

func (p *pane) verdictLines(verdict finding.Verdict, text string) []styled.Line {
	return page.Hang(styled.Line{}.Space(1).Join(p.glyph(verdict)).Space(1), styled.Plain, text, min(p.width, page.ProseWidth)-1)
}

func (p *pane) explain(x *parity.Parameter) []styled.Line {
	reason := x.Reason
	// A verification passes the whole where it has shown the backends to have the same bits.
	if x.Verdict == finding.Fail && p.finding.Verdict == finding.Pass {
		reason += " The backends are not the cause: see the summary."
	}
	return append(p.heading(convergence(x)), p.verdictLines(x.Verdict, reason)...)
}

func convergence(x *parity.Parameter) string {
	if math.IsNaN(float64(x.A.ESS + x.B.ESS + x.A.Rhat + x.B.Rhat)) {
		return x.Remark()
	}
	return fmt.Sprintf("R-hat %.3f, %.3f · ESS %s, %s", x.A.Rhat, x.B.Rhat, finding.Count(int64(x.A.ESS)), finding.Count(int64(x.B.ESS)))
}

func (p *pane) explainContracts(x *parity.Parameter) []styled.Line {
	pass := func(r parity.Rule, centre, spread string) string {
		return fmt.Sprintf("%s within %v %s, %s within ×%v", centre, r.Tolerance, spread, spread, r.MaxRatio)
	}
	needs := map[parity.Contract]string{
		parity.Quantile: fmt.Sprintf("|z| under %.2f, bound under %v sd", p.figures.Threshold, x.Quantile.Tolerance),
		parity.Robust:   pass(x.Robust, "median", "IQR"),
		parity.Moments:  pass(x.Moments, "mean", "sd"),
	}
	var rows [][]string
	for _, contract := range parity.Contracts() {
		rows = append(rows, []string{string(contract), string(x.Verdicts.Of(contract)), string(p.figures.Verdicts.Of(contract)), needs[contract]})
	}
	table := list.NewTable([]list.Column{{Name: "Contract"}, {Name: "This one"}, {Name: "Overall"}, {Name: "A pass needs", Elastic: true}}, rows)
	table.Paint = func(_, column int, text string, _ int) styled.Line {
		if column == 1 || column == 2 {
			return styled.Text(p.verdictPen(finding.Verdict(text)), text)
		}
		return styled.Text(styled.Plain, text)
	}
	lines := slices.Concat(p.heading(convergence(x)), page.Indent(table.Lines(&p.pens, p.width-2), 1), p.prose(p.pens.Muted, moments(x)))
	if x.HeavyTails {
		lines = append(lines, p.prose(p.doubtPen, "Its tails are so heavy that the mean and sd hang on a few draws, so the moments contract passes or fails by luck.")...)
	}
	return lines
}

func moments(x *parity.Parameter) string {
	side := func(m parity.Marginal) string { return "mean " + x.Text(m.Mean) + ", sd " + x.Text(m.SD) }
	return "a has " + side(x.A) + "; b has " + side(x.B) + "."
}

func (p *pane) explainPair(pair *parity.Pair) []styled.Line {
	all := &p.figures.Correlations
	rule := fmt.Sprintf("A pair differs at |z| over %.2f, and passes with a bound under %v.", all.Threshold, all.Tolerance)
	if listed := int64(len(all.Worst)); listed < all.Pairs {
		rule += fmt.Sprintf(" These are the %s of %s that agree least.", finding.Count(listed), finding.Plural(all.Pairs, "pair"))
	}
	if p.figures.Contract != parity.Quantile {
		rule += " The " + string(p.figures.Contract) + " contract doesn't count them."
	}
	aside := "standard error " + finding.Short(float64(pair.SE), 2)
	return slices.Concat(p.heading(aside), p.verdictLines(pair.Verdict, pair.Sentence()), p.prose(p.pens.Muted, rule))
}

// drawCuts is the quantile test in full.
func (p *pane) drawCuts(x *parity.Parameter, width int) []styled.Line {
	table := finding.Table{}
	for _, name := range []string{"At most", "in a", "in b", "z", "Shift ± se"} {
		table.Columns = append(table.Columns, finding.Column{Name: name, Numeric: true})
	}
	for _, cut := range x.Quantile.Cuts {
		table.Rows = append(table.Rows, []string{
			x.Text(cut.At), fmt.Sprintf("%.1f%%", 100*cut.A), fmt.Sprintf("%.1f%%", 100*cut.B), fmt.Sprintf("%+.1f", cut.Z), fmt.Sprintf("%+.2f ± %.2f", cut.Shift, cut.SE),
		})
	}
	return page.Indent(list.TableOf(table).Lines(&p.pens, width-1), 1)
}
