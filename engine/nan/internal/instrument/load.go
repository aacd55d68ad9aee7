package instrument

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ulpscope/ulpscope/engine/internal/parallel"
	"github.com/ulpscope/ulpscope/engine/nan/internal/rewrite"
)

// unit is files that are rewritten together: a package's own, or its tests'. They are apart so
// that a package's text, and its place in the build cache, are the same with and without tests.
type unit struct {
	of        *listed
	files     []string
	isTests   bool
	sitesPath string
	result    rewrite.Result
	// failed means that the files were not understood, or did not compile once rewritten.
	failed     bool
	usesFloats bool
}

// loader checks types, each package once, and rewrites on the way.
type loader struct {
	*tool
	home  home
	fset  *token.FileSet
	units map[*listed][]*unit
	check map[string]func() *types.Package
	// standard has the packages that were read from the compiler's summaries.
	standard map[string]*types.Package
	// cgoTypes has the declarations that cgo generated, by import path.
	cgoTypes map[string][]byte
}

func (t *tool) rewriteAll(ctx context.Context, packages []*listed, home home) ([]*unit, error) {
	l := &loader{
		tool: t, home: home, fset: token.NewFileSet(),
		units: map[*listed][]*unit{}, check: map[string]func() *types.Package{}, cgoTypes: map[string][]byte{},
	}
	units := l.divide(packages)
	if err := l.findStandard(ctx, packages); err != nil {
		return nil, err
	}
	if err := l.findCgoTypes(ctx, packages); err != nil {
		return nil, err
	}
	for _, p := range packages {
		l.check[p.ImportPath] = sync.OnceValue(func() *types.Package { return l.load(p) })
	}
	return units, parallel.For(ctx, len(units), func(i int) { l.check[units[i].of.ImportPath]() }, nil)
}

// divide gives each file to the first package that has it.
func (l *loader) divide(packages []*listed) (units []*unit) {
	taken := map[string]bool{}
	for _, p := range packages {
		if p.Standard || p.isTestMain() {
			continue
		}
		for _, isTests := range []bool{false, true} {
			u := &unit{of: p, isTests: isTests}
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
				if path := filepath.Join(p.Dir, name); strings.HasSuffix(name, "_test.go") == isTests && !taken[path] {
					u.files, taken[path] = append(u.files, name), true
				}
			}
			if u.files != nil {
				u.sitesPath = fmt.Sprintf("%s/sites/%.8x", l.home.path, sha256.Sum256(fmt.Append(nil, p.path(), isTests)))
				units, l.units[p] = append(units, u), append(l.units[p], u)
			}
		}
	}
	return units
}

// findStandard has go compile the standard packages that are imported, as the build would anyway. Another
// release's summaries may be unreadable, so then their source is checked, which takes a second longer.
func (l *loader) findStandard(ctx context.Context, packages []*listed) error {
	if version.Lang(l.env.GOVERSION) != version.Lang(runtime.Version()) {
		return nil
	}
	isStandard := map[string]bool{}
	var paths []string
	for _, p := range packages {
		isStandard[p.path()] = p.Standard
		for _, imported := range p.Imports {
			if path, _, _ := strings.Cut(imported, " "); !p.Standard && isStandard[path] && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	if paths == nil {
		return nil
	}
	compiled, err := l.listOnly(ctx, []string{"-export"}, paths)
	if err != nil {
		return err
	}
	exports := map[string]string{}
	for _, p := range compiled {
		exports[p.ImportPath] = p.Export
	}
	// Reading one summary adds to the packages of others, so all are read before any is used.
	summaries := importer.ForCompiler(l.fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	l.standard = map[string]*types.Package{}
	for _, path := range paths {
		l.standard[path], _ = summaries.Import(path) // its importers will be found not to be understood
	}
	return nil
}

type importFunc func(path string) (*types.Package, error)

func (f importFunc) Import(path string) (*types.Package, error) { return f(path) }

// load carries on past errors: the compiler has the last word on those.
func (l *loader) load(p *listed) *types.Package {
	if p.ImportPath == "unsafe" {
		return types.Unsafe
	}
	if p.Standard && l.standard != nil {
		return l.standard[p.path()]
	}
	files, syntax, parsed := l.parse(p)
	understood := true
	var c *types.Package
	config := types.Config{
		Importer: importFunc(func(path string) (*types.Package, error) {
			if path == "C" && c != nil {
				return c, nil
			}
			if check := l.check[cmp.Or(p.ImportMap[path], path)]; check != nil && check() != nil {
				return check(), nil
			}
			return nil, os.ErrNotExist
		}),
		IgnoreFuncBodies: l.units[p] == nil, Sizes: types.SizesFor("gc", l.env.GOARCH),
		Error: func(error) { understood = p.CgoFiles != nil },
	}
	c = l.packageC(p, config)
	info := rewrite.NewInfo()
	checked, _ := config.Check(p.path(), l.fset, syntax, info)
	for _, u := range l.units[p] {
		if u.failed = !parsed || !understood; parsed {
			l.rewrite(u, files, info)
		}
	}
	return checked
}

func (l *loader) parse(p *listed) (files map[string]rewrite.File, syntax []*ast.File, ok bool) {
	files, ok = map[string]rewrite.File{}, true
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		path := filepath.Join(p.Dir, name)
		source, err := l.read(path)
		if err != nil {
			ok = false
			continue
		}
		file, err := parser.ParseFile(l.fset, l.realPath(path), source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			ok = false
			continue
		}
		files[name], syntax = rewrite.File{Source: source, Syntax: file}, append(syntax, file)
	}
	return files, syntax, ok
}

func (l *loader) rewrite(u *unit, files map[string]rewrite.File, info *types.Info) {
	p := rewrite.Package{Path: u.name(), Fset: l.fset, Info: info, ProbePath: l.home.path + "/probe", SitesPath: u.sitesPath}
	if m := u.of.Module; m != nil {
		p.GoVersion = "go" + cmp.Or(m.GoVersion, "1.16") // what go assumes
	} else if l.env.GOMOD != "" {
		p.GoVersion = l.home.goVersion
	}
	for _, name := range u.files {
		p.Files = append(p.Files, files[name])
		u.usesFloats = u.usesFloats || bytes.Contains(files[name].Source, []byte("float")) || bytes.Contains(files[name].Source, []byte("complex"))
	}
	u.result = rewrite.Rewrite(p)
}

// name is the import path by which people know the unit.
func (u *unit) name() string { return strings.Replace(u.of.path(), fileList, "main", 1) }

func (u *unit) gaps() (gaps []Gap) {
	add := func(reason string, count int, first string) {
		if i := slices.IndexFunc(gaps, func(g Gap) bool { return g.Reason == reason }); i >= 0 {
			gaps[i].Count += count
		} else {
			gaps = append(gaps, Gap{u.name(), reason, count, first})
		}
	}
	if u.failed {
		add(Untracked, len(u.files), u.files[0])
	}
	if files := u.of.SFiles; files != nil && u.usesFloats && !u.isTests {
		add(Assembly, len(files), files[0])
	}
	if files := u.of.CgoFiles; files != nil && !u.isTests {
		add(Cgo, len(files), files[0])
	}
	for _, s := range u.result.Skipped {
		add(string(s.Reason), 1, fmt.Sprintf("%s:%d", filepath.Base(s.At.Filename), s.At.Line))
	}
	return gaps
}
