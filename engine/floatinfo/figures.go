package floatinfo

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
)

// Figures describe the values in every format.
type Figures struct {
	// Values are as they were given.
	Values []string `json:"values"`
	// Format is the one that was named, or else the likeliest.
	Format  ieee.Format `json:"format"`
	Formats []View      `json:"formats"`
}

// In is the view for format.
func (f Figures) In(format ieee.Format) View {
	for _, view := range f.Formats {
		if view.Format == format {
			return view
		}
	}
	return View{Format: format}
}

// View is the values in one format.
type View struct {
	Format ieee.Format `json:"format"`
	// Stored has an element for each value.
	Stored []Stored `json:"stored"`
	// ULPs is the distance between two values, unless one is a NaN.
	ULPs *uint64 `json:"ulps,omitempty"`
	// DifferingBits is set for two values.
	DifferingBits *int `json:"differing_bits,omitempty"`
}

// Rounding says what storing did to a value.
type Rounding string

// The outcomes of storing. Up is toward +Inf.
const (
	Exact     Rounding = "exact"
	Up        Rounding = "up"
	Down      Rounding = "down"
	Overflow  Rounding = "overflow"  // a finite value became infinite
	Underflow Rounding = "underflow" // a value other than zero became zero
)

// Stored is one value in one format.
type Stored struct {
	// Value is not kept in JSON, whose numbers can't hold 64 bits. Bits is its hex form.
	Value ieee.Value `json:"-"`
	Bits  string     `json:"bits"`
	// Sign, Exponent and Fraction are the fields as stored.
	Sign     uint64 `json:"sign"`
	Exponent uint64 `json:"exponent"`
	Fraction uint64 `json:"fraction"`
	Class    string `json:"class"`
	// Shortest reads back as the same bits in this format. Exact has every digit.
	Shortest string `json:"shortest"`
	Exact    string `json:"exact"`
	HexFloat string `json:"hex_float"`

	Rounding Rounding `json:"rounding"`
	// Error is the stored value less the given one, rounded to a float64.
	// ErrorULPs is the same in units of ULP.
	Error     finding.Float `json:"error"`
	ErrorULPs finding.Float `json:"error_ulps"`
	// ULP is the gap to the neighbour away from zero, and NaN where the value is not finite.
	ULP finding.Float `json:"ulp"`
	// Previous and Next are the shortest forms of the neighbours, where there are any.
	Previous string `json:"previous,omitempty"`
	Next     string `json:"next,omitempty"`
}

func store(g given, format ieee.Format) Stored {
	v := g.in(format)
	s := Stored{
		Value: v, Bits: hexBits(v),
		Sign: v.Sign(), Exponent: v.Exponent(), Fraction: v.Fraction(), Class: v.Class().String(),
		Shortest: v.String(), Exact: v.Exact(), HexFloat: strconv.FormatFloat(v.Float64(), 'x', -1, 64),
		Rounding: Exact, ULP: finding.Float(v.ULP()),
	}
	if previous := v.Prev(); previous != v {
		s.Previous = previous.String()
	}
	if next := v.Next(); next != v {
		s.Next = next.String()
	}
	if g.isOrdinary() {
		s.measureRounding(g.exact())
	}
	return s
}

// measureRounding compares s with exact, which is nil beyond the range of float64.
func (s *Stored) measureRounding(exact *big.Rat) {
	if s.Value.IsInf() {
		infinity := finding.Float(s.Value.Float64())
		s.Rounding, s.Error, s.ErrorULPs = Overflow, infinity, infinity
		return
	}
	if exact != nil {
		difference := new(big.Rat).SetFloat64(s.Value.Float64())
		difference.Sub(difference, exact)
		s.Rounding = [...]Rounding{Down, Exact, Up}[difference.Sign()+1]
		abs, _ := difference.Float64()
		ulps, _ := difference.Quo(difference, new(big.Rat).SetFloat64(s.Value.ULP())).Float64()
		s.Error, s.ErrorULPs = finding.Float(abs), finding.Float(ulps)
	}
	if s.Value.Class() == ieee.Zero {
		s.Rounding = Underflow
	}
}

// hexBits is the bit pattern of v, with a digit for every four bits: 0x3f800000.
func hexBits(v ieee.Value) string { return fmt.Sprintf("0x%0*x", v.Format.Width()/4, v.Bits) }

// Power is the power of two that the exponent field of a finite value stands for.
func (s Stored) Power() int { return max(int(s.Exponent), 1) - s.Value.Format.Bias() }

// significand is the fraction field of a finite value with its hidden bit: at least 0 and below 2.
func (s Stored) significand() float64 { return math.Ldexp(math.Abs(s.Value.Float64()), -s.Power()) }
