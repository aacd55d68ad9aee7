package trajectory

import "github.com/ulpscope/ulpscope/engine/finding"

// Pattern is the way in which two series part.
type Pattern string

// The patterns.
const (
	Identical  Pattern = "identical"  // no difference
	Rounding   Pattern = "rounding"   // starts at rounding level and stays near it
	Amplified  Pattern = "amplified"  // starts at rounding level and grows steadily
	Precision  Pattern = "precision"  // starts at the rounding level of a narrower format
	Jump       Pattern = "jump"       // leaps by orders of magnitude at one step
	Systematic Pattern = "systematic" // far above any rounding from the first step
	Lag        Pattern = "lag"        // a column equals the other side's, some steps late
	Nonfinite  Pattern = "nonfinite"  // NaN or Inf appears on one side only
)

// The IDs of a finding's charts. Their X is the step, or the row with [Figures.ByRow].
const (
	ErrorChart   = "error"   // the worst scaled error
	OverlayChart = "overlay" // both sides of [Figures.Column]
	HeatChart    = "heat"    // a series for each of the worst columns, under its name
)

// Figures are the results of a comparison. A step is a value of the index
// column, and may repeat. A row counts the matched steps from 0, and never does.
// An error is |a−b| over the column's scale.
type Figures struct {
	Pattern Pattern `json:"pattern"`
	// FirstStep is the step of the first difference beyond any tolerance, and FirstColumn its worst column.
	FirstStep   *finding.Float `json:"first_step"`
	FirstRow    int64          `json:"first_row,omitempty"`
	FirstColumn string         `json:"first_column,omitempty"`
	// OnsetStep is where a jump, a lag or a NaN begins.
	OnsetStep *finding.Float `json:"onset_step"`
	OnsetRow  int64          `json:"onset_row,omitempty"`
	// Column is where the onset is, or else the first difference.
	Column string `json:"column"`
	// LagRows is how many rows late b is. It is negative where a is late.
	LagRows int `json:"lag_rows,omitempty"`
	// Format names the narrower format of the pattern [Precision], such as "float32".
	Format string `json:"format,omitempty"`

	// Index names the steps: the index column, or "row" or "draw" where there is none.
	Index string `json:"index"`
	// Dated says that the steps are dates, in seconds since 1970 in UTC.
	Dated bool `json:"dated,omitempty"`
	// Rows counts the matched steps.
	Rows int64 `json:"rows"`
	// ByRow says that steps repeat, fall or are dates, so that the charts' X is the row.
	ByRow bool `json:"by_row,omitempty"`
	// Table is the number of the table that was compared, where a log has several and not all were.
	Table int `json:"table,omitempty"`

	// MaxError is the largest error of any judged column.
	MaxError finding.Float `json:"max_error"`
	// RoundingLevel is the error that one rounding makes, in the arithmetic or in print.
	RoundingLevel finding.Float `json:"rounding_level"`
	// DoublingSteps is how many steps the error takes to double, where it grows exponentially.
	DoublingSteps finding.Float `json:"doubling_steps,omitempty"`
	// GrowthRate is the same as a rate: the error goes as exp(GrowthRate × step).
	GrowthRate finding.Float `json:"growth_rate,omitempty"`
	// GrowthPower is p where the error goes as step^p instead.
	GrowthPower finding.Float `json:"growth_power,omitempty"`
	// Crossings are in order. A row that passes several powers of ten has one for each.
	Crossings []Crossing `json:"crossings"`

	// Columns are in the order of a. Beyond 200, only the worst are kept.
	Columns       []ColumnFigures `json:"columns"`
	NoiseColumns  []string        `json:"noise_columns"`
	TimingColumns []string        `json:"timing_columns"`
	// OnlyInA and OnlyInB are what could not be matched.
	OnlyInA Unmatched `json:"only_in_a"`
	OnlyInB Unmatched `json:"only_in_b"`
	// EndsEarly is "a" or "b" if that side stops before the other.
	EndsEarly string `json:"ends_early,omitempty"`

	// Kept are rows for browsing without the inputs, in order: some evenly spaced,
	// and those named above. They hold the worst columns only.
	Kept []Row `json:"kept,omitempty"`
}

// Crossing is where the error first reaches 10^Power.
type Crossing struct {
	Power  int           `json:"power"`
	Step   finding.Float `json:"step"`
	Row    int64         `json:"row"`
	Column string        `json:"column"`
}

// Role says whether a column bears on the pattern.
type Role string

// The roles.
const (
	Judged  Role = "judged"
	Noise   Role = "noise"   // holds only noise around zero
	Timing  Role = "timing"  // holds wall-clock or processor times
	Skipped Role = "skipped" // named in [Options.Skip]
)

// ColumnFigures describe one column that both sides have.
type ColumnFigures struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Scale is the column's largest magnitude. If it Grows by orders of magnitude,
	// Scale is its early size, and errors are over the largest magnitude so far.
	Scale finding.Float `json:"scale"`
	Grows bool          `json:"grows,omitempty"`
	// Digits is how many significant digits the coarser side prints. 0 is exact: binary values or integers.
	Digits    int            `json:"digits,omitempty"`
	Differing int64          `json:"differing"`
	FirstStep *finding.Float `json:"first_step"`
	MaxError  finding.Float  `json:"max_error"`
	MaxAbs    finding.Float  `json:"max_abs"`
}

// Unmatched is what one side has and the other lacks.
type Unmatched struct {
	Columns []string `json:"columns,omitempty"`
	Rows    int64    `json:"rows"`
	// FirstStep is the first of those rows.
	FirstStep *finding.Float `json:"first_step,omitempty"`
	// Repeated counts further rows that went over earlier steps again, as after a restart.
	Repeated int64 `json:"repeated,omitempty"`
}

// Row is both sides' values at one matched step.
type Row struct {
	Row  int64         `json:"row"`
	Step finding.Float `json:"step"`
	// LineA and LineB are where the row is in the inputs, from 1, or 0 if they have no lines.
	LineA int64 `json:"line_a,omitempty"`
	LineB int64 `json:"line_b,omitempty"`
	// Values has the judged columns first, and among them the worst first.
	Values []Value `json:"values"`
}

// Value is one column at one step. An empty cell is NaN.
type Value struct {
	// Column indexes [Figures.Columns] in a kept row, and [Source.Columns] in a source's.
	Column int           `json:"column"`
	A      finding.Float `json:"a"`
	B      finding.Float `json:"b"`
	// Error is +Inf where only one side is finite.
	Error finding.Float `json:"error"`
}
