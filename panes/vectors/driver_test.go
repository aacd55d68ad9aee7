package vectors

import (
	"encoding/json"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/sessions"
)

// check is a real run of the engine.
type check struct {
	request finding.Request
	source  *testfloat.Source
	finding *finding.Finding
}

func run(t testing.TB, files map[string]string) check {
	t.Helper()
	inputs := input.NewSet(input.Options{Keep: true})
	t.Cleanup(func() { _ = inputs.Close() })
	for name, text := range files {
		inputs.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
	}
	request, err := testfloat.NewRequest(slices.Sorted(maps.Keys(files)), testfloat.Options{})
	c := check{request: request}
	if err == nil {
		c.finding, err = testfloat.Run(t.Context(), request, engine.Env{Inputs: inputs, Browse: func(s any) { c.source = s.(*testfloat.Source) }})
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// vectorsFor writes n vectors for random operands, which are right unless spoil changes them.
func vectorsFor(spec string, n int64, spoil func(*testfloat.Row)) string {
	function, mode, _ := testfloat.File{Spec: spec}.ParseSpec()
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for line := range n {
		r := testfloat.Row{Line: line + 1, Function: function, Mode: mode, FlagsChecked: true}
		for i := range r.Operands {
			r.Operands[i] = softfloat.Bits{Hi: random.Uint64(), Lo: random.Uint64()}
			if t := function.Operand; t.IsFloat() {
				exponent := []int{0, 2*t.Bias() + 1, 1, 2 * t.Bias(), t.Bias() + random.IntN(8)}[min(random.IntN(20), 4)]
				r.Operands[i] = t.FromFields(random.IntN(2) == 0, exponent, r.Operands[i])
			}
		}
		if r.Got, r.GotFlags = function.Eval(mode, r.Operands[0], r.Operands[1], r.Operands[2]); spoil != nil {
			spoil(&r)
		}
		text.WriteString(r.Text() + "\n")
	}
	return text.String()
}

func truncate(r *testfloat.Row) {
	r.Got, r.GotFlags = r.Function.Eval(softfloat.Mode{Rounding: softfloat.MinMag}, r.Operands[0], r.Operands[1], r.Operands[2])
}

// threeFaults breaks line 120 by one ULP, line 400 in its flags, and line 700 in its sign.
func threeFaults(r *testfloat.Row) {
	one, tie := softfloat.Bits{Lo: 0x3F800000}, softfloat.Bits{Lo: 0x33800000}
	switch r.Line {
	case 120:
		r.Operands, r.Got, r.GotFlags = [3]softfloat.Bits{one, tie}, softfloat.Bits{Lo: 0x3F800001}, softfloat.Inexact
	case 400:
		r.Operands, r.Got, r.GotFlags = [3]softfloat.Bits{one, tie}, one, softfloat.Underflow
	case 700:
		r.Operands, r.Got, r.GotFlags = [3]softfloat.Bits{one, one}, softfloat.Bits{Lo: 0xC0000000}, 0
	}
}

func oneFile(t testing.TB) check {
	return run(t, map[string]string{"f32_add.tv": vectorsFor("f32_add", 1000, threeFaults)})
}

func folder(t testing.TB) check {
	return run(t, map[string]string{
		"f32_add.tv":      vectorsFor("f32_add", 1000, threeFaults),
		"f32_add.rmin.tv": vectorsFor("f32_add.rmin", 50, nil),
		"f32_lt.tv":       vectorsFor("f32_lt", 50, nil),
		"a.f64_mul.tv":    vectorsFor("f64_mul", 200, nil),
		"b.f64_mul.tv":    vectorsFor("f64_mul", 200, truncate),
		"f64_mul.rmax.tv": vectorsFor("f64_mul.rmax", 50, nil),
	})
}

// driver is the pane under a stand-in for the workbench.
type driver struct {
	t testing.TB
	*panetest.Driver
	*pane
}

func newDriver(t testing.TB, c check, width, height int) *driver {
	p := New(panes.Setup{Context: t.Context(), Request: c.request, Theme: theme.New(true, colorprofile.TrueColor)}).(*pane)
	return &driver{t, panetest.New(t, p, width, height), p}
}

func (d *driver) deliver(c check) {
	d.Tell(panes.StartMsg{Request: c.request}, panes.SourceMsg{Source: c.source}, panes.FindingMsg{Finding: c.finding})
}

// browse opens a pane on a finished run.
func browse(t testing.TB, c check, width, height int) *driver {
	d := newDriver(t, c, width, height)
	d.deliver(c)
	d.Flush()
	return d
}

// stored opens a pane on the finding as a session would give it back.
func stored(t *testing.T, c check, marks ...sessions.Mark) *driver {
	encoded, err := json.Marshal(c.finding)
	var f finding.Finding
	if err == nil {
		err = json.Unmarshal(encoded, &f)
	}
	if err != nil {
		t.Fatal(err)
	}
	d := newDriver(t, c, 100, 24)
	d.Tell(panes.MarksMsg{Marks: marks}, panes.FindingMsg{Finding: &f})
	d.Flush()
	return d
}

func (d *driver) isAt(v view, name string, line int64) {
	d.t.Helper()
	if place := d.Selection().Place; d.view != v || d.file().Name != name || line > 0 && place.Line != line {
		d.t.Fatalf("the cursor is on line %d of %s in the %s, want %d of %s in the %s:\n%s", place.Line, d.file().Name, d.view, line, name, v, d.Screen())
	}
}
