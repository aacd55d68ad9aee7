package instrument

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// withArguments is p, to be run with other arguments.
func withArguments(p *Program, args ...string) *Program {
	twin, tool, command := *p, *p.tool, *p.command
	twin.tool, tool.command, command.rest = &tool, &command, args
	return &twin
}

func input(text string) RunOptions { return RunOptions{Stdin: strings.NewReader(text + " ")} }

type writerFunc func([]byte)

func (f writerFunc) Write(text []byte) (int, error) {
	f(text)
	return len(text), nil
}

func TestRuns(t *testing.T) {
	t.Parallel()
	p := build(t, unpack(t, "flags"), "go run . steps")
	var none recorder.Injection
	t.Run("clean", func(t *testing.T) {
		if r := track(t, p, none, input("1")); r.output != "true\n" || r.events != nil || !r.Tracked || !r.Succeeded() {
			t.Errorf("%+v", r)
		}
		if r := track(t, withArguments(p, "nothing"), none, input("1")); r.Tracked {
			t.Error("no operation ran")
		}
	})
	t.Run("hot loops are counted", func(t *testing.T) {
		r := track(t, withArguments(p, "hot"), none, input("NaN"))
		if n := r.sites()["main.go:29 prop:NaN:+"]; n != 200_000 || len(r.events) > 200 {
			t.Errorf("%d events in %d records", n, len(r.events))
		}
	})
	t.Run("panic", func(t *testing.T) {
		r := track(t, withArguments(p, "panic"), none, input("NaN"))
		if wantSites(t, r, "main.go:40 kill:NaN:int"); r.Status != 2 || !strings.Contains(r.output, "main.go:40") {
			t.Errorf("%+v", r)
		}
	})
	t.Run("time limit", func(t *testing.T) {
		options := input("0")
		options.Timeout = 100 * time.Millisecond
		if r := track(t, withArguments(p, "hang"), none, options); !r.TimedOut || r.Interrupted || r.Succeeded() {
			t.Errorf("%+v", r)
		}
	})
	t.Run("interrupt", func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		log, options := filepath.Join(t.TempDir(), "log"), input("0")
		options.Stdout, options.Stderr = writerFunc(func([]byte) { interrupt() }), io.Discard
		outcome := must(withArguments(p, "hang").Run(ctx, recorder.Config{Log: log}, options))
		if !outcome.Interrupted || outcome.TimedOut || !strings.Contains(string(must(os.ReadFile(log))), "main.go:35") {
			t.Errorf("%+v, and the log has\n%s", outcome, must(os.ReadFile(log)))
		}
	})
	t.Run("injection", func(t *testing.T) {
		recording := filepath.Join(t.TempDir(), "recording")
		first := track(t, p, recorder.Injection{Count: 1, Odds: 100, Seed: 3, Functions: []string{"step"}, Record: recording}, input("1"))
		again := track(t, p, recorder.Injection{Replay: recording}, input("1"))
		for _, r := range []result{first, again} {
			if r.output != "false\n" || r.events[0].Kind != recorder.Injected || r.events[0].Nth != first.events[0].Nth || r.Mismatches != nil {
				t.Errorf("%+v", r)
			}
			if r.sites()["main.go:21 kill:NaN:<"] != 1 {
				t.Errorf("events: %v", r.sites())
			}
		}
		if r := track(t, withArguments(p, "nothing"), recorder.Injection{Replay: recording}, input("1")); r.Mismatches == nil {
			t.Error("a replay that was never reached must say so")
		}
	})
}

func TestGoFlags(t *testing.T) {
	dir := unpack(t, "flags")
	t.Setenv("GOFLAGS", strings.TrimSpace(plainGo(t, dir, "env", "GOFLAGS"))+" -overlay=overlay.json")
	p := build(t, dir, "go test -tags odd ./lib -run Big|Odd|Example -vet=all")
	for range 2 { // a cached result would have no events
		r := track(t, p, recorder.Injection{}, RunOptions{})
		wantSites(t, r, "lib.go:3 gen:Inf:*", "outer_test.go:13 kill:NaN:>", "outer_test.go:20 gen:NaN:*", "tagged.go:5 gen:NaN:-")
		if !r.Succeeded() {
			t.Error(r.output)
		}
	}
}

func TestFailedBuilds(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "flags")
	for command, want := range map[string]string{
		"go run ./broken":  `main.go:5:10: invalid operation: x * 2 + "a"`,
		"go test ./broken": `main.go:5:10: invalid operation: x * 2 + "a"`,
		"go run ./absent":  "absent",
		"go run ./lib":     "not a main package",
	} {
		if _, err := Build(t.Context(), Options{Command: strings.Fields(command), Dir: dir}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", command, err, want)
		}
	}
	if err := build(t, dir, "go test ./unlinked").CheckLinks(t.Context()); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("got %v", err)
	}
}

func TestCgo(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "flags")
	if plainGo(t, dir, "env", "CGO_ENABLED") != "1\n" {
		t.Skip("needs cgo")
	}
	p := build(t, dir, "go run ./native")
	if got := track(t, p, recorder.Injection{}, RunOptions{}).sites(); len(got) != 1 || got["main.go:9 gen:NaN:/"] != 2 {
		t.Errorf("events: %v", got)
	}
	if want := []Gap{{"example.com/m/native", Cgo, 1, "main.go"}}; !slices.Equal(p.Gaps, want) {
		t.Errorf("gaps: %v", p.Gaps)
	}
}

func TestCommands(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"go run -tags a -race . -tags b":            "-tags a -race | . | -tags b",
		"go run a.go b.go c.txt d.go":               " | a.go b.go | c.txt d.go",
		"go -C x run -exec=time --ldflags=-s ./cmd": "--ldflags=-s | ./cmd | ",
		"go test": " |  | ",
		"go test -run X ./a ./b -race -overlay o.json": "-race | ./a ./b | -run X ./a ./b -race",
		"go test ./a -own value -tags t word -race":    "-tags t | ./a | ./a -own value -tags t word -race",
		"go test -own ./a":                             " |  | -own ./a",
		"go test . -args -cover":                       " | . | . -args -cover",
		"go build .":                                   "must be",
		"./program run":                                "must be",
		"go run":                                       "needs a package",
		"go run --inject 1 .":                          "has no flag --inject",
		"go test -tags":                                "needs a value",
		"go test -coverprofile c.out":                  "coverage",
		"go test -c":                                   "runs nothing",
		"go run example.com/tool@latest":               "outside any module",
	} {
		c, err := parseCommand(strings.Fields(line))
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v", line, err)
			}
		} else if got := strings.Join(c.build, " ") + " | " + strings.Join(c.targets, " ") + " | " + strings.Join(c.rest, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
