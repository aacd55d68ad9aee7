package verify

import (
	"math"
	"regexp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/operation"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// value is the log density or one element of its gradient, at the starting point.
type value struct {
	name string
	a, b finding.Float
	// at is the parameter's value, and empty for the log density.
	at    string
	slope *probe.Slope
}

// differs takes any NaN for any other, as the probe does.
func (v *value) differs() bool { return page.Exact(v.a) != page.Exact(v.b) }

func (v *value) difference() string {
	const manyULPs = 100_000
	a, b := float64(v.a), float64(v.b)
	larger := max(math.Abs(a), math.Abs(b))
	ulps, _ := ieee.Distance(ieee.Value{Format: ieee.F64, Bits: math.Float64bits(a)}, ieee.Value{Format: ieee.F64, Bits: math.Float64bits(b)})
	switch {
	case !v.differs():
		return ""
	case math.IsNaN(larger) || math.IsInf(larger, 0):
		return "not finite"
	case ulps < manyULPs:
		return finding.Plural(int64(ulps), "ULP")
	}
	return "rel " + finding.Short(math.Abs(a-b)/larger, 2)
}

// gradient is the list of a probe's values.
type gradient struct {
	all           []value
	shown         []*value
	differingOnly bool
	table         *list.Table
	cursor        list.Cursor
}

func (g *gradient) load(f *probe.Figures) {
	slopes := map[string]*probe.Slope{}
	for i := range f.Slopes {
		slopes[f.Slopes[i].Name] = &f.Slopes[i]
	}
	g.all = []value{{name: "logp", a: f.A.LogP, b: f.B.LogP}}
	for i := range min(len(f.Names), len(f.At), len(f.A.Gradient), len(f.B.Gradient)) {
		name := f.Names[i]
		g.all = append(g.all, value{name: "d/d " + name, a: f.A.Gradient[i], b: f.B.Gradient[i], at: name + " = " + page.Exact(f.At[i]), slope: slopes[name]})
	}
	g.filter(g.differingOnly)
}

// filter keeps the cursor on its value, if that is still shown.
func (g *gradient) filter(differingOnly bool) {
	was := g.current()
	g.differingOnly, g.shown = differingOnly, nil
	var rows [][]string
	for i := range g.all {
		v := &g.all[i]
		if differingOnly && !v.differs() {
			continue
		}
		if was != nil && v.name == was.name {
			g.cursor.Index = len(g.shown)
		}
		estimate := ""
		if v.slope != nil {
			estimate = finding.Short(float64(v.slope.Estimate), 10)
		}
		g.shown, rows = append(g.shown, v), append(rows, []string{" ", v.name, page.Exact(v.a), page.Exact(v.b), v.difference(), estimate})
	}
	g.table = list.NewTable([]list.Column{
		{}, {Name: "value", Elastic: true}, {Name: "a", Numeric: true}, {Name: "b", Numeric: true},
		{Name: "difference", Spare: 1}, {Name: "finite differences", Numeric: true, Spare: 2},
	}, rows)
}

func (g *gradient) current() *value {
	if g.cursor.Index < 0 || g.cursor.Index >= len(g.shown) {
		return nil
	}
	return g.shown[g.cursor.Index]
}

// goTo drops the filter if that hides the value.
func (g *gradient) goTo(name string) bool {
	at := slices.IndexFunc(g.all, func(v value) bool { return v.name == name })
	if at >= 0 {
		g.filter(g.differingOnly && g.all[at].differs())
		g.cursor.Index = slices.Index(g.shown, &g.all[at])
	}
	return at >= 0
}

func (g *gradient) find(pattern *regexp.Regexp, way int, fresh bool) (found bool) {
	g.cursor.Index, found = list.Search(len(g.shown), g.cursor.Index, way, fresh, func(i int) bool {
		return slices.ContainsFunc(g.table.Row(i), pattern.MatchString)
	})
	return found
}

func (p *probePane) panelHeight() int { return min(p.height/3, 4) }

func (p *probePane) listHeight() int { return p.height - p.panelHeight() - 1 }

func (p *probePane) actOnGradient(input tea.Msg) string {
	g, k := &p.gradient, &p.keys
	step, moves := list.Step(input, k, p.listHeight())
	click, clicked := input.(tea.MouseClickMsg)
	switch way := press.Way(input, k.Next, k.Previous); {
	case moves:
		g.cursor.Move(step)
	case way != 0:
		var found bool
		if g.cursor.Index, found = list.Find(len(g.shown), g.cursor.Index, way, func(i int) bool { return g.shown[i].differs() }); !found {
			return "No other value differs that way."
		}
	case press.Is(input, k.Filter):
		g.filter(!g.differingOnly)
	case press.Is(input, k.Inspect), clicked && g.cursor.Click(click.Y-1, len(g.shown), p.listHeight()):
		if v := g.current(); v != nil {
			p.inspector = bits.New(operation.Pair(v.name, v.a, v.b))
		}
	}
	return ""
}

func (p *probePane) drawGradient() []styled.Line {
	g := &p.gradient
	current := g.current()
	if current == nil {
		return p.message("No value differs at the starting point. f shows them all.")
	}
	g.table.Paint = func(row, column int, text string, _ int) styled.Line {
		switch v := g.shown[row]; {
		case column == 0 && p.isMarked(valueKey+v.name):
			return styled.Text(p.pens.Mark, theme.MarkGlyph)
		case column == 2 || column == 3:
			if p.search.Pattern == nil || !p.search.Pattern.MatchString(text) {
				return page.Differing(page.DigitsPen(&p.pens, p.finding.Verdict), text, g.table.Row(row)[5-column])
			}
		}
		return page.Highlight(&p.pens, styled.Plain, text, p.search.Pattern)
	}
	panel := []styled.Line{page.Title(&p.pens, current.name, current.difference(), p.width)}
	panel = append(panel, p.notesOn(valueKey+current.name, p.width)...)
	panel = append(panel, page.Prose(styled.Plain, explain(current), p.width)...)
	return append(g.table.Window(&p.pens, g.cursor, p.width, p.listHeight()+1), panel...)
}

func explain(v *value) string {
	if v.at == "" {
		return "The log density at the starting point, with the Jacobian."
	}
	text := "At " + v.at + ", unconstrained."
	switch s := v.slope; {
	case s == nil:
	case math.IsInf(float64(s.Error), 0):
		text += " The density is not smooth here, so finite differences say nothing."
	default:
		text += " Finite differences give " + finding.Short(float64(s.Estimate), 12) + " ± " + finding.Short(float64(s.Error), 2) +
			": a is off by " + finding.Short(math.Abs(float64(v.a-s.Estimate)), 2) + " and b by " + finding.Short(math.Abs(float64(v.b-s.Estimate)), 2) + "."
	}
	return text
}
