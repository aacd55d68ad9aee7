package instrument

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// Go refuses an overlay on the module cache. So a module there is replaced by itself under another
// name: a path through a symbolic link, or a copy where links can't be made. The name is the same
// in every run, because it is part of the build cache's key.

// within returns path relative to folder, if it is in it.
func within(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, folder != "" && err == nil && filepath.IsLocal(relative)
}

func (t *tool) inCache(path string) bool {
	_, ok := within(t.env.GOMODCACHE, path)
	return ok
}

// realPath undoes aliasOf.
func (t *tool) realPath(path string) string {
	if relative, ok := within(t.cacheAlias, path); ok {
		return filepath.Join(t.env.GOMODCACHE, relative)
	}
	return path
}

// aliased is the other name of a path in the module cache.
func (t *tool) aliased(path string) string {
	relative, _ := within(t.env.GOMODCACHE, path)
	return filepath.Join(t.cacheAlias, relative)
}

// aliasOf gives another name to a path in the module at root, in the module cache.
func (t *tool) aliasOf(path, root string) (string, error) {
	if t.cacheAlias == "" {
		folder, err := os.UserCacheDir()
		if folder = filepath.Join(folder, "ulpscope"); err != nil || os.MkdirAll(folder, 0o700) != nil {
			folder = t.scratch
		}
		t.cacheAlias = filepath.Join(folder, fmt.Sprintf("modules-%.6x", sha256.Sum256([]byte(t.env.GOMODCACHE))))
		_ = os.Symlink(t.env.GOMODCACHE, t.cacheAlias) // it may be there already; if it can't be, modules are copied
	}
	if err := copyOnce(root, t.aliased(root)); err != nil {
		return "", fmt.Errorf("can't link or copy the module in %s: %w", root, err)
	}
	return t.aliased(path), nil
}

// copyOnce makes a folder appear whole, unless it is there.
func copyOnce(from, to string) error {
	if _, err := os.Stat(to); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(filepath.Dir(to), "partial")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := os.CopyFS(partial, os.DirFS(from)); err != nil {
		return err
	}
	err = os.Rename(partial, to)
	if _, missing := os.Stat(to); missing != nil { // another run may have been quicker
		return err
	}
	return nil
}

// replacer is a go.mod or a go.work.
type replacer interface {
	AddReplace(oldPath, oldVersion, newPath, newVersion string) error
}

// replaceModules points the modules at their aliases: in our copy of go.mod, or in an overlay on go.work.
func (t *tool) replaceModules(modules []*listedModule, files map[string][]byte) error {
	if modules == nil {
		return nil
	}
	name := cmp.Or(t.env.GOWORK, t.modfileCopy())
	text, err := t.read(name)
	if err != nil {
		return err
	}
	file, syntax, err := parseReplacer(name, text)
	if err != nil {
		return err
	}
	for _, m := range modules {
		alias := t.aliased(m.Dir)
		if err := file.AddReplace(m.Path, m.Version, alias, ""); err != nil {
			return err
		}
		// An old module has no go.mod, except among the downloads.
		if files[filepath.Join(alias, "go.mod")], err = os.ReadFile(m.GoMod); err != nil {
			return err
		}
	}
	if syntax.Cleanup(); t.env.GOWORK != "" {
		files[name] = modfile.Format(syntax)
		return nil
	}
	return os.WriteFile(name, modfile.Format(syntax), 0o600)
}

func parseReplacer(name string, text []byte) (replacer, *modfile.FileSyntax, error) {
	if strings.HasSuffix(name, ".mod") {
		file, err := modfile.Parse(name, text, nil)
		if err != nil {
			return nil, nil, err
		}
		return file, file.Syntax, nil
	}
	file, err := modfile.ParseWork(name, text, nil)
	if err != nil {
		return nil, nil, err
	}
	return file, file.Syntax, nil
}
