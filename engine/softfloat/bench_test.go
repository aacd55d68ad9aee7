//go:build unix

package softfloat_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"syscall"
	"testing"
	"time"

	sf "github.com/ulpscope/ulpscope/engine/softfloat"
)

// timesoftfloat cycles through the pairs of 32 operands of each type. Ours are
// as many, and mixed in the same way: a zero, a one, then half near 1, a
// quarter of middling size and a quarter from the whole range.
const operandCount = 32

func timedOperands(f sf.Function) (x [operandCount]sf.Bits) {
	t, r := f.Operand, aimer{rand.New(rand.NewPCG(5, 0))}
	for i := range x {
		if t.IsInteger() {
			x[i] = r.number(t)
			continue
		}
		spread := min([]int{16, 40, 128, t.Bias()}[i%4], t.Bias())
		negative := r.IntN(2) == 0 && f.Op != sf.Sqrt
		x[i] = t.FromFields(negative, t.Bias()+r.IntN(2*spread+1)-spread, r.pattern(t.Precision()-1))
	}
	if t.IsFloat() {
		x[0], x[1] = t.Zero(true), t.FromFields(false, t.Bias(), sf.Bits{})
	}
	return x
}

// BenchmarkFunction times each function. With timesoftfloat on PATH it reports
// our speed as a share of that program's. The two run at once, each counting
// its own processor time, so that a busy machine slows both alike; under
// taskset they take turns on one core.
func BenchmarkFunction(b *testing.B) {
	for _, f := range sf.Functions() {
		b.Run(f.String(), func(b *testing.B) {
			x, eval := timedOperands(f), f.Bind(sf.Mode{})
			peer := startPeer(b, f)
			cycles, start := 0, processorTime(b)
			for ; b.Loop(); cycles++ {
				cycle(eval, f.Arity(), &x)
			}
			for ; peer != nil && len(peer) == 0; cycles++ {
				cycle(eval, f.Arity(), &x)
			}
			ours := float64(cycles) * operandCount * operandCount / (processorTime(b) - start).Seconds() / 1e6
			b.ReportMetric(1e3/ours, "ns/op")
			b.ReportMetric(ours, "Mop/s")
			if peer != nil {
				var theirs float64
				printed := <-peer
				if _, err := fmt.Sscanf(printed, "%f Mop/s", &theirs); err != nil {
					b.Fatalf("timesoftfloat printed %q: %v", printed, err)
				}
				b.ReportMetric(theirs, "peer-Mop/s")
				b.ReportMetric(ours/theirs, "×peer")
			}
		})
	}
}

// startPeer gives what timesoftfloat prints, when it ends, or nil if it can't time f.
func startPeer(b *testing.B, f sf.Function) <-chan string {
	path, err := exec.LookPath("timesoftfloat")
	if err != nil || f.Operand == sf.BF16 || f.Result == sf.BF16 {
		return nil
	}
	printed := make(chan string, 1)
	go func() {
		out, err := exec.CommandContext(b.Context(), path, "-rnear_even", "-tininessafter", "-notexact", "-precision80", f.String()).CombinedOutput()
		if err != nil {
			out = fmt.Appendf(nil, "%v: %s", err, out)
		}
		printed <- string(out)
	}()
	return printed
}

// cycle makes operandCount² calls. As in timesoftfloat, it fetches only the operands that are used.
func cycle(eval sf.Evaluator, arity int, x *[operandCount]sf.Bits) {
	var unused sf.Bits
	for lap := range uint(operandCount) {
		switch arity {
		case 1:
			for i := range x {
				eval(x[i], unused, unused)
			}
		case 2:
			for i := range uint(operandCount) {
				eval(x[i], x[(i+lap)%operandCount], unused)
			}
		default:
			for i := range uint(operandCount) {
				eval(x[i], x[(i+lap)%operandCount], x[(i+3*lap)%operandCount])
			}
		}
	}
}

// processorTime is the clock that timesoftfloat uses too. Other programs disturb it less.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
