// Package ir is the one form of a model that every backend runs.
//
// A model's data is known when it is compiled, so its loops, indices and
// conditions on data are all carried out then. What is left is a [Graph] of
// scalar operations, which alone fixes every bit of the result. Each node
// remembers the place in the model that made it. [Graph.Schedule] rolls the
// nodes of each place up again into maps, gathers, sums and scans. The
// instructions of that [Program] don't grow with the data; only its tables do.
package ir

import (
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/elementary"
)

// Op is an operation on float64 values. Each is rounded once, to nearest.
type Op uint8

// The operations.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Neg
	Abs
	Sqrt
	Floor
	// Exp, Log and Log1p are those of package elementary.
	Exp
	Log
	Log1p
	// Comparisons give 1 or 0, and 0 if either operand is NaN.
	Less
	LessEqual
	Equal
	// Select gives its third operand if the first is 0, and otherwise its second.
	Select
	// FMA is x×y + z, FMS is x×y − z and FNMA is z − x×y. Only the +fma variant has them.
	FMA
	FMS
	FNMA
	// SerialSum adds its terms from left to right.
	SerialSum
	// LaneSum has more than [Lanes] terms. Lane l adds terms l, l+32, … from left
	// to right. Then for w = 16, 8, 4, 2, 1, each lane l < w adds lane l+w to itself.
	LaneSum

	// These never reach a program.
	opConstant
	opParameter
	opCustom
)

// Lanes is the width of a [LaneSum], on every backend.
const Lanes = 32

var opNames = [...]string{
	"add", "sub", "mul", "div", "neg", "abs", "sqrt", "floor", "exp", "log", "log1p", "less", "less-equal", "equal",
	"select", "fma", "fms", "fnma", "serial-sum", "sum", "constant", "parameter", "custom",
}

func (op Op) String() string { return opNames[op] }

// IsSum reports an operation on any number of terms.
func (op Op) IsSum() bool { return op == SerialSum || op == LaneSum }

// Arity is the number of operands. A sum's terms count as one.
func (op Op) Arity() int {
	switch op {
	case Add, Sub, Mul, Div, Less, LessEqual, Equal:
		return 2
	case Select, FMA, FMS, FNMA:
		return 3
	case opConstant, opParameter:
		return 0
	}
	return 1
}

// Apply defines each operation but the sums. With narrow, the operands and the
// result are rounded to float32.
func (op Op) Apply(x, y, z float64, narrow bool) float64 {
	if narrow {
		return toFloat32(op.Apply(toFloat32(x), toFloat32(y), toFloat32(z), false))
	}
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return float64(x * y)
	case Div:
		return x / y
	case Neg:
		return -x
	case Abs:
		return math.Abs(x)
	case Sqrt:
		return math.Sqrt(x)
	case Floor:
		return math.Floor(x)
	case Exp:
		return elementary.Exp(x)
	case Log:
		return elementary.Log(x)
	case Log1p:
		return elementary.Log1p(x)
	case Less:
		return truth(x < y)
	case LessEqual:
		return truth(x <= y)
	case Equal:
		return truth(x == y)
	case Select:
		if x == 0 {
			return z
		}
		return y
	case FMA:
		return math.FMA(x, y, z)
	case FMS:
		return math.FMA(x, y, -z)
	case FNMA:
		return math.FMA(-x, y, z)
	}
	panic("ir: Apply of " + op.String())
}

// Total defines the sums, of at least one term. With narrow, each addition is narrow.
func (op Op) Total(terms []float64, narrow bool) float64 {
	var lanes [Lanes]float64
	width := 1
	if op == LaneSum {
		width = Lanes
	}
	copy(lanes[:width], terms)
	for i := width; i < len(terms); i++ {
		lanes[i%width] = Add.Apply(lanes[i%width], terms[i], 0, narrow)
	}
	for w := width / 2; w > 0; w /= 2 {
		for l := range w {
			lanes[l] = Add.Apply(lanes[l], lanes[l+w], 0, narrow)
		}
	}
	return lanes[0]
}

func toFloat32(x float64) float64 { return float64(float32(x)) }

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
