package vectors

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestTypingAheadEndsInTheSamePlace(t *testing.T) {
	c := folder(t)
	const words = "j j j k e E G g pgdown pgdown pgup ctrl+d l h F enter enter v /3F n N :612"
	for seed := range uint64(15) {
		slow, fast := browse(t, c, 90, 20), newDriver(t, c, 90, 20)
		fast.deliver(c)
		typed := panetest.Race(slow.Driver, fast.Driver, &fast.traffic, words, seed)
		if slow.Selection().Place != fast.Selection().Place || slow.view != fast.view || fast.Busy() {
			t.Fatalf("after %v, slowly:\n%s\nquickly:\n%s", typed, slow.Screen(), fast.Screen())
		}
	}
}

func TestEscapeStopsASearch(t *testing.T) {
	d := browse(t, oneFile(t), 100, 20)
	d.TypeAhead("/C0000000")
	d.Shows("searching")
	d.TypeAhead("esc")
	d.Flush()
	d.Noticed("Stopped looking")
	d.isAt(rowsView, "f32_add.tv", 120)
}

// partial is a source part of the way through its first file, or one that has gone bad.
type partial struct {
	source
	lines int64
	err   error
}

func (s *partial) Files() []testfloat.File {
	if s.lines == 0 {
		return nil
	}
	f := s.source.Files()[0]
	f.Cases, f.LastLine, f.Failed, f.Cause, f.Verdict = s.lines, s.lines, s.lines/120, nil, finding.Pass
	return []testfloat.File{f}
}

func (s *partial) Rows(ctx context.Context, q testfloat.Query) ([]testfloat.Row, error) {
	rows, err := s.source.Rows(ctx, q)
	for len(rows) > 0 && rows[len(rows)-1].Line > s.lines {
		rows = rows[:len(rows)-1]
	}
	return rows, errors.Join(err, s.err)
}

func TestResultsFillIn(t *testing.T) {
	c := oneFile(t)
	d, s := newDriver(t, c, 100, 20), &partial{source: c.source}
	d.Tell(panes.StartMsg{Request: c.request}, panes.SourceMsg{Source: s})
	d.Shows("Checking…")
	for _, step := range [][2]int64{{20, 1}, {130, 120}} {
		s.lines = step[0]
		d.Tell(panes.ProgressMsg{})
		d.Flush()
		d.isAt(rowsView, "f32_add.tv", step[1])
	}
	d.Press("e")
	d.Noticed("still checking")
	s.lines = 1000
	d.Tell(panes.FindingMsg{Finding: c.finding})
	d.Flush()
	d.isAt(rowsView, "f32_add.tv", 120)
	d.Shows("700")

	s.err = errors.New("f32_add.tv has changed")
	d.Press("F")
	d.Shows("can't be read", "f32_add.tv has changed")
}

func TestUnfinishedFileIsNoPass(t *testing.T) {
	c := folder(t)
	d := newDriver(t, c, 100, 20)
	d.Tell(panes.StartMsg{Request: c.request}, panes.SourceMsg{Source: &partial{source: c.source, lines: 20}})
	d.Shows("… 20", "20 checked so far")
	d.Lacks("✓")
}

func TestRerunKeepsThePlace(t *testing.T) {
	c := folder(t)
	d := browse(t, c, 100, 20)
	d.Press("enter :400 enter")
	before := d.Screen()
	d.Tell(panes.StartMsg{Request: c.request}, panes.SourceMsg{Source: &partial{source: c.source}})
	d.Flush()
	d.deliver(c)
	if d.Flush(); d.Screen() != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, d.Screen())
	}
}

func (d *driver) monkey(c check, random *rand.Rand, steps int) {
	words := strings.Fields("j j k e e E G g pgdown pgup ctrl+d ctrl+u l l h f F enter enter enter esc v V /5 /温 /re:x* n N :7 :999")
	for range steps {
		switch random.IntN(20) {
		case 0, 1:
			d.Tell(panes.SizeMsg{Width: 1 + random.IntN(1+random.IntN(200)), Height: 1 + random.IntN(1+random.IntN(60))})
		case 2:
			d.Tell(tea.MouseClickMsg{X: random.IntN(d.width), Y: random.IntN(d.height+1) - 1, Button: tea.MouseLeft})
		case 3:
			d.Tell(tea.MouseWheelMsg{Button: tea.MouseWheelUp + tea.MouseButton(random.IntN(4))})
		case 4:
			s := d.Selection()
			d.Tell(panes.MarksMsg{Marks: append(d.marks, sessions.Mark{Place: s.Place, Evidence: s.Evidence, Note: s.Text + "\x1b]0;x\a"})})
		case 5:
			d.Tell([]tea.Msg{
				panes.StartMsg{Request: c.request}, panes.StopMsg{}, panes.SourceMsg{}, panes.SourceMsg{Source: c.source},
				panes.SourceMsg{Source: &partial{source: c.source, lines: random.Int64N(3)}}, panes.RestoreMsg{State: d.State()},
				panes.FindingMsg{Finding: c.finding}, panes.FindingMsg{Finding: c.finding}, panes.GoToMsg{Place: finding.Place{Input: random.IntN(9), Line: 5}},
			}[random.IntN(9)])
		default:
			d.TypeAhead(words[random.IntN(len(words))])
		}
		for len(d.Pending) > 0 && random.IntN(4) > 0 {
			d.Answer(random.IntN(len(d.Pending)))
		}
		d.Fits()
		d.Help()
		d.Selection()
	}
	d.Flush()
}

func scramble(random *rand.Rand) func(*testfloat.Row) {
	return func(r *testfloat.Row) {
		switch random.IntN(6) {
		case 0:
			r.Got.Lo ^= 1
		case 1:
			r.GotFlags ^= 1 << random.IntN(5)
		case 2:
			if r.Function.Result != softfloat.Bool {
				r.Got = softfloat.Bits{Hi: random.Uint64(), Lo: random.Uint64()}
			}
		}
	}
}

func TestRandomKeysAndSizes(t *testing.T) {
	functions := softfloat.Functions()
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 2))
		files := map[string]string{}
		for range 1 + seed%6 {
			spec := functions[random.IntN(len(functions))].String() + ".r" + softfloat.Rounding(random.IntN(6)).String()
			for _, folder := range []string{"温度\x1b[31m/", "b/"}[:1+random.IntN(2)] {
				files[folder+spec+".tv"] = vectorsFor(spec, 1+random.Int64N(200), scramble(random))
			}
		}
		c := run(t, files)
		browse(t, c, 20, 5).monkey(c, random, 150)
		stored(t, c).monkey(c, random, 50)
	}
}

func TestDamagedFindingKeepsTheLayout(t *testing.T) {
	c := folder(t)
	intact := string(c.finding.Figures)
	for seed, damage := range [][2]string{
		{`"spec":"f32_add"`, `"spec":"f256_\u001b[2Jadd"`}, {`"function":"f64_mul"`, `"function":"\u001b]0;温\u0007"`},
		{`"cases":`, `"cases":-99999`}, {`"first_line":`, `"first_line":-`}, {`"class":"`, `"class":"\u001b\n`},
		{`"got":"`, `"got":"x`}, {`"files":`, `"other":`}, {`"cause":"`, `"cause":"+\r+`},
	} {
		if !strings.Contains(intact, damage[0]) {
			t.Fatalf("the figures lack %s", damage[0])
		}
		c.finding.Figures = []byte(strings.ReplaceAll(intact, damage[0], damage[1]))
		stored(t, c).monkey(c, rand.New(rand.NewPCG(uint64(seed), 5)), 100)
	}
}

func TestEveryFunctionIsExplainedAtEverySize(t *testing.T) {
	random, files := rand.New(rand.NewPCG(3, 3)), map[string]string{}
	for _, f := range softfloat.Functions() {
		files[f.String()+".tv"] = vectorsFor(f.String(), 3, scramble(random))
	}
	d := browse(t, run(t, files), 80, 19)
	for name := range files {
		d.Tell(idMsg{name, 2})
		d.Flush()
		d.Press("enter")
		for _, size := range []panes.SizeMsg{{Width: 20, Height: 5}, {Width: 80, Height: 19}, {Width: 160, Height: 41}} {
			d.Tell(size)
			d.Fits()
		}
		d.Shows(strings.TrimSuffix(name, ".tv")+":2", "✓ right", "why")
		d.Press("esc")
	}
}

func TestScrollingOneLineSendsLittle(t *testing.T) {
	const width, height = 120, 36 // what 120×40 leaves a pane
	for _, spec := range []string{"f16_add", "f32_mulAdd", "f64_mul", "f64_mulAdd", "extF80_div", "f128_mulAdd"} {
		d := browse(t, run(t, map[string]string{spec + ".tv": vectorsFor(spec, 400, truncate)}), width, height)
		most := d.MostBytes("j", 60)
		if t.Logf("%s: at most %d bytes", spec, most); most == 0 || most >= 1000 {
			t.Errorf("with %s, one line cost %d bytes", spec, most)
		}
	}
	files := map[string]string{}
	for _, f := range softfloat.Functions()[:45] {
		for _, r := range softfloat.Roundings() {
			spec := f.String() + ".r" + r.String()
			files[spec+".tv"] = vectorsFor(spec, 4, truncate)
		}
	}
	most := browse(t, run(t, files), width, height).MostBytes("j", 44)
	if t.Logf("the matrix: at most %d bytes", most); most == 0 || most >= 1000 {
		t.Errorf("in the matrix, one line cost %d bytes", most)
	}
}

// BenchmarkKeyToFrame times a key, any reading that it causes, and the next
// frame, at 200×60 on a million f64_mulAdd vectors of which half fail.
func BenchmarkKeyToFrame(b *testing.B) {
	c := run(b, map[string]string{"f64_mulAdd.tv": vectorsFor("f64_mulAdd", 1_000_000, truncate)})
	for _, bench := range []struct{ name, first, keys string }{
		{"line", "", "j"}, {"page", "", "pgdown"}, {"ends", "", "G g"}, {"explain", "enter", "e"}, {"fruitless search", "F", "/ABCDEF012345"},
	} {
		b.Run(bench.name, func(b *testing.B) {
			d := browse(b, c, 200, 60)
			d.Press(bench.first)
			keys := strings.Fields(bench.keys)
			for i := 0; b.Loop(); i++ {
				d.Press(keys[i%len(keys)])
				d.View()
			}
		})
	}
}
