//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
)

func TestSignalsKeepFinishedDraws(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		inputFolder(t)
		noErrors(t, os.WriteFile("m.stan", []byte("parameters { real x; } model { x ~ normal(0, 1); }"), 0o666))
		var stderr bytes.Buffer
		cmd := program(t, "sample", "m.stan", "--chains", "2", "--draws", "100000000", "-o", "fit", "--report", "fit/r.json")
		cmd.Stderr = &stderr
		withDefaultSignals(t, func() { noErrors(t, cmd.Start()) })
		seen := awaitDraws(t, "fit/m_1.csv") + awaitDraws(t, "fit/m_2.csv")
		noErrors(t, cmd.Process.Signal(signal))
		if signal == syscall.SIGKILL {
			wantExit(t, cmd, -1)
		} else {
			wantExit(t, cmd, 2)
			wantInFile(t, "fit/r.json", "stopped by a signal")
		}

		var summary struct {
			Verdict string
			Draws   int64
		}
		output, _ := program(t, "summary", "fit", "--json").Output()
		noErrors(t, json.Unmarshal(output, &summary))
		if summary.Verdict != "inconclusive" || summary.Draws < seen {
			t.Errorf("after %v: %+v, though %d draws had been seen", signal, summary, seen)
		}
		told := fmt.Sprintf("fit keeps %s of 200,000,000 draws", finding.Count(summary.Draws))
		if signal != syscall.SIGKILL && !bytes.Contains(stderr.Bytes(), []byte(told)) {
			t.Errorf("after %v it said %q, want %q", signal, &stderr, told)
		}
	}
}

// awaitDraws waits until a chain's file has some whole rows, and counts them.
func awaitDraws(t *testing.T, path string) int64 {
	t.Helper()
	for range 6000 {
		text, _ := os.ReadFile(path) // it may not exist yet
		// The last line may be partly written, and one line is the header.
		if rows := bytes.Count(text, []byte("\n")) - bytes.Count(text, []byte("#")) - 1; rows > 10 {
			return int64(rows)
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("%s got no draws", path)
	return 0
}
