// Package instrument builds a Go program with its floating-point operations
// tracked, and runs it as often as needed.
//
// Rewritten source reaches the compiler through an overlay, so the user's files
// are only read. The recorder is overlaid as a package of the main module, which
// needs no requirement, and so suits vendor folders and workspaces too.
package instrument

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Options say what to build.
type Options struct {
	// Command is "go run …" or "go test …", as the user would type it.
	Command []string
	// Dir is where they would type it; empty is the current folder.
	Dir string
}

// Program is a tracked program or set of tests, ready to run. Close it.
type Program struct {
	// Operations counts the tracked operations in the source, and Packages the packages that have them.
	Operations, Packages int
	// Gaps are where a NaN could go unseen.
	Gaps []Gap

	*tool
	// binary is what "go run" would start.
	binary string
	// roots give the real folders for what stacks name, under -trimpath or through an alias.
	roots []string
}

// Gap is code of one package that is not tracked, for one reason.
type Gap struct {
	Package string `json:"package"`
	Reason  string `json:"reason"`
	// Count is of files for assembly, cgo and untracked packages, and otherwise of operations.
	Count int `json:"count"`
	// First is the place of one of them.
	First string `json:"first"`
}

// The reasons for a Gap, besides those of package rewrite.
const (
	Assembly = "assembly"
	Cgo      = "cgo"
	// Untracked is Go source that go builds, but that could not be understood or rewritten.
	Untracked = "source that could not be rewritten"
)

// Build fails if the program doesn't compile.
func Build(ctx context.Context, options Options) (_ *Program, err error) {
	t, err := newTool(ctx, options)
	if err != nil {
		return nil, err
	}
	p := &Program{tool: t}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	packages, err := t.list(ctx)
	if err != nil {
		return nil, err
	}
	targets := t.command.targets
	if t.command.verb == "run" {
		if targets, err = mainOf(packages, targets); err != nil {
			return nil, err
		}
	}
	home, err := t.findHome(ctx)
	if err != nil {
		return nil, err
	}
	units, err := t.rewriteAll(ctx, packages, home)
	if err != nil {
		return nil, err
	}
	if err := p.compile(ctx, units, home, targets); err != nil {
		return nil, err
	}
	p.describe(packages, units)
	return p, nil
}

// Close removes the build's temporary files.
func (p *Program) Close() { _ = os.RemoveAll(p.scratch) }

// mainOf picks the one program among what a pattern matched.
func mainOf(packages []*listed, targets []string) ([]string, error) {
	var mains []string
	for _, p := range packages {
		if !p.DepOnly && p.Name == "main" {
			mains = append(mains, p.ImportPath)
		}
	}
	switch {
	case len(mains) == 0:
		return nil, fmt.Errorf("%s is not a main package, so there is nothing to run", targets[0])
	case len(mains) > 1:
		return nil, fmt.Errorf("%s matches several programs (%s); name one", targets[0], strings.Join(mains, ", "))
	case strings.Contains(targets[0], "..."):
		return mains, nil
	}
	return targets, nil
}

// compile leaves a package as it was if it doesn't compile when rewritten. So the errors
// that reach the user are about their own text, and a fault of ours costs only a gap.
func (p *Program) compile(ctx context.Context, units []*unit, home home, targets []string) error {
	for {
		if err := p.writeOverlay(units, home); err != nil {
			return err
		}
		var linkErr error
		if p.command.verb == "run" {
			if linkErr = p.link(ctx, targets); linkErr == nil {
				return nil
			}
		}
		compiled, err := p.listWith(ctx, "-export")
		if err != nil {
			return err
		}
		if !revert(units, compiled) {
			if err := errorsOf(compiled); err != nil {
				return err
			}
			return linkErr
		}
	}
}

// revert reports whether any of the packages that failed had been rewritten.
func revert(units []*unit, compiled []*listed) (reverted bool) {
	for _, p := range compiled {
		for _, u := range units {
			if p.Error != nil && u.result.Sites != nil && (p.ImportPath == u.sitesPath || p.ImportPath == u.of.ImportPath) {
				u.result.Sites, u.failed, reverted = nil, true, true
			}
		}
	}
	return reverted
}

func (p *Program) link(ctx context.Context, targets []string) error {
	name := filepath.Base(filepath.Join(p.dir, strings.TrimSuffix(targets[0], ".go")))
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	p.binary = filepath.Join(p.scratch, "bin", name)
	_, err := p.output(ctx, slices.Concat([]string{"build", "-buildvcs=false", "-o", p.binary}, p.flags, p.command.build, targets)...)
	return failedBuild(err)
}

// CheckLinks finds the one failure of a build that Build can't see for tests, since go test links them as it goes.
func (p *Program) CheckLinks(ctx context.Context) error {
	if p.command.verb != "test" {
		return nil
	}
	_, err := p.output(ctx, slices.Concat([]string{"test", "-c", "-vet=off", "-o", os.DevNull}, p.flags, p.command.build, p.command.targets)...)
	return failedBuild(err)
}

func failedBuild(err error) error {
	if complaint, ok := errors.AsType[goError](err); ok {
		return fmt.Errorf("the build failed:\n%w", complaint)
	}
	return err
}

func (p *Program) describe(packages []*listed, units []*unit) {
	tracked := map[string]bool{}
	for _, u := range units {
		if u.result.Sites != nil {
			p.Operations, tracked[u.of.Dir] = p.Operations+u.result.Operations, true
		}
		p.Gaps = append(p.Gaps, u.gaps()...)
	}
	p.Packages = len(tracked)
	if p.cacheAlias != "" {
		p.roots = []string{filepath.ToSlash(p.cacheAlias) + "=" + p.env.GOMODCACHE}
	}
	for _, pkg := range packages {
		if root := p.rootOf(pkg); !pkg.Standard && !slices.Contains(p.roots, root) {
			p.roots = append(p.roots, root)
		}
	}
}

// rootOf pairs what -trimpath makes of a package's surroundings with the real folder.
func (p *Program) rootOf(pkg *listed) string {
	switch m := pkg.Module; {
	case strings.HasPrefix(pkg.ImportPath, fileList):
		return ".=" + p.realPath(pkg.Dir)
	case m == nil:
		return pkg.path() + "=" + pkg.Dir
	case m.Version == "":
		return m.Path + "=" + p.realPath(m.Dir)
	default: // a vendored module has no folder of its own
		folder := strings.TrimSuffix(filepath.ToSlash(pkg.Dir), strings.TrimPrefix(pkg.path(), m.Path))
		return m.Path + "@" + m.Version + "=" + cmp.Or(m.Dir, folder)
	}
}
