package instrument

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"

	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// publish makes a proxy of dir's published modules, and a module cache for them.
func publish(t *testing.T, dir string) {
	proxy, published := t.TempDir(), filepath.Join(dir, "published")
	for _, root := range must(filepath.Glob(filepath.Join(published, "*", "*"))) {
		path, version, _ := strings.Cut(filepath.ToSlash(must(filepath.Rel(published, root))), "@")
		var archive bytes.Buffer
		zipped, gomod := zip.NewWriter(&archive), "module "+path+"\n"
		for name, text := range snapshot(root) {
			if text != "" {
				must(must(zipped.Create(filepath.ToSlash(must(filepath.Rel(published, name))))).Write([]byte(text)))
			}
			if filepath.Base(name) == "go.mod" {
				gomod = text
			}
		}
		_ = zipped.Close()
		base := filepath.Join(proxy, must(module.EscapePath(path)), "@v", version)
		write(t, base+".zip", archive.String())
		write(t, base+".mod", gomod)
		write(t, base+".info", `{"Version":"`+version+`"}`)
	}
	t.Setenv("GOCACHE", strings.TrimSpace(plainGo(t, dir, "env", "GOCACHE")))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("GOFLAGS", strings.TrimSpace(plainGo(t, dir, "env", "GOFLAGS"))+" -modcacherw")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(proxy), "/"))
	t.Setenv("GOSUMDB", "off")
}

func wantSites(t *testing.T, r result, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(r.sites())); !slices.Equal(got, want) {
		t.Errorf("events at %q, want %q; %+v, after printing\n%s", got, want, r.Outcome, r.output)
	}
}

func TestLayouts(t *testing.T) {
	dir := unpack(t, "layouts")
	publish(t, dir)
	app := filepath.Join(dir, "app")
	check := func(t *testing.T, command string) *Program {
		p := build(t, dir, command)
		r := track(t, p, recorder.Injection{}, RunOptions{})
		wantSites(t, r, "near.go:5 gen:Inf:*", "ratio.go:10 gen:NaN:/", "root.go:5 gen:NaN:math.Sqrt")
		if r.output != "NaN NaN +Inf 3\n" {
			t.Errorf("it printed %q", r.output)
		}
		for _, event := range r.events {
			for _, frame := range event.Stack {
				if _, err := os.Stat(frame.File); err != nil || p.realPath(frame.File) != frame.File {
					t.Errorf("%s is said to be in %s", frame.Func, frame.File)
				}
			}
		}
		return p
	}
	t.Run("missing sums", func(t *testing.T) {
		if _, err := Build(t.Context(), Options{Command: []string{"go", "run", "."}, Dir: app}); err == nil || !strings.Contains(err.Error(), "go.sum") {
			t.Errorf("got %v", err)
		}
		check(t, "go run -C app -mod=mod .")
	})
	plainGo(t, app, "mod", "tidy")
	t.Run("module", func(t *testing.T) {
		first, second := check(t, "go -C app run ."), check(t, "go -C app run .")
		if sha256.Sum256(must(os.ReadFile(first.binary))) != sha256.Sum256(must(os.ReadFile(second.binary))) {
			t.Error("a second build differs, so it can't have come from the cache")
		}
	})
	t.Run("tests of a dependency", func(t *testing.T) {
		inCache := filepath.Join(os.Getenv("GOMODCACHE"), "example.com", "!recent@v1.2.0")
		for _, p := range []*Program{build(t, app, "go test example.com/Recent/..."), build(t, inCache, "go test ./...")} {
			wantSites(t, track(t, p, recorder.Injection{}, RunOptions{}), "root.go:5 gen:NaN:math.Sqrt")
		}
	})
	t.Run("modules copied", func(t *testing.T) {
		t.Setenv("XDG_CACHE_HOME", t.TempDir())
		alias := check(t, "go run -C app .").cacheAlias
		if os.Remove(alias) != nil || os.Mkdir(alias, 0o700) != nil { // as where links can't be made
			t.Fatal("can't put a folder at", alias)
		}
		check(t, "go run -C app .")
	})
	t.Run("vendor", func(t *testing.T) {
		plainGo(t, app, "mod", "vendor")
		check(t, "go run -C app main.go")
	})
	t.Run("workspace", func(t *testing.T) {
		write(t, filepath.Join(dir, "go.work"), "go 1.22\n\nuse (\n\t./near\n\t./app\n)\n")
		check(t, "go run ./app")
	})
	t.Run("vendored workspace", func(t *testing.T) {
		plainGo(t, dir, "work", "vendor")
		check(t, "go run ./app")
	})
}

func TestWithoutModule(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "flags")
	if err := os.Remove(filepath.Join(dir, "go.mod")); err != nil {
		t.Fatal(err)
	}
	r := track(t, build(t, dir, "go run alone/main.go"), recorder.Injection{}, RunOptions{})
	wantSites(t, r, "main.go:9 gen:Inf:+", "main.go:9 kill:Inf:>")
}
