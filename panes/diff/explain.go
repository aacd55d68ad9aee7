package diff

import (
	"cmp"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// explainRow is a title, two lines on what is under the cursor, any notes, and the sparkline.
func (p *pane) explainRow() []styled.Line {
	r, pair := p.lines.current()
	var lines []styled.Line
	switch {
	case r == nil:
		return nil
	case r.hidden():
		lines = p.explainHidden(r)
	case pair >= 0:
		// An aside that changed with the title would have the whole rule sent again.
		lines = append([]styled.Line{p.title(placeName(r.label(pair), r.sides[0].Number, r.sides[1].Number), "")},
			p.explainPair(r.Pairs[pair], r.status(pair), p.otherFailures(r, pair))...)
	default:
		lines = p.explainText(r)
	}
	height := p.frame().explanation
	if lines = styled.Fill(lines, 3); len(p.rules) > 0 {
		lines = append(lines, p.explainRule(r, pair))
	}
	lines = append(lines, p.noteLines()...)
	if height > 3 {
		lines = append(styled.Fill(lines, height-1), p.drawSparkline(r))
	}
	return lines
}

// explainRule names the rule that judged the cursor's number, or else that ignores text on its row.
func (p *pane) explainRule(r *row, pair int) styled.Line {
	rule := cmp.Or(r.A.Rule, r.B.Rule)
	if pair >= 0 {
		rule = r.Pairs[pair].Rule
	} else if rule == 0 {
		return styled.Line{}
	}
	return styled.Line{}.Space(1).Join(styled.Text(p.pens.Muted, p.describeRule(rule)).Fit(max(0, p.width-2)))
}

func (p *pane) title(title, aside string) styled.Line {
	return page.Title(&p.pens, title, aside, p.width)
}

// prose wraps an explanation that is a sentence.
func (p *pane) prose(pen styled.Pen, text string) []styled.Line {
	return page.Prose(pen, text, p.width)
}

// placeName is "Temp, line 41", with b's line too where that has another number.
func placeName(label string, lineA, lineB int64) string {
	name := "line " + finding.Count(lineA)
	switch {
	case lineA == 0:
		name = "line " + finding.Count(lineB) + " of b"
	case lineB != 0 && lineB != lineA:
		name += " (" + finding.Count(lineB) + " in b)"
	}
	if label == "" {
		return name
	}
	return label + ", " + name
}

// explainPair is the two values, each followed by as much as fits of what there is to say.
func (p *pane) explainPair(pair numdiff.Pair, status finding.Status, aside styled.Line) []styled.Line {
	// Rounding the column's width up keeps it still from one number to the next.
	const stride = 6
	longest := max(styled.Width(finding.Visible(pair.A)), styled.Width(finding.Visible(pair.B)), 2*stride)
	width := (longest + stride - 1) / stride * stride
	if width > p.width/3 {
		width = min(longest, max(p.width*3/5, p.width-36))
	}
	lines := make([]styled.Line, 2)
	for side := range lines {
		lines[side] = styled.Line{}.Space(1).Join(p.sideName(side)).Space(1).Join(p.drawNumber(pair.Difference, status, side, width).Fit(width))
	}
	lines[0] = lines[0].Space(3).Join(p.verdict(pair, status))
	add := func(item styled.Line, preferred int) {
		for _, i := range []int{preferred, 1 - preferred} {
			if item.Width() > 0 && lines[i].Width()+3+item.Width() <= p.width {
				lines[i] = lines[i].Space(3).Join(item)
				return
			}
		}
	}
	if status != finding.Neutral {
		add(styled.Text(styled.Plain, "abs "+errorText(pair.Abs, 3)+"   rel "+errorText(pair.Rel, 3)), 1)
	}
	add(styled.Text(styled.Plain, pair.Remark), 1)
	if status != finding.Neutral && !strings.Contains(pair.Remark, "ULP") {
		add(styled.Text(styled.Plain, p.ulpsApart(pair)), 1)
	}
	add(aside, 0)
	return lines
}

func (p *pane) verdict(pair numdiff.Pair, status finding.Status) styled.Line {
	tolerance := p.toleranceOf(pair)
	switch {
	case pair.Ignored:
		return styled.Text(p.pens.Muted, "ignored")
	case status == finding.Neutral:
		return styled.Text(p.pens.Pass, theme.PassGlyph+" equal")
	case status != finding.Failing:
		return styled.Text(p.pens.Tolerated, theme.ToleratedGlyph+" within "+tolerance.String())
	case tolerance == numdiff.Tolerance{}:
		return styled.Text(p.pens.Fail, theme.FailGlyph+" not equal")
	default:
		return styled.Text(p.pens.Fail, theme.FailGlyph+" outside "+tolerance.String())
	}
}

// otherFailures points at the rest of the row's failures, which may be out of sight.
func (p *pane) otherFailures(r *row, pair int) styled.Line {
	var failing int64
	for i := range r.Pairs {
		if i != pair && r.status(i) == finding.Failing {
			failing++
		}
	}
	if failing == 0 || r.status(pair) == finding.Failing {
		return styled.Line{}
	}
	return styled.Text(styled.Plain, finding.Plural(failing, "failure")+" on this line")
}

// formatOf is the one that a tolerance counts in.
func formatOf(tolerance numdiff.Tolerance) ieee.Format {
	if format, err := ieee.FormatNamed(tolerance.As); err == nil {
		return format
	}
	return ieee.F64
}

// ulpsApart is empty for a distance too large to mean anything, unless the tolerance is in ULPs.
func (p *pane) ulpsApart(pair numdiff.Pair) string {
	tolerance := p.toleranceOf(pair)
	format := formatOf(tolerance)
	a, errA := format.Parse(pair.PlainA)
	b, errB := format.Parse(pair.PlainB)
	if errA != nil || errB != nil || !a.IsFinite() || !b.IsFinite() {
		return ""
	}
	ulps, _ := ieee.Distance(a, b)
	switch unit := format.LongName() + " ULP"; {
	case ulps == 0:
		return "the same " + format.LongName()
	case ulps < 1e6:
		return finding.Plural(int64(ulps), unit)
	case tolerance.ULPs != "":
		return finding.Short(float64(ulps), 2) + " " + unit + "s"
	default:
		return ""
	}
}

// explainText is for a row with no numbers to compare.
func (p *pane) explainText(r *row) []styled.Line {
	name := placeName("", r.sides[0].Number, r.sides[1].Number)
	lead := finding.SideName(r.lead())
	var text string
	switch {
	case r.Kind == numdiff.TextMismatch:
		lines := []styled.Line{p.title(name, "the text differs, so its numbers are not compared")}
		for side := range r.sides {
			words := styled.Text(p.pens.Muted, "lacks the other's words")
			if differing := r.differingWords(side); differing != "" {
				words = styled.Text(p.pens.Fail, differing)
			}
			lines = append(lines, styled.Line{}.Space(1).Join(p.sideName(side)).Space(1).Join(words))
		}
		return lines
	case r.Kind == numdiff.Paired && r.same:
		text = "The same text on both sides, with no numbers to compare."
	case r.Kind == numdiff.Paired:
		text = "What differs on this line is ignored."
	case r.Status == finding.Neutral:
		text = "Only " + lead + " has this line. It is blank or ignored, so it doesn't count."
	default:
		return append([]styled.Line{p.title(name, "")}, p.prose(p.pens.Fail, theme.FailGlyph+" Only "+lead+" has this line.")...)
	}
	return append([]styled.Line{p.title(name, "")}, p.prose(p.pens.Muted, text)...)
}

func (r *row) differingWords(side int) string {
	words := make([]string, len(r.sides[side].Spans))
	for i := range words {
		words[i] = r.spanText(side, i)
	}
	return strings.TrimSpace(strings.Join(words, "  "))
}

func (p *pane) explainHidden(r *row) []styled.Line {
	text := "⏎ unfolds them, and f changes what is folded."
	if r.Kind == numdiff.NotStored {
		text = leftOut
	}
	return append([]styled.Line{p.title(p.hiddenName(r), "")}, p.prose(p.pens.Muted, text)...)
}

// leftOut says what a session without its inputs lacks.
const leftOut = "Without its inputs, a session holds only the lines around the first, the worst and the marked differences. " +
	"--embed stores the inputs too."

func (p *pane) explainProblem() []styled.Line {
	title := styled.Text(p.pens.Fail+p.pens.Strong, theme.TroubleGlyph+" No more lines can be read")
	var aside styled.Line
	if p.canRerun {
		aside = styled.Text(p.pens.Key, "r").Add(styled.Plain, " compares again")
	}
	return append([]styled.Line{styled.Rule(p.pens.Rule, title, aside, p.width)}, p.prose(p.pens.Fail, p.problem.Error())...)
}
