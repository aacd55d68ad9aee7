package folders

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard/shardtest"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// files maps paths to contents. A content that starts with "-> " makes a link.
type files map[string]string

// lab is a folder that holds a and b.
type lab struct {
	testing.TB
	dir string
}

func newLab(t testing.TB, all files) *lab {
	l := &lab{t, t.TempDir()}
	l.must(errors.Join(os.Mkdir(l.path("a"), 0o777), os.Mkdir(l.path("b"), 0o777)))
	for name, content := range all {
		l.write(name, content)
	}
	return l
}

func (l *lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) write(name, content string) {
	l.must(os.MkdirAll(filepath.Dir(l.path(name)), 0o777))
	if target, isLink := strings.CutPrefix(content, "-> "); !isLink {
		l.must(os.WriteFile(l.path(name), []byte(content), 0o666))
	} else if err := os.Symlink(target, l.path(name)); err != nil {
		l.Skip("no links here:", err)
	}
}

func (l *lab) request(options Options) finding.Request {
	request, err := NewRequest("a", "b", options)
	l.must(err)
	request.Dir = l.dir
	return request
}

func (l *lab) run(options Options) (*finding.Finding, Figures, *Source) {
	l.Helper()
	var source *Source
	found, err := Run(l.Context(), l.request(options), engine.Env{Browse: func(s any) { source = s.(*Source) }})
	l.must(err)
	figures, err := finding.FiguresOf[Figures](found)
	l.must(err)
	return found, figures, source
}

func listOf(f Figures) string {
	var words []string
	for _, file := range f.Files {
		words = append(words, file.Name+"="+string(file.Status))
	}
	return strings.Join(words, " ")
}

func rel(limit string) Options {
	return Options{Options: numdiff.Options{Tolerance: numdiff.Tolerance{Rel: limit}}}
}

func ruled(text string) Options {
	return Options{Options: numdiff.Options{Rules: &numdiff.Rules{Path: "rules.toml", Text: text}}}
}

func gzipped(text string, level int) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, level)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func raw(values ...float64) string {
	encoded, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(encoded)
}

func npy(values ...float64) string {
	return fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d,), }", len(values))) + raw(values...)
}

func TestVerdicts(t *testing.T) {
	long := strings.Repeat("\x00\x01", 40_000)
	lateNUL := strings.Repeat("1 2 3\n", 2000) + "\x00"
	wideAtFirst := strings.Repeat("1\x00\x00\x00", 2000) + "\xff\xff\xff\xff"
	cut := gzipped(long, 1)[:40]
	for _, c := range []struct {
		name           string
		files          files
		options        Options
		verdict        finding.Verdict
		list, headline string
	}{
		{"empty folders", nil, Options{}, finding.Inconclusive, "", "neither folder holds a file"},
		{"only empty files", files{"a/x": "", "b/x": ""}, Options{}, finding.Inconclusive, "x=skipped", "Nothing was compared"},
		{"an empty file among others", files{"a/x": "", "b/x": "", "a/y": "1.0", "b/y": "1"}, Options{}, finding.Pass, "x=skipped y=equal", "1 more had nothing"},
		{"one side is empty", files{"a/d/x": "1"}, Options{}, finding.Fail, "d/x=only_in_a", "1 of 1 file is only in a: d/x."},
		{"an output is empty", files{"a/x": "1", "b/x": ""}, Options{}, finding.Fail, "x=failing", "x"},
		{"no file matches", files{"a/x": "1", "b/x": "1"}, Options{Include: []string{"*.log"}}, finding.Inconclusive, "", "no file matched"},
		{"NaN is told", files{"a/x": "nan 1", "b/x": "NaN 1"}, Options{}, finding.Pass, "x=equal", "1 number is NaN on both sides"},
		{"NaN fails on request", files{"a/x": "nan", "b/x": "nan"}, Options{Options: numdiff.Options{FailOnNaN: true}}, finding.Fail, "x=failing", "x"},
		{
			"worst first",
			files{
				"a/1": "1", "b/1": "1", "a/2": "1", "b/2": "1.0000001", "b/3": "1", "a/4": "1", "a/5": "\x00\x01", "b/5": "\x00\x02",
				"a/6": "1", "b/6": "1.1", "a/7": "1", "b/7": "2", "a/8": "1\n2\n", "b/8": "1\n", "a/9": "1", "b/9": "nan",
			},
			rel("1e-6"), finding.Fail, "9=failing 8=failing 7=failing 6=failing 5=failing 4=only_in_a 3=only_in_b 2=tolerated 1=equal",
			"5 of 9 files fail; 1 is only in a; 1 is only in b. The worst is 9, with a NaN",
		},
		{
			"equal bytes", files{"a/x": long, "b/x": long, "a/y": lateNUL, "b/y": lateNUL, "a/w": wideAtFirst, "b/w": wideAtFirst, "a/z.gz": gzipped(long, 1), "b/z.gz": gzipped(long, 9)},
			Options{}, finding.Pass, "w=equal x=equal y=equal z.gz=equal", "All 4 files are equal",
		},
		{
			"other bytes", files{"a/x": long + "a", "b/x": long + "b", "a/y": long, "b/y": long[:1<<15], "a/z": "\x00", "b/z": "0"},
			rel("1"), finding.Fail, "x=failing y=failing z=failing", "3 of 3",
		},
		{
			"unreadable files keep the other results",
			files{"a/cut.gz": cut, "b/cut.gz": cut, "a/gone": "-> none", "b/gone": "-> none", "a/self": "-> self", "a/x": "1", "b/x": "2"},
			Options{}, finding.Trouble, "cut.gz=unreadable gone=unreadable self=unreadable x=failing", "3 of 4 files can't be read; 1 fails",
		},
		{
			"arrays",
			files{"a/u.npy": npy(1, 2), "b/u.npy": npy(1, 2.1), "a/v": npy(1), "b/v": npy(1 + 1e-9), "a/w.npy": npy(1), "b/w.npy": npy(1, 1), "a/x.npy": "1", "b/x.npy": "1"},
			rel("1e-6"), finding.Trouble, "x.npy=unreadable w.npy=failing u.npy=failing v=tolerated", "2 fail",
		},
		{
			"raw arrays among texts",
			files{"a/u": raw(0.1, 0.7), "b/u": raw(0.1, 0.7000000001), "a/v": "Temp\xe9rature moyenne 1\n", "b/v": "Temp\xe9rature moyenne 2\n"},
			Options{Options: rel("1e-6").Options, Raw: arrays.Raw{DType: "f64"}}, finding.Fail, "v=failing u=tolerated", "v, off by rel 0.5",
		},
		{"rules for arrays", files{"a/u.npy": npy(1), "b/u.npy": npy(1.01)}, ruled("[[rule]]\nfiles = '/u.npy'\nrel = 0.1\n"), finding.Pass, "u.npy=tolerated", "9.9%"},
		{"links are followed", files{"real/x": "1", "a/d/x": "1", "b/d": "-> ../real", "a/y": "-> ../real/x", "b/y": "1"}, Options{}, finding.Pass, "d/x=equal y=equal", "All 2"},
		{"like loops", files{"a/d/up": "-> ..", "b/d/up": "-> ..", "a/x": "1", "b/x": "1"}, Options{}, finding.Pass, "d/up=skipped x=equal", "1 file is equal"},
		{"unlike loops", files{"a/d/up": "-> ..", "b/d/up": "-> ."}, Options{}, finding.Fail, "d/up=failing", "d/up"},
		{"file against folder", files{"a/x": "1", "b/x/y": "1"}, Options{}, finding.Fail, "x=failing x/y=only_in_b", "1 of 2"},
		{
			"globs", files{"a/d/x.log": "1", "b/d/x.log": "1", "a/y.txt": "1", "a/tmp/z.log": "1", "b/e/w": "1", "b/d/e/w": "1", "a/.git/x.log": "1"},
			Options{Include: []string{"*.log", "/e"}, Exclude: []string{"tmp"}}, finding.Fail, "e/w=only_in_b d/x.log=equal", "e/w",
		},
		{
			"rules by file", files{"a/d/x": "1", "b/d/x": "1.01", "a/y": "1", "b/y": "1.01", "b/t.time": "3"},
			ruled("[[rule]]\nfiles = 'd/*'\nrel = 0.1\n[[rule]]\nfiles = '*.time'\nignore = true\n"),
			finding.Fail, "y=failing d/x=tolerated t.time=skipped", "1 of 3 files fails: y, off by rel 0.0099.",
		},
		{"everything ignored", files{"a/x": "1", "b/x": "2"}, ruled("[[rule]]\nfiles = '*'\nignore = true\n"), finding.Inconclusive, "x=skipped", "Nothing"},
		{
			"a narrower rule outranks an ignored file", files{"a/x": "T 1\nE 1\n", "b/x": "T 2\nE 3\n", "a/d/x": "E 1"},
			ruled("[[rule]]\nfiles = 'x'\nignore = true\n[[rule]]\nline = '^E'\nrel = 0.1\n"), finding.Fail, "x=failing d/x=skipped", "0.67",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			found, figures, _ := newLab(t, c.files).run(c.options)
			if found.Verdict != c.verdict || listOf(figures) != c.list || !strings.Contains(found.Headline, c.headline) {
				t.Errorf("%s: %s\n%s", found.Verdict, found.Headline, listOf(figures))
			}
		})
	}
}

func TestARuleIsUnmatchedOnlyIfItMatchedInNoFile(t *testing.T) {
	l := newLab(t, files{"a/x": "Temp 1\n", "b/x": "Temp 1.01\n", "a/y": "Press 1\n", "b/y": "Press 1\n"})
	found, figures, _ := l.run(ruled("[[rule]]\nlabel = 'Temp'\nrel = 0.1\n[[rule]]\nlabel = 'Volume'\nrel = 0.1\n"))
	notes := strings.Join(found.Evidence.Notes, " ")
	if found.Verdict != finding.Pass || figures.Rules[0].Numbers != 1 || !strings.Contains(notes, "Volume") || strings.Contains(notes, "Temp") {
		t.Errorf("%s: %s %+v", found.Verdict, notes, figures.Rules)
	}
}

func TestTotals(t *testing.T) {
	_, f, _ := newLab(t, files{"a/x": "1 1 1 7", "b/x": "2 2 2 7", "a/y": "5", "b/y": "10"}).run(Options{})
	want := Numbers{Compared: 5, Differing: 4, Failing: 4, MaxAbs: 5, MaxRel: 0.5, MeanAbs: 2, MeanPercent: 50}
	if f.Numbers != want || f.Thresholds[4] != (numdiff.Threshold{Percent: 10, MaxAbs: 5, Count: 4}) {
		t.Errorf("%+v %+v", f.Numbers, f.Thresholds)
	}
}

func TestAFolderWithinTheOtherIsNoPartOfIt(t *testing.T) {
	l := newLab(t, files{"a/x": "1", "a/expected/x": "1"})
	request := l.request(Options{})
	request.Inputs = []string{"a/expected", "a/"}
	found, err := Run(t.Context(), request, engine.Env{})
	if l.must(err); found.Verdict != finding.Pass {
		t.Error(found.Headline)
	}
}

func TestTrouble(t *testing.T) {
	for _, options := range []Options{{Include: []string{"[a"}}, {Exclude: []string{""}}, {Shard: "2/2"}, rel("x")} {
		if _, err := NewRequest("a", "b", options); err == nil {
			t.Errorf("%+v was taken", options)
		}
	}
	l := newLab(t, files{"a/x": "1", "b/x": "1"})
	for _, inputs := range [][]string{{"a"}, {"a", ""}, {"a", "none"}, {"a/x", "b"}} {
		if _, err := Run(t.Context(), finding.Request{Inputs: inputs, Dir: l.dir}, engine.Env{}); err == nil {
			t.Errorf("%q was taken", inputs)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Run(ctx, l.request(Options{}), engine.Env{Progress: func(engine.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave %v", err)
	}
}

func suite(count int) files {
	all := files{"a/missing": "1", "b/cut.gz": gzipped("1", 1)[:12], "a/cut.gz": "1"}
	for i := range count {
		name := fmt.Sprintf("d%d/%d.log", i%7, i)
		all["a/"+name] = fmt.Sprintf("Temp %d.5\nPress 3\n", i)
		all["b/"+name] = fmt.Sprintf("Temp %d.5%0*d\nPress 3\n", i, 1+i%9, i%3)
	}
	return all
}

func TestAnyWorkersOrShardsGiveOneFinding(t *testing.T) {
	l := newLab(t, suite(90))
	options := ruled("[[rule]]\nlabel = 'Temp'\nrel = 1e-6\n[[rule]]\nfiles = '/d0/0.log'\nlabel = 'Press'\nabs = 1\n")
	defer func(usual func() int) { workers = usual }(workers)
	workers = func() int { return 1 }
	whole, figures, _ := l.run(options)
	if len(whole.Children) != mostDetailed || len(whole.Cases()) != 92 || figures.Files[1].Detail(whole).Headline != figures.Files[1].Headline {
		t.Errorf("%d children and %d cases", len(whole.Children), len(whole.Cases()))
	}
	workers = func() int { return 7 }
	if again, _, _ := l.run(options); shardtest.Encode(t, again) != shardtest.Encode(t, whole) {
		t.Error("the finding depends on the number of workers")
	}
	var shards []*finding.Finding
	for _, options.Shard = range []string{"2/3", "0/3", "1/3"} {
		found, _, _ := l.run(options)
		if !strings.HasPrefix(found.Headline, "Shard "+options.Shard) || len(found.Evidence.Notes) != 1 {
			t.Error(found.Headline, found.Evidence.Notes)
		}
		shards = append(shards, found)
	}
	merged, err := Merge(t.Context(), shardtest.Saved(t, shards...))
	if l.must(err); shardtest.Encode(t, merged) != shardtest.Encode(t, whole) {
		t.Errorf("merged:\n%s\nwhole:\n%s", shardtest.Encode(t, merged), shardtest.Encode(t, whole))
	}

	for _, count := range []int{1, 7} {
		merged, err := Merge(t.Context(), shardtest.Split(t, count, func(shard string) *finding.Finding {
			own := options
			own.Shard = shard
			found, _, _ := l.run(own)
			return found
		}))
		if l.must(err); shardtest.Encode(t, merged) != shardtest.Encode(t, whole) {
			t.Errorf("%d shards gave another finding", count)
		}
	}

	otherOptions, _, _ := l.run(Options{Shard: "1/3"})
	l.write("b/late", "1")
	otherFiles, _, _ := l.run(options)
	for want, last := range map[string][]*finding.Finding{
		"1/3 is missing": nil, "twice": {shards[0]}, "other options": {otherOptions}, "other files": {otherFiles}, "not a shard": {whole},
		"in trouble: full": {finding.Troubled(whole.Request, errors.New("full"))},
	} {
		if _, err := Merge(t.Context(), shardtest.Saved(t, slices.Concat(shards[:2], last)...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheListIsBounded(t *testing.T) {
	sums, _ := newTally([2]finding.Input{}, false, Options{})
	sums.figures.Files = slices.Repeat([]File{newFile(Equal, "")}, mostListed)
	sums.addFile(newFile(OnlyInB, ""), nil)
	if f := sums.whole(); len(f.Files) != mostListed+1 || f.shorten() == "" || f.Unlisted != 1 || f.Files[0].Status != OnlyInB {
		t.Errorf("%d listed and %d not", len(f.Files), f.Unlisted)
	}
}

func BenchmarkSmallFiles(b *testing.B) {
	l := newLab(b, suite(1000))
	b.ReportAllocs()
	for b.Loop() {
		_, err := Run(b.Context(), l.request(rel("1e-6")), engine.Env{})
		l.must(err)
	}
}
