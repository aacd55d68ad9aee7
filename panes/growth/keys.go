package growth

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/growth"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/search"
)

type keys struct {
	panes.Keys
	previousView, expect key.Binding
}

func newKeys() keys {
	return keys{Keys: panes.CommonKeys(), previousView: panes.Bind("V", "previous view", "V"), expect: panes.Bind("t", "expected class", "t")}
}

// rerunMsg answers the prompt for a class.
type rerunMsg struct{ request finding.Request }

// canExpect is false for a command, which may have come with a session and must be shown before it runs.
func (p *pane) canExpect() bool {
	return p.canRerun && p.finding != nil && len(p.finding.Request.Inputs) == 1 && growth.OnlyReads(p.finding.Request)
}

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	switch {
	case key.Matches(pressed, p.keys.Search):
		return search.Prompt("text"), true
	case key.Matches(pressed, p.keys.expect) && p.canExpect():
		request := p.finding.Request
		options, err := finding.OptionsOf[growth.Options](request)
		submit := func(text string) (tea.Msg, error) {
			options.Expect = strings.TrimSpace(text)
			changed, err := growth.NewRequest(request.Inputs[0], options)
			return rerunMsg{changed}, err
		}
		return panes.Prompt{Label: "Expect at most", Initial: options.Expect, Hint: "1, log n, n, n log n, n^2, 2^n, or nothing", Submit: submit}, err == nil
	}
	return panes.Prompt{}, false
}

// act carries out one input.
func (p *pane) act(input tea.Msg) tea.Cmd {
	k := &p.keys
	if notice, taken := p.search.Act(input, &k.Keys, p.find); taken && notice != "" {
		return panes.Notify(notice)
	} else if taken || page.ClickView(input, p.views(), p.width, p.open) {
		return nil
	}
	cursor, length := p.cursor()
	switch input := input.(type) {
	case rerunMsg:
		return panes.Rerun(input.request)
	case tea.MouseClickMsg:
		if p.view != summaryView && cursor.Click(input.Y-p.listTop()-1, length, p.listHeight()-1) {
			p.inspect()
		}
	}
	switch {
	case press.Is(input, k.View, k.previousView):
		p.open(page.Turn(p.views(), p.view, press.Way(input, k.View, k.previousView)))
	case press.Is(input, k.Next, k.Previous):
		return p.nextFailure(press.Way(input, k.Next, k.Previous))
	case press.Is(input, k.Left, k.Right) && p.view == fitView:
		p.onPoint.Move(press.Way(input, k.Right, k.Left))
	case press.Is(input, k.Left, k.Right) && p.view == sizesView:
		p.onMatch.Move(press.Way(input, k.Right, k.Left))
	case press.Is(input, k.Left, k.Right):
		p.onSeries.Index = min(max(p.onSeries.Index+press.Way(input, k.Right, k.Left), 0), len(p.shown)-1)
	case press.Is(input, k.Filter):
		wanted := !p.onlyTrouble
		p.onlyTrouble = wanted
		if p.filter(p.current().Name); p.onlyTrouble != wanted {
			return panes.Notify("Nothing fails or is in doubt.")
		}
	case press.Is(input, k.Inspect):
		p.inspect()
	case press.Is(input, k.Back):
		p.back()
	case p.view == summaryView:
		p.summary.Scroll(input, &k.Keys, p.height)
	default:
		rows, _ := list.Step(input, &k.Keys, p.listHeight()-1)
		cursor.Move(rows)
	}
	return nil
}

func (p *pane) inspect() {
	switch p.view {
	case seriesView, sizesView:
		p.open(fitView)
	case fitView:
		p.open(sizesView)
	}
}

func (p *pane) back() {
	switch p.view {
	case p.views()[0]:
		p.search.Pattern = nil
	case sizesView:
		p.open(fitView)
	default:
		p.open(p.views()[0])
	}
}

func (p *pane) nextFailure(way int) tea.Cmd {
	at, found := list.Find(len(p.shown), p.onSeries.Index, way, func(i int) bool { return p.all[p.shown[i]].finding.Verdict != finding.Pass })
	if !found {
		return panes.Notify("No other series that way fails or is in doubt.")
	}
	p.onSeries.Index = at
	return nil
}

func (p *pane) find(way int, fresh bool) bool {
	if p.view == summaryView {
		return p.summary.Find(p.search.Pattern, way, fresh, p.height)
	}
	cursor, length := p.cursor()
	table := p.table()
	at, found := list.Search(length, cursor.Index, way, fresh, func(row int) bool {
		return slices.ContainsFunc(table.Row(row), p.search.Pattern.MatchString)
	})
	if found {
		cursor.Index = at
	}
	return found
}

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help {
	k, legend := p.keys, panes.Legend
	k.expect.SetEnabled(p.canExpect())
	k.Back.SetEnabled(p.view != p.views()[0])
	k.Next.SetEnabled(len(p.all) > 1)
	k.Filter.SetEnabled(len(p.all) > 1)
	hints := map[view][]key.Binding{
		seriesView:  {legend("⏎", "fit"), k.View, k.Next, k.Filter, k.expect, k.Search},
		fitView:     {legend("j k", "class"), legend("h l", "size"), k.View, k.Back, k.expect, k.Next},
		sizesView:   {legend("j k", "size"), legend("h l", "class"), k.View, k.Back, k.expect},
		summaryView: {k.View, k.Back, legend("j k", "scroll"), k.Search},
	}[p.view]
	return panes.Help{Hints: hints, Groups: []panes.KeyGroup{
		k.Movement(),
		{Title: "Look", Bindings: []key.Binding{
			legend("h l", "other size, class or series"), legend("⏎", "the fit, then its sizes"), k.Back, legend("v V", "next, previous view"),
			legend("e E", "next, previous that doesn't pass"), legend("f", "all series, or not passing"), legend("/ n N", "search, next, previous"), k.expect,
		}},
		{Title: "Columns", Bindings: []key.Binding{
			legend("Error", "typical distance from the curve"), legend("Exponent", "p in a + b·n^p, with 95% limits"), legend("Slope", "log-log, from the size before"),
		}},
	}}
}
