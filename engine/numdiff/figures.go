package numdiff

import "github.com/ulpscope/ulpscope/engine/finding"

// The IDs of the tables and charts in a finding's evidence.
const (
	WorstTable      = "worst"
	ThresholdsTable = "thresholds"
	columnsTableID  = "columns"
	RulesTable      = "rules"
	HistogramChart  = "histogram"
	errorChartID    = "error"
)

// Figures are the results of a comparison. Maxima and means run over the
// differing pairs of finite numbers.
type Figures struct {
	// Compared, Differing and Failing count pairs of numbers.
	Compared  int64 `json:"compared"`
	Differing int64 `json:"differing"`
	Failing   int64 `json:"failing"`
	// TextMismatches, OnlyInA and OnlyInB count lines. Blank lines are not counted.
	TextMismatches int64 `json:"text_mismatches"`
	OnlyInA        int64 `json:"only_in_a"`
	OnlyInB        int64 `json:"only_in_b"`

	MaxAbs      finding.Float `json:"max_abs"`
	MaxRel      finding.Float `json:"max_rel"`
	MeanAbs     finding.Float `json:"mean_abs"`
	MeanPercent finding.Float `json:"mean_percent"`
	Thresholds  []Threshold   `json:"thresholds"`
	// ToleranceUsed is the largest share of its tolerance that any finite pair
	// took: above 1 is a failure. It is absent where no tolerance was given.
	ToleranceUsed *finding.Float `json:"tolerance_used,omitempty"`

	// NonFinite counts the differing pairs with a NaN or an infinity in them.
	NonFinite int64 `json:"non_finite"`
	// BothNaN and SignedZeros count pairs that are taken as equal.
	BothNaN     int64 `json:"both_nan"`
	SignedZeros int64 `json:"signed_zeros"`

	LinesA int64 `json:"lines_a"`
	LinesB int64 `json:"lines_b"`
	// Rows counts the rows of the aligned files.
	Rows int64 `json:"rows"`

	// Lead is the failing pair that the headline starts from, if there is one.
	Lead *Located `json:"lead,omitempty"`
	// Worst holds the worst pairs, worst first.
	Worst []Located `json:"worst"`
	// Columns holds the columns with differences, in order of first difference.
	Columns []Column `json:"columns"`
	// Profile is the error along the file. Stretches without differences are left out.
	Profile []Stretch `json:"profile"`

	// Rules says what each rule of the rules file did, in the file's order.
	Rules []RuleUse `json:"rules,omitempty"`
	// Ignored counts the pairs that rules by label or column left out of Compared.
	Ignored int64 `json:"ignored,omitempty"`
}

// Threshold is the largest |a−b| among the pairs that differ by more than Percent.
type Threshold struct {
	Percent finding.Float `json:"percent"`
	MaxAbs  finding.Float `json:"max_abs"`
	Count   int64         `json:"count"`
}

// Difference is two numbers as printed, and how far apart they are. Abs and
// Rel are +Inf where one side is NaN or infinite and the other is not the same.
type Difference struct {
	A       string        `json:"a"`
	B       string        `json:"b"`
	Abs     finding.Float `json:"abs"`
	Rel     finding.Float `json:"rel"`
	Failing bool          `json:"failing"`
}

// Located is a difference and its place.
type Located struct {
	Row   int64 `json:"row"`
	LineA int64 `json:"line_a"`
	LineB int64 `json:"line_b"`
	// Column is where the number starts in a's line, in characters from 1.
	Column int `json:"column"`
	// Label is the column's heading or the nearest words before the number.
	Label string `json:"label"`
	// Rule is the [RuleUse.Line] of the rule that judged the pair, or 0.
	Rule int `json:"rule,omitempty"`
	Difference
}

// Column sums up the differing numbers that share a label.
type Column struct {
	Label     string        `json:"label"`
	Differing int64         `json:"differing"`
	Failing   int64         `json:"failing"`
	MaxAbs    finding.Float `json:"max_abs"`
	MaxRel    finding.Float `json:"max_rel"`
	MeanRel   finding.Float `json:"mean_rel"`
	// Aside is "timings", "memory", "counts" or "values near zero" for a failing
	// column that the headline sets aside as such.
	Aside string `json:"aside,omitempty"`
	// FirstLine and WorstLine are the lines of a with the first difference and with MaxRel.
	FirstLine int64 `json:"first_line"`
	WorstLine int64 `json:"worst_line"`
}

// Stretch sums up the rows from line FirstLine of a to line LastLine.
type Stretch struct {
	FirstLine int64         `json:"first_line"`
	LastLine  int64         `json:"last_line"`
	MaxAbs    finding.Float `json:"max_abs"`
	MaxRel    finding.Float `json:"max_rel"`
	// WorstLine is the line of a with MaxRel.
	WorstLine int64 `json:"worst_line"`
	// Failing counts failing rows, unmatched lines and text mismatches included.
	Failing int64 `json:"failing"`
	// FirstFailing is the line of a with the first of them.
	FirstFailing int64 `json:"first_failing,omitempty"`
	// NonFinite counts the failing pairs with a NaN or an infinity in them.
	NonFinite int64 `json:"non_finite,omitempty"`
}
