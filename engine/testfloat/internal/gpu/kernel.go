package gpu

import (
	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// kernel is a shader as far as its results go: what it computes, and what it
// declares. Both the SPIR-V and the rules that judge it are made from this.
type kernel struct {
	function softfloat.Function
	// toInteger is the direction in which it rounds to an integer, if it does.
	toInteger softfloat.Rounding
	declared  declarations
}

// declarations has the float controls for 16, 32 and 64 bits, at width/32.
type declarations [3]vk.Controls

// has reports whether control is declared for the type t.
func (d declarations) has(t softfloat.Type, control vk.Controls) bool {
	return d[t.Width()/32].Has(control)
}

// kernelFor gets as close to spec as the device allows, or says why it is not run.
func kernelFor(device vk.Info, spec vector.Spec) (kernel, error) {
	f, rounding := spec.Function, spec.Function.Relevant(spec.Mode).Rounding
	for _, t := range []softfloat.Type{f.Operand, f.Result} {
		if err := checkType(device, t); err != nil {
			return kernel{}, err
		}
	}
	if err := checkOperation(f, rounding); err != nil {
		return kernel{}, err
	}
	k, mode := kernel{function: f}, vk.RoundingModeRTE
	switch {
	case roundsToInteger(f):
		k.toInteger = rounding
	case rounding == softfloat.MinMag:
		mode = vk.RoundingModeRTZ
	}
	for _, control := range []vk.Controls{vk.SignedZeroInfNaNPreserve, vk.DenormPreserve, mode} {
		k.declare(device, control, f.Operand)
		k.declare(device, control, f.Result)
	}
	// With no mode declared, to nearest is what people expect, so that is still worth a run.
	if mode == vk.RoundingModeRTZ && !k.declared.has(f.Result, mode) {
		return kernel{}, target.Unsupportedf("this device can't be told to round %s toward zero", f.Result)
	}
	return k, nil
}

func (k *kernel) declare(device vk.Info, control vk.Controls, t softfloat.Type) {
	if t.IsFloat() {
		for _, width := range device.Declarable(control, t.Width()) {
			k.declared[width/32] |= control
		}
	}
}

func roundsToInteger(f softfloat.Function) bool {
	return f.Op == softfloat.RoundToInt || f.Result.IsInteger()
}

func checkType(device vk.Info, t softfloat.Type) error {
	_, hasFloat := device.Floats[t.Width()]
	switch {
	case t == softfloat.ExtF80, t == softfloat.F128:
		return target.Unsupportedf("Vulkan has no %s", t)
	case t == softfloat.BF16:
		return target.Unsupported("bf16 needs a Vulkan extension that ulpscope doesn't use")
	case t.IsFloat() && !hasFloat:
		return target.Unsupportedf("this device has no %s", t)
	case t.IsInteger() && t.Width() == 64 && !device.Int64:
		return target.Unsupported("this device has no 64-bit integers")
	}
	return nil
}

func checkOperation(f softfloat.Function, rounding softfloat.Rounding) error {
	switch {
	case f.Op == softfloat.Rem:
		return target.Unsupported("Vulkan's remainder is not IEEE 754's")
	case rounding == softfloat.NearEven:
		return nil
	case roundsToInteger(f):
		if rounding == softfloat.NearMaxMag || rounding == softfloat.Odd {
			return target.Unsupported("Vulkan rounds to an integer only by near_even, minMag, min or max")
		}
	case f.Op == softfloat.Div, f.Op == softfloat.Sqrt:
		return target.Unsupported("Vulkan's rounding modes don't apply to div or sqrt")
	case rounding != softfloat.MinMag:
		return target.Unsupported("Vulkan's only rounding modes are near_even and minMag")
	}
	return nil
}
