package diff

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// comparison is a real run of the engine.
type comparison struct {
	inputs  *input.Set
	request finding.Request
	source  *numdiff.Source
	finding *finding.Finding
}

func compare(t testing.TB, a, b string, options numdiff.Options) comparison {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"gnu.log": a, "intel.log": b} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	request, err := numdiff.NewRequest("gnu.log", "intel.log", options)
	if err != nil {
		t.Fatal(err)
	}
	request.Dir = dir
	inputs := input.NewSet(input.Options{Dir: dir, Keep: true})
	t.Cleanup(func() { _ = inputs.Close() })
	return run(t, inputs, request)
}

func run(t testing.TB, inputs *input.Set, request finding.Request) comparison {
	t.Helper()
	c := comparison{inputs: inputs, request: request}
	var err error
	c.finding, err = numdiff.Run(t.Context(), request, engine.Env{Inputs: inputs, Browse: func(s any) { c.source = s.(*numdiff.Source) }})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func rel(limit string) numdiff.Options {
	return numdiff.Options{Tolerance: numdiff.Tolerance{Rel: limit}}
}

// thermo is a table of 1,000 lines. Under rel 1e-6, Temp is tolerated on every
// fiftieth line, Press fails on lines 120 and 700, and so does Energy on line 700.
func thermo() (a, b string) {
	var sides [2]strings.Builder
	for side := range sides {
		sides[side].WriteString("Step Temp Press Energy\n")
		for line := 2; line <= 1000; line++ {
			temp, press, energy := 3+float64(line)/1000, 100+float64(line), -float64(line)/8
			if side == 1 && line%50 == 0 {
				temp += 1e-7
			}
			if side == 1 && (line == 120 || line == 700) {
				press += float64(line) / 1000
			}
			if side == 1 && line == 700 {
				energy -= 10
			}
			fmt.Fprintf(&sides[side], "%4d %.7f %8.3f %9.4f\n", line*10, temp, press, energy)
		}
	}
	return sides[0].String(), sides[1].String()
}

func compareThermo(t testing.TB) comparison {
	a, b := thermo()
	return compare(t, a, b, rel("1e-6"))
}

// driver is the pane under a stand-in for the workbench.
type driver struct {
	t testing.TB
	*panetest.Driver
	*pane
	comparison comparison
}

func newDriver(t testing.TB, c comparison, width, height int) *driver {
	setup := panes.Setup{Context: t.Context(), Request: c.request, Theme: theme.New(true, colorprofile.TrueColor), CanRerun: true}
	p := New(setup).(*pane)
	d := &driver{t: t, Driver: panetest.New(t, p, width, height), pane: p, comparison: c}
	d.Rerun = func(request finding.Request) { d.deliver(run(t, d.comparison.inputs, request)) }
	return d
}

// browse opens a pane on a finished run.
func browse(t testing.TB, c comparison, width, height int) *driver {
	d := newDriver(t, c, width, height)
	d.deliver(c)
	d.Flush()
	return d
}

func (d *driver) deliver(c comparison) {
	d.comparison = c
	d.Tell(panes.StartMsg{Request: c.request}, panes.SourceMsg{Source: c.source}, panes.FindingMsg{Finding: c.finding})
}

func (d *driver) isAt(line int64, label string) {
	d.t.Helper()
	if place := d.Selection().Place; place.Line != line || label != "" && place.Label != label {
		d.t.Fatalf("the cursor is at %+v, want %q on line %d:\n%s", place, label, line, d.Screen())
	}
}
