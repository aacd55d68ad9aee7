package track

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unsafe"
)

// Half stands for IEEE 754 binary16 as a Precision. Its values are that format's bits.
type Half uint16

// String is the number that the bits stand for.
func (h Half) String() string { return F16{value: widen(h)}.String() }

// Precision is the formats that can be tracked.
type Precision interface{ Half | float32 | float64 }

// Float is a number whose operations are watched. Its zero value is 0.
// Code that is generic in P can be run in each precision.
//
// It has methods in place of operators, and == doesn't compile, so no operation escapes by accident.
type Float[P Precision] struct {
	_     [0]func(P)
	value float64 // one that P can hold
}

// F16 is a tracked binary16, whose largest finite value is 65504.
type F16 = Float[Half]

// F32 is a tracked float32.
type F32 = Float[float32]

// F64 is a tracked float64.
type F64 = Float[float64]

// New rounds x to precision P. Overflow is an event; a NaN or an Inf that is handed in is not.
func New[P Precision](x float64) Float[P] {
	f := round[P](x)
	if bits[P]() < 64 && finite(x) && !finite(f.Float64()) {
		return result[P](conversion[P](), 64, f.Float64(), x)
	}
	return f
}

// Slice is New for each of xs.
func Slice[P Precision](xs ...float64) []Float[P] {
	floats := make([]Float[P], len(xs))
	for i, x := range xs {
		floats[i] = round[P](x)
		if finite(x) && !finite(floats[i].Float64()) {
			floats[i] = result[P](conversion[P](), 64, floats[i].Float64(), x)
		}
	}
	return floats
}

// Convert rounds x to another precision, as in Convert[track.Half](x).
func Convert[To, From Precision](x Float[From]) Float[To] {
	return result[To](conversion[To](), bits[From](), x.Float64(), x.Float64())
}

// Float64 is x's exact value, which is tracked no further.
func (x Float[P]) Float64() float64 { return x.value }

// Value is x as a plain P, which is tracked no further.
func (x Float[P]) Value() P {
	if bits[P]() == 16 {
		return P(narrow(x.value))
	}
	return P(x.value)
}

// String is short, and New turns it back into x.
func (x Float[P]) String() string { return fmt.Sprint(x.printable()) }

// Format prints x with fmt's verbs for floats.
func (x Float[P]) Format(state fmt.State, verb rune) {
	value := x.printable()
	if _, precise := state.Precision(); precise || verb != 'v' && verb != 's' && verb != 'g' && verb != 'G' {
		value = x.Float64()
	}
	if verb == 's' {
		verb = 'v'
	}
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), value)
}

// MarshalJSON writes x as the number that String gives. As with a plain float, NaN and Inf are errors.
func (x Float[P]) MarshalJSON() ([]byte, error) { return json.Marshal(x.printable()) }

// UnmarshalJSON rounds a number to precision P. As with a plain float, one that is too large is an error.
func (x *Float[P]) UnmarshalJSON(text []byte) error {
	wide := x.value // which null leaves alone
	if err := json.Unmarshal(text, &wide); err != nil {
		return err
	}
	rounded := round[P](wide)
	if finite(wide) && !finite(rounded.value) {
		return fmt.Errorf("track: %s is too large for %s", text, conversion[P]())
	}
	*x = rounded
	return nil
}

// printable is a plain float whose shortest form is x's.
func (x Float[P]) printable() any {
	if bits[P]() > 16 {
		return x.Value()
	}
	exact := x.Float64()
	if exact == math.Trunc(exact) {
		return exact // 65504, where the fewest digits would print 65500
	}
	for digits := range 5 {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(exact, 'e', digits, 64), 64); widen(narrow(short)) == exact {
			return short
		}
	}
	return exact
}

// bits is a constant in each instantiation, so branches on it cost nothing.
func bits[P Precision]() uint8 {
	var p P
	return uint8(8 * unsafe.Sizeof(p))
}

func conversion[P Precision]() string {
	switch bits[P]() {
	case 16:
		return "float16"
	case 32:
		return "float32"
	}
	return "float64"
}

func round[P Precision](x float64) Float[P] {
	if bits[P]() == 16 {
		return Float[P]{value: widen(narrow(x))}
	}
	return Float[P]{value: float64(P(x))}
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
