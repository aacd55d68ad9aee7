package trajectory

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/internal/table"
)

func list(names []string) string { return phrase.Some(names, 4) }

// agree picks the verb for a list of names.
func agree(names []string, one, several string) string {
	if len(names) == 1 {
		return list(names) + " " + one
	}
	return list(names) + " " + several
}

func (m *matching) stepText(step float64) string {
	if m.dated {
		return table.DateText(step)
	}
	if step == math.Trunc(step) && math.Abs(step) < 1e15 {
		return strconv.FormatInt(int64(step), 10)
	}
	return strconv.FormatFloat(step, 'g', 12, 64)
}

func valueText(x float64) string {
	if table.IsMissing(x) {
		return "empty"
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func short(x float64) string { return finding.Short(x, 2) }

func formatName(format ieee.Format) string {
	return map[ieee.Format]string{ieee.F64: "float64", ieee.F32: "float32", ieee.F16: "float16", ieee.BF16: "bfloat16"}[format]
}

// noun is what one step is called, or empty where the index is a time.
func (c *comparison) noun() string {
	switch lower := strings.ToLower(c.index); {
	case !c.indexed:
		return c.index
	case table.Counts(c.index) == table.Steps && strings.Contains(lower, "it") && !strings.Contains(lower, "schritt"):
		return "iteration"
	case table.Counts(c.index) == table.Steps, strings.HasPrefix(c.index, "column ") && !c.sides[0].batch.prints[c.sides[0].index].Fraction:
		return "step"
	}
	return ""
}

// stepName is "step 3", or "time = 0.25".
func (c *comparison) stepName(step float64) string {
	if noun := c.noun(); noun != "" {
		return noun + " " + c.stepText(step)
	}
	return c.index + " = " + c.stepText(step)
}

// place is stepName, with the row where steps repeat.
func (c *comparison) place(m moment) string {
	if c.byRow {
		return c.stepName(m.step) + " (row " + finding.Count(m.row) + ")"
	}
	return c.stepName(m.step)
}

// on is a place with its preposition.
func (c *comparison) on(m moment) string {
	if c.noun() == "" {
		return "at " + c.place(m)
	}
	return "on " + c.place(m)
}

// steps counts rows.
func (c *comparison) steps(n int64) string {
	if c.indexed {
		return finding.Plural(n, "step")
	}
	return finding.Plural(n, c.index)
}

// law words a growth, or is empty.
func (c *comparison) law() string {
	switch g := c.growth; {
	case g.power > 0:
		return "grows as step^" + short(g.power)
	case g.rate <= 0:
		return ""
	}
	doubling, noun := short(math.Ln2/c.growth.rate), c.noun()
	if c.byRow {
		noun = "row"
	}
	switch {
	case c.dated && noun == "":
		return "doubles every " + short(math.Ln2/c.growth.rate/(24*60*60)) + " days"
	case noun == "":
		return "doubles every " + doubling + " in " + c.index
	case doubling == "1":
		return "doubles every " + noun
	}
	return "doubles every " + doubling + " " + noun + "s"
}

// amount measures a small difference in the unit that suits it: the last printed digit, or ULPs.
func (e *event) amount() string {
	const few = 1000
	size := max(math.Abs(e.a), math.Abs(e.b))
	format := ieee.F64
	for _, narrow := range narrowFormats {
		if e.column.epsilon == epsilonOf(narrow) {
			format = narrow
		}
	}
	unit := max(e.column.resolutions[0].unit(size), e.column.resolutions[1].unit(size))
	if unit > 2*format.FromFloat64(size).ULP() {
		if units := math.Round(e.gap() / unit); units < 1 {
			return "less than 1 in the last printed digit"
		} else if units < few {
			return finding.Count(int64(units)) + " in the last printed digit"
		}
	} else if ulps, ok := ieee.Distance(format.FromFloat64(e.a), format.FromFloat64(e.b)); ok && ulps > 0 && ulps < few {
		if format != ieee.F64 {
			return finding.Plural(int64(ulps), formatName(format)+" ULP")
		}
		return finding.Plural(int64(ulps), "ULP")
	}
	return short(e.size)
}

func (c *comparison) headline() string {
	parts := []string{c.story()}
	if c.table > 0 && len(c.tables) > 1 {
		parts[0] = fmt.Sprintf("Table %d: %s", c.table, parts[0])
	}
	if early := c.coverage.early; early >= 0 {
		s, other := c.sides[early], c.sides[1-early]
		ending := fmt.Sprintf("Side %s ends early, at %s; %s has %s more.", finding.SideName(early), c.stepName(s.sign*s.step),
			finding.SideName(1-early), finding.Count(c.coverage.since[1-early]))
		switch {
		case other.rows == 0 || s.rows == 0:
			return "Side " + finding.SideName(early) + " has no rows, and the other has."
		case c.pattern == Identical || c.pattern == Rounding || c.pattern == Amplified:
			parts = []string{ending, parts[0]}
		default:
			parts = append(parts, ending)
		}
	}
	if c.verdict() == finding.Inconclusive && c.pattern != Amplified {
		return strings.Join(append(append(c.doubts[:len(c.doubts):len(c.doubts)], parts...), c.remarks...), " ")
	}
	if c.verdict() == finding.Pass {
		parts = append(parts, c.remarks...)
	}
	return strings.Join(parts, " ")
}

func (c *comparison) story() string {
	if !c.judged() {
		return "Nothing was compared."
	}
	switch key := c.key; c.pattern {
	case Identical:
		return fmt.Sprintf("Identical over %s and %s.", c.steps(c.rows), finding.Plural(int64(len(c.named(Judged))), "column"))
	case Rounding:
		return c.roundingStory()
	case Amplified:
		return c.amplifiedStory()
	case Precision:
		if c.narrow < 0 {
			return fmt.Sprintf("Differs by %s in %s %s, the rounding level of float32: a loss of precision, or a change as small.", short(key.size), key.column.Name, c.on(key.moment))
		}
		return fmt.Sprintf("Starts at %s %s, and %s's values are %s where %s's are not: a loss of precision.",
			short(key.size), c.on(key.moment), finding.SideName(c.narrow), formatName(c.format), finding.SideName(1-c.narrow))
	case Systematic:
		return fmt.Sprintf("Already %s apart in %s %s, far above any rounding: a systematic difference, as other inputs or equations make.", short(key.size), key.column.Name, c.on(key.moment))
	case Jump:
		if key.size < 20*c.before {
			return fmt.Sprintf("%s is %s in a and %s in b %s, after agreeing in print: a jump. Look at what happens there.", key.column.Name, short(key.a), short(key.b), c.on(key.moment))
		}
		from := "from " + short(c.before)
		if c.all[0].row == key.row {
			from = "from nothing"
		}
		return fmt.Sprintf("The error in %s leaps %s to %s %s: a jump. Look at what happens there.", key.column.Name, from, short(key.size), c.on(key.moment))
	case Lag:
		late := finding.SideName(0)
		if c.lag.rows > 0 {
			late = finding.SideName(1)
		}
		return fmt.Sprintf("From %s, %s in %s equals the other side's, %s late: a lag.", c.place(key.moment), key.column.Name, late, c.lateness())
	}
	bad, value := 0, c.key.a
	if finite(value) {
		bad, value = 1, c.key.b
	}
	state := "turns " + valueText(value)
	if table.IsMissing(value) {
		state = "has no number"
	}
	return fmt.Sprintf("In %s, %s %s %s, where %s's is finite.", finding.SideName(bad), c.key.column.Name, state, c.on(c.key.moment), finding.SideName(1-bad))
}

// lateness counts a lag in steps only where each row is one.
func (c *comparison) lateness() string {
	rows := int64(max(c.lag.rows, -c.lag.rows))
	if noun := c.noun(); noun != "" && c.sides[0].spacing == 1 {
		return finding.Plural(rows, noun)
	}
	return finding.Plural(rows, "row")
}

func (c *comparison) worst() *event {
	rising := c.all.envelope(false)
	if len(rising) == 0 {
		return &c.all[0] // its error is too small for a float64
	}
	return &rising[len(rising)-1]
}

func (c *comparison) roundingStory() string {
	worst := short(c.worst().size)
	switch {
	case c.tolerated:
		return fmt.Sprintf("Within %s over %s; the largest error is %s.", c.options.Limits(), c.steps(c.rows), worst)
	case c.tolerance.given:
		return fmt.Sprintf("First outside %s in %s %s, though the error stays within %s, which is rounding.", c.options.Limits(), c.first.column.Name, c.on(c.first.moment), worst)
	}
	return fmt.Sprintf("Starts at %s %s and stays within %s over %s: rounding.", c.first.amount(), c.on(c.first.moment), worst, c.steps(c.rows))
}

func (c *comparison) amplifiedStory() string {
	start, course := &c.all[0], c.law()
	if course == "" && c.decision == nil && c.worst().size < 10*start.size && c.beyondRounding() != nil {
		e := c.beyondRounding()
		return fmt.Sprintf("Differs by %s in %s %s, more than rounding alone, with no clear growth or jump. More digits or rows would tell.", e.amount(), e.column.Name, c.on(e.moment))
	}
	if c.growth.rate <= 0 {
		course = "grows to " + short(c.worst().size)
	}
	if c.decision != nil {
		course += ", until " + c.decision.column.Name + " differs " + c.on(c.decision.moment)
	}
	text := fmt.Sprintf("Starts at %s %s and %s", start.amount(), c.on(start.moment), course)
	if c.growth.power > 0 && c.decision == nil {
		return text + ", as step^" + short(c.growth.power) + ": rounding that adds up, or a slight bias. Compare these statistically."
	}
	if origin := c.hiddenOrigin(); origin > 0 && c.decision == nil {
		return text + ": amplified, but that rate leads back to about " + finding.Short(origin, 1) + " at the start, as float32 or a slightly different input would give. Print more digits to tell."
	}
	return text + ": rounding, amplified. Compare these statistically."
}

// hiddenOrigin follows an exponential growth back to the first step. It is 0 unless
// that leads far above rounding, to an error that too few printed digits have hidden.
func (c *comparison) hiddenOrigin() float64 {
	if c.growth.rate <= 0 || c.byRow {
		return 0
	}
	e := c.rising[0]
	level := log10(e.size) - float64(c.growth.rate*(e.step-c.start))/math.Ln10
	if e.unit < 1e-8 || level < log10(max(1e-8, 1e3*e.column.epsilon)) {
		return 0
	}
	return math.Pow10(int(math.Round(level)))
}

// Limits names the tolerance, as in "abs 1e-12 or rel 1e-9". It is empty if there is none.
func (o Options) Limits() string {
	var words []string
	if o.Abs != "" {
		words = append(words, "abs "+o.Abs)
	}
	if o.Rel != "" {
		words = append(words, "rel "+o.Rel)
	}
	return strings.Join(words, " or ")
}
