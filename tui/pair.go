package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
)

// nextWay is the analysis that C hands a tab's pair of inputs on to. It skips those that have refused them.
func (m *model) nextWay(t *tab) (next panes.Analysis, ok bool) {
	if t == nil || len(t.request.Inputs) != 2 {
		return next, false
	}
	own := m.hub.analysis(t.request.Kind)
	next = own
	for range m.hub.analyses {
		if next = m.hub.analysis(next.Then); next.TakePair == nil || standsFor(own, next) {
			return next, false
		}
		if !slices.Contains(t.unfit, next.Kind) {
			return next, true
		}
	}
	return next, false
}

// standsFor reports whether a tab of own is what asking for wanted would give, as arrays are for a diff.
func standsFor(own, wanted panes.Analysis) bool {
	return own.Kind == wanted.Kind || wanted.Refine != nil && own.Then == wanted.Then
}

// compareAnotherWay shows the open tab's pair in the next analysis. Each has its own tab, and so
// keeps its cursor, its marks and its finding. They share the inputs, so a pipe is read only once.
func (m *model) compareAnotherWay() tea.Cmd {
	from := m.tab()
	next, ok := m.nextWay(from)
	switch {
	case !ok && from != nil && len(from.unfit) > 0:
		return m.say("No other analysis can read this pair.")
	case !ok:
		return m.say("C moves a pair of files between diff, trajectory and parity, and this tab has none.")
	}
	if at := slices.IndexFunc(m.tabs, func(t *tab) bool { return standsFor(m.hub.analysis(t.request.Kind), next) && samePair(t, from) }); at >= 0 {
		m.switchTo(at)
		return nil
	}
	if !m.mayRunOn(from) {
		return nil
	}
	earlier := from.request
	plan := func(context.Context) (finding.Request, error) {
		request, err := next.TakePair(earlier)
		request.Dir = earlier.Dir
		return request, err
	}
	t := m.addTab()
	t.cameFrom, t.watch.on, t.demo = from, from.watch.on, from.demo
	m.switchTo(len(m.tabs) - 1)
	// The kind is for the tab's title, until the plan has been carried out.
	request := finding.Request{Kind: next.Kind, Inputs: earlier.Inputs, Dir: earlier.Dir}
	return m.start(t, task{request: request, inputs: from.inputs, origin: origin{plan: plan, unplanned: true}}, false)
}

func samePair(a, b *tab) bool {
	return slices.Equal(a.request.Inputs, b.request.Inputs) && a.request.Dir == b.request.Dir
}

// dropUnfit closes a tab that C has just opened, whose analysis can't read the pair. That is no verdict on them.
func (m *model) dropUnfit(t *tab, err error) tea.Cmd {
	from, shown, title := t.cameFrom, m.tab(), m.title(t)
	t.watch.pause()
	if t.pane != nil {
		t.closePane()
		t.pane = nil
	}
	m.tabs = slices.DeleteFunc(m.tabs, func(other *tab) bool { return other == t })
	for _, other := range m.tabs {
		if samePair(other, t) {
			other.unfit = append(other.unfit, t.request.Kind)
		}
	}
	if shown == t {
		shown = from
	}
	m.active = max(slices.Index(m.tabs, shown), 0)
	text := title + " can't read this pair: " + err.Error() + "."
	if next, ok := m.nextWay(from); ok {
		text += " C goes on to " + next.Title + "."
	}
	return m.complain(text)
}
