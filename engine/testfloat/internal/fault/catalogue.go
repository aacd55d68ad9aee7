package fault

import (
	"math/bits"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// catalogue gathers the faults that apply to a spec.
type catalogue struct {
	spec   vector.Spec
	strict vector.Strictness
	faults []Fault
}

func (c *catalogue) add(f Fault, build func(*device)) {
	if f.build = build; f.Label == "" {
		f.Label = f.Cause
	}
	c.faults = append(c.faults, f)
}

func (c *catalogue) addSubnormals() {
	if canBeTiny(c.spec.Function) {
		for _, form := range flushForms(c.strict.NoFlags) {
			c.add(Fault{Cause: "flush-to-zero", Phrase: "flushing subnormal results to zero", Form: form.describe(c.strict.NoFlags), part: flushPart, needs: tinyResult},
				func(d *device) { d.flush = form })
		}
	}
	if c.spec.Function.Operand.IsFloat() {
		harmless := c.spec.Function.UsesExact() && c.spec.Mode.Rounding <= softfloat.MinMag && (!c.spec.Mode.Exact || c.strict.NoFlags)
		c.add(Fault{Cause: "denormals-are-zero", Phrase: "reading subnormal operands as zero", part: denormalsPart, needs: subnormalOperand, harmless: harmless},
			func(d *device) { d.denormalsZero = true })
	}
}

var (
	sseFlush = flushing{when: tinyAfterRounding, raises: softfloat.Underflow | softfloat.Inexact}
	armFlush = flushing{when: tinyBeforeRounding, raises: softfloat.Underflow}
)

// flushForms puts those of common hardware first.
func flushForms(noFlags bool) []flushing {
	forms := []flushing{sseFlush, armFlush}
	for _, dropsSign := range []bool{false, true} {
		for _, when := range []flushTest{roundedToSubnormal, tinyAfterRounding, tinyBeforeRounding} {
			if noFlags {
				if dropsSign || when == roundedToSubnormal {
					forms = append(forms, flushing{when: when, dropsSign: dropsSign})
				}
				continue
			}
			for _, form := range []flushing{{keepsFlags: true}, {raises: sseFlush.raises}, {raises: armFlush.raises}, {}} {
				if form.when, form.dropsSign = when, dropsSign; form != sseFlush && form != armFlush {
					forms = append(forms, form)
				}
			}
		}
	}
	return forms
}

func (fl flushing) describe(noFlags bool) string {
	text := [...]string{
		tinyAfterRounding: "when tiny after rounding", tinyBeforeRounding: "when tiny before rounding", roundedToSubnormal: "once rounded to a subnormal",
	}[fl.when]
	if fl.dropsSign {
		text += ", always to +0"
	}
	switch {
	case noFlags:
		return text
	case fl.keepsFlags:
		return text + ", with the unflushed result's flags"
	case fl == sseFlush:
		return text + ", raising underflow and inexact, as SSE's FTZ does"
	case fl == armFlush:
		return text + ", raising only underflow, as ARM's FZ does"
	}
	return text + map[softfloat.Flags]string{
		sseFlush.raises: ", raising underflow and inexact", armFlush.raises: ", raising only underflow", 0: ", raising no flag",
	}[fl.raises]
}

func (c *catalogue) addSplits() {
	var f Fault
	var first string
	switch c.spec.Function.Op {
	case softfloat.MulAdd:
		f, first = Fault{Cause: "unfused", Label: "unfused mulAdd", Phrase: "an unfused mulAdd, which rounds the product before adding"}, "product"
	case softfloat.Div:
		f, first = Fault{Cause: "reciprocal", Label: "division by reciprocal", Phrase: "multiplying by a rounded reciprocal"}, "reciprocal"
	default:
		return
	}
	add := func(form string, split splitting) {
		f.Form, f.part, split.on = form, splitPart, true
		c.add(f, func(d *device) { d.split = split })
	}
	if c.strict.NoFlags {
		add("", splitting{})
	} else {
		add("with the flags of both steps", splitting{})
		add("with only the last step's flags", splitting{dropsFirstFlags: true})
	}
	if c.spec.Mode.Rounding != softfloat.MinMag {
		add("with the "+first+" truncated", splitting{truncatesFirst: true})
	}
}

func (c *catalogue) addDetours() {
	f := c.spec.Function
	add := func(fault Fault, via softfloat.Type, precision softfloat.Precision) {
		fault.part = formatPart
		c.add(fault, func(d *device) { d.detour = detour{true, via, precision} })
	}
	for _, via := range []softfloat.Type{softfloat.F32, softfloat.F64, softfloat.ExtF80, softfloat.F128} {
		if c.roundsTwiceThrough(via) {
			twice := Fault{Cause: "double-rounding", Label: "double rounding through " + via.String(), Phrase: "rounding twice, through " + via.String()}
			if f.Op == softfloat.MulAdd && via == softfloat.ExtF80 {
				twice.Form = "with a separate multiply and add, as on the x87"
			}
			add(twice, via, softfloat.Precision80)
		}
		if isArithmetic(f) && via.Precision() < f.Result.Precision() && via != softfloat.ExtF80 {
			add(Fault{Cause: "precision", Label: "computing in " + via.String(), Phrase: "computing in " + via.String()}, via, softfloat.Precision80)
		}
	}
	// Precision control leaves the x87 its wide exponent, so only subnormal results are rounded twice.
	precision, controlled := map[softfloat.Type]softfloat.Precision{softfloat.F32: softfloat.Precision32, softfloat.F64: softfloat.Precision64}[f.Result]
	if controlled && c.secondRoundingShows() && (f.Op == softfloat.Mul || f.Op == softfloat.Div) {
		add(Fault{
			Cause: "double-rounding", Label: "double rounding of subnormals",
			Phrase: "rounding subnormal results twice, as the x87 does at precision " + precision.String(),
		}, softfloat.ExtF80, precision)
	}
}

func (c *catalogue) roundsToNearest() bool { return c.spec.Mode.Rounding <= softfloat.NearMaxMag }

// secondRoundingShows reports whether rounding twice can differ from rounding once. In a
// directed mode the value can't, but underflow is lost where the first step is inexact
// with an exponent to spare, and the second is tiny but exact.
func (c *catalogue) secondRoundingShows() bool {
	f := c.spec.Function
	return c.roundsToNearest() || c.spec.Mode.Rounding != softfloat.Odd && !c.strict.NoFlags &&
		f.Result != softfloat.ExtF80 && raisable(c.spec)&softfloat.Underflow != 0
}

// roundsTwiceThrough reports whether a stop at via can change an outcome. It can't
// for + − × ÷ √ if via has 2p+2 bits.
func (c *catalogue) roundsTwiceThrough(via softfloat.Type) bool {
	f := c.spec.Function
	if !f.Result.IsFloat() || via.Precision() <= f.Result.Precision() {
		return false
	}
	shows := c.secondRoundingShows() && (c.roundsToNearest() || via.Bias() > f.Result.Bias())
	switch {
	case f.Op == softfloat.MulAdd && f.Operand == softfloat.F16:
		return shows && via == softfloat.F32 // f64 holds any sum that comes near a tie
	case f.Op == softfloat.MulAdd:
		return shows || via == softfloat.ExtF80 && f.Operand == softfloat.F64
	case !shows:
		return false
	case f.Operand.IsInteger():
		return via.Precision() < f.Operand.Width() && f.Result != softfloat.F16
	case f.Op == softfloat.Convert:
		return via.Precision() < f.Operand.Precision()
	}
	return isArithmetic(f) && via.Precision() < 2*f.Result.Precision()+2 && f.Relevant(c.spec.Mode).Precision == softfloat.Precision80
}

func (c *catalogue) addModes() {
	f, mode := c.spec.Function, c.spec.Mode
	if other := 1 - mode.Tininess; f.UsesTininess(mode.Precision) && !c.strict.NoFlags {
		rule := "tininess " + other.String() + " rounding"
		c.add(Fault{
			Cause: "tininess", Label: rule, Phrase: "detecting " + rule, part: tininessPart, needs: tinyResult,
			harmless: mode.Rounding == softfloat.MinMag || mode.Rounding == softfloat.Odd, // neither rounds up to a power of two
		}, func(d *device) { d.mode.Tininess = other })
	}
	directions := [...]string{"to nearest, ties to even", "to nearest, ties away from zero", "toward zero", "down", "up", "to odd"}
	for _, r := range softfloat.Roundings() {
		if f.UsesRounding() && c.effective(r) != c.effective(mode.Rounding) {
			c.add(Fault{Cause: "rounding-mode", Label: "rounding mode " + r.String(), Phrase: "rounding " + directions[r] + " (" + r.String() + ")", part: roundingPart},
				func(d *device) { d.mode.Rounding = r })
		}
	}
	for _, p := range []softfloat.Precision{softfloat.Precision80, softfloat.Precision64, softfloat.Precision32} {
		if f.UsesPrecision() && p != mode.Precision {
			c.add(Fault{Cause: "precision", Label: "precision " + p.String(), Phrase: "a precision control of " + p.String(), part: formatPart},
				func(d *device) { d.mode.Precision = p })
		}
	}
}

// effective is the same for directions that the function can't tell apart.
func (c *catalogue) effective(r softfloat.Rounding) softfloat.Rounding {
	switch f := c.spec.Function; {
	case r == softfloat.Min && (f.Op == softfloat.Sqrt || !f.Operand.IsSigned()):
		return softfloat.MinMag
	case r == softfloat.NearMaxMag && f.Op == softfloat.Sqrt && f.Relevant(c.spec.Mode).Precision != softfloat.Precision32:
		// The square of a tie has twice its bits, more than an operand holds.
		return softfloat.NearEven
	}
	return r
}

func (c *catalogue) addConventions() {
	f, what, shows := c.spec.Function, "NaNs", c.strict.NaNs
	if f.Result.IsInteger() {
		what, shows = "invalid integers", c.strict.InvalidInts
	}
	for _, convention := range softfloat.Conventions() {
		if shows && f.UsesConvention() && convention != c.spec.Mode.Convention {
			c.add(Fault{
				Cause: "nan-convention", Label: convention.String() + "'s " + what, Phrase: "following " + convention.String() + "'s convention for " + what,
				part: conventionPart, needs: nanOperand | invalidStep,
			}, func(d *device) { d.mode.Convention = convention })
		}
	}
}

func (c *catalogue) addFlags() {
	f, due := c.spec.Function, raisable(c.spec)
	for i := range 5 {
		flag, own := softfloat.Flags(1<<i), flagParts+part(i)
		if due&flag != 0 {
			c.add(Fault{Cause: "missing-flag", Label: flag.String() + " never raised", Phrase: "never raising " + flag.String(), part: own, needs: raising(flag)},
				func(d *device) { d.never |= flag })
		}
		c.add(Fault{Cause: "extra-flag", Label: flag.String() + " always raised", Phrase: "always raising " + flag.String(), part: own, needs: notRaising(flag)},
			func(d *device) { d.always |= flag })
	}
	if bits.OnesCount8(uint8(due)) > 1 {
		c.add(Fault{Cause: "missing-flag", Label: "no flag ever raised", Phrase: "never raising any flag", part: flagParts, needs: raising(due)},
			func(d *device) { d.never = softfloat.AllFlags })
	}
	if due != 0 {
		c.add(Fault{Cause: "sticky-flags", Label: "flags never cleared", Phrase: "never clearing the flags between vectors", part: clearingPart},
			func(d *device) { d.keepsFlags = true })
	}
	if f.UsesExact() && !c.spec.Mode.Exact {
		c.add(Fault{Cause: "extra-flag", Label: "inexact raised as by --exact", Phrase: "raising inexact when rounding to an integer, as --exact does", part: flagParts},
			func(d *device) { d.mode.Exact = true })
	}
	if canBeTiny(f) {
		c.add(Fault{Cause: "extra-flag", Label: "underflow on exact results", Phrase: "raising underflow for exact subnormal results too", part: flagParts + 1, needs: tinyResult},
			func(d *device) { d.exactUnderflow = true })
	}
}

// addNaNFlags adds the ways of being wrong about which NaNs are invalid operands.
func (c *catalogue) addNaNFlags() {
	f := c.spec.Function
	signalsAnyNaN := f.Op == softfloat.Le || f.Op == softfloat.Lt || f.Op == softfloat.EqSignaling
	if f.Operand.IsFloat() && !f.Result.IsInteger() && !signalsAnyNaN {
		c.add(Fault{Cause: "signaling-nan", Label: "signaling NaNs taken as quiet", Phrase: "taking signaling NaNs as quiet", part: signalingPart, needs: nanOperand},
			func(d *device) { d.quietsOperands = true })
	}
	if f.Op.IsComparison() {
		twin, kind := f, "signaling"
		if twin.Op = softfloat.Eq + (f.Op-softfloat.Eq+3)%6; signalsAnyNaN {
			kind = "quiet"
		}
		c.add(Fault{Cause: "comparison-kind", Label: "a " + kind + " comparison", Phrase: "a " + kind + " comparison, as " + twin.String() + " is", part: signalingPart, needs: nanOperand},
			func(d *device) { d.function = twin })
	}
	if f.Op == softfloat.MulAdd {
		c.add(Fault{
			Cause: "quiet-addend", Label: "0×∞ + NaN not invalid", Phrase: "not raising invalid for 0×∞ + quiet NaN, which IEEE 754 allows and x86 does",
			part: addendPart, needs: nanOperand,
		}, func(d *device) { d.quietAddend = true })
	}
}
