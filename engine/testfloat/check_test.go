package testfloat_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

const (
	rightLine = "3C00 1000 3C00 01\n"
	wrongLine = "3C00 1000 3C05 01\n"
)

func TestTrouble(t *testing.T) {
	many := strings.Repeat(rightLine, 30_000)
	for _, c := range []struct{ name, text, want string }{
		{"f16_add.tv", "", "f16_add.tv: no vectors"},
		{"f16_add.tv", "# nothing\n\n", "f16_add.tv: no vectors"},
		{"f16_add.tv", "# spec: f16_mul\n", "f16_add.tv: no vectors"},
		{"a.tv", "# spec: f16_add.rmni\n" + rightLine, `line 1: a spec line goes like "# spec: f32_mul.rmin", but in this one "rmni" is no setting`},
		{"f16_add.tv", rightLine + "#Spec: f16_mull\n" + rightLine, "line 2: a spec line"},
		{"f16_add.tv", rightLine + "# spec: rmin\n" + rightLine, "names no TestFloat function"},
		{"f16_add.tv", "# spec: IEEE 754\n" + rightLine + "# spec: f16_mul\n\n", "line 3: no vectors follow"},
		{"a.tv", "# spec: f16_mul\n# spec: f16_add\n" + rightLine, "line 1: no vectors follow"},
		{"f16_add.tv", many + "oops\n" + many + "again\n", "f16_add.tv: line 30001: operand a"},
		{"f16_add.tv", many + "3C00 1000 3C00\n" + many, "line 30001: it has 3 fields"},
		{"f16_add.tv", many + "\x00\x00\x00", "line 30001 holds a NUL byte"},
		{"f16_add.tv", rightLine + strings.Repeat("0", 1<<20), "line 2 is over 128 KiB"},
		{"f16_add.tv", "3C00 1000 3C00\n" + rightLine, "line 2: it has 4 fields where 3"},
		{"f16_add.tv", "3C00 1000\n", "no result"},
		{"f32_add.tv", rightLine, "would fit f16_add"},
		{"f16_add.f16_mul.tv", rightLine, "contradicts"},
		{"run.tv", answersOf(correct, specNamed(t, "f64_div.rmax"), vector.Complete, 200), "try --function f64_div --round max"},
		{"run.tv", "3C00 1000 1234 01\n", "the columns fit f16_add, f16_sub, f16_mul, f16_div and f16_rem"},
		{"run.tv", "hello\n", "line 1 fits none"},
	} {
		if _, err := tryCheck(t, testfloat.Run, testfloat.Options{}, c.name, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// A crash can end the output anywhere, and only the end of a line's flags can't be told from a whole file.
func TestACutLineNeverPasses(t *testing.T) {
	for _, before := range []string{"", rightLine} {
		for length := 1; length < len(rightLine)-1; length++ {
			if got, err := tryCheck(t, testfloat.Run, testfloat.Options{}, "f16_add.tv", before+rightLine[:length]); err == nil {
				t.Errorf("%q: %s", before+rightLine[:length], got.Headline)
			}
		}
	}
}

func TestLinesAreNumberedAsInTheFile(t *testing.T) {
	got := check(t, testfloat.Options{}, "f16_add.tv", strings.Repeat("# run\r\n\r\n3c00  1000 3c00 01\r\n", 10_000)+strings.TrimSpace(wrongLine))
	if got.Counts.Cases != 10_001 || got.Failed != 1 || got.Files[0].Failures[0].ID != "f16_add:30001" {
		t.Errorf("%s %v", got.Headline, got.Files[0].Failures)
	}
}

func TestOptionsOverruleTheName(t *testing.T) {
	options := testfloat.Options{SpecOptions: testfloat.SpecOptions{Round: "near_even", Exact: new(false)}}
	got := check(t, options, "f16_roundToInt.rmax.exact.tininessbefore.tv", "3C01 3C00 00\n")
	if got.Verdict != finding.Pass || got.Files[0].Spec != "f16_roundToInt.tininessbefore" || !strings.Contains(strings.Join(got.Evidence.Notes, ""), "overrule") {
		t.Errorf("%s %q", got.Headline, got.Evidence.Notes)
	}
}

func TestShardsShareOutTheVectors(t *testing.T) {
	const shards, vectors = 7, 20_000
	text := strings.Repeat(wrongLine+"# between\n", vectors)
	var selected int64
	for i := range int64(shards) {
		got := check(t, testfloat.Options{Shard: fmt.Sprint(i, "/", shards)}, "f16_add.tv", text)
		rows, err := got.source.Rows(t.Context(), testfloat.Query{Limit: vectors})
		if err != nil || got.Total != vectors || got.Failed != int64(len(rows)) || !strings.HasPrefix(got.Headline, fmt.Sprintf("Shard %d/7", i)) {
			t.Fatalf("%s: %d rows, %v", got.Headline, len(rows), err)
		}
		for n, r := range rows {
			if want := 2*(i+shards*int64(n)) + 1; r.Line != want {
				t.Fatalf("shard %d has line %d, want %d", i, r.Line, want)
			}
		}
		selected += got.Selected
	}
	if selected != vectors {
		t.Errorf("%d were selected", selected)
	}
	if got := check(t, testfloat.Options{Shard: "1/2"}, "f16_add.tv", rightLine); got.Verdict != finding.Inconclusive {
		t.Errorf("an empty shard: %s", got.Headline)
	}
}

func TestAnyNumberOfCoresGivesTheSameFinding(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	files := []string{
		"f64_mulAdd.tv", answersOf(unfused(sseFlush), specNamed(t, "f64_mulAdd"), vector.Complete, 20_000),
		"f32_div.tv", answersOf(correct, specNamed(t, "f32_div"), vector.Complete, 20_000),
	}
	var first []byte
	for _, cores := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(cores)
		encoded, err := json.Marshal(check(t, testfloat.Options{}, files...).Finding)
		if first == nil {
			first = encoded
		}
		if err != nil || !bytes.Equal(encoded, first) {
			t.Errorf("%d cores gave another finding, %v", cores, err)
		}
	}
}

func TestSavedFailuresFailTheSameWay(t *testing.T) {
	save := func(name string, files ...string) (checked, string) {
		var out strings.Builder
		got, err := tryCheck(t, testfloat.RunSavingFailures(&out, name), testfloat.Options{}, files...)
		if err != nil {
			t.Fatal(err)
		}
		return got, out.String()
	}
	if _, text := save("bad.f16_add.tv", "f16_add.tv", rightLine+wrongLine); text != wrongLine {
		t.Errorf("a file that its name describes holds %q", text)
	}
	first, text := save("f16_add.rmax.tv",
		"f16_add.tv", wrongLine, "f16_add.txt", "3C00 1000 3C05\n", "f16_sub.tv", "3C00 3C00 0000 00\n",
		"f32_mul.rmin.tv", answersOf(armFlush, specNamed(t, "f32_mul.rmin"), vector.Complete, 20_000))
	again := check(t, testfloat.Options{}, "f16_add.rmax.tv", text)
	if again.Counts.Cases != first.Failed || again.Failed != first.Failed || len(again.Files) != 3 || again.Files[2].Spec != "f32_mul.rmin" {
		t.Errorf("%s\nthen %s", first.Headline, again.Headline)
	}
}

func TestManyFilesKeepTheFindingSmall(t *testing.T) {
	const files = 1500
	dir := t.TempDir()
	for i := range files {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.f16_add.tv", i)), []byte(strings.Repeat(wrongLine, 20)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	request, err := testfloat.NewRequest([]string{dir}, testfloat.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f, err := testfloat.Run(t.Context(), request, engine.Env{})
	if err != nil {
		t.Fatal(err)
	}
	evidence, _ := json.Marshal(f.Evidence)
	if !strings.HasPrefix(f.Headline, "30,000 of 30,000 vectors fail, in 1,500 of 1,500 files") || len(evidence) > 50_000 || len(f.Figures) > 800*files {
		t.Errorf("%s: %d bytes of evidence and %d of figures", f.Headline, len(evidence), len(f.Figures))
	}
}

func TestFoldersGiveTheirVectorFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	want := []string{"d/a.tv", "d/f32_add.rmin", "d/f32_add.txt.gz", "d/sub/b.TV.zst"}
	for _, name := range append([]string{"d/README", "d/f32_add.c", "d/.hidden.tv", "empty/notes.txt"}, want...) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.Symlink("..", "d/sub/loop") // not every system lets us
	for i := range want {
		want[i] = filepath.FromSlash(want[i])
	}
	if request, err := testfloat.NewRequest([]string{"d/", want[0]}, testfloat.Options{}); err != nil || !slices.Equal(request.Inputs, want) {
		t.Errorf("got %q, %v", request.Inputs, err)
	}
	if _, err := testfloat.NewRequest([]string{"d", "empty"}, testfloat.Options{}); err == nil {
		t.Error("a folder with no vectors was taken")
	}
}

func TestAFolderHidesNoVectors(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"f16_add.tv": rightLine, "f16_add.log": wrongLine, "f16_add.csv": "3C00,1000,3C05,01\n", "results.x": wrongLine, "all": "# spec: f16_add\n" + wrongLine,
		"f16_add.c": "int main;\n", "README": "Lines go\nlike this:\n" + rightLine,
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	request, err := testfloat.NewRequest([]string{"."}, testfloat.Options{SpecOptions: testfloat.SpecOptions{Function: "f16_add"}})
	if err != nil {
		t.Fatal(err)
	}
	f, err := testfloat.Run(t.Context(), request, engine.Env{})
	if err != nil || !testfloat.OnlyReads(request) {
		t.Fatal(err)
	}
	notes := strings.Join(f.Evidence.Notes, "")
	if !strings.HasPrefix(f.Headline, "4 of 5 vectors") || !strings.HasSuffix(f.Headline, "2 other files were skipped.") || !strings.Contains(notes, "README and ") {
		t.Errorf("%s %s", f.Headline, notes)
	}
}

func TestCancelling(t *testing.T) {
	cancelling := func(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		env.Progress = func(engine.Progress) { cancel() }
		return testfloat.Run(ctx, request, env)
	}
	if _, err := tryCheck(t, cancelling, testfloat.Options{}, "f16_add.tv", strings.Repeat(rightLine, 100_000)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyATargetDoesMoreThanRead(t *testing.T) {
	for on, want := range map[string]bool{"": true, "soft": true, "cpu": false, "vulkan:1": false, "cmd:./sim": false} {
		request, err := testfloat.NewRequest([]string{"f16_add.tv"}, testfloat.Options{On: on})
		if err != nil || testfloat.OnlyReads(request) != want {
			t.Errorf("--on %s: %v", on, err)
		}
	}
	if testfloat.OnlyReads(finding.Request{Options: []byte(`{"on": 1}`)}) {
		t.Error("options that can't be read were trusted")
	}
}
