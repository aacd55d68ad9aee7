package arrays

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/panes/theme"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// archives writes two sides: u fails in two places, z in one, and b lacks old.
func archives(t *testing.T) finding.Request {
	t.Chdir(t.TempDir())
	for side, name := range []string{"a.npz", "b.npz"} {
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		add := func(name, descr, shape string, data any) {
			header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s}\n", descr, shape)
			start := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
			must(must(archive.Create(name + ".npy")).Write(must(binary.Append(start, binary.LittleEndian, data))))
		}
		u, d := make([]float32, 40*50), float32(side)
		for i := range u {
			u[i] = float32(i) + 0.5
		}
		u[3*50+4], u[10*50], u[30*50+45] = 1+d, 1000+d/64, 8+d
		add("u", "<f4", "(40, 50)", u)
		if add("z\x1b[2J", "<c8", "(2,)", []complex64{1, complex(1, d/8)}); side == 0 {
			add("old", "|i1", "(1,)", []int8{1})
		}
		must(0, archive.Close())
		must(0, os.WriteFile(name, file.Bytes(), 0o600))
	}
	return must(arrays.NewRequest("a.npz", "b.npz", arrays.Options{Options: numdiff.Options{Tolerance: numdiff.Tolerance{Rel: "1e-3"}}}))
}

func run(t *testing.T, request finding.Request) (f *finding.Finding, source any) {
	inputs := input.NewSet(input.Options{Keep: true})
	t.Cleanup(func() { must(0, inputs.Close()) })
	return must(arrays.Run(t.Context(), request, engine.Env{Inputs: inputs, Browse: func(s any) { source = s }})), source
}

func drive(t *testing.T, f *finding.Finding, source any, width, height int) (*pane, *panetest.Driver) {
	p, _ := New(panes.Setup{Context: t.Context(), Request: f.Request, Theme: theme.New(true, colorprofile.TrueColor), CanRerun: true}).(*pane)
	d := panetest.New(t, p, width, height)
	d.Tell(panes.SourceMsg{Source: source}, panes.FindingMsg{Finding: f})
	d.Flush()
	return p, d
}

func TestBrowsing(t *testing.T) {
	f, source := run(t, archives(t))
	p, d := drive(t, f, source, 80, 20)
	d.Shows("only in a", "float32 (40, 50)", `z\x1b[2J`)
	for _, step := range [][2]string{
		{"enter", "─ u[3, 4] ─"}, {"j", "─ u[3, 5] ─"}, {"e", "abs 1, rel 0.111, 1e6 f32 ULPs; outside rel 1e-3"}, {"G", "2,000 of 2,000"}, {"g", "1 of 2,000"},
		{":-1,2", "─ u[39, 2] ─"}, {"w", "─ u[3, 4] ─"}, {"f j", "within rel 1e-3"}, {"f", "only failing"}, {"e", "1+0.125j"},
		{"enter p", "imaginary part"}, {"esc E", "─ u[30, 45] ─"}, {"f g /777.5", "─ u[15, 27] ─"},
		{"v", "All are equal here."}, {"e", "The worst here fails, by up to rel 1."}, {"enter", "─ u[30, 45] ─"}, {"V e e", "only in a"},
	} {
		d.Press(step[0])
		d.Shows(step[1])
		d.Fits()
	}
	d.Press("g enter :10,0")
	place, state := p.Selection().Place, p.State()
	d.Press("esc esc j")
	d.Tell(panes.GoToMsg{Place: place})
	d.Flush()
	d.Shows("─ u[10, 0] ─")

	_, stored := drive(t, f, nil, 80, 20)
	stored.Tell(panes.RestoreMsg{State: state})
	stored.Flush()
	stored.Shows("stored excerpt", "─ u[10, 0] ─", "[30, 45]")
	stored.Press(":1,1")
	stored.Noticed("doesn't keep that element")

	d.Rerun = func(request finding.Request) {
		f, source := run(t, request)
		d.Tell(panes.StartMsg{Request: request}, panes.SourceMsg{Source: source}, panes.FindingMsg{Finding: f})
	}
	d.Press("t1e-9")
	d.Shows("─ u[10, 0] ─", "outside rel 1e-9")
}

func TestScrollingPastTheWindow(t *testing.T) {
	f, source := run(t, archives(t))
	p, d := drive(t, f, source, 80, 20)
	d.Press("enter g")
	for want := range int64(2*reach + 9) {
		if got := p.current().Position; got != want {
			t.Fatalf("after %d steps the cursor is on %d", want, got)
		}
		d.Press("j")
	}
}

func TestAnySizeAndAnyFinding(t *testing.T) {
	f, source := run(t, archives(t))
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{"j", "k", "l", "h", "G", "e", "E", "v", "v", "f", "w", "enter", "enter", "esc", "p", ":1", "/5", "ctrl+d"}
	for i := range 150 {
		damaged, size := *f, [][2]int{{1, 1}, {12, 4}, {40, 11}, {80, 20}, {200, 56}}[i%5]
		live := source
		if i >= 15 {
			damaged.Figures, live = panetest.Damage(f.Figures, random), nil
		}
		p, d := drive(t, &damaged, live, size[0], size[1])
		for range 25 {
			d.Press(keys[random.IntN(len(keys))])
			d.Fits()
			p.Selection()
			p.Help()
		}
	}
}
