// Package verify is the workbench's pane for a verification: its four axes with
// their verdicts, each of which opens its own pane inside this one. It also has
// the pane for a probe, be it an axis or on its own.
package verify

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

type pane struct {
	frame
	setup  panes.Setup
	source any
	axes   []*axis
	// backends names the sides.
	backends string
	// cursor indexes axes. It follows the verdicts until it has been moved.
	cursor int
	moved  bool
	// inside says that the cursor's axis is open.
	inside bool
	// wanted is the place that was asked for during a run, to be opened at its end.
	wanted *finding.Place
	// waiting is input that came while the open axis's cursor was on its way. What
	// Escape does depends on where that ends up, so it waits, and so does all after it.
	waiting []tea.Msg
}

// New returns the pane for findings of a verification or a probe.
func New(setup panes.Setup) panes.Pane {
	if setup.Request.Kind == probe.Kind {
		return newProbePane(setup)
	}
	return &pane{frame: newFrame(setup), setup: setup, axes: newAxes()}
}

// open is the axis whose pane is on the screen, or nil.
func (p *pane) open() *axis {
	if a := p.axes[p.cursor]; p.inside && p.finding != nil && a.hasResult() {
		return a
	}
	return nil
}

// Update implements [panes.Pane].
func (p *pane) Update(msg tea.Msg) tea.Cmd {
	p.update(msg)
	switch msg := msg.(type) {
	case axisMsg:
		cmd := msg.axis.deliver(msg.msg)
		return tea.Batch(cmd, p.catchUp())
	case panes.FindingMsg:
		return p.setFinding(msg.Finding)
	case panes.SourceMsg:
		p.source = msg.Source
		return p.tellAll(func(a *axis) tea.Msg { return a.sourceMsg(p.source) })
	case panes.MarksMsg:
		return p.tellAll(func(a *axis) tea.Msg { return a.marksMsg(p.marks) })
	case panes.StartMsg:
		p.source = nil
		return p.tellAll(func(*axis) tea.Msg { return msg })
	case panes.SizeMsg, panes.ThemeMsg, panes.StopMsg:
		return p.tellAll(func(*axis) tea.Msg { return msg })
	case panes.ProgressMsg:
		return nil
	case panes.RestoreMsg:
		return p.restore(msg.State)
	case panes.GoToMsg:
		return p.goTo(msg.Place)
	}
	p.waiting = append(p.waiting, msg)
	return p.catchUp()
}

func (p *pane) catchUp() tea.Cmd {
	var cmds []tea.Cmd
	for len(p.waiting) > 0 && (!p.Busy() || !press.Is(p.waiting[0], p.keys.Back)) {
		input := p.waiting[0]
		p.waiting = p.waiting[1:]
		if a := p.open(); a != nil {
			cmds = append(cmds, p.actInside(a, input))
		} else {
			cmds = append(cmds, p.actOnOverview(input))
		}
	}
	return tea.Batch(cmds...)
}

func (p *pane) tellAll(msgFor func(*axis) tea.Msg) tea.Cmd {
	var cmds []tea.Cmd
	for _, a := range p.axes {
		cmds = append(cmds, a.tell(msgFor(a)))
	}
	return tea.Batch(cmds...)
}

func (p *pane) setFinding(f *finding.Finding) tea.Cmd {
	p.backends = nameBackends(f)
	var cmds []tea.Cmd
	for _, a := range p.axes {
		a.finding = nil
		if at := slices.IndexFunc(f.Children, func(child *finding.Finding) bool { return child.Kind == a.kind }); at >= 0 {
			a.finding = f.Children[at]
		}
		if a.hasResult() {
			cmds = append(cmds, a.tell(panes.FindingMsg{Finding: a.finding}))
		}
	}
	if !p.moved {
		p.cursor = p.mostTelling()
	}
	if wanted := p.wanted; wanted != nil {
		p.wanted = nil
		cmds = append(cmds, p.goTo(*wanted))
	} else if p.inside {
		cmds = append(cmds, p.prepare(p.axes[p.cursor]))
	}
	return tea.Batch(cmds...)
}

// mostTelling is the first axis with the verdict of the whole, unless that is a pass.
func (p *pane) mostTelling() int {
	if p.finding.Verdict == finding.Pass {
		return slices.IndexFunc(p.axes, func(a *axis) bool { return a.kind == trajectory.Kind })
	}
	return max(slices.IndexFunc(p.axes, func(a *axis) bool { return a.finding != nil && a.finding.Verdict == p.finding.Verdict }), 0)
}

// prepare makes an axis's pane when it is first needed.
func (p *pane) prepare(a *axis) tea.Cmd {
	if a.pane != nil || !a.hasResult() {
		return nil
	}
	// A rerun of an axis's request would take the place of the whole verification.
	a.pane = a.newPane(panes.Setup{Context: p.setup.Context, Request: a.finding.Request, Theme: p.theme})
	cmd := a.tell(panes.SizeMsg{Width: p.width, Height: p.height}, a.marksMsg(p.marks), a.sourceMsg(p.source), panes.FindingMsg{Finding: a.finding})
	if a.restored != nil {
		cmd = tea.Batch(cmd, a.tell(panes.RestoreMsg{State: a.restored}))
	}
	return cmd
}

func (p *pane) enter(index int) tea.Cmd {
	p.cursor, p.moved = index, true
	switch a := p.axes[index]; {
	case p.running:
		p.inside = true
		return nil
	case p.finding == nil:
		return notify(p.whyNothing())
	case !a.hasResult():
		return notify("This axis has no result to open.")
	default:
		p.inside = true
		return p.prepare(a)
	}
}

// actInside leaves the axis on an Escape that its pane has no use for.
func (p *pane) actInside(a *axis, input tea.Msg) tea.Cmd {
	if click, ok := input.(tea.MouseClickMsg); ok && click.Y < 0 {
		if click.X -= p.crumb(a, p.width).Width(); click.X < 0 {
			p.inside = false
			return nil
		}
		return a.tell(click)
	}
	if !press.Is(input, p.keys.Back) {
		return a.tell(input)
	}
	before := p.Rule(p.width) + p.View()
	cmd := a.tell(input)
	p.inside = before != p.Rule(p.width)+p.View()
	return cmd
}

func (p *pane) goTo(place finding.Place) tea.Cmd {
	kind, rest, _ := strings.Cut(place.Key, keySeparator)
	index := slices.IndexFunc(p.axes, func(a *axis) bool { return a.kind == kind })
	if index < 0 {
		return nil
	}
	if p.cursor, p.moved, p.inside, p.wanted = index, true, false, nil; rest == "" {
		return nil
	}
	if p.running {
		p.inside, p.wanted = true, &place
		return nil
	}
	place.Key = rest
	entered := p.enter(index)
	return tea.Batch(entered, p.axes[index].tell(panes.GoToMsg{Place: place}))
}

// View implements [panes.Pane].
func (p *pane) View() string {
	if a := p.open(); a != nil {
		return a.pane.View()
	}
	return p.screen(p.drawOverview())
}

// crumb leads an open axis's rule, where there is room. A click on it goes back.
func (p *pane) crumb(a *axis, width int) styled.Line {
	const roomForCrumb = 70
	if width < roomForCrumb {
		return styled.Line{}
	}
	return styled.Text(p.pens.Rule, "─ ").Add(p.pens.Muted, "‹ ").Add(p.pens.Strong, a.title).Space(1).Join(page.Verdict(&p.pens, a.finding.Verdict)).Space(1)
}

// Rule implements [panes.Ruler].
func (p *pane) Rule(width int) string {
	a := p.open()
	if a == nil {
		return styled.Rule(p.pens.Rule, styled.Line{}, styled.Text(p.pens.Muted, p.backends), width).String()
	}
	crumb := p.crumb(a, width)
	if ruler, ok := a.pane.(panes.Ruler); ok {
		return crumb.String() + ruler.Rule(width-crumb.Width())
	}
	return crumb.Repeat(p.pens.Rule, "─", width-crumb.Width()).String()
}

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	a := p.open()
	if a == nil {
		return p.frame.Prompt(pressed)
	}
	if prompter, ok := a.pane.(panes.Prompter); ok {
		return prompter.Prompt(pressed)
	}
	return panes.Prompt{}, false
}

// Busy implements [panes.Seeker].
func (p *pane) Busy() bool {
	if a := p.open(); a != nil {
		seeker, ok := a.pane.(panes.Seeker)
		return ok && seeker.Busy()
	}
	return false
}

// Selection implements [panes.Pane]. A place's key starts with its axis.
func (p *pane) Selection() panes.Selection {
	a := p.axes[p.cursor]
	var s panes.Selection
	if p.open() != nil {
		s = a.pane.Selection()
	}
	if s.Text == "" && p.finding != nil && a.finding != nil {
		s.Text = a.finding.Headline
	}
	s.Place = finding.Place{Key: a.keyOf(s.Place.Key), Label: cmp.Or(s.Place.Label, a.title)}
	return s
}

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help {
	k, legend := &p.keys, panes.Legend
	if a := p.open(); a != nil {
		help := a.pane.Help()
		if !slices.ContainsFunc(help.Hints, func(b key.Binding) bool { return b.Enabled() && b.Help().Key == k.Back.Help().Key }) {
			help.Hints = slices.Insert(slices.Clone(help.Hints), min(len(help.Hints), 4), legend("Esc", "axes"))
		}
		return help
	}
	next := legend("e", "next that doesn't pass")
	return panes.Help{
		Hints: []key.Binding{legend("⏎", "open"), descend, legend("j k", "axis"), k.Search},
		Groups: []panes.KeyGroup{{Title: "Verify", Bindings: []key.Binding{
			legend("j k", "next, previous axis"), legend("⏎ l", "open the axis"), legend("Esc", "from an axis, back here"),
			legend("d", "the first differing iteration's steps"), next, legend("/ n N", "search, next, previous"),
		}}},
	}
}
