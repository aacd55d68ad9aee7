package instrument

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ulpscope/ulpscope/engine/nan/internal/probe"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

// overlayFile is the form that go's -overlay takes.
type overlayFile struct{ Replace map[string]string }

// shieldUserFiles takes over the user's overlay, and points go at a copy of go.mod and go.sum, which -mod=mod would write to.
func (t *tool) shieldUserFiles(ctx context.Context) error {
	if t.inCache(t.dir) {
		dir, err := t.aliasOf(t.dir, filepath.Dir(cmp.Or(t.env.GOMOD, filepath.Join(t.dir, "go.mod"))))
		if t.dir = dir; err != nil {
			return err
		}
		if err := t.readEnv(ctx); err != nil {
			return err
		}
	}
	t.userOverlay = map[string]string{}
	if t.command.overlay != "" {
		text, err := os.ReadFile(t.abs(t.command.overlay))
		if err != nil {
			return fmt.Errorf("can't read the overlay: %w", err)
		}
		var theirs overlayFile
		if err := json.Unmarshal(text, &theirs); err != nil {
			return fmt.Errorf("can't read the overlay %s: %w", t.command.overlay, err)
		}
		for name, actual := range theirs.Replace {
			if actual != "" {
				actual = t.abs(actual)
			}
			t.userOverlay[t.abs(name)] = actual
		}
	}
	t.flags = []string{"-overlay", t.overlayPath()}
	if err := t.saveOverlay(nil); err != nil {
		return err
	}
	if t.env.GOMOD == "" || t.env.GOWORK != "" {
		if t.command.modfile != "" { // go will say why not
			t.flags = append(t.flags, "-modfile", t.command.modfile)
		}
		return nil
	}
	t.flags = append(t.flags, "-modfile", t.modfileCopy())
	original := t.abs(cmp.Or(t.command.modfile, t.env.GOMOD))
	if err := t.copyFile(original, t.modfileCopy()); err != nil {
		return err
	}
	sums := func(modfile string) string { return strings.TrimSuffix(modfile, ".mod") + ".sum" }
	if err := t.copyFile(sums(original), sums(t.modfileCopy())); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (t *tool) overlayPath() string { return filepath.Join(t.scratch, "overlay.json") }
func (t *tool) modfileCopy() string { return filepath.Join(t.scratch, "go.mod") }

// read gives a file as go would see it without us.
func (t *tool) read(path string) ([]byte, error) {
	return os.ReadFile(cmp.Or(t.userOverlay[path], path))
}

func (t *tool) copyFile(from, to string) error {
	text, err := t.read(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, text, 0o600)
}

// saveOverlay lays files over the user's own overlay.
func (t *tool) saveOverlay(files map[string][]byte) error {
	overlay := overlayFile{map[string]string{}}
	for name, actual := range t.userOverlay {
		overlay.Replace[name] = actual
	}
	folder, err := os.MkdirTemp(t.scratch, "source")
	if err != nil {
		return err
	}
	written := 0
	for name, text := range files {
		written++
		overlay.Replace[name] = filepath.Join(folder, fmt.Sprintf("%d_%s", written, filepath.Base(name)))
		if err := os.WriteFile(overlay.Replace[name], text, 0o600); err != nil {
			return err
		}
	}
	text, err := json.Marshal(overlay)
	if err != nil {
		return err
	}
	return os.WriteFile(t.overlayPath(), text, 0o600)
}

// home is where the recorder and the generated packages seem to be.
type home struct {
	path, dir string
	// goVersion is the main module's.
	goVersion string
}

// homeName starts with an underscore so that patterns such as ./... pass it by.
const homeName = "_ulpscope"

// findHome falls back on the standard library where there is no module that all others may import from.
func (t *tool) findHome(ctx context.Context) (home, error) {
	fallback := home{path: homeName, dir: filepath.Join(t.env.GOROOT, "src", homeName)}
	if t.env.GOMOD == "" && t.env.GOWORK == "" {
		return fallback, nil
	}
	text, err := t.output(ctx, append(append([]string{"list", "-m", "-json"}, t.flags...), t.command.build...)...)
	if err != nil {
		return home{}, failedBuild(err)
	}
	modules, err := decodeAll[listedModule](text)
	for _, m := range modules {
		fallback.goVersion = "go" + cmp.Or(m.GoVersion, "1.16")
		if m.Dir != "" && !strings.Contains("/"+m.Path+"/", "/internal/") {
			return home{m.Path + "/" + homeName, filepath.Join(m.Dir, homeName), fallback.goVersion}, nil
		}
	}
	return fallback, err
}

func (t *tool) writeOverlay(units []*unit, home home) error {
	files, err := runtimeFiles(home)
	if err != nil {
		return err
	}
	var moved []*listedModule
	for _, u := range units {
		if u.result.Sites == nil {
			continue
		}
		dir := u.of.Dir
		if t.inCache(dir) && u.of.Module != nil {
			if dir, err = t.aliasOf(dir, u.of.Module.Dir); err != nil {
				return err
			}
			moved = append(moved, u.of.Module)
		}
		files[filepath.Join(home.dir, "sites", path.Base(u.sitesPath), "ulpscope_sites.go")] = u.result.Sites
		for i, source := range u.result.Sources {
			if source != nil {
				files[filepath.Join(dir, u.files[i])] = source
			}
		}
	}
	if err := t.replaceModules(moved, files); err != nil {
		return err
	}
	return t.saveOverlay(files)
}

var buildLine = regexp.MustCompile(`(?m)^//go:build (.*)$`)

// runtimeFiles are the recorder and the probe, as they must be at home.
func runtimeFiles(home home) (map[string][]byte, error) {
	files := map[string][]byte{}
	add := func(folder, name, source string) {
		source = strings.ReplaceAll(source, `"github.com/ulpscope/ulpscope/engine/nan/internal/`, `"`+home.path+"/")
		// The constraint sets the language's version, whatever the main module's is.
		if buildLine.MatchString(source) {
			source = buildLine.ReplaceAllString(source, "//go:build go1.21 && ($1)")
		} else {
			source = "//go:build go1.21\n\n" + source
		}
		files[filepath.Join(home.dir, folder, name)] = []byte(source)
	}
	add("probe", "ulpscope_probe.go", probe.Source)
	entries, err := recorder.Source.ReadDir(".")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		source, err := recorder.Source.ReadFile(entry.Name())
		if err != nil {
			return nil, err
		}
		add("recorder", entry.Name(), string(source))
	}
	return files, nil
}
