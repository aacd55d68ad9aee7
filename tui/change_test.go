package tui

import (
	"context"
	"errors"
	"os"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
)

func removal() tea.Msg {
	return panes.ChangeMsg{Question: "Delete a.log?", Verb: "delete", Do: func(context.Context) (tea.Msg, error) {
		return nil, errors.Join(os.Remove("a.log"), errors.New("it is gone"))
	}}
}

func TestOnlyTheOwnersYesChangesFiles(t *testing.T) {
	l := newLab(t)
	l.saved(false)
	hub, err := NewHub(t.Context(), HubOptions{Analyses: l.analyses(), Session: "s.ulp"})
	l.must(err)
	defer func() { l.must(hub.Close()) }()
	(&screen{lab: l}).attach(hub.Guest(t.Context(), "guest")).wish(removal).expect("Guests can't change files").press("y").settle()
	s := l.run(request("")).await("differ").settle()
	s.wish(removal).expect("Delete a.log?").press("enter", "n").settle()
	l.read("a.log")
	s.wish(removal).press("y").await("it is gone")
}

func TestTroubleWithOneCaseKeepsThePane(t *testing.T) {
	l := newLab(t)
	l.store(&finding.Finding{
		Kind: "same", Verdict: finding.Trouble, Headline: "One file can't be read.", Request: request(""),
		Evidence: finding.Evidence{CasesIn: "files"},
	})
	l.resume().expect("One file can't be read.", "source=").expectVerdict(finding.Trouble)
}
