package gorun

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/nan/internal/instrument"
)

func TestWithoutFaults(t *testing.T) {
	ran := instrument.Outcome{Tracked: true}
	for want, c := range map[string]struct {
		outcome   instrument.Outcome
		reason    string
		injecting bool
		verdict   finding.Verdict
	}{
		"No NaN or Inf was seen.":            {outcome: ran, verdict: finding.Pass},
		"The assembly in p could not":        {outcome: ran, reason: instrument.Assembly, verdict: finding.Pass},
		"The C code in p could not":          {outcome: ran, reason: instrument.Cgo, verdict: finding.Pass},
		"but p could not be tracked":         {outcome: ran, reason: instrument.Untracked, verdict: finding.Inconclusive},
		"Nothing was checked":                {verdict: finding.Inconclusive},
		"Nothing was injected":               {outcome: ran, injecting: true, verdict: finding.Inconclusive},
		"failed with exit status 2":          {outcome: instrument.Outcome{Tracked: true, Status: 2}, verdict: finding.Inconclusive},
		"a signal ended the program (killed": {outcome: instrument.Outcome{Tracked: true, Status: -1, Signal: "killed"}, verdict: finding.Inconclusive},
		"time limit":                         {outcome: instrument.Outcome{Tracked: true, TimedOut: true}, verdict: finding.Inconclusive},
		"interrupted":                        {outcome: instrument.Outcome{Tracked: true, Interrupted: true}, verdict: finding.Inconclusive},
	} {
		r := &run{outcome: c.outcome, injecting: c.injecting}
		if verdict, headline := r.withoutFaults("No NaN or Inf was seen", nan.Figures{}, []Gap{{Package: "p", Reason: c.reason}}); verdict != c.verdict || !strings.Contains(headline, want) {
			t.Errorf("got %s, %q; want %s, %q", verdict, headline, c.verdict, want)
		}
	}
}

// TestInWorkbench runs as the workbench does: in the request's folder, with no console, and browsing after the log has gone.
func TestInWorkbench(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	request, err := NewRequest(Options{Command: []string{"go", "run", "."}})
	if err != nil {
		t.Fatal(err)
	}
	request.Dir = t.TempDir()
	for name, text := range map[string]string{"go.mod": "module example.com/m\n", "main.go": "package main\n\nfunc main() { x := 0.0; println(x / x) }\n"} {
		if err := os.WriteFile(filepath.Join(request.Dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	inputs := input.NewSet(input.Options{Keep: true})
	defer func() { _ = inputs.Close() }()
	var source *nan.Source
	f, err := Run(t.Context(), request, engine.Env{Inputs: inputs, Browse: func(s any) { source, _ = s.(*nan.Source) }})
	if err != nil {
		t.Fatal(err)
	}
	if output := f.Evidence.Tables[len(f.Evidence.Tables)-1]; f.Verdict != finding.Fail || output.ID != "output" || output.Rows[0][0] != "NaN" {
		t.Errorf("%s, with the table %v", f.Verdict, output)
	}
	if events, err := source.Events(t.Context(), nan.Query{Limit: 10}); err != nil || len(events) != 1 || events[0].Kind != nan.Gen {
		t.Errorf("events: %v, %v", events, err)
	}
}

func TestTailIsBounded(t *testing.T) {
	var output tail
	for range 10_000 {
		_, _ = output.Write([]byte("a line\n"))
	}
	if table := output.table(); len(output.text) > tailBytes || len(table.Rows) != tailLines || table.Omitted != 10_000-tailLines {
		t.Errorf("%d bytes, %d rows, %d omitted", len(output.text), len(table.Rows), table.Omitted)
	}
}
