package finding

// Evidence backs a headline. Its size is bounded whatever the inputs' size.
// Any string in it may hold users' text: pass it through [Visible] and the
// output format's own escaping.
type Evidence struct {
	// Notes are caveats and advice, each a sentence.
	Notes    []string  `json:"notes,omitempty"`
	Facts    []Fact    `json:"facts,omitempty"`
	Tables   []Table   `json:"tables,omitempty"`
	Charts   []Chart   `json:"charts,omitempty"`
	Excerpts []Excerpt `json:"excerpts,omitempty"`
	Graphs   []Graph   `json:"graphs,omitempty"`
	// CasesIn names the figure that lists the finding's cases, if it has any: see [Case].
	CasesIn string `json:"cases_in,omitempty"`
}

// Fact is one labelled statement, formatted for reading.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Table is a grid of formatted cells, its most important rows first.
type Table struct {
	// ID names the table for programs and stays fixed; Title is for people.
	ID      string     `json:"id"`
	Title   string     `json:"title"`
	Columns []Column   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// Omitted counts the further rows that were not kept.
	Omitted int64 `json:"omitted,omitempty"`
	// Essential counts the first rows that even a brief report should show, where the table is the result.
	Essential int `json:"essential,omitempty"`
}

// Column heads one column of a [Table]. Numeric columns align to the right.
type Column struct {
	Name    string `json:"name"`
	Numeric bool   `json:"numeric,omitempty"`
}

// ChartKind says how a chart's series are drawn.
type ChartKind string

// The kinds of chart.
const (
	Lines  ChartKind = "lines"
	Points ChartKind = "points"
	// Bars has one bar for each category, with the series stacked. A point's X
	// is the index of its category.
	Bars ChartKind = "bars"
	// Heat has one row of cells for each series. A point's Y is its cell's
	// shade, on the scale of the Y axis. The series share their X.
	Heat ChartKind = "heat"
)

// Chart is a set of series over shared axes. A renderer skips the points that
// its axes can't show, such as NaN, or zero on a logarithmic axis.
type Chart struct {
	ID         string    `json:"id"`
	Title      string    `json:"title"`
	Kind       ChartKind `json:"kind"`
	X          Axis      `json:"x"`
	Y          Axis      `json:"y"`
	Categories []string  `json:"categories,omitempty"`
	Series     []Series  `json:"series"`
	Levels     []Level   `json:"levels,omitempty"`
	Moments    []Moment  `json:"moments,omitempty"`
}

// Axis describes one axis of a [Chart]. Where Min < Max, it spans at least that range.
type Axis struct {
	Label string `json:"label"`
	Log   bool   `json:"log,omitempty"`
	Min   Float  `json:"min,omitempty"`
	Max   Float  `json:"max,omitempty"`
}

// Series is a named run of points. X and Y have the same length.
type Series struct {
	Name   string  `json:"name"`
	Status Status  `json:"status,omitempty"`
	X      []Float `json:"x"`
	Y      []Float `json:"y"`
}

// Level is a labelled horizontal line, such as a tolerance.
type Level struct {
	Label string `json:"label"`
	Y     Float  `json:"y"`
}

// Moment is a labelled vertical line, such as the step of a jump.
type Moment struct {
	Label string `json:"label"`
	X     Float  `json:"x"`
}

// Status says how a piece of evidence bears on the verdict.
type Status string

// The statuses. Neutral evidence is context.
const (
	Neutral   Status = ""
	Tolerated Status = "tolerated" // differs, within tolerance
	Failing   Status = "failing"
)

// Excerpt quotes neighbouring rows of the inputs.
type Excerpt struct {
	Title string       `json:"title"`
	Rows  []ExcerptRow `json:"rows"`
}

// ExcerptRow holds the lines of the inputs that belong together.
type ExcerptRow struct {
	// Index is the row's position among all rows of the analysis, from 0.
	Index  int64  `json:"index"`
	Status Status `json:"status,omitempty"`
	// Kind is the analysis's own name for this sort of row.
	Kind  string `json:"kind,omitempty"`
	Lines []Line `json:"lines"`
	// Remark says in a few words what is special about the row.
	Remark string `json:"remark,omitempty"`
}

// Line is one quoted line of one input.
type Line struct {
	// Input indexes the request's inputs. People see it as [SideName].
	Input  int    `json:"input"`
	Number int64  `json:"number"`
	Text   string `json:"text"`
	Spans  []Span `json:"spans,omitempty"`
	// Rule is the line of a rules file that ignores some or all of the text, or 0.
	Rule int `json:"rule,omitempty"`
}

// Span points at the bytes Text[Start:End] of a [Line]. Spans are in order and
// don't overlap. A session file may hold any values, so check the bounds.
type Span struct {
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Status Status `json:"status,omitempty"`
	Label  string `json:"label,omitempty"`
	// Column is where the span starts in the input's own line, in characters from 1.
	Column int `json:"column,omitempty"`
	// Rule is the line of a rules file that judged the span, or 0.
	Rule int `json:"rule,omitempty"`
}

// Place is a position in a finding's inputs.
type Place struct {
	Input int   `json:"input"`
	Line  int64 `json:"line"`
	// Column counts characters from 1; 0 means the whole line.
	Column int    `json:"column,omitempty"`
	Label  string `json:"label,omitempty"`
	// Key is the analysis's own address of a place that is no line, such as an
	// iteration or a parameter. Line is then 0, and Label names the place for people.
	Key string `json:"key,omitempty"`
}

// SideName is the short name of a request's input: "a", "b" and so on.
func SideName(input int) string {
	if input < 0 || input >= 26 {
		return "input " + Count(int64(input)+1)
	}
	return string(rune('a' + input))
}
