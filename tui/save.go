package tui

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/paths"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

const sessionExtension = ".ulp"

var errNoName = errors.New("type a file name, or press Esc")

// askToSave asks where to save the session. Saved, if set, is called once that has begun.
func (m *model) askToSave(saved func() tea.Cmd) tea.Cmd {
	if len(m.tabs)+len(m.marks) == 0 {
		return m.say("There is nothing to save yet. o opens files.")
	}
	embed := &widget.Option{Label: "embed the inputs" + m.inputsSize(), On: m.embed}
	prompt := &widget.Prompt{Label: "Save session", Option: embed, Complete: paths.Complete, Suggested: true}
	prompt.Submit = func(text string) (tea.Cmd, error) {
		path := strings.TrimSpace(text)
		if path == "" {
			return nil, errNoName
		}
		if filepath.Ext(path) == "" && !strings.HasSuffix(path, "/") {
			path += sessionExtension
		}
		m.embed = embed.On
		cmd := tea.Batch(m.recordGrowth(m.tabs...), m.save(path))
		if saved != nil {
			cmd = tea.Batch(cmd, saved())
		}
		return cmd, nil
	}
	name := m.sessionName()
	if name == "" {
		name = m.defaultStem() + sessionExtension
	}
	return m.ask(prompt.Open(name))
}

func (m *model) save(name string) tea.Cmd {
	m.say("Saving " + name + "…")
	store, path, done := m.hub.store, paths.ExpandHome(name), "Saved "+name
	return m.write(func(ctx context.Context) error {
		before, existed := store.Path(), sessions.IsSession(path)
		err := store.SaveAs(ctx, path)
		if existed && store.Path() != before {
			done = "Added to the session " + name
		}
		return err
	}, func(err error) tea.Cmd {
		if err != nil {
			return m.complainOf(err)
		}
		if !m.embed {
			return m.say(done + ". Results and notes now go there as they are made.")
		}
		m.say(done + ". Embedding the inputs…")
		return m.embedInputs(m.tabs, func(err error) tea.Cmd {
			if err != nil {
				return m.complain(done + ", but: " + err.Error())
			}
			return m.say(done + ", with the inputs.")
		})
	})
}

// embedInputs stores the inputs of the tabs' results in the session's file.
func (m *model) embedInputs(tabs []*tab, then func(error) tea.Cmd) tea.Cmd {
	hub := m.hub
	var steps []func(context.Context) error
	for _, t := range tabs {
		if t.result == nil {
			continue
		}
		id, found, inputs := t.entry.ID, t.result.finding, t.result.inputs
		if found == t.entry.Finding || t.followed {
			steps = append(steps, func(ctx context.Context) error { return hub.store.EmbedStored(ctx, id) })
		} else {
			steps = append(steps, func(ctx context.Context) error { return hub.store.Embed(ctx, id, inputs) })
		}
	}
	return m.writeAside(func(ctx context.Context) error {
		var problems []string
		for _, step := range steps {
			if err := step(ctx); err != nil {
				problems = append(problems, err.Error())
			}
		}
		if problems == nil {
			return nil
		}
		return errors.New(strings.Join(problems, "; "))
	}, then)
}

// inputsSize is " (194 MB)", or empty if no input's size is known yet.
func (m *model) inputsSize() string {
	var total int64
	seen := map[finding.Input]bool{}
	for _, t := range m.tabs {
		for _, in := range t.current().Inputs {
			if !seen[in] {
				seen[in], total = true, total+in.Size
			}
		}
	}
	if total == 0 {
		return ""
	}
	return " (" + byteSize(total) + ")"
}

// sessionName is the session's file, relative to the current folder if it lies in it.
func (m *model) sessionName() string { return m.nameOf(m.hub.store.Path()) }

// defaultStem names files after the session, or else the open tab's inputs: "gnu-vs-intel".
func (m *model) defaultStem() string {
	if name := m.sessionName(); name != "" {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	if m.tab() == nil {
		return "session"
	}
	names := m.tab().request.Inputs
	stems := make([]string, len(names))
	for i, name := range names {
		stems[i] = stemOf(name)
	}
	if len(stems) == 2 && stems[0] == stems[1] { // gnu/out.log and intel/out.log
		if a, b := stemOf(filepath.Dir(names[0])), stemOf(filepath.Dir(names[1])); a != b {
			stems = []string{a, b}
		} else {
			stems = stems[:1]
		}
	}
	if len(stems) == 0 || len(stems) > 2 {
		return stemOf(m.tab().request.Kind)
	}
	return strings.Join(stems, "-vs-")
}

// stemOf is a file's name without its folder, its extension, or anything awkward in a shell.
func stemOf(name string) string {
	stem := shortName(name)
	stem = strings.TrimSuffix(strings.TrimSuffix(stem, ".gz"), ".zst")
	words := strings.FieldsFunc(strings.TrimSuffix(stem, filepath.Ext(stem)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	if len(words) == 0 {
		return "input"
	}
	letters := []rune(strings.Join(words, "-"))
	return string(letters[:min(len(letters), 40)])
}
