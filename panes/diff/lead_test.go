package diff

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
)

// withLead is the thermo table, under a headline that leads with Energy and sets Press aside.
func withLead(t *testing.T) comparison {
	c := compareThermo(t)
	figures, err := finding.FiguresOf[numdiff.Figures](c.finding)
	if err != nil {
		t.Fatal(err)
	}
	figures.Lead = &figures.Worst[0]
	for i, column := range figures.Columns {
		figures.Columns[i].Aside = map[string]string{"Press": "timings"}[column.Label]
	}
	if err := c.finding.SetFigures(figures); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestOpensOnTheHeadlinesPairUnlessMoved(t *testing.T) {
	c := withLead(t)
	for keys, line := range map[string]int64{"v V": 700, "j": 121} {
		d := newDriver(t, c, 100, 24)
		d.Tell(panes.StartMsg{Request: c.request}, panes.SourceMsg{Source: c.source})
		d.Flush()
		d.isAt(120, "Press")
		d.Press(keys)
		d.Tell(panes.FindingMsg{Finding: c.finding})
		d.Flush()
		d.isAt(line, "")
		d.Press("g 0")
		d.isAt(700, "Energy")
	}
}

func TestColumnsSetAside(t *testing.T) {
	d := browse(t, withLead(t), 100, 24)
	d.Press("v f")
	d.Shows("Press")
	d.Press("f")
	d.Shows("Energy", "not set aside")
	d.Lacks("Press")
	d.Press("f v v")
	d.Shows("set aside", "timings")
	d.isAt(700, "Energy")
}

func TestErrorViewShowsNaN(t *testing.T) {
	var a, b strings.Builder
	for line := 1; line <= 5000; line++ {
		other := "1.0000000000001"
		if line == 3003 {
			other = "NaN"
		}
		fmt.Fprintf(&a, "%d 1.0\n", line)
		fmt.Fprintf(&b, "%d %s\n", line, other)
	}
	d := browse(t, compare(t, a.String(), b.String(), rel("1e-9")), 100, 24)
	d.Press("V")
	d.Shows("╌ NaN or Inf ╌", "1 pair with NaN or Inf", "b NaN")
	d.isAt(3003, "")
}

func TestHeadingsStayAboveTheNumbers(t *testing.T) {
	d := browse(t, withLead(t), 100, 24)
	d.Shows("Step      Temp    Press    Energy")
	labelX, _ := d.Find("Energy")
	if numberX, _ := d.Find("-87.5000"); labelX+len("Energy") != numberX+len("-87.5000") {
		t.Errorf("the label does not end with its number:\n%s", d.Screen())
	}
}

func TestMarkRemarksOnItsOwnNumber(t *testing.T) {
	d := browse(t, withLead(t), 100, 24)
	d.Press("h")
	if rows := d.Selection().Evidence.Rows; !strings.HasPrefix(rows[contextRows].Remark, "Press: ") {
		t.Errorf("the remark is %q", rows[contextRows].Remark)
	}
}

func TestScrollingUnderHeadingsIsCheap(t *testing.T) {
	var sides [2]strings.Builder
	for side := range sides {
		sides[side].WriteString("alpha,beta,gamma,delta,epsilon,zeta,eta,theta\n")
		random := rand.New(rand.NewPCG(1, 2))
		for i := range 8 * 300 { // of ragged widths, so that the headings have to move
			fmt.Fprintf(&sides[side], "%.*f%d%c", 2+random.IntN(8), random.NormFloat64()*100, side+1, ",,,,,,,\n"[i%8])
		}
	}
	d := browse(t, compare(t, sides[0].String(), sides[1].String(), rel("1e-9")), 120, 36)
	d.Press(strings.Repeat("j ", 40))
	d.Shows("gamma")
	most := d.MostBytes("j", 100)
	if t.Logf("%d bytes", most); most >= 1024 {
		t.Errorf("a step sends %d bytes", most)
	}
}

func TestTheWorstPairsOpenPastThoseSetAside(t *testing.T) {
	d := browse(t, compare(t, "Energy = 1.5\nElapsed time = 1.0\n", "Energy = 1.6\nElapsed time = 9.0\n", numdiff.Options{}), 80, 19)
	d.Press("v")
	d.Shows("─ Energy, line 1 ─", "2 of 2")
}

func TestCutLabelsKeepTheirNumber(t *testing.T) {
	const label = "Widths of the processor mesh"
	d := browse(t, compare(t, label+" 1.5 2.5 3.5\n", label+" 1.6 2.6 3.6\n", numdiff.Options{}), 60, 19)
	d.Press("v v v")
	d.Shows("… #2", "… #3")
}
