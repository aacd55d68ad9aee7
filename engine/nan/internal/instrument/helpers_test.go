package instrument

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// unpack writes an archive of testdata to a new folder.
func unpack(t testing.TB, name string) string {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, must(txtar.FS(must(txtar.ParseFile(filepath.Join("testdata", name+".txtar")))))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func snapshot(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		files[path] = string(text)
		return nil
	})
	return files
}

// build also checks that nothing in dir has changed by the end of the test.
func build(t testing.TB, dir, command string) *Program {
	t.Helper()
	before := snapshot(dir)
	p, err := Build(t.Context(), Options{Command: strings.Fields(command), Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.Close()
		if !maps.Equal(before, snapshot(dir)) {
			t.Errorf("%s changed the user's files", command)
		}
	})
	for _, gap := range p.Gaps {
		if gap.Reason == Untracked {
			t.Errorf("%s was not tracked", gap.Package)
		}
	}
	return p
}

type result struct {
	Outcome
	output string
	events []recorder.Record
}

func track(t testing.TB, p *Program, injection recorder.Injection, options RunOptions) (r result) {
	t.Helper()
	log := filepath.Join(t.TempDir(), "log")
	var output bytes.Buffer
	options.Stdout, options.Stderr = &output, &output
	r.Outcome = must(p.Run(t.Context(), recorder.Config{Log: log, Injection: injection}, options))
	r.output = output.String()
	must(recorder.Scan(bytes.NewReader(must(os.ReadFile(log))), func(record *recorder.Record) {
		if record.Type == recorder.Event || record.Type == recorder.More {
			r.events = append(r.events, *record)
		}
	}))
	return r
}

// sites counts the events, by keys such as "main.go:7 gen:NaN:/".
func (r result) sites() map[string]int64 {
	counts := map[string]int64{}
	for _, e := range r.events {
		top := e.Stack[0]
		counts[fmt.Sprintf("%s:%d %s:%s:%s", filepath.Base(top.File), top.Line, e.Kind, e.Class, strings.ReplaceAll(e.Op, " ", "_"))] += e.Count
	}
	return counts
}

func plainGo(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args, err, output)
	}
	return string(output)
}
