package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// unsavedRules are a tab's rules, of which some are not yet in the file at path.
type unsavedRules struct {
	*numdiff.Rules
	path string
}

func (m *model) unsavedRules() (all []unsavedRules) {
	for _, t := range m.tabs {
		// Those of a stored finding are safe in its session.
		if rules, path := numdiff.RulesOf(t.request); t.own && rules != nil && len(rules.Added) > 0 {
			all = append(all, unsavedRules{rules, path})
		}
	}
	return all
}

// askAboutRules offers to save rules before leaving for the session next, if any.
func (m *model) askAboutRules(all []unsavedRules, next string) tea.Cmd {
	var count int64
	var paths []string
	for _, rules := range all {
		if count += int64(len(rules.Added)); !slices.Contains(paths, rules.path) {
			paths = append(paths, rules.path)
		}
	}
	save := func() tea.Cmd {
		return tea.Batch(m.writeAside(func(ctx context.Context) error {
			for _, rules := range all {
				if _, err := rules.Save(ctx, rules.path); err != nil {
					return fmt.Errorf("can't save the rules: %w", err)
				}
			}
			return nil
		}, m.complainOf), m.leavePastRules(next))
	}
	return m.ask(&widget.Question{
		Text: finding.Visible(fmt.Sprintf("You have %s. Save to %s?", finding.Plural(count, "unsaved rule"), strings.Join(paths, " and "))),
		Answers: []widget.Answer{
			{Key: panes.Bind("s", "save", "s", "W"), Do: save},
			{Key: panes.Bind("d", "discard", "d", "ctrl+c"), Do: func() tea.Cmd { return m.leavePastRules(next) }},
			{Key: panes.Bind("Esc", "stay", "esc")},
		},
	})
}

func (m *model) leavePastRules(next string) tea.Cmd {
	m.leaving = leaving{waiting: true, next: next, pastRules: true}
	return m.leaveIfReady()
}
