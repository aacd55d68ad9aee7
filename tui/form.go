package tui

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/paths"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// form is the overlay in which an analysis is set up. Its last row starts it.
type form struct {
	m        *model
	analysis panes.Analysis
	fields   []panes.Field
	choices  [][]panes.Choice
	picker   widget.Picker
	// from is the tab that filled it in, if any.
	from *tab
	// starting is set while the inputs are being looked for.
	starting bool
}

// formAnalysis is the one that B sets up.
func (h *Hub) formAnalysis() (panes.Analysis, bool) {
	at := slices.IndexFunc(h.analyses, func(a panes.Analysis) bool { return a.Form != nil })
	if at < 0 {
		return panes.Analysis{}, false
	}
	return h.analyses[at], true
}

// toggleForm opens the form, filled in from the open tab.
func (m *model) toggleForm() tea.Cmd {
	analysis, ok := m.hub.formAnalysis()
	if _, open := m.overlay.(*form); open || !ok {
		m.overlay = nil
		return nil
	}
	var earlier finding.Request
	if t := m.tab(); t != nil {
		earlier = t.request
		earlier.Inputs = slices.Clone(earlier.Inputs)
		for i, name := range earlier.Inputs {
			if earlier.Dir != "" && earlier.Dir != m.folder && !filepath.IsAbs(name) && (t.inputs == nil || !t.inputs.Provides(name)) {
				earlier.Inputs[i] = filepath.Join(earlier.Dir, name)
			}
		}
	}
	return m.openForm(analysis, earlier, m.tab())
}

func (m *model) openForm(analysis panes.Analysis, earlier finding.Request, from *tab) tea.Cmd {
	f := &form{m: m, analysis: analysis, fields: analysis.Form.Fields(earlier), from: from}
	f.choices = make([][]panes.Choice, len(f.fields))
	if _, err := analysis.Form.Request(f.values()); err == nil {
		f.picker.Cursor = len(f.fields)
	}
	m.overlay = f
	return f.loadChoices(func(panes.Field) bool { return true })
}

func (f *form) values() []string {
	values := make([]string, len(f.fields))
	for i, field := range f.fields {
		if values[i] = field.Value; field.File {
			values[i] = paths.ExpandHome(field.Value)
		}
	}
	return values
}

func (f *form) loadChoices(wanted func(panes.Field) bool) tea.Cmd {
	var cmds []tea.Cmd
	ctx, values := f.m.ctx, f.values()
	for i, field := range f.fields {
		if field.Choices == nil || !wanted(field) {
			continue
		}
		cmds = append(cmds, inBackground(func() []panes.Choice { return field.Choices(ctx, values) }, func(found []panes.Choice) tea.Cmd {
			if !field.File || values[0] == f.values()[0] { // else newer ones are on their way
				f.choices[i] = found
			}
			return nil
		}))
	}
	return tea.Batch(cmds...)
}

func (f *form) set(at int, value string) tea.Cmd {
	f.fields[at].Value = strings.TrimSpace(value)
	if !f.fields[at].File {
		return nil
	}
	return f.loadChoices(func(field panes.Field) bool { return field.File }) // one file's neighbours may be another's choices
}

func (f *form) title() string { return f.analysis.Title }

func (f *form) hints() []key.Binding {
	at := f.picker.Cursor
	if at >= len(f.fields) {
		return []key.Binding{panes.Bind("⏎", "start", "enter"), panes.Legend("j k", "field")}
	}
	choose := panes.Legend("h l", "choose")
	choose.SetEnabled(len(f.choices[at]) > 0)
	return []key.Binding{panes.Bind("⏎", "type", "enter"), choose, panes.Legend("j k", "field"), panes.Legend("G ⏎", "start")}
}

// margin is the number of lines above the rows, where there is room for them.
func (f *form) margin() int {
	const lines = 2
	if f.m.bodyHeight() < len(f.fields)+1+2*lines {
		return 0
	}
	return lines
}

func (f *form) update(msg tea.Msg) tea.Cmd {
	if click, ok := msg.(tea.MouseClickMsg); ok {
		if click.Y -= f.margin(); click.Y < 0 {
			return nil
		}
		msg = click
	}
	clicked := f.picker.Update(msg, len(f.fields)+1, f.m.bodyHeight()-f.margin())
	keys, at := panes.CommonKeys(), f.picker.Cursor
	pressed, _ := msg.(tea.KeyPressMsg)
	chosen := clicked || key.Matches(pressed, keys.Inspect)
	switch {
	case at == len(f.fields) && chosen:
		return f.start()
	case at == len(f.fields):
	case chosen:
		field := f.fields[at]
		prompt := &widget.Prompt{Label: field.Label, Hint: field.Hint, Suggested: true, Submit: func(text string) (tea.Cmd, error) { return f.set(at, text), nil }}
		if field.File {
			prompt.Complete = paths.Complete
		}
		return f.m.ask(prompt.Open(field.Value))
	case key.Matches(pressed, keys.Right):
		return f.step(at, 1)
	case key.Matches(pressed, keys.Left):
		return f.step(at, -1)
	}
	return nil
}

func (f *form) choiceAt(at int) int {
	return slices.IndexFunc(f.choices[at], func(c panes.Choice) bool { return c.Value == f.fields[at].Value })
}

func (f *form) step(at, by int) tea.Cmd {
	count := len(f.choices[at])
	if count == 0 {
		return f.m.say("There is nothing to choose from here. ⏎ types a value.")
	}
	next := 0
	if now := f.choiceAt(at); now >= 0 {
		next = (now + by + count) % count
	}
	return f.set(at, f.choices[at][next].Value)
}

// start looks for the inputs first, so that a mistyped name can be put right in the form.
func (f *form) start() tea.Cmd {
	m := f.m
	request, err := f.analysis.Form.Request(f.values())
	if err != nil || f.starting {
		return m.complainOf(err)
	}
	var inputs *input.Set // a demo's inputs, and those that a session embeds, are only in their tab's set
	if f.from != nil && f.from.inputs != nil && slices.ContainsFunc(request.Inputs, f.from.inputs.Provides) {
		inputs = f.from.inputs
	}
	f.starting = true
	return inBackground(func() string {
		for _, name := range request.Inputs {
			if _, err := os.Stat(name); err != nil && !input.IsRemote("", name) && (inputs == nil || !inputs.Provides(name)) {
				return name
			}
		}
		return ""
	}, func(missing string) tea.Cmd {
		if f.starting = false; missing != "" {
			return m.complain("There is no file " + missing + ".")
		}
		cmd := m.addRun(task{request: request, inputs: inputs})
		m.switchTo(len(m.tabs) - 1)
		return cmd
	})
}

func (f *form) view() []string {
	m, t := f.m, f.m.theme
	labels, values := 0, 24
	for _, field := range f.fields {
		labels, values = max(labels, widget.Width(field.Label)), max(values, widget.Width(finding.Visible(field.Value)))
	}
	rows := f.picker.View(t, len(f.fields)+1, m.bodyHeight()-f.margin(), func(i int) string {
		if i == len(f.fields) {
			return t.Strong.Render("Start")
		}
		field := f.fields[i]
		value, note := finding.Visible(field.Value), field.Hint
		if at := f.choiceAt(i); at >= 0 {
			note = cmp.Or(f.choices[i][at].Meaning, note)
		}
		if value == "" {
			value = t.Muted.Render("–")
		}
		return widget.Cut(t.Muted.Render(widget.Pad(field.Label, labels))+"  "+widget.Pad(value, values)+"  "+t.Muted.Render(finding.Visible(note)), m.width-4)
	})
	if f.margin() == 0 {
		return rows
	}
	lines := append([]string{widget.Cut(" "+f.analysis.Form.Purpose, m.width), ""}, rows...)
	if request, err := f.analysis.Form.Request(f.values()); err == nil {
		lines = append(append(lines, ""), widget.Hang("   ", request.CommandLine(), t.Muted, m.width-1)...)
	}
	return lines
}
