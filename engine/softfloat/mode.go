package softfloat

import "strings"

// Flags is a set of IEEE 754 exception flags, with TestFloat's bit values.
type Flags uint8

// The flags.
const (
	Inexact Flags = 1 << iota
	Underflow
	Overflow
	DivideByZero
	Invalid

	AllFlags = Inexact | Underflow | Overflow | DivideByZero | Invalid
)

// String lists the flags for people, as in "underflow, inexact" or "none".
func (f Flags) String() string {
	var names []string
	for i, name := range [...]string{"invalid", "divide-by-zero", "overflow", "underflow", "inexact"} {
		if f&(Invalid>>i) != 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}

// Mode is everything besides the operands that decides a result. The zero
// value is TestFloat's default. Values other than the named constants give
// unspecified results, but no panic.
type Mode struct {
	Rounding   Rounding
	Tininess   Tininess
	Exact      bool // whether rounding to an integer raises Inexact
	Precision  Precision
	Convention Convention
}

// Rounding is a rounding direction.
type Rounding uint8

// The rounding directions.
const (
	NearEven   Rounding = iota // to nearest, ties to even
	NearMaxMag                 // to nearest, ties away from zero
	MinMag                     // toward zero
	Min                        // toward −∞
	Max                        // toward +∞
	Odd                        // to the neighbour whose last bit is set
)

// Roundings lists the rounding directions.
func Roundings() []Rounding { return []Rounding{NearEven, NearMaxMag, MinMag, Min, Max, Odd} }

// String is TestFloat's name without the option's "r": "near_even", "minMag".
func (r Rounding) String() string {
	return nameOf(r, "near_even", "near_maxMag", "minMag", "min", "max", "odd")
}

// Tininess says when a result is judged too small to be normal. A result that
// is tiny and inexact raises Underflow.
type Tininess uint8

// The two rules that IEEE 754 allows.
const (
	AfterRounding  Tininess = iota // as if the exponent were unbounded
	BeforeRounding                 // by the exact result
)

// String is "after" or "before".
func (t Tininess) String() string { return nameOf(t, "after", "before") }

// Precision is the x87's precision control: extF80 add, sub, mul, div and sqrt
// round to fewer bits, and keep the exponent range.
type Precision uint8

// The precisions, named for the width of the format that they imitate.
const (
	Precision80 Precision = iota // 64 bits
	Precision64                  // 53 bits
	Precision32                  // 24 bits
)

// String is "80", "64" or "32".
func (p Precision) String() string { return nameOf(p, "80", "64", "32") }

// Bits is the number of significant bits kept: 64, 53 or 24.
func (p Precision) Bits() int {
	switch p {
	case Precision64:
		return 53
	case Precision32:
		return 24
	}
	return 64
}

// Convention is a platform's choice where IEEE 754 leaves one: the bits of a
// NaN result, and the integer that an invalid conversion gives.
type Convention uint8

// The conventions, which SoftFloat calls specializations.
const (
	X86 Convention = iota
	ARM
	RISCV
)

// Conventions lists the conventions.
func Conventions() []Convention { return []Convention{X86, ARM, RISCV} }

// String is SoftFloat's name: "8086-SSE", "ARM-VFPv2" or "RISCV".
func (c Convention) String() string { return nameOf(c, "8086-SSE", "ARM-VFPv2", "RISCV") }

func nameOf[T ~uint8](value T, names ...string) string {
	if int(value) >= len(names) {
		return "unknown"
	}
	return names[value]
}
