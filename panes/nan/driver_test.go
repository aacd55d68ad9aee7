package nan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// record is an event of a FloatTracker error log, under the tracker's frames and one of Base's.
func record(header string, frames ...string) string {
	text := header + "\n\t check_error(fn::Function) at TrackedFloat.jl:11\n\t+(x::TrackedFloat64) at TrackedFloat.jl:80\n"
	for _, frame := range frames {
		text += "\t" + frame + "\n"
	}
	return text + "\n"
}

// heatLog has an overflow, the NaN that it leads to, that many steps that pass it on, a kill and a test.
func heatLog(steps int) string {
	const main = "main() at run.jl:3"
	return record("GEN 1.0e308,10.0 -> * -> Inf", "flux() at grid.jl:7", main) +
		record("GEN Inf,-Inf -> + -> NaN", "flux() at grid.jl:8", main) +
		strings.Repeat(record("PROP NaN,2.0 -> / -> NaN", "smooth() at grid.jl:20", main), steps) +
		record("KILL NaN,0.5 -> < -> false", "limit() at stats.jl:4", main) +
		record("KILL NaN -> isnan -> true", "guard() at stats.jl:9", main)
}

// reading is a real run of the engine.
type reading struct {
	source  any
	finding *finding.Finding
}

func writeLogs(t testing.TB, logs ...string) (paths []string) {
	for i, text := range logs {
		paths = append(paths, filepath.Join(t.TempDir(), fmt.Sprintf("%d_error_log.txt", i)))
		if err := os.WriteFile(paths[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func carryOut(t testing.TB, run engine.RunFunc, request finding.Request, err error) (r reading) {
	t.Helper()
	inputs := input.NewSet(input.Options{Keep: true})
	t.Cleanup(func() { _ = inputs.Close() })
	if err == nil {
		r.finding, err = run(t.Context(), request, engine.Env{Inputs: inputs, Browse: func(s any) { r.source = s }})
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func read(t testing.TB, log string) reading {
	request, err := nan.NewRequest(writeLogs(t, log), nan.Options{})
	return carryOut(t, nan.Run, request, err)
}

func compare(t testing.TB, a, b string) reading {
	request, err := nan.NewDiffRequest(writeLogs(t, a, b), nan.DiffOptions{})
	return carryOut(t, nan.RunDiff, request, err)
}

type driver struct {
	*panetest.Driver
	pane *pane
	// wishes are what the pane has asked of the workbench.
	wishes *[]any
}

// workbench answers the pane's wishes for source code with a file of numbered lines, unless it is run.jl.
type workbench struct {
	*pane
	wishes *[]any
}

func (w workbench) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case panes.ReadCodeMsg:
		*w.wishes = append(*w.wishes, msg)
		code := panes.CodeMsg{File: msg.File, Path: msg.File, Withheld: msg.File == "run.jl" && !msg.Asked}
		for line := 1; line <= 60 && !code.Withheld; line++ {
			code.Lines = append(code.Lines, fmt.Sprintf("\tline %d of %s \x1b[2J", line, msg.File))
		}
		return w.pane.Update(code)
	case panes.EditMsg, panes.FollowMsg:
		*w.wishes = append(*w.wishes, msg)
		return nil
	}
	return w.pane.Update(msg)
}

func newDriver(t testing.TB, request finding.Request, owner bool) driver {
	p := New(panes.Setup{Context: t.Context(), Request: request, Theme: theme.New(true, colorprofile.ANSI256), CanRerun: owner, CanReadCode: owner}).(*pane)
	wishes := &[]any{}
	return driver{panetest.New(t, workbench{p, wishes}, 80, 19), p, wishes}
}

func open(t testing.TB, r reading) driver {
	d := newDriver(t, r.finding.Request, true)
	d.Tell(panes.SourceMsg{Source: r.source}, panes.FindingMsg{Finding: r.finding})
	d.Flush()
	return d
}

// on requires the cursor's row to have a title.
func (d driver) on(t testing.TB, title string) {
	t.Helper()
	if got := d.pane.Selection().Place.Label; got != title {
		t.Fatalf("the cursor is on %q, want %q:\n%s", got, title, d.Screen())
	}
}

func (d driver) lastWish() any { return (*d.wishes)[len(*d.wishes)-1] }
