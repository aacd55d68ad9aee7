package numdiff

import "github.com/ulpscope/ulpscope/engine/finding"

// RowKind says what a [Row] stands for.
type RowKind string

// The kinds of row.
const (
	Paired       RowKind = "paired"    // the same text, with numbers to compare
	TextMismatch RowKind = "text"      // the text differs, so numbers are not compared
	OnlyInA      RowKind = "only-in-a" // neutral if the line is blank or ignored
	OnlyInB      RowKind = "only-in-b"
	Folded       RowKind = "folded"     // Count rows that a [Query] hides
	NotStored    RowKind = "not-stored" // Count rows that a session left out
)

// Row is one row of the aligned files, or a run of rows that is not shown.
type Row struct {
	// Index is the position of the row, or of the run's first row, from 0.
	Index int64
	// Count is the number of rows that this one stands for.
	Count  int64
	Kind   RowKind
	Status finding.Status
	// A and B hold the lines, with Number 0 for a side that has none. Text is safe
	// to show, with tabs expanded, and a very long line is cut, with "…", to the
	// part around its first failure. In a Paired row, Spans[i] is Pairs[i] on each
	// side. In a TextMismatch, Spans are the words that differ.
	A, B finding.Line
	// Pairs holds the numbers of a Paired row, equal ones too.
	Pairs []Pair
}

// Pair is two numbers in the same place. Their label, columns and status are
// in the row's spans.
type Pair struct {
	Difference
	// PlainA and PlainB are the values in the syntax that Go and C read,
	// whatever the file's: 1.5e-104 for 1.5-104, NaN for 1.#QNAN.
	PlainA, PlainB string
	// Remark describes the difference in a few words, where something can be
	// said: "1 in the last printed digit", "only the sign of zero differs".
	Remark string
	// Rule is the [RuleUse.Line] of the rule that judged the pair, or 0 for the options' own tolerance.
	Rule int
	// Ignored says that the rule left the pair uncompared.
	Ignored bool
}

// Filter selects rows.
type Filter int

// The filters, from the widest to the narrowest.
const (
	AllRows       Filter = iota
	DifferingRows        // tolerated or failing
	FailingRows
)

// Direction is the way that a search runs.
type Direction int

// The directions.
const (
	Forward  Direction = 1
	Backward Direction = -1
)

// Query asks for the rows around one row, as they are to be shown.
type Query struct {
	// Around is a row index. It is clamped to the rows that exist.
	Around int64
	// Before and After are how many shown rows are wanted on each side of it.
	// A folded run counts as one.
	Before, After int
	// Show selects rows; runs of others are folded.
	Show Filter
	// Context is how many rows stay unfolded on each side of a selected row.
	Context int
	// Unfolded lists ranges of rows that are shown in any case.
	Unfolded []Range
}

// Range is the rows from First up to, and not including, End.
type Range struct {
	First, End int64
}

// Window answers a [Query].
type Window struct {
	Rows []Row
	// At indexes the element of Rows that holds the row asked for.
	At int
	// AtStart and AtEnd report that there are no further rows on that side, so far.
	AtStart, AtEnd bool
}
