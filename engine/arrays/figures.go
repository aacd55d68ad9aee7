package arrays

import (
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/arrays/internal/compare"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/decades"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// Totals sum up one array or all. A complex element is one number. Maxima run
// over the differing pairs of finite numbers.
type Totals struct {
	Compared  int64         `json:"compared"`
	Differing int64         `json:"differing"`
	Failing   int64         `json:"failing"`
	MaxAbs    finding.Float `json:"max_abs"`
	MaxRel    finding.Float `json:"max_rel"`
	// MaxULPs is absent if no pair differs, or if some pair has no distance in ULPs.
	MaxULPs *uint64 `json:"max_ulps,omitempty"`
	// NonFinite counts the differing pairs with a NaN or an infinity in them.
	NonFinite int64 `json:"non_finite"`
	// BothNaN and SignedZeros count pairs that are taken as equal.
	BothNaN     int64 `json:"both_nan"`
	SignedZeros int64 `json:"signed_zeros"`
}

// Figures are the results of a comparison. What they share with [numdiff.Figures] has the same name and meaning.
type Figures struct {
	Totals
	// TextMismatches is always 0. OnlyInA, OnlyInB and ShapeMismatches count arrays.
	TextMismatches  int64 `json:"text_mismatches"`
	OnlyInA         int64 `json:"only_in_a"`
	OnlyInB         int64 `json:"only_in_b"`
	ShapeMismatches int64 `json:"shape_mismatches"`

	MeanAbs       finding.Float       `json:"mean_abs"`
	MeanPercent   finding.Float       `json:"mean_percent"`
	Thresholds    []numdiff.Threshold `json:"thresholds"`
	ToleranceUsed *finding.Float      `json:"tolerance_used,omitempty"`

	// Worst holds the worst pairs, worst first.
	Worst []Element `json:"worst"`
	// Arrays lists the arrays, worst first. Omitted counts those left off a very long list.
	Arrays  []Array `json:"arrays"`
	Omitted int64   `json:"omitted_arrays,omitempty"`

	Rules []numdiff.RuleUse `json:"rules,omitempty"`
}

// State says what became of an array.
type State string

// The states. Elements are compared only in the first four.
const (
	Failed        State = "failing"
	Tolerated     State = "tolerated"
	Equal         State = "equal"
	Empty         State = "empty"
	ShapeMismatch State = "shape_mismatch"
	OnlyInA       State = "only_in_a"
	OnlyInB       State = "only_in_b"
	Ignored       State = "ignored"
)

// Status is how the state bears on the verdict.
func (s State) Status() finding.Status {
	switch s {
	case Failed, ShapeMismatch, OnlyInA, OnlyInB:
		return finding.Failing
	case Tolerated:
		return finding.Tolerated
	default:
		return finding.Neutral
	}
}

// String is the state in words.
func (s State) String() string { return strings.ReplaceAll(string(s), "_", " ") }

// Array is the result for one array, or for one name in a .npz.
type Array struct {
	// Name is empty for an array that is a file by itself.
	Name  string `json:"name"`
	State State  `json:"state"`
	// A and B are nil for a side that was not read.
	A *Layout `json:"a,omitempty"`
	B *Layout `json:"b,omitempty"`
	Totals
	// Tolerance is in words, and empty if values must be equal. Rule is the line of the rule that set it.
	Tolerance string `json:"tolerance,omitempty"`
	Rule      int    `json:"rule,omitempty"`
	// Format is the short name of the format in which ULPs are counted, if they are.
	Format string `json:"ulp_format,omitempty"`
	// Fortran says that positions count with the first axis fastest, as both sides are stored.
	Fortran bool `json:"fortran_positions,omitempty"`
	// Where is a sentence on where the failures gather or, if there are none, the differences.
	Where string `json:"where,omitempty"`
	// Elements are the first and the worst that differ, by position. They and Map are kept for the worst arrays.
	Elements []Element `json:"elements,omitempty"`
	Map      *Map      `json:"map,omitempty"`
}

// Layout is how one side stores an array.
type Layout struct {
	// DType is NumPy's name for the type.
	DType     string  `json:"dtype"`
	Shape     []int64 `json:"shape"`
	Fortran   bool    `json:"fortran_order,omitempty"`
	BigEndian bool    `json:"big_endian,omitempty"`
}

// String is as in "float32 (100, 3)", with whatever else is unusual.
func (l *Layout) String() string {
	if l == nil {
		return "–"
	}
	text := l.DType + " " + shapeText(l.Shape)
	if l.Fortran {
		text += ", Fortran order"
	}
	if l.BigEndian {
		text += ", big-endian"
	}
	return text
}

func (a *Array) order() compare.Order {
	if a.A == nil {
		return compare.Order{}
	}
	return compare.Order{Shape: a.A.Shape, Fortran: a.Fortran}
}

// Index is the place on each axis of the element at a position.
func (a *Array) Index(position int64) []int64 { return a.order().Index(position) }

// Position numbers an element from 0. It reports false for an index that is not in the array.
func (a *Array) Position(index []int64) (position int64, ok bool) {
	order := a.order()
	if len(index) != len(order.Shape) {
		return 0, false
	}
	for axis, place := range index {
		if place < 0 || place >= order.Shape[axis] {
			return 0, false
		}
	}
	return order.Position(index), true
}

// Element is one pair of elements. Abs and Rel are +Inf where one side is NaN or infinite and the other is not the same.
type Element struct {
	Array string `json:"array,omitempty"`
	// Index counts from 0 on each axis, as NumPy does.
	Index    []int64 `json:"index"`
	Position int64   `json:"position"`
	numdiff.Difference
	ULPs   *uint64        `json:"ulps,omitempty"`
	Status finding.Status `json:"status,omitempty"`
	// BitsA and BitsB are as stored, in hexadecimal: two words for a complex number.
	BitsA string `json:"bits_a"`
	BitsB string `json:"bits_b"`
}

// Place is as in "u[3, 17]".
func (e *Element) Place() string {
	if len(e.Index) == 0 && e.Array != "" {
		return e.Array
	}
	if len(e.Index) == 0 {
		return "[()]"
	}
	return e.Array + "[" + joined(e.Index) + "]"
}

func joined(numbers []int64) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.FormatInt(n, 10)
	}
	return strings.Join(words, ", ")
}

func shapeText(shape []int64) string {
	if len(shape) == 1 {
		return "(" + joined(shape) + ",)"
	}
	return "(" + joined(shape) + ")"
}

// Map shows the worst pair in each cell of a grid over the two longest axes.
// A cell takes in the whole of any other axis.
type Map struct {
	// RowAxis is -1 for an array with one long axis.
	RowAxis    int `json:"row_axis"`
	ColumnAxis int `json:"column_axis"`
	// RowStep and ColumnStep are the indices that a cell spans.
	RowStep    int64 `json:"row_step"`
	ColumnStep int64 `json:"column_step"`
	// Rows have a [Cell] in each byte.
	Rows []string `json:"rows"`
}

// Cell is '.' where all pairs are equal, and '!' for a failing NaN or Inf. Otherwise it is a letter
// for the relative error, from a for up to 1e-18 to s for up to 1, and a capital if that pair fails.
type Cell byte

const equalCell, nonFiniteCell Cell = '.', '!'

func cellOf(level compare.Level) Cell {
	switch {
	case level == compare.NonFiniteLevel:
		return nonFiniteCell
	case level >= compare.FailingLevel:
		return 'A' + Cell(level-compare.FailingLevel)
	case level >= compare.ToleratedLevel:
		return 'a' + Cell(level-compare.ToleratedLevel)
	}
	return equalCell
}

// Read gives the cell's status, and the power of ten that bounds its relative error if it has a finite one.
func (c Cell) Read() (status finding.Status, decade int, finite bool) {
	switch {
	case c >= 'A' && c < 'A'+decades.Count:
		return finding.Failing, int(c-'A') + decades.Lowest, true
	case c >= 'a' && c < 'a'+decades.Count:
		return finding.Tolerated, int(c-'a') + decades.Lowest, true
	case c == nonFiniteCell:
		return finding.Failing, 0, false
	}
	return finding.Neutral, 0, false
}
