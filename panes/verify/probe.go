package verify

import (
	"encoding/json"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
	"github.com/ulpscope/ulpscope/panes/internal/operation"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// view is one of the probe's screens. Its name is shown, and saved in sessions.
type view string

const (
	stepView     view = "step"
	gradientView view = "gradient"
	summaryView  view = "summary"
)

var probeViews = []view{stepView, gradientView, summaryView}

// The keys of a probe's places. That of a value ends with its name.
const (
	operationKey = "operation"
	valueKey     = "value:"
)

// probePane shows a probe: alone, or as an axis of a verification.
type probePane struct {
	frame
	figures probe.Figures

	view          view
	step, summary page.Reader
	gradient      gradient
	inspector     *bits.Inspector
}

func newProbePane(setup panes.Setup) panes.Pane {
	return &probePane{frame: newFrame(setup), view: stepView}
}

// Update implements [panes.Pane].
func (p *probePane) Update(msg tea.Msg) tea.Cmd {
	var notice string
	switch msg := msg.(type) {
	case panes.RestoreMsg:
		p.restore(msg.State)
	case panes.GoToMsg:
		notice = p.goTo(msg.Place)
	default:
		if isInput(msg) {
			notice = p.act(msg)
		} else if p.update(msg) {
			p.layOut(msg)
		}
	}
	p.gradient.cursor.Clamp(len(p.gradient.shown), p.listHeight())
	return notify(notice)
}

func (p *probePane) layOut(msg tea.Msg) {
	if found, ok := msg.(panes.FindingMsg); ok {
		p.figures, _ = finding.FiguresOf[probe.Figures](found.Finding) // the summary needs no figures
		p.inspector = nil
		p.gradient.load(&p.figures)
	}
	if p.finding != nil {
		p.step.Lines = page.Indent(p.stepLines(p.width-2), 1)
		p.summary.Lines = page.Indent(page.Evidence(&p.pens, p.finding.Evidence, p.width-2), 1)
	}
}

func (p *probePane) backends() [2]string { return [2]string{p.figures.A.Backend, p.figures.B.Backend} }

// stepLines leads with the operation, since the headline has given the explanation.
func (p *probePane) stepLines(width int) []styled.Line {
	f, prose := &p.figures, min(width, page.ProseWidth)
	var first, explanations []styled.Line
	if f.Operation != nil {
		first = operation.Lines(&p.pens, f.Operation, p.backends(), width)
	}
	for _, e := range f.Explanations {
		explanations = append(explanations, page.Hang(page.Verdict(&p.pens, e.Verdict).Space(1), styled.Plain, e.Text, prose)...)
	}
	title := "After one leapfrog step of " + finding.Short(float64(f.StepSize), 3) + " from one state"
	var sides []finding.Fact
	for i, side := range []probe.Side{f.A, f.B} {
		if side.Device == "" { // a trace
			title = "The worst of " + finding.Plural(int64(f.Steps), "leapfrog step")
			side.Device = "a trace"
		}
		sides = append(sides, finding.Fact{Label: finding.SideName(i), Value: side.Backend + " (" + side.Device + ")"})
	}
	return page.Paragraphs(
		page.Section(&p.pens, "The first operation that differs", first),
		p.notesOn(operationKey, width),
		page.Section(&p.pens, title, operation.Gaps(&p.pens, f.Step, width)),
		explanations, page.Facts(&p.pens, sides, prose),
	)
}

func (p *probePane) reader() *page.Reader {
	if p.view == summaryView {
		return &p.summary
	}
	return &p.step
}

// act carries out one input, and returns a notice if there is one.
func (p *probePane) act(input tea.Msg) string {
	k := &p.keys
	if p.inspector != nil && !page.ClickView(input, probeViews, p.width, p.setView) {
		if !p.inspector.Update(input) && press.Is(input, k.Back, k.Inspect) {
			p.inspector = nil
		}
		return ""
	}
	if notice, taken := p.search.Act(input, k, p.find); taken {
		return notice
	}
	switch turn := press.Way(input, k.View, previousView); {
	case turn != 0:
		p.view = page.Turn(probeViews, p.view, turn)
	case page.ClickView(input, probeViews, p.width, p.setView):
	case press.Is(input, k.Back) && p.view != stepView:
		p.view = stepView
	case press.Is(input, k.Back):
		p.search.Pattern = nil
	case p.finding == nil:
	case p.view == gradientView:
		return p.actOnGradient(input)
	case press.Is(input, k.Next, k.Previous, k.Filter):
		p.view = gradientView
		return p.actOnGradient(input)
	case press.Is(input, k.Inspect) && p.figures.Operation != nil:
		p.inspector = bits.New(operation.Bits(p.figures.Operation))
	case press.Is(input, k.Inspect):
		p.inspector = bits.New(operation.Pair("logp", p.figures.A.LogP, p.figures.B.LogP))
	default:
		p.reader().Scroll(input, k, p.height)
	}
	return ""
}

func (p *probePane) setView(v view) { p.view, p.inspector = v, nil }

func (p *probePane) find(way int, fresh bool) bool {
	if p.view == gradientView {
		return p.gradient.find(p.search.Pattern, way, fresh)
	}
	return p.reader().Find(p.search.Pattern, way, fresh, p.height)
}

func (p *probePane) goTo(place finding.Place) string {
	p.setView(stepView)
	p.step.Top = 0
	if name, ok := strings.CutPrefix(place.Key, valueKey); ok {
		if !p.gradient.goTo(name) {
			return "This probe has no " + name + "."
		}
		p.view = gradientView
	}
	return ""
}

// View implements [panes.Pane].
func (p *probePane) View() string {
	switch {
	case p.finding == nil:
		return p.screen(p.message(p.whyNothing()))
	case p.inspector != nil:
		return p.inspector.View(p.width, p.height, p.theme)
	case p.view == gradientView:
		return p.screen(p.drawGradient())
	}
	return p.screen(p.reader().Draw(&p.pens, p.search.Pattern, p.width, p.height))
}

// Rule implements [panes.Ruler].
func (p *probePane) Rule(width int) string {
	var status []string
	if p.view == gradientView && p.gradient.differingOnly {
		status = append(status, "differing values")
	}
	return page.ViewRule(&p.pens, probeViews, p.view, status, width)
}

// Selection implements [panes.Pane].
func (p *probePane) Selection() panes.Selection {
	var selection panes.Selection
	if v := p.gradient.current(); p.view == gradientView && v != nil {
		selection = panes.Selection{Place: finding.Place{Label: v.name, Key: valueKey + v.name}, Text: v.name + " " + page.Exact(v.a) + " " + page.Exact(v.b)}
	} else if op := p.figures.Operation; p.view == stepView && op != nil {
		selection = panes.Selection{Place: finding.Place{Label: operation.Name(op), Key: operationKey}, Evidence: operation.Quote(op), Text: operation.Text(op)}
	} else {
		selection.Text = page.Plain(p.reader().Lines)
	}
	if p.inspector != nil {
		selection.Text = p.inspector.Text()
	}
	return selection
}

// Help implements [panes.Pane].
func (p *probePane) Help() panes.Help {
	k, legend := &p.keys, panes.Legend
	if p.inspector != nil {
		help := p.inspector.Help()
		help.Hints = append(help.Hints, k.Back)
		return help
	}
	back := k.Back
	back.SetEnabled(p.view != stepView)
	hints := []key.Binding{legend("⏎", "bits"), k.View, back, legend("j k", "scroll"), k.Search}
	if p.view == gradientView {
		hints = []key.Binding{legend("⏎", "bits"), k.View, back, legend("e", "next difference"), k.Filter, k.Search}
	}
	return panes.Help{Hints: hints, Groups: []panes.KeyGroup{k.Movement(), {Title: "Probe", Bindings: []key.Binding{
		legend("⏎", "the bits of both sides"), legend("e E", "next, previous difference"), legend("f", "differing or all values"),
		legend("/ n N", "search, next, previous"), legend("v V", "next, previous view"), k.Back, legend("q p", "position, momentum"),
	}}}}
}

// probeState is what a session keeps of the pane.
type probeState struct {
	View      view   `json:"view"`
	Value     string `json:"value,omitempty"`
	Differing bool   `json:"differing,omitempty"`
	Top       int    `json:"top,omitempty"`
}

// State implements [panes.Pane].
func (p *probePane) State() json.RawMessage {
	s := probeState{View: p.view, Differing: p.gradient.differingOnly, Top: p.reader().Top}
	if v := p.gradient.current(); v != nil {
		s.Value = v.name
	}
	encoded, _ := json.Marshal(s) // it holds only strings, integers and booleans
	return encoded
}

func (p *probePane) restore(encoded json.RawMessage) {
	var s probeState
	if json.Unmarshal(encoded, &s) != nil || !slices.Contains(probeViews, s.View) {
		return
	}
	p.setView(s.View)
	p.reader().Top = s.Top
	p.gradient.filter(s.Differing)
	p.gradient.goTo(s.Value)
}
