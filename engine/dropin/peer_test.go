package dropin

import (
	"bytes"
	"context"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/field"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/options"
)

var peerCases = flag.Uint64("cases", 300, "how many generated cases to run against numdiff")

var (
	maxima = regexp.MustCompile(`(?s)Largest absolute.*Sum of all`)
	padded = regexp.MustCompile(`^[-+$]*0\d`)
)

// meetsQuirk reports an example that numdiff is known to get wrong.
func (e example) meetsQuirk() bool {
	o, err := options.Parse(e.args)
	if err != nil {
		return false
	}
	// Its raw report runs on from a line with no newline, and its aligner doesn't read equal bytes by each file's own rules.
	if o.Raw && !strings.HasSuffix(e.a, "\n") || o.Aligns() && !o.Files[0].Equal(&o.Files[1].Syntax) {
		return true
	}
	// It takes the distance from 007 to 8 for 999.
	for side, text := range []string{e.a, e.b} {
		f := field.NewScanner(&o.Files[side].Syntax)
		for f.Reset([]byte(text)); f.Next(); {
			if padded.Match(bytes.ReplaceAll(f.Text(), []byte{o.Files[side].Format.Thousands}, nil)) && f.IsNumber() {
				return true
			}
		}
	}
	return false
}

// outcome is all that a run shows.
type outcome struct {
	status         int
	stdout, stderr string
}

// run compares the example's files, which it writes to the current folder as a and b.
func (e example) run(t testing.TB) outcome {
	for name, text := range map[string]string{"a": e.a, "b": e.b} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var stdout, stderr strings.Builder
	status := Main(t.Context(), e.args, strings.NewReader(e.b), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func runPeer(t *testing.T, args ...string) outcome {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "numdiff", args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{"LC_ALL=C"}, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Skip("numdiff can't be run:", err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// TestAgainstNumdiff requires numdiff's status and, short of trouble, every byte of both its streams.
func TestAgainstNumdiff(t *testing.T) {
	if version := runPeer(t, "-v").stdout; !strings.HasPrefix(version, "numdiff 5.9") || !strings.Contains(version, "internal support") {
		t.Skip("the numdiff on PATH isn't 5.9 with its own decimal arithmetic")
	}
	t.Chdir(t.TempDir())
	statuses, failures := map[int]int{}, 0
	for seed := range *peerCases {
		e := generate(seed)
		if e.meetsQuirk() {
			continue
		}
		got := e.run(t)
		// Otherwise numdiff cuts the squares of small errors short.
		want := runPeer(t, append([]string{"-#", "100"}, e.args...)...)
		statuses[want.status]++
		if strings.Contains(got.stdout, "differences:\nInf") {
			// numdiff ranks an infinite error as 10.
			got.stdout, want.stdout = maxima.ReplaceAllString(got.stdout, ""), maxima.ReplaceAllString(want.stdout, "")
		}
		if got.status == want.status && (got.status == statusTrouble || got == want) {
			continue
		}
		ours, theirs := firstDifference(got.stdout+got.stderr, want.stdout+want.stderr)
		t.Errorf("seed %d, %q: status %d, want %d\n got %q\nwant %q", seed, e.args, got.status, want.status, ours, theirs)
		if failures++; failures == 25 {
			t.FailNow()
		}
	}
	t.Log("statuses:", statuses)
}

func firstDifference(a, b string) (string, string) {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	start := max(0, i-100)
	return a[start:min(len(a), i+60)], b[start:min(len(b), i+60)]
}
