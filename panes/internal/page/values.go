package page

import (
	"strconv"

	"github.com/ulpscope/ulpscope/engine/digits"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Exact is the shortest text that reads back as x, so that different values never look the same.
func Exact(x finding.Float) string { return strconv.FormatFloat(float64(x), 'g', -1, 64) }

// Differing draws a number, in pen from the digit at which it parts from other.
func Differing(pen styled.Pen, number, other string) styled.Line {
	part, _ := digits.Differing(number, other)
	return styled.Paint(number, styled.Plain, []styled.Stroke{{Start: part.Start, End: part.End, Pen: pen}})
}

// DigitsPen is the pen for digits that differ, in a finding with the given verdict.
func DigitsPen(pens *styled.Pens, verdict finding.Verdict) styled.Pen {
	if verdict == finding.Fail {
		return pens.FailingDigits
	}
	return pens.ToleratedDigits
}

// Verdict is the symbol of a verdict, in its pen.
func Verdict(pens *styled.Pens, verdict finding.Verdict) styled.Line {
	pen := pens.Fail
	switch verdict {
	case finding.Pass:
		pen = pens.Pass
	case finding.Inconclusive:
		pen = pens.Tolerated
	}
	return styled.Text(pen, theme.Glyph(verdict))
}
