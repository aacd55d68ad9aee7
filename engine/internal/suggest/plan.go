package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
)

// Plan is what a survey leads to.
type Plan struct {
	Rules []*rulebook.Rule
	// Real describes, by label, the differences that the rules leave failing.
	Real map[string]string
}

// Plan makes rules for the numbers surveyed.
func (s *Survey) Plan() Plan {
	byRole := map[Role][]*Column{}
	for _, c := range s.columns {
		role := c.role()
		if c.nonFinite > 0 || c.label == anyLabel {
			role = Result
		}
		if c.differingRoles != 0 {
			byRole[role] = append(byRole[role], c)
		}
	}
	toResults := func(role Role) { byRole[Result], byRole[role] = append(byRole[Result], byRole[role]...), nil }
	if byRole[Processes] == nil {
		toResults(PerProcess)
	}
	isQuiet := func(c *Column) bool { return c.sorted().total().rel < 1e-3 }
	if slices.ContainsFunc(s.diagnose(byRole[Result]), (*diagnosis).looksReal) || len(byRole[BareTime]) == len(s.columns) || slices.ContainsFunc(byRole[BareTime], isQuiet) {
		toResults(BareTime)
	}
	diagnoses := s.diagnose(byRole[Result])
	plan := Plan{Rules: s.toleranceRules(diagnoses), Real: map[string]string{}}
	for _, d := range diagnoses {
		if d.looksReal() {
			plan.Real[d.label] = d.describeReal()
		}
	}
	costs := "Timings and memory use depend on the machine."
	if byRole[Memory] == nil {
		costs = "Timings depend on the machine."
	} else if byRole[Timing] == nil {
		costs = "Memory use depends on the machine."
	}
	plan.Rules = slices.Concat(plan.Rules,
		s.ignoreRules(append(byRole[Timing], byRole[Memory]...), costs),
		s.ignoreRules(byRole[BareTime], "Taken for a timing, since the results agree. Remove this if it is simulated time."),
		s.ignoreRules(append(byRole[Processes], byRole[PerProcess]...), "The runs had different numbers of processes or threads, and shared out the work differently."),
	)
	return plan
}

func (d *diagnosis) looksReal() bool { return d.real != nil || d.nonFinite > 0 }

func (e Example) String() string {
	return fmt.Sprintf("%s against %s %s", e.A, e.B, e.place())
}

func (e Example) place() string {
	if e.Element != "" {
		return "at " + e.Element
	}
	return "on line " + finding.Count(e.Line)
}

func (d *diagnosis) describeReal() string {
	if d.nonFinite > 0 {
		return "NaN or Inf: " + d.firstNonFinite.String()
	}
	sum := d.real.total()
	amount := "rel " + finding.Short(sum.rel, 2)
	if sum.rel >= 1e-3 {
		amount = finding.Short(100*sum.rel, 2) + "%"
	}
	if sum.count > 1 {
		amount = "up to " + amount
	}
	if amount += ", " + sum.worst.String(); d.doubt != "" {
		amount += " (" + d.doubt + ")"
	}
	return amount
}

// group is the columns that share a rule.
type group struct {
	floor, relative, lastDigit cell
	columns                    []*Column
	form                       form
	alone                      bool
}

// form says which limits a rule has.
type form struct {
	floor, allNoise, truncated, lastDigit bool
	// relative is the key of the limit for relative errors: rel, or the format that ULPs are counted in.
	relative string
}

func (d *diagnosis) form() form {
	f := form{floor: d.floor != nil, allNoise: d.allNoise, truncated: d.truncated, lastDigit: d.lastDigit != nil}
	switch sum := d.relative.total(); {
	case d.relative == nil:
	case sum.ulps64 <= fewULPs:
		f.relative = "f64"
	case sum.ulps32 <= fewULPs:
		f.relative = "f32"
	default:
		f.relative = "rel"
	}
	return f
}

// toleranceRules gives one rule to the columns that need the same limits, to within a factor of 100.
func (s *Survey) toleranceRules(diagnoses []*diagnosis) []*rulebook.Rule {
	const alike = 100
	near := func(x, y float64) bool { return x <= alike*y && y <= alike*x }
	diagnoses = slices.DeleteFunc(slices.Clone(diagnoses), func(d *diagnosis) bool { return d.floor == nil && d.relative == nil && d.lastDigit == nil })
	slices.SortStableFunc(diagnoses, func(x, y *diagnosis) int {
		return cmp.Or(cmp.Compare(y.relative.total().rel, x.relative.total().rel), cmp.Compare(y.floor.total().abs, x.floor.total().abs))
	})
	var groups []*group
	for _, d := range diagnoses {
		// Another column's floor could cover what looks real here.
		alone := d.doubt != "" && d.floor != nil
		i := slices.IndexFunc(groups, func(g *group) bool {
			return !alone && !g.alone && g.form == d.form() && near(g.relative.rel, d.relative.total().rel) && near(g.floor.abs, d.floor.total().abs)
		})
		if i < 0 {
			i, groups = len(groups), append(groups, &group{form: d.form(), alone: alone})
		}
		g := groups[i]
		g.columns = append(g.columns, d.Column)
		g.floor, g.relative, g.lastDigit = g.floor.with(d.floor), g.relative.with(d.relative), g.lastDigit.with(d.lastDigit)
	}
	var all []*rulebook.Rule
	for _, g := range groups {
		rule := g.rule(s.Stored)
		if g.standsOutAmong(groups) {
			rule.Reason += " Check this: it is over a million times the noise in some other columns."
		}
		if rule.Labels = s.labelPatterns(g.columns); rule.Labels == nil {
			all = slices.Insert(all, 0, rule) // the default
		} else {
			all = append(all, rule)
		}
	}
	return all
}

// standsOutAmong reports noise that may be a solver's tolerance, or lost precision, or a real change.
func (g *group) standsOutAmong(groups []*group) bool {
	return g.form.relative == "rel" && slices.ContainsFunc(groups, func(other *group) bool {
		return other.relative.count >= crowd && 1e6*other.relative.rel < g.relative.rel
	})
}

func (g *group) rule(stored bool) *rulebook.Rule {
	rule := &rulebook.Rule{}
	var reasons []string
	pairs := func(sum cell) string {
		if sum.count == 1 {
			return "1 pair differs by"
		}
		return finding.Count(sum.count) + " pairs differ by up to"
	}
	switch sum := g.relative; g.form.relative {
	case "rel":
		rule.Rel = Above(sum.rel)
		reasons = append(reasons, fmt.Sprintf("Small enough for rounding: %s rel %s, %s.", pairs(sum), finding.Short(sum.rel, 2), sum.worst.place()))
	case "f64":
		unit := "float64 ULP"
		if rule.ULPs = strconv.Itoa(int(sum.ulps64)); stored {
			unit = "ULP"
		}
		reasons = append(reasons, fmt.Sprintf("Rounding: %s %s.", pairs(sum), finding.Plural(int64(sum.ulps64), unit)))
	case "f32":
		rule.ULPs, rule.As = strconv.Itoa(int(sum.ulps32)), "f32"
		reasons = append(reasons, fmt.Sprintf("Rounding in single precision: %s %s.", pairs(sum), finding.Plural(int64(sum.ulps32), "float32 ULP")))
	}
	if g.form.lastDigit {
		rule.LastDigit = "1"
		reasons = append(reasons, fmt.Sprintf("Rounding in print: %s 1 in the last digit.", pairs(g.lastDigit)))
	}
	switch sum := g.floor; {
	case g.form.truncated:
		rule.Abs = "1"
		reasons = append(reasons, fmt.Sprintf("%s large integers are off by 1, either way, as when a fraction is cut off. Remove this if they are counts or indices.", finding.Count(sum.count)))
	case g.form.allNoise:
		rule.Abs = Above(sum.abs)
		reasons = append(reasons, fmt.Sprintf("Nothing but noise around zero, such as %s. Remove this if the units are just small.", sum.worst))
	case g.form.floor:
		rule.Abs = Above(sum.abs)
		reasons = append(reasons, fmt.Sprintf("Noise around zero: %s %s, however small the values, such as %s.", pairs(sum), finding.Short(sum.abs, 2), sum.worst))
	}
	rule.Reason = strings.Join(reasons, " ")
	return rule
}

// Above is the least number with one significant digit that covers x, as decimal
// text. It allows for x being a few ULPs off.
func Above(x float64) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 13, 64), "e")
	power, _ := strconv.Atoi(exponent)
	digit := int(mantissa[0] - '0')
	if strings.Trim(mantissa[1:], ".0") != "" {
		digit++
	}
	if digit == 10 {
		digit, power = 1, power+1
	}
	if power == 0 {
		return strconv.Itoa(digit)
	}
	return fmt.Sprintf("%de%d", digit, power)
}
