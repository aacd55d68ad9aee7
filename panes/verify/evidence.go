package verify

import (
	"encoding/json"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/page"
	"github.com/ulpscope/ulpscope/panes/internal/press"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// evidencePane shows an axis that has only a headline and evidence.
type evidencePane struct {
	frame
	reader page.Reader
}

func newEvidencePane(setup panes.Setup) panes.Pane { return &evidencePane{frame: newFrame(setup)} }

// Update implements [panes.Pane].
func (p *evidencePane) Update(msg tea.Msg) tea.Cmd {
	if p.update(msg) && p.finding != nil {
		width := p.width - 2
		headline := page.Hang(page.Verdict(&p.pens, p.finding.Verdict).Space(1), styled.Plain, p.finding.Headline, min(width, page.ProseWidth))
		p.reader.Lines = page.Indent(page.Paragraphs(headline, page.Evidence(&p.pens, p.finding.Evidence, width)), 1)
	}
	if restore, ok := msg.(panes.RestoreMsg); ok {
		_ = json.Unmarshal(restore.State, &p.reader.Top) // any other state leaves it at the top
	}
	if press.Is(msg, p.keys.Back) {
		p.search.Pattern = nil
	}
	p.reader.Clamp(p.height)
	p.reader.Scroll(msg, &p.keys, p.height)
	notice, _ := p.search.Act(msg, &p.keys, func(way int, fresh bool) bool { return p.reader.Find(p.search.Pattern, way, fresh, p.height) })
	return notify(notice)
}

// View implements [panes.Pane].
func (p *evidencePane) View() string {
	return p.screen(p.reader.Draw(&p.pens, p.search.Pattern, p.width, p.height))
}

// Help implements [panes.Pane].
func (p *evidencePane) Help() panes.Help {
	return panes.Help{
		Hints:  []key.Binding{panes.Legend("j k", "scroll"), p.keys.Search},
		Groups: []panes.KeyGroup{p.keys.Movement(), {Title: "Find", Bindings: []key.Binding{panes.Legend("/ n N", "search, next, previous")}}},
	}
}

// Selection implements [panes.Pane].
func (p *evidencePane) Selection() panes.Selection {
	return panes.Selection{Text: page.Plain(p.reader.Lines)}
}

// State implements [panes.Pane].
func (p *evidencePane) State() json.RawMessage {
	encoded, _ := json.Marshal(p.reader.Top) // an integer always encodes
	return encoded
}
