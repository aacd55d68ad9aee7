//go:build unix && !race

package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/tui"
)

// scene is a way into the workbench, and the folder of files that it starts in.
type scene struct {
	name, files string
	gestures    int
	open        func(*monkey) error
}

// everyPane has a command for each kind of pane, on the files of writeSubjects.
var everyPane = []string{
	"diff a.log b.log", "diff a.npy b.npy", "diff x y", "testfloat check f32_add.tv", "nan log a_error_log.txt",
	"nan diff a_error_log.txt b_error_log.txt", "trajectory a.csv b.csv", "parity a.csv b.csv", "growth counts.csv",
	"summary a.csv", "probe m.stan --backends cpu,cpu+f32", "verify m.stan --backends cpu,cpu+f32", "float 0.1",
}

func monkeyScenes(t *testing.T) []scene {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	var scenes []scene
	add := func(name, files string, requests func(*testing.T, *input.Set) []finding.Request) {
		stored := storedWithoutInputs(t, files, requests)
		scenes = append(scenes,
			scene{name, files, 200, func(m *monkey) error {
				inputs := input.NewSet(input.Options{Keep: true})
				defer closeInputs(inputs)
				return m.own(tui.Options{Requests: requests(m.t, inputs), Inputs: inputs})
			}},
			scene{name + "-stored", stored, 200, func(m *monkey) error { return m.own(tui.Options{Session: "s.ulp"}) }})
		if name == "demo" {
			scenes = append(scenes, scene{"guest", stored, 100, func(m *monkey) error { return m.visit("s.ulp") }})
		}
	}
	add("demo", t.TempDir(), func(t *testing.T, inputs *input.Set) []finding.Request {
		requests, err := demoRequests(inputs)
		noErrors(t, err)
		return requests
	})
	tiny := writeSubjects(t, 1, 1)
	add("empty", writeSubjects(t, 0, 0), planEveryPane)
	add("tiny", tiny, planEveryPane)
	add("huge", writeSubjects(t, 2000, 40), planEveryPane)
	return append(scenes, scene{"start", tiny, 100, func(m *monkey) error { return m.own(tui.Options{}) }})
}

func planEveryPane(t *testing.T, _ *input.Set) []finding.Request {
	requests := make([]finding.Request, len(everyPane))
	for i, line := range everyPane {
		planner := newApp(strings.Fields(line), streams{strings.NewReader(""), io.Discard, io.Discard})
		planner.plan = &requests[i]
		_, err := planner.dispatch(t.Context())
		noErrors(t, err)
	}
	return requests
}

// storedWithoutInputs gives a folder with only s.ulp, which has the requests' findings or their trouble.
func storedWithoutInputs(t *testing.T, files string, requests func(*testing.T, *input.Set) []finding.Request) string {
	folder, gone := t.TempDir(), t.TempDir()
	noErrors(t, os.CopyFS(gone, os.DirFS(files)))
	t.Chdir(gone)
	a, out := newApp(nil, streams{strings.NewReader(""), io.Discard, io.Discard}), outputs{save: filepath.Join(folder, "s.ulp")}
	inputs := a.newInputs(outputs{interactive: true})
	defer closeInputs(inputs)
	for _, request := range requests(t, inputs) {
		if _, err := a.produce(t.Context(), briefly(request), inputs, out); err != nil {
			_, err = save(t.Context(), finding.Troubled(request, err), inputs, out)
			noErrors(t, err)
		}
	}
	t.Chdir(folder)
	noErrors(t, os.RemoveAll(gone))
	return folder
}

// briefly cuts a verification's sampling short.
func briefly(request finding.Request) finding.Request {
	if options, err := finding.OptionsOf[verify.Options](request); err == nil && request.Kind == verify.Kind {
		s := &options.Sampling
		s.Chains, s.Warmup, s.Draws, s.MaxDepth = 2, 5, 10, 2
		request.Options, _ = json.Marshal(options) // it has just been decoded
	}
	return request
}

// writeSubjects makes a folder of inputs for everyPane, which disagree nearly everywhere.
func writeSubjects(t *testing.T, rows, columns int) string {
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	write := func(name, text string) {
		path := filepath.Join(folder, name)
		noErrors(t, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
	}
	join := func(count int, between string, part func(i int) string) string {
		parts := make([]string, count)
		for i := range parts {
			parts[i] = part(i)
		}
		return strings.Join(parts, between)
	}
	awkward := func() float64 {
		return []float64{0, 1.5, random.NormFloat64(), 5e-324, -math.MaxFloat64, math.Inf(1), math.NaN()}[random.IntN(7)]
	}
	long := "宽\x1bc" + strings.Repeat("name_", columns)
	for side, tree := range map[string]string{"a": "x", "b": "y"} {
		random = rand.New(rand.NewPCG(uint64(side[0]), 1))
		write(side+".log", join(rows, "\n", func(i int) string {
			return fmt.Sprint("step\t", i, " 宽 ", join(1+columns*columns*(i%500/499), " ", func(int) string { return fmt.Sprint(awkward()) }))
		}))
		header := "step,mu" + join(columns, "", func(i int) string { return fmt.Sprint(",", long[:len(long)*(i%4)/3], "v.", i) })
		write(side+".csv", header+"\n"+join(rows/10+min(rows, 1), "\n", func(i int) string {
			return fmt.Sprint(i, ",", join(1+columns, ",", func(column int) string {
				if column%8 == 7 {
					return fmt.Sprint(awkward())
				}
				return fmt.Sprint(random.NormFloat64() * math.Pow(10, float64(column*7)))
			}))
		}))
		array := fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", rows, columns))
		for range rows * columns {
			array = binary.LittleEndian.AppendUint64(array, math.Float64bits(awkward()))
		}
		write(side+".npy", string(array))
		write(side+"_error_log.txt", join(rows/4+min(rows, 1), "", func(i int) string {
			event := []string{"GEN Inf,-Inf -> + -> NaN", "PROP NaN,1.0 -> * -> NaN", "KILL 0.1,NaN -> < -> false"}[i%3]
			return event + "\n \tcheck_error at TrackedFloat.jl:11 [inlined]\n" + join(1+random.IntN(1+columns/2), "", func(int) string {
				return fmt.Sprintf("\tf%d(u::%s) at heat.jl:%d\n", random.IntN(20), long[:len(long)*(i%8/7)], 1+random.IntN(9))
			}) + "\n"
		}))
		noErrors(t, os.Mkdir(filepath.Join(folder, tree), 0o777))
		for i := range columns {
			write(fmt.Sprintf("%s/%s%d.log", tree, long[:len(long)*(i%2)], i+random.IntN(2)*(i%3)), fmt.Sprintln("energy", awkward()))
		}
	}
	write("f32_add.tv", join(rows, "", func(int) string {
		return fmt.Sprintf("%08X %08X %08X %02X\n", random.Uint32(), random.Uint32(), random.Uint32(), random.IntN(32))
	}))
	write("counts.csv", "n,cost\n"+join(min(rows, 300), "\n", func(i int) string { return fmt.Sprint(i+1, ",", math.Pow(2, float64(i))) }))
	write("m.stan", fmt.Sprintf("parameters { vector[%d] mu; } model { mu ~ normal(0.1, 3); }\n", columns))
	write("heat.jl", strings.Repeat("\tu = "+long+"\n", rows))
	return folder
}
