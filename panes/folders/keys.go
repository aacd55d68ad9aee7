package folders

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/search"
)

type keys struct {
	panes.Keys
	accept, tolerance, previousView key.Binding
	nextFile, previousFile, list    key.Binding
}

func newKeys() keys {
	return keys{
		Keys:         panes.CommonKeys(),
		accept:       panes.Bind("A", "accept", "A"),
		tolerance:    panes.Bind("t", "tolerance", "t"),
		previousView: panes.Bind("V", "previous view", "V"),
		nextFile:     panes.Bind("}", "next file", "}"),
		previousFile: panes.Bind("{", "previous file", "{"),
		list:         panes.Bind("Backspace", "files", "backspace"),
	}
}

// toleranceMsg answers the prompt for a tolerance.
type toleranceMsg struct{ request finding.Request }

// act carries out one input while no file is open.
func (p *pane) act(input tea.Msg) tea.Cmd {
	k := &p.keys
	if changed, ok := input.(toleranceMsg); ok {
		return panes.Rerun(changed.request)
	}
	if notice, taken := p.search.Act(input, &k.Keys, p.find); taken && notice != "" {
		return panes.Notify(notice)
	}
	switch {
	case press.Is(input, k.View, k.previousView):
		p.view = page.Turn(views, p.view, 1)
	case press.Is(input, k.Back):
		p.view, p.search.Pattern = filesView, nil
	case page.ClickView(input, views, p.width, func(v view) { p.view = v }):
	case p.view == summaryView:
		p.layOutSummary()
		p.summary.Scroll(input, &k.Keys, p.height)
	default:
		return p.actOnList(input)
	}
	return nil
}

func (p *pane) actOnList(input tea.Msg) tea.Cmd {
	k := &p.keys
	if step, ok := list.Step(input, &k.Keys, p.listHeight()); ok {
		p.cursor.Move(step)
		p.moved = true
	}
	if click, ok := input.(tea.MouseClickMsg); ok {
		if p.moved = true; p.cursor.Click(click.Y-1, len(p.shown), p.listHeight()) {
			return p.open()
		}
	}
	switch way := press.Way(input, k.Next, k.Previous); {
	case way != 0:
		at, found := list.Find(len(p.shown), p.cursor.Index, way, func(i int) bool { return fails(p.shown[i]) })
		if p.cursor.Index, p.moved = at, true; !found {
			return panes.Notify("No more files fail that way.")
		}
	case press.Is(input, k.Filter):
		p.filter = page.Turn(filters, p.filter, 1)
		p.setFiles(p.files)
	case press.Is(input, k.Inspect, k.Right):
		return p.open()
	case press.Is(input, k.accept):
		return p.accept()
	}
	return nil
}

func (p *pane) find(way int, fresh bool) (found bool) {
	if p.view == summaryView {
		p.layOutSummary()
		return p.summary.Find(p.search.Pattern, way, fresh, p.height)
	}
	p.cursor.Index, found = list.Search(len(p.shown), p.cursor.Index, way, fresh, func(i int) bool {
		return p.search.Pattern.MatchString(p.shown[i].Name)
	})
	p.moved = p.moved || found
	return found
}

// Prompt implements [panes.Prompter].
func (p *pane) Prompt(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	if p.inside != nil {
		if prompter, ok := p.inside.pane.(panes.Prompter); ok {
			return prompter.Prompt(pressed)
		}
		return panes.Prompt{}, false
	}
	if key.Matches(pressed, p.keys.tolerance) && p.setup.CanRerun {
		hint := "for all files; now " + p.tolerance() + "; try 1e-6, abs 1e-12, ulps 4, exact"
		return panes.Prompt{Label: "Tolerance", Hint: hint, Submit: p.submitTolerance}, true
	}
	return search.Prompt("name"), key.Matches(pressed, p.keys.Search)
}

func (p *pane) tolerance() string {
	options, _ := finding.OptionsOf[folders.Options](p.setup.Request) // damaged ones can't be rerun, and say so then
	if options.Rules != nil && options.Tolerance == (numdiff.Tolerance{}) {
		return "rules"
	}
	return options.String()
}

func (p *pane) submitTolerance(text string) (tea.Msg, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	options, err := finding.OptionsOf[folders.Options](p.setup.Request)
	if err == nil {
		options.Tolerance, err = numdiff.ParseTolerance(text)
	}
	if err != nil {
		return nil, err
	}
	request, err := folders.WithOptions(p.setup.Request, options)
	return toleranceMsg{request}, err
}

// Help implements [panes.Pane].
func (p *pane) Help() panes.Help {
	k, legend := p.keys, panes.Legend
	acceptInFull := legend("A", "accept b's file as the baseline, a")
	for _, owners := range []*key.Binding{&k.accept, &k.tolerance, &acceptInFull} {
		owners.SetEnabled(p.setup.CanRerun)
	}
	if p.inside != nil {
		help := p.inside.pane.Help()
		own := []key.Binding{k.accept, k.nextFile}
		if !p.inside.usesEscape() {
			own = slices.Insert(own, 0, legend("Esc", "files"))
		}
		help.Hints = slices.Insert(slices.Clone(help.Hints), min(len(help.Hints), 1), own...)
		help.Groups = append(slices.Clone(help.Groups), panes.KeyGroup{Title: "Folders", Bindings: []key.Binding{
			legend("Esc Backspace", "back to the files"), legend("} {", "next, previous file"), acceptInFull,
		}})
		return help
	}
	help := panes.Help{
		Hints: []key.Binding{legend("⏎", "open"), k.accept, k.Search, k.Filter, k.tolerance, k.View},
		Groups: []panes.KeyGroup{k.Movement(), {Title: "Folders", Bindings: []key.Binding{
			legend("⏎ l", "open the file"), legend("Esc", "from a file, back here"), acceptInFull, k.tolerance,
			legend("e E", "next, previous failing file"), legend("f", "all, differing or failing"),
			legend("/ n N", "search names, next, previous"), legend("v", "files or summary"),
		}}, {Title: "Symbols", Bindings: []key.Binding{
			legend("✗ !", "fails, can't be read"), legend("≈ ✓", "within tolerance, equal"), legend("?", "nothing to compare"),
		}}},
	}
	if p.view == summaryView {
		help.Hints = []key.Binding{legend("Esc", "files"), k.Search, k.tolerance}
	}
	return help
}
