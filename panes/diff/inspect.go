package diff

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/bits"
)

// inspector shows the bits of the number under the cursor, in place of the lines.
type inspector struct {
	*bits.Inspector
	place finding.Place
}

func (p *pane) inspect(format string) {
	r, pair := p.lines.current()
	p.inspector = &inspector{place: r.place(pair), Inspector: bits.New(bits.Subject{
		Title:  placeName(r.label(pair), r.sides[0].Number, r.sides[1].Number),
		Values: []string{r.Pairs[pair].PlainA, r.Pairs[pair].PlainB},
		Format: format,
	})}
}

// followCursor keeps the inspector on the cursor's number, and closes it where there is none.
func (p *pane) followCursor() {
	if p.inspector == nil {
		return
	}
	if r, pair := p.lines.current(); pair < 0 {
		p.inspector = nil
	} else if r.place(pair) != p.inspector.place {
		p.inspect(p.inspector.Format())
	}
}

func (p *pane) actOnInspector(input tea.Msg) {
	pressed, _ := input.(tea.KeyPressMsg)
	if way, ok := direction(pressed, p.keys.Next, p.keys.Previous); ok {
		p.nextFailure(way)
	} else if !p.inspector.Update(input) && key.Matches(pressed, p.keys.Back, p.keys.Inspect) {
		p.inspector = nil
	}
}

func (p *pane) inspectorHelp() panes.Help {
	help := p.inspector.Help()
	sought := soughtName(p.sought())
	help.Hints = append(help.Hints, p.keys.Back, panes.Legend("e", "next "+sought))
	help.Groups = append(help.Groups, panes.KeyGroup{Title: "Find", Bindings: []key.Binding{
		panes.Legend("e E", "next, previous "+sought), panes.Legend("Esc ⏎", "back to the lines"),
	}})
	return help
}
