//go:build linux

package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// goWithoutBuild stands in for go, to spare the test a whole build. Its "binary" runs the ulpscope that the tests have on PATH.
const goWithoutBuild = `#!/bin/sh
[ "$1" = build ] || exec "$REAL_GO" "$@"
while [ "$1" != -o ]; do shift; done
printf '#!/bin/sh\nexec ulpscope "$@"\n' >"$2"
chmod 700 "$2"
`

func TestArchiveUnpacksOverAHome(t *testing.T) {
	realGo, err := exec.LookPath("go")
	noErrors(t, err)
	if version, _ := exec.CommandContext(t.Context(), "tar", "--version").Output(); !strings.Contains(string(version), "GNU") {
		t.Skip("needs GNU tar")
	}
	script, err := filepath.Abs("../../scripts/release")
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	noErrors(t, err, os.WriteFile(in("go"), []byte(goWithoutBuild), 0o700),
		os.MkdirAll(in("local/share"), 0o700), os.Mkdir(in("dotfiles"), 0o700), os.Symlink("../dotfiles", in("local/bin")))
	for _, args := range [][]string{
		{script, "-v", "v1.0.0", "-o", ".", "linux-amd64-static"},
		{"sha256sum", "--check", "ulpscope-v1.0.0-SHA256SUMS"},
		{"tar", "-xpzf", "ulpscope-v1.0.0-linux-amd64-static.tar.gz", "--strip-components=1", "-C", "local"},
	} {
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "REAL_GO="+realGo, "PATH="+dir+":"+os.Getenv("PATH"))
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%q: %v\n%s", args, err, output)
		}
	}
	for name, want := range map[string]fs.FileMode{
		"local/bin":         fs.ModeSymlink | 0o777,
		"local/share":       fs.ModeDir | 0o700,
		"dotfiles/ulpscope": 0o755,
		"local/share/man/man1/ulpscope-nan-run.1":           0o644,
		"local/share/bash-completion/completions/ulpscope":  0o644,
		"local/share/doc/ulpscope/THIRD-PARTY-LICENSES":     0o644,
		"local/share/doc/ulpscope/docs/install.md":          0o644,
		"local/share/doc/ulpscope/examples/slurm/submit.sh": 0o755,
	} {
		if info, err := os.Lstat(in(name)); err != nil {
			t.Error(err)
		} else if info.Mode() != want {
			t.Errorf("%s is %v, want %v", name, info.Mode(), want)
		}
	}
}

// Nothing else looks at the files for other systems. Checking their types takes seconds, where cross-compiling takes minutes.
func TestOtherSystemsTypeCheck(t *testing.T) {
	root, err := filepath.Abs("../..")
	noErrors(t, err)
	ours := func(file string) bool { return strings.HasPrefix(file, root+"/") }
	parse := func(files *token.FileSet, name string, source []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
		if err == nil && !ours(name) {
			for _, declaration := range file.Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok {
					function.Body = nil
				}
			}
		}
		return file, err
	}
	for _, target := range []string{"darwin-arm64", "windows-amd64", "freebsd-arm64"} {
		system, arch, _ := strings.Cut(target, "-")
		loaded, err := packages.Load(&packages.Config{
			Context:   t.Context(),
			Mode:      packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax | packages.NeedModule,
			Env:       append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch, "GOFLAGS=-buildvcs=false"),
			ParseFile: parse,
		}, ".")
		noErrors(t, err)
		for p := range packages.Postorder(loaded) {
			for _, fault := range p.Errors {
				// Without their bodies, the dependencies have unused imports.
				if fault.Kind != packages.TypeError || p.Module != nil && p.Module.Main {
					t.Errorf("%s: %v", target, fault)
				}
			}
		}
	}
}
