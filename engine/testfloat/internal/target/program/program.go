// Package program runs vectors through a user's own program: a simulator, or a
// wrapper round a library. docs/targets.md gives the protocol.
//
// The program is started once for each batch, and its input is closed after the
// last line. That is what lets it buffer its output as it likes.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/anmitsu/go-shlex"

	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

const (
	// DefaultTimeout is the time limit where the options set none.
	DefaultTimeout = 30 * time.Second
	// exitUnsupported is the status by which Automake and Meson skip a test.
	exitUnsupported = 77
	batch           = 1 << 16
)

// Options say how to run a program.
type Options struct {
	// Command is the program's path, or words quoted as for a shell. No shell is run.
	Command string
	// Dir is where it runs, and where a relative path starts. Empty is the current folder.
	Dir string
	// Timeout is how long it may go without answering a line.
	Timeout time.Duration
	// NoFlags says that it answers with results only.
	NoFlags bool
}

type program struct {
	Options
	path string
	args []string
	// turn lets one copy run at a time: a simulator may hold a board, a licence or scratch files.
	turn chan struct{}
}

// Open finds the program, and starts nothing yet.
func Open(options Options) (target.Target, error) {
	words, err := splitCommand(options)
	if err != nil {
		return nil, err
	}
	path, err := exec.LookPath(inFolder(options.Dir, words[0]))
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, cannotFind(words[0], err)
	}
	options.Timeout = cmp.Or(max(options.Timeout, 0), DefaultTimeout)
	return &program{Options: options, path: path, args: words[1:], turn: make(chan struct{}, 1)}, nil
}

func splitCommand(options Options) ([]string, error) {
	if info, err := os.Stat(inFolder(options.Dir, options.Command)); err == nil && info.Mode().IsRegular() {
		return []string{options.Command}, nil // a path needs no quotes for its spaces
	}
	// Backslashes part the folders of a Windows path.
	command := options.Command
	if runtime.GOOS == "windows" {
		command = strings.ReplaceAll(command, `\`, `\\`)
	}
	words, err := shlex.Split(command, true)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cmd:%s ends inside a quotation or after a backslash; close it", options.Command)
	case len(words) == 0 || words[0] == "":
		return nil, errors.New("--on cmd: names no program; write it as in cmd:./sim")
	}
	return words, nil
}

// inFolder resolves a relative path, and leaves a bare name for the search of PATH.
func inFolder(dir, name string) string {
	if dir == "" || filepath.IsAbs(name) || filepath.Base(name) == name {
		return name
	}
	return dir + string(filepath.Separator) + name
}

func cannotFind(name string, err error) error {
	switch {
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("can't run %s: there is no such file; build it, or correct the path after cmd", name)
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("can't run %s: it is not executable; use chmod +x, or name its interpreter too, as in 'cmd:python3 %[1]s'", name)
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot):
		return fmt.Errorf("can't run %s: it is not on PATH; for a program in this folder, write cmd:./%[1]s", name)
	}
	return fmt.Errorf("can't run %s: %w", name, errors.Unwrap(err))
}

func (p *program) Info() target.Info {
	return target.Info{Name: "cmd:" + p.Command, Device: p.Command, NoFlags: p.NoFlags, Batch: batch}
}

// CanRun accepts every spec, since only the program knows its limits.
func (p *program) CanRun(vector.Spec) error { return nil }
func (p *program) Close() error             { return nil }

func (p *program) Run(ctx context.Context, spec vector.Spec, vectors []vector.Vector) error {
	if len(vectors) == 0 {
		return nil
	}
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	x := p.exchange(ctx, spec, vectors)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return p.judge(ctx, x)
}

// arguments tell the program what to compute. There are always five, so that it needn't parse options.
func arguments(spec vector.Spec) []string {
	exactness := "notexact"
	if spec.Mode.Exact {
		exactness = "exact"
	}
	mode := spec.Mode
	return []string{spec.Function.String(), mode.Rounding.String(), mode.Tininess.String(), exactness, mode.Precision.String()}
}
