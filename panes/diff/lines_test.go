package diff

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
)

func TestOpensOnFirstFailure(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.isAt(120, "Press")
	d.Shows("gnu.log", "intel.log", "Press, line 120", "a 220.000", "b 220.120", "abs 0.12", "rel 5.45e-4", "✗ outside rel 1e-6", "equal lines")
}

func TestStepsThroughFailingNumbers(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.Press("e")
	d.isAt(700, "Press")
	d.Press("e")
	d.isAt(700, "Energy")
	d.Press("e")
	d.isAt(700, "Energy")
	d.Noticed("No failure below")
	d.Press("G E")
	d.isAt(700, "Energy")
	d.Press("E E")
	d.isAt(120, "Press")
}

func TestStepsThroughDifferencesWhenNothingFails(t *testing.T) {
	a, b := thermo()
	d := browse(t, compare(t, a, b, rel("0.5")), 100, 24)
	d.isAt(50, "Temp")
	d.Press("e")
	d.isAt(100, "Temp")
	d.Press("f e") // the failing filter folds them all
	d.isAt(120, "Press")
}

func TestIdenticalAndEmptyFiles(t *testing.T) {
	a, _ := thermo()
	d := browse(t, compare(t, a, a, numdiff.Options{}), 100, 24)
	d.Shows("Step Temp", "3.0020000")
	d.Press("e")
	d.Noticed("No difference below")

	d = browse(t, compare(t, "", "", numdiff.Options{}), 100, 24)
	d.Press("j G e enter l /x :3 w f")
	d.Shows("Both inputs are empty")
}

func TestFoldsAndFilters(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 30)
	d.Press("j j j")
	d.Shows("25 equal lines")
	d.Press("enter")
	d.isAt(123, "")
	d.Lacks("25 equal lines")
	d.Press("c")
	d.Shows("25 equal lines")

	d.Press(":120 f")
	d.Shows("575 lines without a failure")
	d.isAt(120, "Press")
	d.Press("f")
	d.Lacks("⋯")
	d.isAt(120, "Press")
}

func TestEveryLineIsVisitedInOrder(t *testing.T) {
	d := browse(t, compareThermo(t), 60, 12)
	d.Press("f f g")
	for line := int64(1); line <= 1000; line++ {
		d.isAt(line, "")
		d.Press("j")
	}
	d.isAt(1000, "")
}

func TestPagingSkipsNoLine(t *testing.T) {
	var a, b strings.Builder
	for i := range 300 {
		fmt.Fprintf(&a, "value %d.25\n", i)
		fmt.Fprintf(&b, "value %d.26\n", i)
	}
	d := browse(t, compare(t, a.String(), b.String(), numdiff.Options{}), 30, 20)
	var seen strings.Builder
	for range 60 {
		seen.WriteString(d.Screen())
		d.Press("pgdown")
	}
	for i := range 300 {
		if !strings.Contains(seen.String(), fmt.Sprintf("value %d.26", i)) {
			t.Fatalf("line %d was never on screen", i+1)
		}
	}
}

func TestLayoutFollowsTheWidth(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.Shows("-15.0000 ", "│")
	d.Tell(panes.SizeMsg{Width: 60, Height: 24})
	d.Shows("120 a 1200", "b 1200")
	d.Press("w")
	d.Lacks("120 a 1200")
	d.isAt(120, "Press")
}

func TestSymbols(t *testing.T) {
	const rest = "one\ntwo\nthree\n"
	d := browse(t, compare(t,
		"x 1.0\ny 2.0000001\nsolver converged\n"+rest+"extra step here\nfour\nfive\nsix\n",
		"x 1.5\ny 2.0000002\nsolver diverged\n"+rest+"four\nfive\nsix\nappended\n", rel("1e-6")), 100, 24)
	d.Shows("✗  1 x", "≈  2 y", "≠  3 solver", "<  7 extra", "10 appended")
	d.Press("e")
	d.Shows("the text differs", " a converged", " b diverged")
	d.Press("e")
	d.Shows("Only a has this line")
	d.Press("e")
	if place := d.Selection().Place; place != (finding.Place{Input: 1, Line: 10}) {
		t.Errorf("the place of b's line is %+v", place)
	}
}

func TestEqualNumbersWrittenDifferently(t *testing.T) {
	d := browse(t, compare(t, "x 1.5 y -0.0\n", "x 1.5 y 0.0\n", numdiff.Options{}), 100, 24)
	d.Shows("▶ = 1", "✓ equal", "sign of zero")
}

func TestDigitsStandOutWithoutColour(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.Tell(panes.ThemeMsg{Theme: theme.New(true, colorprofile.ASCII)})
	d.Press("j")
	if want := "220." + string(d.pens.FailingDigits) + "120"; d.pens.FailingDigits == "" || !strings.Contains(d.View(), want) {
		t.Errorf("no %q in %q", want, d.View())
	}
}

func wide() (a, b string) {
	var sides [2]strings.Builder
	for side := range sides {
		for line := range 5 {
			for column := range 40 {
				// b's wider numbers drift out of step with a's.
				digits := [2]string{"5", "5000"}[side]
				if side == 1 && line == 2 && column == 35 {
					digits = "5001"
				}
				fmt.Fprintf(&sides[side], " %d%02d.%s", line+1, column, digits)
			}
			sides[side].WriteString("\n")
		}
	}
	return sides[0].String(), sides[1].String()
}

func TestSidewaysScrollingFollowsTheNumber(t *testing.T) {
	a, b := wide()
	d := browse(t, compare(t, a, b, numdiff.Options{}), 80, 8) // too low for an explanation
	d.Shows(" 335.5 ", " 335.5001 ", "‹")
	for column := 34; column >= 0; column-- {
		d.Press("h")
		d.Shows(fmt.Sprintf("3%02d.5 ", column), fmt.Sprintf("3%02d.5000", column))
	}
	d.Shows("»")
	d.Press("$")
	d.Shows("339.5000")
	if x, _ := d.Find("339.5000"); x != 80-len("339.5000") {
		t.Errorf("the line ends short of the screen's edge:\n%s", d.Screen())
	}
	before := d.lines.offsets
	d.Press("j k k")
	if d.lines.offsets != before {
		t.Errorf("moving up and down scrolled from %v to %v", before, d.lines.offsets)
	}
}

func TestLongTextScrolls(t *testing.T) {
	text := "start " + strings.Repeat("word ", 40) + "finish\n"
	d := browse(t, compare(t, text, text, numdiff.Options{}), 60, 20)
	d.Lacks("finish")
	d.Press(strings.Repeat("l ", 20))
	d.Shows("finish")
	d.Press("^")
	d.Shows("start")
}

func TestColumnIsKeptOnceChosen(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.Press(":699 ^ l j")
	d.isAt(700, "Temp")
	d.Shows("2 failures on this line")
}

func TestSearch(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.Press("/3.4250")
	d.isAt(425, "Temp") // it was folded
	if !strings.Contains(d.View(), string(d.pens.Match)+"3.4250") {
		t.Error("the match is not highlighted")
	}
	d.Press("/step")
	d.isAt(1, "")
	d.Noticed("round the end")
	d.Press(`/re:^\s*[78]000_ n`)
	d.isAt(800, "")
	d.Press("N")
	d.isAt(700, "")
	d.Press("/3.4.5")
	d.Noticed("No match")
	d.Press("/re:(")
	d.Noticed("missing closing )")
	d.isAt(700, "")
}

func TestGoToLine(t *testing.T) {
	d := browse(t, compare(t, "head\nx 1\ny 2\nz 3\n", "head\nnew words\nx 1\ny 2\nz 3\n", numdiff.Options{}), 100, 24)
	d.Press(":b4")
	d.isAt(3, "y")
	d.Press(":1,000")
	d.isAt(4, "z")
	d.Noticed("a has only 4 lines")
	d.Press(":0")
	d.Noticed("line number from 1")
}

func TestMouse(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 24)
	d.Click("-15.1250")
	d.isAt(121, "Energy")
	d.Tell(tea.MouseWheelMsg{Button: tea.MouseWheelUp})
	d.isAt(118, "Energy")
	d.Click("summary")
	d.Lacks("gnu.log  ")
	if d.view != summaryView {
		t.Errorf("the view is %s", d.view)
	}
}

func TestInspectorFollowsTheCursor(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 30)
	d.Press("enter")
	d.Shows("Press, line 120", "exponent")
	d.Press("e")
	d.Shows("Press, line 700", "exponent")
	d.Press("esc")
	d.Shows("gnu.log")
	d.isAt(700, "Press")
}

func TestLongNumbersShowWhereTheyDiffer(t *testing.T) {
	common := "x 0." + strings.Repeat("3", 150)
	d := browse(t, compare(t, common+"1\n", common+"2\n", numdiff.Options{}), 60, 20)
	d.Shows("3331 ", "3332 ")
	d.Press("v")
	d.Shows("3331 ", "3332 ")
}
