package instrument

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/internal/family"
)

// tool is the user's go command, in the folder where it runs.
type tool struct {
	command *command
	dir     string
	env     struct{ GOARCH, GOFLAGS, GOMOD, GOMODCACHE, GOROOT, GOVERSION, GOWORK string }
	scratch string
	// flags are ours, for each command that loads packages.
	flags []string
	// userOverlay is the user's own, with absolute paths.
	userOverlay map[string]string
	// cacheAlias is another name for the module cache, once one is needed.
	cacheAlias string
}

// goError is what the go command said as it failed.
type goError string

func (e goError) Error() string { return string(e) }

func newTool(ctx context.Context, options Options) (*tool, error) {
	c, err := parseCommand(options.Command)
	if err != nil {
		return nil, err
	}
	t := &tool{command: c}
	if t.dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	if filepath.Base(c.tool) != c.tool {
		c.tool = t.abs(c.tool)
	}
	if c.tool, err = exec.LookPath(c.tool); err != nil {
		return nil, fmt.Errorf("tracking a Go program needs the go command: %w", err)
	}
	t.dir = t.abs(c.dir)
	if info, err := os.Stat(t.dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("can't run go in %s: there is no such folder", t.dir)
	}
	if err := t.readEnv(ctx); err != nil {
		return nil, err
	}
	if err := c.inherit(t.env.GOFLAGS); err != nil {
		return nil, err
	}
	if t.scratch, err = os.MkdirTemp("", "ulpscope-nan-"); err != nil {
		return nil, err
	}
	if err := t.shieldUserFiles(ctx); err != nil {
		_ = os.RemoveAll(t.scratch)
		return nil, err
	}
	return t, nil
}

func (t *tool) readEnv(ctx context.Context) error {
	text, err := t.output(ctx, "env", "-json", "GOARCH", "GOFLAGS", "GOMOD", "GOMODCACHE", "GOROOT", "GOVERSION", "GOWORK")
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &t.env); err != nil {
		return fmt.Errorf("%s doesn't answer as the go command does: %w", t.command.tool, err)
	}
	if version.IsValid(t.env.GOVERSION) && version.Compare(t.env.GOVERSION, "go1.21") < 0 {
		return fmt.Errorf("tracking needs the go command of Go 1.21 or later, not %s", t.env.GOVERSION)
	}
	if t.env.GOMOD == os.DevNull {
		t.env.GOMOD = ""
	}
	if t.env.GOWORK == "off" {
		t.env.GOWORK = ""
	}
	return nil
}

func (t *tool) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(t.dir, path)
}

func (t *tool) prepare(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = t.dir, time.Second // a child that it left behind may hold the pipes open
	return cmd
}

// output runs go to its end.
func (t *tool) output(ctx context.Context, args ...string) ([]byte, error) {
	cmd := t.prepare(ctx, t.command.tool, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.Cancel = func() error { return family.Interrupt(cmd.Process) }
	family.SetApart(cmd)
	err := cmd.Run()
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case exited:
		return nil, goError(cmp.Or(t.inUserTerms(strings.TrimSpace(stderr.String())), "go "+args[0]+": "+err.Error()))
	}
	return stdout.Bytes(), err
}

// inUserTerms names go.mod where go names our copy of it.
func (t *tool) inUserTerms(message string) string {
	if t.scratch == "" {
		return message
	}
	copied := t.modfileCopy()
	if short, err := filepath.Rel(t.dir, copied); err == nil {
		message = strings.ReplaceAll(message, short, "go.mod")
	}
	return strings.ReplaceAll(message, copied, "go.mod")
}

// listed is what "go list" says of a package.
type listed struct {
	// ImportPath has " [p.test]" after it where the package is compiled anew for p's tests.
	ImportPath, Name, Dir, Export string
	Standard, DepOnly             bool
	GoFiles, CgoFiles, SFiles     []string
	Imports, CompiledGoFiles      []string
	ImportMap                     map[string]string
	Module                        *listedModule
	Error                         *struct{ Pos, Err string }
}

type listedModule struct {
	Path, Version, Dir, GoMod, GoVersion string
}

const listedFields = "-json=ImportPath,Name,Dir,Export,Standard,DepOnly,GoFiles,CgoFiles,SFiles,Imports,ImportMap,Module,Error"

func (p *listed) path() string {
	path, _, _ := strings.Cut(p.ImportPath, " ")
	return path
}

// isTestMain knows the package that go test generates.
func (p *listed) isTestMain() bool {
	return p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") && (len(p.GoFiles) == 0 || filepath.IsAbs(p.GoFiles[0]) || p.GoFiles[0] == "_testmain.go")
}

// fileList is the import path of files that are named one by one.
const fileList = "command-line-arguments"

// list gives all packages of the build, each after those that it imports.
func (t *tool) list(ctx context.Context) ([]*listed, error) {
	packages, err := t.listWith(ctx)
	if err != nil {
		return nil, err
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("%s matches no packages", strings.Join(t.command.targets, " "))
	}
	return packages, errorsOf(packages)
}

func (t *tool) listWith(ctx context.Context, flags ...string) ([]*listed, error) {
	if flags = append(flags, "-deps"); t.command.verb == "test" {
		flags = append(flags, "-test")
	}
	return t.listOnly(ctx, flags, t.command.targets)
}

func (t *tool) listOnly(ctx context.Context, flags, targets []string) ([]*listed, error) {
	text, err := t.output(ctx, slices.Concat([]string{"list", "-e", "-buildvcs=false", listedFields}, flags, t.flags, t.command.build, targets)...)
	if err != nil {
		return nil, failedBuild(err)
	}
	return decodeAll[listed](text)
}

func decodeAll[T any](text []byte) (all []*T, err error) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		next := new(T)
		if err := decoder.Decode(next); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("can't understand the output of go list: %w", err)
		}
		all = append(all, next)
	}
}

func errorsOf(packages []*listed) error {
	const most = 10
	var messages []string
	for _, p := range packages {
		if p.Error == nil {
			continue
		}
		message := strings.TrimSpace(p.Error.Err)
		if p.Error.Pos != "" {
			message = p.Error.Pos + ": " + message
		}
		if !slices.Contains(messages, message) && len(messages) < most {
			messages = append(messages, message)
		}
	}
	if messages == nil {
		return nil
	}
	return failedBuild(goError(strings.Join(messages, "\n")))
}
