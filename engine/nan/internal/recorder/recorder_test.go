package recorder

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func here(op string) *Site {
	_, file, line, _ := runtime.Caller(1)
	return &Site{Package: "example.com/p", File: file, Line: int32(line), Op: op}
}

func TestClassify(t *testing.T) {
	x, n, i := 1.0, math.NaN(), math.Inf(-1)
	for want, cases := range map[string][][]float64{ // the result, then the operands
		"gen NaN": {{n, x, x}, {n, i, i}}, "prop NaN": {{n, n, x}, {n, i, n}}, "kill NaN": {{x, x, n}, {i, n, i}},
		"gen Inf": {{i, x}}, "prop Inf": {{i, x, i}}, "kill Inf": {{x, x, i}}, "": {{x, x, x}},
	} {
		for _, c := range cases {
			got := ""
			if kind, class, ok := classify(c[0], c[1:]); ok {
				got = fmt.Sprint(kinds[kind], " ", classes[class])
			}
			if got != want {
				t.Errorf("%v is %q, want %q", c, got, want)
			}
		}
	}
}

func TestNames(t *testing.T) {
	const function = "example.com/a/heat%2ev2.(*Grid[...]).step.func1.2"
	for pattern, want := range map[string]bool{"step": true, "Grid.step": true, "heat.v2.(*Grid).step": true, "step.func1": true, "tep": false, "Grid": false} {
		if namesFunction(pattern, function) != want {
			t.Errorf("function %s", pattern)
		}
	}
	for pattern, want := range map[string]bool{"heat.v2": true, "example.com/...": true, "a/heat.v2/...": true, "a": false, "eat.v2": false} {
		if namesPackage(pattern, PackageOf(function)) != want {
			t.Errorf("package %s", pattern)
		}
	}
	for pattern, want := range map[string]bool{"p/a.go:12:3": true, "a.go:12": true, "a.go:1": false, "a.go:12:30": false, "go:12": false} {
		if namesSite(pattern, "p/a.go:12:3") != want {
			t.Errorf("site %s", pattern)
		}
	}
}

func TestEnvironmentCarriesEverySetting(t *testing.T) {
	want := Config{"a", "b", 1, 2, []string{"c=d"}, Injection{3, 4, 5, []string{"e,", "f"}, []string{"g"}, "h", "-Inf", "i", "j", true}}
	env := map[string]string{}
	for _, pair := range want.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	if got, err := configFrom(func(name string) string { return env[name] }); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestRareCallerOfABusySiteIsSeen(t *testing.T) {
	byCaller := map[string]int64{}
	r, _ := New(Limits{}, Injection{}, "", func(record *Record, _ bool) {
		if record.Count > 0 {
			byCaller[fmt.Sprint(record.Stack[1].Line)] += record.Count
		}
	})
	site := here("+")
	add := func() { r.Float(site, math.NaN(), math.NaN(), 1) }
	_, _, line, _ := runtime.Caller(0)
	for i := range 5000 {
		add()
		if i == 3333 {
			add()
		}
	}
	r.Flush()
	if want := map[string]int64{fmt.Sprint(line + 2): 5000, fmt.Sprint(line + 4): 1}; !reflect.DeepEqual(byCaller, want) {
		t.Errorf("got %v, want %v", byCaller, want)
	}
}

const childEvents = 4 * 25001

func TestMain(m *testing.M) {
	if ending := os.Getenv("RECORDER_TEST_ENDING"); ending != "" {
		child(ending)
	}
	m.Run()
}

// child is the program that the tests track. It never returns.
func child(ending string) {
	r, hot := Default(), here("<")
	r.Float(here("*"), 6, float64(len(ending)), 3)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range childEvents / 4 {
				r.Bool(hot, false, math.NaN(), 1)
			}
		})
	}
	group.Wait()
	r.Float(here("/"), math.NaN(), 0, 0)
	fmt.Println("ready")
	switch ending {
	case "panic":
		panic(ending)
	case "hang":
		time.Sleep(time.Hour)
	}
	os.Exit(3)
}

func runChildren(t *testing.T, c Config, endings ...string) (log []Record, mismatches []string) {
	t.Helper()
	c.Log, c.Counts = filepath.Join(t.TempDir(), "log"), t.TempDir()
	if err := c.Prepare(); err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for _, ending := range endings {
		cmd := exec.CommandContext(t.Context(), os.Args[0])
		cmd.Env = append(append(os.Environ(), c.Environ()...), "RECORDER_TEST_ENDING="+ending)
		out, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("can't start the child", err)
		}
		group.Go(func() {
			if bufio.NewScanner(out).Scan() && ending == "hang" {
				_ = cmd.Process.Kill()
			}
			_ = cmd.Wait() // every ending is a failure
		})
	}
	group.Wait()
	mismatches, err := c.Finish(false)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(c.Log)
	return scan(t, string(text)), mismatches
}

func TestCountsAreExactHoweverProcessesEnd(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("counters are not mapped here")
	}
	log, _ := runChildren(t, Config{}, "exit", "panic", "hang")
	totals := map[Kind]int64{}
	for _, r := range log {
		totals[r.Kind] += r.Count
	}
	if totals[Gen] != 3 || totals[Kill] != 3*childEvents || len(log) > 300 {
		t.Errorf("%d records count %v", len(log), totals)
	}
}

func TestReplayAcrossProcesses(t *testing.T) {
	recording := filepath.Join(t.TempDir(), "recording")
	runChildren(t, Config{Injection: Injection{Count: 1, Record: recording}}, "hang")
	replay := Config{Injection: Injection{Replay: recording}}
	if log, mismatches := runChildren(t, replay, "exit"); len(mismatches) > 0 || log[1].Kind != Injected || log[1].Replaced != "6" {
		t.Errorf("the same run gives %v and %+v", mismatches, log[1])
	}
	if _, got := runChildren(t, replay, "panic"); len(got) != 1 || !strings.Contains(got[0], "met the operands 5, 3, where the recording has 4, 3") {
		t.Errorf("other input gives %q", got)
	}
	if _, got := runChildren(t, replay); len(got) != 1 || !strings.Contains(got[0], "was never injected") {
		t.Errorf("no run gives %q", got)
	}
	if err := (Config{Log: recording, Injection: replay.Injection}).Prepare(); err == nil {
		t.Error("the log may overwrite the recording")
	}
}

func TestSourceIsWholeAndIsGo118(t *testing.T) {
	entries, _ := Source.ReadDir(".")
	set := token.NewFileSet()
	var files []*ast.File
	for _, entry := range entries {
		if entry.Name() == "map_unix.go" {
			continue
		}
		text, _ := Source.ReadFile(entry.Name())
		file, err := parser.ParseFile(set, entry.Name(), text, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	// The default importer can't find the standard library from a test that was built with -trimpath.
	exports := importer.ForCompiler(set, "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	if _, err := (&types.Config{GoVersion: "go1.18", Importer: exports}).Check("recorder", set, files, nil); err != nil {
		t.Error(err)
	}
}

func BenchmarkHotEvent(b *testing.B) {
	r, _ := New(Limits{}, Injection{}, "", func(*Record, bool) {})
	site, x := here("+"), math.NaN()
	b.ReportAllocs()
	for b.Loop() {
		r.Float(site, x, x, 1)
	}
}
