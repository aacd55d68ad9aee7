package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// judge returns nil only if the program answered every vector and ended well.
func (p *program) judge(ctx context.Context, x *exchange) error {
	if x.startErr != nil {
		return fmt.Errorf("can't start %s: %w; a script needs a #! line, and its interpreter must exist", p.Command, cmp.Or(errors.Unwrap(x.startErr), x.startErr))
	}
	complete := x.answered == len(x.vectors)
	count := fmt.Sprintf("%s of %s", finding.Count(int64(x.answered)), finding.Plural(int64(len(x.vectors)), "line"))
	switch {
	case x.garbage != nil:
		return p.blame(x, x.answered, x.garbage.Error())
	case x.timedOut && complete:
		return p.blame(x, x.answered, fmt.Sprintf("answered every line but was still running %v later; it must exit at the end of its input", p.Timeout))
	case x.timedOut:
		return p.blame(x, x.answered, fmt.Sprintf("answered %s, then nothing for %v, and was killed; "+
			"if it is slow, raise --timeout; if it buffers its output, flush each line to learn which vector hangs it", count, p.Timeout))
	case x.state.ExitCode() == exitUnsupported && x.answered == 0:
		return target.Unsupported(cmp.Or(x.stderr.lastLine(), "the program can't do it"))
	case x.state.Success() && complete:
		return nil
	case x.state.Success():
		return p.blame(x, x.answered, fmt.Sprintf("exited after answering %s; it must answer each one, or exit %d at once to say that it can't", count, exitUnsupported))
	}
	if x.answered == 0 {
		if idle := p.exchange(ctx, x.spec, nil); idle.state != nil && !idle.state.Success() && !idle.timedOut && ctx.Err() == nil {
			return p.blame(idle, 0, fmt.Sprintf("died (%v), and does so even with no input; it must take those five arguments", idle.state))
		}
	}
	if at, alone := p.isolate(ctx, x); alone != nil {
		x.stderr = alone.stderr
		return p.blame(x, at, fmt.Sprintf("died (%v), and does so again when given only this vector", alone.state))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return p.blame(x, x.answered, fmt.Sprintf("died (%v) after answering %s", x.state, count))
}

// isolate looks for one vector that kills the program by itself. A crash loses
// buffered answers, so the first vector without one is seldom the culprit. It
// returns the run of that vector alone, or nil.
func (p *program) isolate(ctx context.Context, x *exchange) (at int, alone *exchange) {
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	at, end := x.answered, len(x.vectors)
	for step := 1; at < end && ctx.Err() == nil; {
		trial := p.exchange(ctx, x.spec, slices.Clone(x.vectors[at:min(at+step, end)]))
		switch size := len(trial.vectors); {
		case ctx.Err() != nil || trial.startErr != nil || trial.garbage != nil || trial.timedOut:
			return 0, nil
		case trial.state.Success():
			at += size
			step = min(2*step, max((end-at)/2, 1))
		case size == 1:
			return at, trial
		default:
			end, step = at+size, size/2
		}
	}
	return 0, nil
}

// blame is trouble at a vector, or after the last one.
func (p *program) blame(x *exchange, at int, what string) error {
	function := strings.Join(arguments(x.spec), " ")
	if at == len(x.vectors) {
		return fmt.Errorf("%s %s: the program %s%s", p.Command, function, what, x.stderr.quote())
	}
	operands := x.layout(vector.OperandsOnly).Format(&x.vectors[at])
	return &target.VectorError{Index: at, Err: fmt.Errorf("%s %s, at the operands %s: the program %s%s", p.Command, function, operands, what, x.stderr.quote())}
}

// lastWords keeps the end of the program's standard error.
type lastWords struct{ text []byte }

func (l *lastWords) Write(p []byte) (int, error) {
	const kept = 400
	l.text = append(l.text, p[max(0, len(p)-kept):]...)
	l.text = l.text[max(0, len(l.text)-kept):]
	return len(p), nil
}

func (l *lastWords) lastLine() string {
	text := strings.TrimSpace(string(l.text))
	return finding.Visible(strings.TrimSpace(strings.TrimSuffix(text[strings.LastIndexByte(text, '\n')+1:], ".")))
}

// quote is a sentence to follow another, or nothing.
func (l *lastWords) quote() string {
	said := strings.Join(strings.Fields(string(l.text)), " ")
	if said == "" {
		return ""
	}
	return ". Its standard error ends: " + finding.Visible(said)
}
