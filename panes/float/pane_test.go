package float

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/panes"
)

func open(request finding.Request) panes.Pane {
	p := New(panes.Setup{Request: request})
	p.Update(panes.SizeMsg{Width: 80, Height: 19})
	return p
}

func TestTheFormatIsCopiedSavedAndRestored(t *testing.T) {
	request, err := floatinfo.NewRequest(floatinfo.Options{Values: []string{"0x3f800000"}})
	if err != nil {
		t.Fatal(err)
	}
	p := open(request)
	p.Update(tea.KeyPressMsg{Code: 'h', Text: "h"})
	if got, want := p.Selection().Text, "0x3f800000 in bfloat16 is 0x3f80 = 1"; got != want {
		t.Errorf("the selection is %q, want %q", got, want)
	}
	resumed := open(request)
	resumed.Update(panes.RestoreMsg{State: []byte(`{"format": 7}`)})
	resumed.Update(panes.RestoreMsg{State: p.State()})
	if resumed.View() != p.View() {
		t.Errorf("resumed as:\n%s\nwant:\n%s", resumed.View(), p.View())
	}
}

func TestADamagedRequestShowsAnError(t *testing.T) {
	if view := open(finding.Request{Options: []byte("[")}).View(); !strings.Contains(view, "one value or two") {
		t.Errorf("got:\n%s", view)
	}
}
