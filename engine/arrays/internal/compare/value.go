package compare

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
)

// value is any element, exactly. Its real part is re + rest, where rest is what
// rounding took from an integer beyond 2^53.
type value struct{ re, rest, im float64 }

func valueOf(t npy.Type, raw []byte) value {
	if t.Size == 8 && (t.Kind == npy.Int || t.Kind == npy.Uint) {
		bits := t.Bits(raw)
		high, low := float64(bits>>32<<32), float64(uint32(bits))
		if t.Kind == npy.Int {
			high = float64(int64(bits >> 32 << 32))
		}
		re := high + low
		return value{re: re, rest: high - re + low}
	}
	var parts [2]float64
	t.AppendFloats(parts[:0], raw[:t.Size])
	return value{re: parts[0], im: parts[1]}
}

func (x value) isFinite() bool {
	return math.Abs(x.re) <= math.MaxFloat64 && math.Abs(x.im) <= math.MaxFloat64
}

func (x value) quarter() value {
	return value{float64(x.re * 0.25), float64(x.rest * 0.25), float64(x.im * 0.25)}
}

// distance is |x−y|. It avoids math.Hypot, whose bits depend on the processor.
func (x value) distance(y value) float64 {
	p, q := math.Abs((x.re-y.re)+(x.rest-y.rest)), math.Abs(x.im-y.im)
	if p < q {
		p, q = q, p
	}
	if q == 0 || math.IsInf(p, 0) {
		return p
	}
	ratio := q / p
	return float64(p * math.Sqrt(1+float64(ratio*ratio)))
}

// sticky is a float64 that rounds to format as the real part itself does.
func (x value) sticky(format ieee.Format) float64 {
	if x.rest == 0 || format == ieee.F64 || math.Float64bits(x.re)&1 == 1 {
		return x.re
	}
	return math.Nextafter(x.re, math.Copysign(math.Inf(1), x.rest))
}

// exactSquare is |x−y|².
func (x value) exactSquare(y value) *big.Rat {
	sum := func(terms ...float64) *big.Rat {
		total := new(big.Rat)
		for _, term := range terms {
			total.Add(total, new(big.Rat).SetFloat64(term))
		}
		return total.Mul(total, total)
	}
	re := sum(x.re, x.rest, -y.re, -y.rest)
	return re.Add(re, sum(x.im, -y.im))
}

// Text prints the element that raw starts with, in the fewest digits that tell it from
// any other element of its own type or of other. Two values that differ never look the same.
func Text(t, other npy.Type, raw []byte) string {
	bits := t.Bits(raw)
	switch shift := 64 - 8*t.Size; t.Kind {
	case npy.Bool:
		return [...]string{"False", "True"}[min(bits, 1)]
	case npy.Int:
		return strconv.FormatInt(int64(bits<<shift)>>shift, 10)
	case npy.Uint:
		return strconv.FormatUint(bits, 10)
	}
	format, _ := t.Format()
	otherFormat, floating := other.Format()
	part := func(raw []byte) string {
		v := ieee.Value{Format: format, Bits: t.Bits(raw)}
		x := v.Float64()
		switch {
		case !floating && math.Abs(x) >= 1<<53 && math.Abs(x) <= 1<<64:
			return v.Exact()
		case !floating || otherFormat != format:
			return ieee.F64.FromFloat64(x).String()
		}
		return v.String()
	}
	if t.Kind != npy.Complex {
		return part(raw)
	}
	imaginary := strings.TrimPrefix(part(raw[t.Size/2:]), "+")
	if !strings.HasPrefix(imaginary, "-") {
		imaginary = "+" + imaginary
	}
	return part(raw) + imaginary + "j"
}
