package testfloat

import (
	"context"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/generate"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/target"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// What the probe may find, besides one of the two rules.
const (
	tininessEither = "either" // it follows whichever rule it is told
	tininessMixed  = "mixed"
)

func auditFormats() []softfloat.Type {
	return []softfloat.Type{softfloat.F16, softfloat.BF16, softfloat.F32, softfloat.F64, softfloat.ExtF80, softfloat.F128}
}

// formatOf is the format in whose profile a function counts: of two, the narrower.
func formatOf(f softfloat.Function) softfloat.Type {
	if !f.Result.IsFloat() || f.Operand.IsFloat() && f.Operand.Width() < f.Result.Width() {
		return f.Operand
	}
	return f.Result
}

// auditSpecs is every function in every mode that matters to it. IEEE 754 allows
// both tininess rules, so each format is held to the one that it was seen to follow.
func auditSpecs(tininess map[softfloat.Type]string) []vector.Spec {
	var specs []vector.Spec
	for _, f := range softfloat.Functions() {
		rules := []softfloat.Tininess{softfloat.AfterRounding}
		switch tininess[formatOf(f)] {
		case softfloat.BeforeRounding.String():
			rules[0] = softfloat.BeforeRounding
		case tininessEither:
			rules = append(rules, softfloat.BeforeRounding)
		}
		first := len(specs)
		for _, mode := range auditModes(rules) {
			if spec := (vector.Spec{Function: f, Mode: f.Relevant(mode)}); !slices.Contains(specs[first:], spec) {
				specs = append(specs, spec)
			}
		}
	}
	return specs
}

func auditModes(rules []softfloat.Tininess) []softfloat.Mode {
	var modes []softfloat.Mode
	for _, precision := range []softfloat.Precision{softfloat.Precision80, softfloat.Precision64, softfloat.Precision32} {
		for _, exact := range []bool{false, true} {
			for _, rule := range rules {
				for _, rounding := range softfloat.Roundings() {
					modes = append(modes, softfloat.Mode{Rounding: rounding, Tininess: rule, Exact: exact, Precision: precision})
				}
			}
		}
	}
	return modes
}

// probeTininess asks for each rule in turn, and watches which one the underflow
// flag follows. It gives "" if no result of the target's can tell.
func (a *auditor) probeTininess(ctx context.Context, format softfloat.Type) (string, error) {
	if a.noFlags || a.on.Info().NoFlags {
		return "", nil
	}
	for _, f := range softfloat.Functions() {
		spec := vector.Spec{Function: f}
		if !f.UsesTininess(spec.Mode.Precision) {
			spec.Mode.Precision = softfloat.Precision32 // where extF80 sums and quotients can tell too
		}
		if f.Result != format || !f.UsesTininess(spec.Mode.Precision) {
			continue
		}
		askedAfter, err := a.ruleFollowed(ctx, spec, softfloat.AfterRounding)
		if err != nil {
			return "", err
		}
		askedBefore, err := a.ruleFollowed(ctx, spec, softfloat.BeforeRounding)
		switch {
		case err != nil:
			return "", err
		case askedAfter == "" && askedBefore == "":
		case askedAfter == askedBefore || askedBefore == "":
			return askedAfter, nil
		case askedAfter == "":
			return askedBefore, nil
		case askedAfter == softfloat.AfterRounding.String() && askedBefore == softfloat.BeforeRounding.String():
			return tininessEither, nil
		default:
			return tininessMixed, nil
		}
	}
	return "", nil
}

// ruleFollowed watches the vectors on which the two rules disagree. It asks no leave of a
// Selective target, which would decline exactly these. The others are its controls: an
// underflow flag that is wrong under both rules tells nothing of either.
func (a *auditor) ruleFollowed(ctx context.Context, spec vector.Spec, asked softfloat.Tininess) (string, error) {
	under := func(rule softfloat.Tininess) vector.Spec {
		ruled := spec
		ruled.Mode.Tininess = rule
		return ruled
	}
	if _, ok := target.NotRun(a.on.CanRun(under(asked))); ok {
		return "", nil
	}
	before := spec.Function.Bind(under(softfloat.BeforeRounding).Mode)
	want := generate.First(under(softfloat.AfterRounding), a.seed, minAuditCount)
	got := slices.Clone(want)
	if err := a.on.Run(ctx, under(asked), got); err != nil {
		if _, ok := target.NotRun(err); ok {
			return "", nil
		}
		return "", err
	}
	var rules []string
	for i, v := range got {
		_, ifBefore := before(v.Operands[0], v.Operands[1], v.Operands[2])
		switch raised := v.Flags & softfloat.Underflow; {
		case v.Result != want[i].Result: // flushed or misrounded, which is another matter
		case ifBefore != want[i].Flags && raised != 0:
			rules = append(rules, softfloat.BeforeRounding.String())
		case ifBefore != want[i].Flags:
			rules = append(rules, softfloat.AfterRounding.String())
		case withSubnormalsZeroed(spec.Function, v.Operands) != v.Operands:
		case raised != ifBefore&softfloat.Underflow && spec.Function.Result.Class(v.Result) != ieee.Zero:
			return "", nil
		}
	}
	if rules = slices.Compact(rules); len(rules) > 1 {
		return tininessMixed, nil
	}
	return strings.Join(rules, ""), nil
}

// allowQuietAddend asks whether the target raises invalid for 0×∞ + quiet NaN. If not,
// it has made the other choice that IEEE 754 leaves, and such vectors are not run.
func (a *auditor) allowQuietAddend(ctx context.Context, s *sheet) error {
	t, others := s.spec.Function.Operand, s.declines
	if s.spec.Function.Op != softfloat.MulAdd || s.strict.NoFlags {
		return nil
	}
	zero, infinity := t.Zero(false), t.Infinity(false)
	nan, _ := s.eval(zero, infinity, zero)
	probe := []vector.Vector{{Operands: [3]softfloat.Bits{zero, infinity, nan}}}
	if err := a.on.Run(ctx, s.spec, probe); err != nil || probe[0].Flags&softfloat.Invalid != 0 {
		return err
	}
	s.declines = func(v *vector.Vector) target.Unsupported {
		if others != nil && others(v) != "" {
			return others(v)
		}
		if x := &v.Operands; target.ZeroTimesInfinity(t, x[0], x[1]) && t.Class(x[2]) == ieee.QuietNaN {
			return "it raises no invalid for 0×∞ + quiet NaN, which IEEE 754 allows"
		}
		return ""
	}
	return nil
}
