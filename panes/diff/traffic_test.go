package diff

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestTypingAheadEndsInTheSamePlace(t *testing.T) {
	c := compareThermo(t)
	const words = "j j j k e E G g pgdown pgdown pgup ctrl+d l h f enter v /3.5 n N :612 w c"
	for seed := range uint64(25) {
		slow, fast := browse(t, c, 90, 20), newDriver(t, c, 90, 20)
		fast.deliver(c)
		typed := panetest.Race(slow.Driver, fast.Driver, &fast.traffic, words, seed)
		if slow.Selection().Place != fast.Selection().Place || slow.view != fast.view || fast.Busy() {
			t.Fatalf("after %v, slowly:\n%s\nquickly:\n%s", typed, slow.Screen(), fast.Screen())
		}
	}
}

func TestHeldKeyOutrunsTheWindow(t *testing.T) {
	d := browse(t, compareThermo(t), 90, 20)
	d.Press("f f")
	d.TypeAhead(strings.Repeat("j ", 500))
	if !d.Busy() {
		t.Error("a mark would be made short of the cursor")
	}
	d.Flush()
	d.isAt(620, "")
}

func TestEscapeStopsASearch(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 20)
	d.TypeAhead("/3.4250")
	d.Shows("searching")
	d.Press("esc")
	d.isAt(120, "Press")
	d.Lacks("searching")
}

func TestKeyAfterALongSearchTakesOver(t *testing.T) {
	d := browse(t, compareThermo(t), 100, 20)
	d.TypeAhead("/3.4250")
	d.traffic.Trip.Started = time.Now().Add(-2 * errand.Patience)
	d.TypeAhead("j")
	d.isAt(121, "")
	d.Flush()
	d.isAt(121, "")
}

// partial is a source whose run has come only so far.
type partial struct {
	source
	rows int64
}

func (s *partial) Len() int64 { return s.rows }

func (s *partial) Next(ctx context.Context, from int64, way numdiff.Direction, filter numdiff.Filter) (int64, bool, error) {
	row, found, err := s.source.Next(ctx, from, way, filter)
	return row, found && row < s.rows, err
}

func (s *partial) Window(ctx context.Context, query numdiff.Query) (numdiff.Window, error) {
	w, err := s.source.Window(ctx, query)
	for len(w.Rows) > 0 && w.Rows[len(w.Rows)-1].Index >= s.rows {
		w.Rows, w.AtEnd = w.Rows[:len(w.Rows)-1], true
	}
	return w, err
}

func TestResultsFillIn(t *testing.T) {
	c := compareThermo(t)
	growing := &partial{source: c.source}
	d := newDriver(t, c, 100, 24)
	grow := func(rows int64) {
		growing.rows = rows
		d.Tell(panes.ProgressMsg{})
		d.Flush()
	}
	d.Tell(panes.StartMsg{Request: c.request}, panes.SourceMsg{Source: growing})
	grow(0)
	d.Shows("Reading…")
	d.Press("v v")
	d.Shows("Still comparing")
	d.Press("esc")
	grow(60)
	d.Shows("3.0500001")
	grow(130)
	d.isAt(120, "Press")
	d.Press("e")
	d.Noticed("so far")
	grow(1000)
	d.isAt(120, "Press")
	d.Shows("25 equal lines")
}

func TestRerunKeepsTheOldRowsUntilItCatchesUp(t *testing.T) {
	a, b := thermo()
	d := browse(t, compareThermo(t), 100, 24)
	d.Press("e")
	looser := compare(t, a, b, rel("0.01"))
	growing := &partial{source: looser.source, rows: 100}
	d.Tell(panes.StartMsg{Request: looser.request}, panes.SourceMsg{Source: growing})
	d.Flush()
	d.Shows("✗ outside rel 1e-6")
	growing.rows = 1000
	d.Tell(panes.ProgressMsg{})
	d.Flush()
	d.isAt(700, "Press")
	d.Shows("≈ within rel 0.01")
}

func TestChangedFileIsReported(t *testing.T) {
	// The files are long enough for their ends to be out of any cache.
	a := strings.Repeat("value 1.5 and 2.5 and 3.5\n", 100_000)
	c := compare(t, "x 1\n"+a+"y 1\n", "x 2\n"+a+"y 2\n", numdiff.Options{})
	d := browse(t, c, 100, 24)
	if err := os.WriteFile(filepath.Join(c.request.Dir, "intel.log"), []byte("rewritten\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	d.Press(":50000")
	d.Shows("No more lines can be read", "intel.log", "changed", "x 2")
	d.Press("j")
	if d.Busy() {
		t.Error("the pane is still waiting")
	}
}

func awkward(random *rand.Rand) (a, b string) {
	pieces := []string{"温度", "é́", "\x1b[31m", "\t", "👩‍🔬", "\u202e", "\xff", "Temp =", "NaN", "-Inf", "-0.0", "1e400", "7", "0x1p-3", strings.Repeat("long ", 60)}
	numbers := []string{"1.5", "1.5000001", "2.5e-300", "NaN", "0", "-1.50000000000000000000000000000000000001"}
	var sides [2]strings.Builder
	for range random.IntN(70) {
		var line [2]string
		for range random.IntN(7) {
			piece, number := pieces[random.IntN(len(pieces))], numbers[random.IntN(len(numbers))]
			for side := range line {
				if random.IntN(10) == 0 {
					number = numbers[random.IntN(len(numbers))]
				}
				line[side] += piece + " " + number + " "
			}
		}
		for side := range sides {
			if random.IntN(15) > 0 {
				sides[side].WriteString("row " + line[side] + "\n")
			}
		}
	}
	return sides[0].String(), sides[1].String()
}

func (d *driver) monkey(random *rand.Rand, steps int) {
	words := strings.Fields("j j k e e E G g pgdown pgup ctrl+d ctrl+u l l h H L ^ $ f enter enter esc v v V F w c /5 /温 /re:x* n N :7 :b999 t0.1")
	for range steps {
		switch random.IntN(14) {
		case 0:
			d.Tell(panes.SizeMsg{Width: 1 + random.IntN(1+random.IntN(200)), Height: 1 + random.IntN(1+random.IntN(60))})
		case 1:
			d.Tell(tea.MouseClickMsg{X: random.IntN(d.width), Y: random.IntN(d.height), Button: tea.MouseLeft})
		case 2:
			d.Tell(tea.MouseWheelMsg{Button: tea.MouseWheelUp + tea.MouseButton(random.IntN(4))})
		case 3:
			s := d.Selection()
			d.Tell(panes.MarksMsg{Marks: append(d.marks, sessions.Mark{Place: s.Place, Evidence: s.Evidence, Note: s.Text + "\x1b]0;x\a"})})
		default:
			d.TypeAhead(words[random.IntN(len(words))])
		}
		for len(d.Pending) > 0 && random.IntN(4) > 0 {
			d.Answer(random.IntN(len(d.Pending)))
		}
		d.Fits()
		d.Help()
		d.State()
	}
	d.Flush()
}

func TestRandomKeysAndSizes(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 2))
		a, b := awkward(random)
		switch seed {
		case 0:
			a = ""
		case 1:
			a, b = "", ""
		}
		c := compare(t, a, b, rel("1e-6"))
		d := newDriver(t, c, 20, 5)
		d.deliver(c)
		d.monkey(random, 200)
		stored(t, c).monkey(random, 60)
	}
}

func TestDamagedFindingKeepsTheLayout(t *testing.T) {
	const nasty = "温\x1b[2J\n\x9b"
	c := compareThermo(t)
	figures, err := finding.FiguresOf[numdiff.Figures](c.finding)
	if err != nil {
		t.Fatal(err)
	}
	figures.LinesA = -5
	figures.Worst[0] = numdiff.Located{Row: -1, LineA: 1 << 62, Label: nasty, Difference: numdiff.Difference{A: nasty}}
	figures.Columns[0] = numdiff.Column{Label: nasty, FirstLine: -3}
	figures.Profile[0] = numdiff.Stretch{FirstLine: 1 << 62, LastLine: -1 << 62, MaxRel: -1, Failing: -1}
	if err := c.finding.SetFigures(figures); err != nil {
		t.Fatal(err)
	}
	c.finding.Request.Inputs = []string{nasty}
	evidence := &c.finding.Evidence
	evidence.Notes, evidence.Facts = []string{nasty}, []finding.Fact{{Label: nasty, Value: nasty}}
	for _, excerpt := range evidence.Excerpts {
		excerpt.Rows[0].Lines[0].Text = nasty + excerpt.Rows[0].Lines[0].Text
	}
	stored(t, c).monkey(rand.New(rand.NewPCG(3, 3)), 600)
}
