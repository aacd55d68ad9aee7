package nan

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// juliaEvent is a record of an error log, with users' frames between the tracker's and Julia's.
func juliaEvent(header, op string, frames ...string) string {
	return header + "\n \tcheck_error at TrackedFloat.jl:11 [inlined]\n\t" + op + "(x::TrackedFloat64, y::TrackedFloat64) at TrackedFloat.jl:103\n\t" +
		strings.Join(frames, "\n\t") + "\n\tinclude(mod::Module, _path::String) at Base.jl:306\n\t_start() at client.jl:550\n\n"
}

func cstgEvent(tag, op string, frames ...string) string {
	const tracker = " at /home/u/.julia/packages/TrackedFloats/x/src/TrackedFloat.jl:11\n"
	return tag + "check_error" + tracker + op + tracker + strings.Join(frames, "\n") + "\n_start at ./client.jl:550\n\n"
}

var (
	overflow = juliaEvent("GEN 20.0,2.7e307 -> * -> Inf", "*", "step! at heat.jl:16", "solve at heat.jl:28")
	birth    = juliaEvent("GEN Inf,-Inf -> + -> NaN", "+", "step! at heat.jl:16", "solve at heat.jl:28") +
		juliaEvent("KILL Inf,-Inf -> + -> NaN", "+", "step! at heat.jl:16", "solve at heat.jl:28")
	spread  = juliaEvent("PROP NaN,1.0 -> - -> NaN", "-", "laplace at heat.jl:13", "step! at heat.jl:16", "solve at heat.jl:28")
	death   = juliaEvent("KILL 0.1,NaN -> < -> false", "<", "> at operators.jl:425 [inlined]", "done at heat.jl:21", "solve at heat.jl:29")
	isnan   = juliaEvent("KILL NaN -> isnan -> true", "isnan", "check at heat.jl:40")
	heatLog = overflow + birth + spread + strings.Repeat(death, 3)
)

// ownLog has records between a header and, if ended, an end.
func ownLog(ended bool, records ...recorder.Record) string {
	text := (&recorder.Record{Type: recorder.Log, Program: "example.com/heat"}).Append(nil)
	for _, r := range records {
		text = r.Append(text)
	}
	if ended {
		text = (&recorder.Record{Type: recorder.End}).Append(text)
	}
	return string(text)
}

func ownEvent(kind recorder.Kind, count int64, line int, op, result string, operands ...string) recorder.Record {
	return recorder.Record{
		Type: recorder.Event, Kind: kind, Class: recorder.NaN, Count: count, Op: op, Operands: operands, Result: result, Goroutine: 1,
		Site: fmt.Sprintf("example.com/heat/grid.go:%d:9", line),
		Stack: []recorder.Frame{
			{Func: "example.com/heat.step", File: "/w/grid.go", Line: line}, {Func: "main.main", File: "/w/main.go", Line: 5},
			{Func: "runtime.main", File: "/usr/go/src/runtime/proc.go", Line: 283},
		},
	}
}

// write takes names and contents by turns, and returns the files' paths.
func write(t *testing.T, pairs ...string) (paths []string) {
	t.Helper()
	folder := t.TempDir()
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(folder, pairs[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pairs[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return paths
}

func try(t *testing.T, options Options, env engine.Env, paths ...string) (*finding.Finding, error) {
	t.Helper()
	request, err := NewRequest(paths, options)
	if err != nil {
		return nil, err
	}
	return Run(t.Context(), request, env)
}

func read(t *testing.T, paths ...string) (*finding.Finding, Figures) {
	t.Helper()
	f, err := try(t, Options{}, engine.Env{}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return f, figuresOf[Figures](t, f)
}

func figuresOf[T any](t *testing.T, f *finding.Finding) T {
	t.Helper()
	figures, err := finding.FiguresOf[T](f)
	if err != nil {
		t.Fatal(err)
	}
	return figures
}

func listing(sites []Site) string {
	words := make([]string, len(sites))
	for i, s := range sites {
		if words[i] = fmt.Sprintf("%s %s %d", s.Kind, s.Place(), s.Count); s.Deliberate {
			words[i] += " deliberate"
		}
	}
	return strings.Join(words, "; ")
}

func edges(g finding.Graph) string {
	var text strings.Builder
	for _, e := range g.Edges {
		fmt.Fprintf(&text, "%s %s > %s %d", g.Nodes[e.From].Label, g.Nodes[e.From].Detail, g.Nodes[e.To].Label, e.Count)
		if g.Compared {
			fmt.Fprintf(&text, " %d", e.CountB)
		}
		text.WriteString("\n")
	}
	return text.String()
}

// runOn reads a log from memory.
func runOn(ctx context.Context, name string, text []byte, progress func(engine.Progress)) (*finding.Finding, error) {
	inputs := input.NewSet(input.Options{})
	defer inputs.Close() //nolint:errcheck // it was only read
	inputs.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil })
	return Run(ctx, finding.Request{Kind: Kind, Inputs: []string{name}}, engine.Env{Inputs: inputs, Progress: progress})
}
