// Package cpu runs vectors on this processor's own instructions, under its own
// rounding control, and reads its own flags. What it has no instruction for is
// not run.
//
// Go knows nothing of the control register, and may move a goroutine to another
// thread at any call. So each kernel saves the register, sets it, computes one
// vector, reads the flags and restores it, all in one call-free assembly function.
package cpu

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/ulpscope/ulpscope/engine/internal/processor"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

//go:generate go run ./gen

// frame is all that a kernel reads and writes. Values are in memory order, low word first.
type frame struct {
	a, b, c, result [2]uint64
	control, status uint64
	saved           uint64 //nolint:unused // the kernels keep the caller's control register here
}

// kernel is the assembly for one function in some of its modes.
type kernel struct {
	function string
	run      func(*frame)
	// exact is the Mode.Exact that it implements.
	exact bool
	// rounding is set where the instruction has its own, and ignores the control register's.
	rounding string
	needs    extension
}

// extension names an optional part of an architecture. The base is "".
type extension string

// architecture is what differs between families of processors.
type architecture struct {
	name       string
	tininess   softfloat.Tininess
	convention softfloat.Convention
	kernels    []kernel
	has        map[extension]bool
	// control is the control register for a mode whose rounding it can express.
	control func(softfloat.Mode) uint64
	// statusBits are the status register's bits for TestFloat's flags, lowest first.
	statusBits [5]uint8
	// quirks, if it applies to the function, declines the vectors on which the
	// architecture and TestFloat have made different choices that IEEE 754 allows.
	quirks func(f softfloat.Function, checkNaNs bool) []rule
	// lacks says why there is no kernel for a function, where more can be said than that.
	lacks func(softfloat.Function) string
}

type machine struct {
	architecture
	device string
}

// Open returns this processor as a target. It fails on an architecture that has no kernels.
func Open() (target.Target, error) {
	arch := thisArchitecture()
	if arch.kernels == nil {
		return nil, fmt.Errorf("--on cpu knows amd64 and arm64, and this is %s; run its instructions from a program of your own with --on cmd:PROGRAM", runtime.GOARCH)
	}
	return &machine{arch, fmt.Sprintf("%s (%s)", cmp.Or(processor.Name(), "this processor"), runtime.GOARCH)}, nil
}

func (m *machine) Info() target.Info {
	return target.Info{Name: "cpu", Device: m.device, Convention: new(m.convention)}
}

func (m *machine) CanRun(spec vector.Spec) error {
	_, err := m.kernelFor(spec)
	return err
}

func (m *machine) Close() error { return nil }

func (m *machine) Run(ctx context.Context, spec vector.Spec, vectors []vector.Vector) error {
	k, err := m.kernelFor(spec)
	if err != nil {
		return err
	}
	operand, result := maskOf(spec.Function.Operand), maskOf(spec.Function.Result)
	f := &frame{control: m.control(spec.Function.Relevant(spec.Mode))}
	for i := range vectors {
		if i%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		v := &vectors[i]
		f.a, f.b, f.c = masked(v.Operands[0], operand), masked(v.Operands[1], operand), masked(v.Operands[2], operand)
		k.run(f)
		v.Result = softfloat.Bits{Hi: f.result[1] & result.Hi, Lo: f.result[0] & result.Lo}
		v.Flags = m.flags(f.status)
	}
	return nil
}

func (m *machine) flags(status uint64) (flags softfloat.Flags) {
	for i, bit := range m.statusBits {
		flags |= softfloat.Flags(status>>bit&1) << i
	}
	return flags
}

func maskOf(t softfloat.Type) softfloat.Bits {
	return softfloat.Bits{Hi: 1<<max(t.Width()-64, 0) - 1, Lo: 1<<t.Width() - 1}
}

func masked(x, mask softfloat.Bits) [2]uint64 { return [2]uint64{x.Lo & mask.Lo, x.Hi & mask.Hi} }
