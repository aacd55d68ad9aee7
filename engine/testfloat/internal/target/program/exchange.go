package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/internal/family"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// maxLine bounds a line of output, which may be a comment.
const maxLine = 1 << 16

// exchange is one run of the program. It is the writer of the program's output.
type exchange struct {
	spec    vector.Spec
	vectors []vector.Vector
	noFlags bool

	answered int
	partial  []byte // the start of a line whose end has not come
	joined   []byte // scratch for takeAnswer
	progress func() // told after each write that brought answers
	stop     context.CancelFunc

	startErr error
	garbage  error // what is wrong with the line after the last answer
	timedOut bool
	state    *os.ProcessState
	stderr   lastWords
}

// exchange runs the program on vectors, and returns once it and its children are gone.
func (p *program) exchange(ctx context.Context, spec vector.Spec, vectors []vector.Vector) *exchange {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	x := &exchange{spec: spec, vectors: vectors, noFlags: p.NoFlags, stop: stop}
	var input []byte
	for i := range vectors {
		input = x.layout(vector.OperandsOnly).Append(input, &vectors[i])
	}

	cmd := exec.CommandContext(ctx, p.path, slices.Concat(p.args, arguments(spec))...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Dir, bytes.NewReader(input), x, &x.stderr
	cmd.Cancel = func() error { return family.Kill(cmd.Process) }
	cmd.WaitDelay = time.Second // a child that it left behind may hold the pipes open
	family.SetApart(cmd)

	expired := make(chan struct{}, 1)
	timer := time.AfterFunc(p.Timeout, func() {
		select {
		case expired <- struct{}{}:
		default:
		}
		stop()
	})
	defer timer.Stop()
	x.progress = func() { timer.Reset(p.Timeout) }

	if x.startErr = cmd.Start(); x.startErr != nil {
		return x
	}
	_ = cmd.Wait() // the state and the count of answers say more
	family.KillOrphans(cmd.Process)
	x.state = cmd.ProcessState
	x.timedOut = len(expired) > 0 && !x.state.Success()
	// A last line may lack its newline, unless a crash cut it short.
	if x.garbage == nil && x.state.Success() {
		x.garbage = x.takeLine(x.partial)
	}
	return x
}

// Write takes answers from the program's output, and stops it at the first bad line.
func (x *exchange) Write(output []byte) (int, error) {
	before := x.answered
	for rest := output; len(rest) > 0 && x.garbage == nil; {
		line, after, complete := bytes.Cut(rest, []byte{'\n'})
		x.partial, rest = append(x.partial, line...), after
		switch {
		case len(x.partial) > maxLine:
			x.garbage = fmt.Errorf("wrote a line of over %d bytes, starting %s; end each answer with a newline", maxLine, quote(x.partial))
		case complete:
			x.garbage, x.partial = x.takeLine(x.partial), x.partial[:0]
		}
	}
	if x.garbage != nil {
		x.stop()
	} else if x.answered > before {
		x.progress()
	}
	return len(output), nil
}

func (x *exchange) takeLine(line []byte) error {
	switch {
	case vector.IsBlank(line):
		return nil
	case x.answered == len(x.vectors):
		return fmt.Errorf("wrote %s after its last answer; it must write one line for each that it reads, and start any other with #", quote(line))
	}
	if err := x.takeAnswer(line, &x.vectors[x.answered]); err != nil {
		return fmt.Errorf("answered %s; %w", quote(line), err)
	}
	x.answered++
	return nil
}

// takeAnswer reads "RESULT FLAGS", which may follow a copy of the operands.
func (x *exchange) takeAnswer(line []byte, v *vector.Vector) error {
	layout := x.layout(vector.Complete)
	if x.noFlags {
		layout = x.layout(vector.NoFlags)
	}
	// With its operands in front, an answer is a line of a vector file.
	x.joined = x.layout(vector.OperandsOnly).Append(x.joined[:0], v)
	x.joined = append(append(x.joined[:len(x.joined)-1], ' '), line...)
	var got vector.Vector
	switch {
	case layout.Parse(x.joined, &got) == nil:
	case layout.Parse(line, &got) == nil:
		if arity := x.spec.Function.Arity(); !slices.Equal(got.Operands[:arity], v.Operands[:arity]) {
			return errors.New("those are other operands, so it has skipped, added or reordered a line")
		}
	case !x.noFlags && (x.layout(vector.NoFlags).Parse(x.joined, &got) == nil || x.layout(vector.NoFlags).Parse(line, &got) == nil):
		return errors.New("the flags are missing: write them after the result, or give --no-flags")
	default:
		return x.misshapen()
	}
	v.Result, v.Flags = got.Result, got.Flags
	return nil
}

func (x *exchange) layout(columns vector.Columns) vector.Layout {
	return vector.Layout{Function: x.spec.Function, Columns: columns}
}

func (x *exchange) misshapen() error {
	shape := fmt.Sprintf("a result of %d hex digits", x.spec.Function.Result.Digits())
	if x.spec.Function.Op.IsComparison() {
		shape = "0 or 1"
	}
	if !x.noFlags {
		shape += ", then flags from 00 to 1F"
	}
	return fmt.Errorf("an answer is %s, and any other line must start with #", shape)
}

// quote shows the start of a line that the program wrote.
func quote(line []byte) string {
	const most = 140 // more than the widest vector
	text := strings.TrimSpace(string(line[:min(len(line), most)]))
	if len(line) > most {
		text += "…"
	}
	return fmt.Sprintf("%q", text)
}
