package gpu

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

var _ interface {
	target.Target
	target.Rulebook
	target.Selective
} = (*Target)(nil)

// kernelsOf finds every kernel that a device can be asked for, and a spec that asks for it.
func kernelsOf(device vk.Info) map[kernel]vector.Spec {
	kernels := map[kernel]vector.Spec{}
	for _, f := range softfloat.Functions() {
		for _, rounding := range softfloat.Roundings() {
			spec := vector.Spec{Function: f, Mode: softfloat.Mode{Rounding: rounding}}
			if k, err := kernelFor(device, spec); err == nil {
				kernels[k] = spec
			}
		}
	}
	return kernels
}

func TestEveryShaderIsValid(t *testing.T) {
	tied := deviceWith(everything)
	tied.Subnormals, tied.Rounding = vk.NoneIndependent, vk.Only32Independent
	for _, device := range []vk.Info{deviceWith(0), deviceWith(everything), tied} {
		for k, spec := range kernelsOf(device) {
			if err := vktest.Validate(t, k.shader()); err != nil {
				t.Errorf("%s, declaring %v: %v", spec, k.declared, err)
			}
		}
	}
}

func TestAShaderDeclaresWhatItIsJudgedBy(t *testing.T) {
	const opExecutionMode, localSize = 16, 17
	modes := map[uint32]vk.Controls{4459: subnormals, 4461: specials, 4462: nearest, 4463: vk.RoundingModeRTZ}
	for name, want := range map[string]declarations{
		"f32_add":            {1: specials | subnormals | nearest},
		"f64_to_f16.rminMag": {0: everything &^ nearest, 2: everything &^ nearest},
		"f32_to_i64.rminMag": {1: specials | subnormals | nearest},
	} {
		k := kernelNamed(t, name, everything)
		var got declarations
		for words := k.shader()[5:]; len(words) > 0; words = words[words[0]>>16:] {
			if words[0]&0xffff == opExecutionMode && words[2] != localSize {
				got[words[3]/32] |= modes[words[2]]
			}
		}
		if got != want || k.declared != want {
			t.Errorf("%s declares %v and is judged by %v; want %v", name, got, k.declared, want)
		}
	}
}

func TestWhatIsNotRun(t *testing.T) {
	plain := vk.Info{Floats: map[int]vk.Controls{32: 0}}
	for name, want := range map[string]string{
		"f32_add": "", "f32_mul.tininessbefore": "", "f32_lt.rodd": "", "f32_to_i32.rmin.exact": "", "f32_roundToInt.rminMag": "",
		"f16_add": "this device has no f16", "f32_to_f64": "this device has no f64", "i64_to_f32": "no 64-bit integers",
		"f128_add": "Vulkan has no f128", "f32_to_extF80": "Vulkan has no extF80", "f32_to_bf16": "bf16 needs",
		"f32_rem": "remainder", "f32_add.rminMag": "round f32 toward zero", "f32_add.rmax": "only rounding modes",
		"f32_div.rminMag": "don't apply", "f32_to_i32.rodd": "to an integer only", "f32_roundToInt.rnear_maxMag": "to an integer only",
	} {
		_, err := kernelFor(plain, specNamed(t, name))
		if reason, notRun := target.NotRun(err); notRun != (want != "") || !strings.Contains(reason, want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if _, err := kernelFor(deviceWith(0), specNamed(t, "f32_to_f64.rodd")); err != nil {
		t.Errorf("an exact conversion runs in any mode, but: %v", err)
	}
}

func TestInvalidConversionsAreDeclined(t *testing.T) {
	declines := new(Target).Declines(specNamed(t, "f32_to_ui32.rminMag"), false)
	for x, want := range map[float32]bool{-0.5: false, -1: true, 0x1p31: false, 0x1p32: true, float32(math.NaN()): true} {
		if reason := declines(&vector.Vector{Operands: operands{{Lo: uint64(math.Float32bits(x))}}}); (reason != "") != want {
			t.Errorf("%v: %q", x, reason)
		}
	}
	if new(Target).Declines(specNamed(t, "f32_lt"), true) != nil {
		t.Error("some comparisons are declined")
	}
}

// ordinary is every combination of a few everyday values. They tell the functions
// and the directions of rounding apart, and keep clear of where drivers err.
func ordinary(f softfloat.Function) []vector.Vector {
	values := []float64{1, 2.5, 3.5, -1.75, 0.3, -7.2, 100.7, 1234.56, 3e9, -5e12}
	if f.Operand == softfloat.F16 || f.Result == softfloat.F16 {
		values = values[:8]
	}
	if f.Operand == softfloat.F64 {
		// Lavapipe can round an f64 tie toward zero. 2.5 still tells ties-to-even from ties-away.
		values[2] = 3.625
	}
	convert := softfloat.Function{Op: softfloat.Convert, Operand: softfloat.F64, Result: f.Operand}.Bind(softfloat.Mode{})
	vectors := []vector.Vector{{Flags: softfloat.Inexact}}
	for i := range f.Arity() {
		var longer []vector.Vector
		for _, v := range vectors {
			for _, x := range values {
				v.Operands[i], _ = convert(softfloat.Bits{Lo: math.Float64bits(x)}, softfloat.Bits{}, softfloat.Bits{})
				longer = append(longer, v)
			}
		}
		vectors = longer
	}
	return vectors
}

func TestEveryKernelComputesItsFunction(t *testing.T) {
	on := newTarget(vktest.Open(t))
	for _, spec := range kernelsOf(on.info) {
		vectors := ordinary(spec.Function)
		if err := on.Run(t.Context(), spec, vectors); err != nil {
			t.Fatal(err)
		}
		for _, v := range vectors {
			if !on.Permits(spec, v) || v.Flags != 0 {
				t.Errorf("%s: %s", spec, spec.Layout().Format(&v))
				break
			}
		}
	}
}

func TestLongAndConcurrentRuns(t *testing.T) {
	on := newTarget(vktest.Open(t))
	spec := specNamed(t, "i32_to_f32")
	var group sync.WaitGroup
	for _, count := range []int{0, 1, workgroupSize + 1, batch, 2*batch + 7} {
		group.Go(func() {
			vectors := make([]vector.Vector, count)
			for i := range vectors {
				vectors[i].Operands[0].Lo = uint64(count + i)
			}
			if err := on.Run(t.Context(), spec, vectors); err != nil {
				t.Error(err)
			}
			for i, v := range vectors {
				if v.Result.Lo != uint64(math.Float32bits(float32(count+i))) {
					t.Errorf("vector %d of %d gave %X", i, count, v.Result.Lo)
					return
				}
			}
		})
	}
	group.Wait()
}

func TestCancelledAndClosed(t *testing.T) {
	on, spec := newTarget(vktest.Open(t)), specNamed(t, "f32_add")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := on.Run(ctx, spec, make([]vector.Vector, 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if err := errors.Join(on.Close(), on.Close()); err != nil {
		t.Error(err)
	}
	if err := on.Run(t.Context(), spec, make([]vector.Vector, 1)); err == nil {
		t.Error("it ran when closed")
	}
}
