package cpu

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// kernelFor finds the kernel for a spec, or says why there is none.
func (a *architecture) kernelFor(spec vector.Spec) (kernel, error) {
	name, mode := spec.Function.String(), spec.Function.Relevant(spec.Mode)
	var fits []kernel
	for _, k := range a.kernels {
		if k.function == name {
			fits = append(fits, k)
		}
	}
	if len(fits) == 0 {
		return kernel{}, target.Unsupported(a.lacks(spec.Function))
	}
	if fits = slices.DeleteFunc(fits, func(k kernel) bool { return !k.rounds(mode.Rounding) }); len(fits) == 0 {
		return kernel{}, target.Unsupportedf("%s has no %s rounding for this", a.name, mode.Rounding)
	}
	at := slices.IndexFunc(fits, func(k kernel) bool { return k.exact == mode.Exact })
	switch {
	case at < 0 && mode.Exact:
		return kernel{}, target.Unsupportedf("%s's instruction never raises inexact, so it fits only vectors made without -exact", a.name)
	case at < 0:
		return kernel{}, target.Unsupportedf("%s's instruction always reports inexact, so it fits only vectors made with -exact", a.name)
	case fits[at].needs != "" && !a.has[fits[at].needs]:
		return kernel{}, target.Unsupportedf("this processor lacks %s", fits[at].needs)
	}
	return fits[at], nil
}

func (k kernel) rounds(r softfloat.Rounding) bool {
	if k.rounding != "" {
		return k.rounding == r.String()
	}
	return r != softfloat.NearMaxMag && r != softfloat.Odd // no control register has these
}

// rule declines the vectors to which it applies.
type rule struct {
	reason  target.Unsupported
	applies func(a, b, c softfloat.Bits) bool
}

// Declines implements [target.Selective].
func (m *machine) Declines(spec vector.Spec, checkNaNs bool) func(*vector.Vector) target.Unsupported {
	rules := m.quirks(spec.Function, checkNaNs)
	if spec.Mode.Tininess != m.tininess && spec.Function.UsesTininess(spec.Mode.Precision) {
		rules = append(rules, m.tininessRule(spec))
	}
	if len(rules) == 0 {
		return nil
	}
	return func(v *vector.Vector) target.Unsupported {
		for _, r := range rules {
			if r.applies(v.Operands[0], v.Operands[1], v.Operands[2]) {
				return r.reason
			}
		}
		return ""
	}
}

// tininessRule picks out the few vectors whose flags the two rules decide differently.
func (a *architecture) tininessRule(spec vector.Spec) rule {
	own := spec.Mode
	own.Tininess = a.tininess
	asked, native := spec.Function.Bind(spec.Mode), spec.Function.Bind(own)
	reason := a.name + " detects tininess " + a.tininess.String() + " rounding, and here the rule matters"
	return rule{target.Unsupported(reason), func(a, b, c softfloat.Bits) bool {
		_, askedFlags := asked(a, b, c)
		_, nativeFlags := native(a, b, c)
		return askedFlags != nativeFlags
	}}
}

func involves(f softfloat.Function, t softfloat.Type) bool { return f.Operand == t || f.Result == t }
