package folders

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
)

func (l *lab) read(name string) string {
	content, _ := os.ReadFile(l.path(name))
	return string(content)
}

func TestAcceptingEachFileMakesTheFoldersEqual(t *testing.T) {
	l := newLab(t, files{"a/x": "1", "b/x": "2", "a/old": "1", "b/d/e/new": "3", "a/link": "-> ../shared", "shared": "4", "b/link": "5", "a/bin": "\x00", "b/bin": "\x00\x00"})
	l.must(os.Chmod(l.path("a/x"), 0o751))
	t.Chdir(l.dir)
	_, _, source := l.run(Options{})
	for name, question := range map[string]string{
		"x": "Overwrite the baseline a/x (a) with b/x (b)?", "old": "Delete a/old", "d/e/new": "Add a/d/e/new", "link": "../shared stays", "bin": "Overwrite",
	} {
		plan, err := source.Accept(name)
		if l.must(err); !strings.Contains(filepath.ToSlash(plan.Question), question) {
			t.Error(plan.Question)
		}
		l.must(plan.Apply(t.Context()))
	}
	found, figures, _ := l.run(Options{})
	if found.Verdict != finding.Pass || len(figures.Files) != 4 || l.read("a/x") != "2" || l.read("shared") != "4" {
		t.Error(found.Headline, listOf(figures))
	}
	if info, err := os.Stat(l.path("a/x")); runtime.GOOS != "windows" && (err != nil || info.Mode() != 0o751) {
		t.Error(info.Mode(), err)
	}
}

func TestAcceptRefusesWhatHasChanged(t *testing.T) {
	for _, c := range []struct{ name, changed string }{{"x", "a/x"}, {"x", "b/x"}, {"old", "a/old"}, {"old", "b/old"}, {"new", "a/new"}, {"new", "b/new"}} {
		l := newLab(t, files{"a/x": "1", "b/x": "2", "a/old": "3", "b/new": "4"})
		_, _, source := l.run(Options{})
		plan, err := source.Accept(c.name)
		l.must(err)
		before, absent := os.Stat(l.path(c.changed))
		if l.write(c.changed, "9"); absent == nil { // only the bytes tell
			l.must(os.Chtimes(l.path(c.changed), before.ModTime(), before.ModTime()))
		}
		baseline := l.read("a/" + c.name)
		err = plan.Apply(t.Context())
		litter, _ := filepath.Glob(l.path("a/.*"))
		if err == nil || !strings.Contains(err.Error(), c.changed+" has changed") || l.read("a/"+c.name) != baseline || litter != nil {
			t.Errorf("%v: %v, leaving %v", c, err, litter)
		}
	}
}

func TestAcceptTakesOnlyComparedFilesThatDiffer(t *testing.T) {
	_, _, source := newLab(t, files{"a/same": "1", "b/same": "1", "a/kind": "1", "b/kind/x": "1", "a/gone": "1", "b/gone": "-> none", "secret": "1"}).run(Options{})
	for _, name := range []string{"same", "kind", "gone", "../secret"} {
		if plan, err := source.Accept(name); err == nil {
			t.Error(plan.Question)
		}
	}
}

func TestTheRunAfterAcceptingReadsOnlyWhatChanged(t *testing.T) {
	all := drifting(30)
	all["a/old"], all["a/x"], all["b/x"] = "1", "1", "1"
	l, past := newLab(t, all), time.Now().Add(-time.Hour)
	for name := range all {
		l.must(os.Chtimes(l.path(name), past, past))
	}
	acceptWorst := func() {
		_, figures, source := l.run(Options{})
		plan, err := source.Accept(figures.Files[0].Name)
		l.must(err)
		l.must(plan.Apply(t.Context()))
	}
	acceptWorst()
	l.write("b/7", "edited meanwhile\n")
	l.write("b/old", "1")
	reused, _, _ := l.run(Options{})
	if afresh, _, _ := l.run(Options{}); !reflect.DeepEqual(reused, afresh) {
		t.Errorf("got %s, want %s", reused.Headline, afresh.Headline)
	}

	// A change that keeps the size and the time shows whether the file was read.
	acceptWorst()
	l.write("b/x", "2")
	l.must(os.Chtimes(l.path("b/x"), past, past))
	for _, want := range []string{"x=equal", "x=failing"} {
		if _, figures, _ := l.run(Options{}); !strings.Contains(listOf(figures), want) {
			t.Errorf("got %s, want %s", listOf(figures), want)
		}
	}
}

func TestOpen(t *testing.T) {
	l := newLab(t, files{"a/x": "1", "b/x": "2", "b/new": "1\n2\n", "b/u.npy": npy(1)})
	_, figures, source := l.run(Options{})
	if found, err := source.Open(t.Context(), "x", engine.Env{}); err != nil || found.Headline != figures.Files[0].Headline {
		t.Error(found, err)
	}
	if found, err := source.Open(t.Context(), "new", engine.Env{}); err != nil || !strings.HasPrefix(found.Headline, "a is empty") {
		t.Error(found, err)
	}
	if found, err := source.Open(t.Context(), "u.npy", engine.Env{}); err != nil || found.Kind != arrays.Kind {
		t.Error(found, err)
	}
	l.write("b/x", "1.0")
	if _, err := source.Open(t.Context(), "x", engine.Env{}); err == nil {
		t.Error("a changed file was opened")
	}
}
