package folders

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

// inFolder gives a place within a file its address among all the files: the key starts with the quoted name.
func inFolder(name string, place finding.Place) finding.Place {
	place.Key, place.Label = strconv.Quote(name)+place.Key, strings.TrimSuffix(name+": "+place.Label, ": ")
	return place
}

// inFile undoes inFolder.
func inFile(place finding.Place) (name string, own finding.Place, ok bool) {
	quoted, err := strconv.QuotedPrefix(place.Key)
	if err != nil {
		return "", place, false
	}
	name, err = strconv.Unquote(quoted)
	place.Key, place.Label = place.Key[len(quoted):], strings.TrimPrefix(strings.TrimPrefix(place.Label, name), ": ")
	return name, place, err == nil
}

// marksIn are the marks on a file and within it, with its own pane's places.
func (p *pane) marksIn(file string) []sessions.Mark {
	var own []sessions.Mark
	for _, mark := range p.marks {
		if name, place, ok := inFile(mark.Place); ok && name == file {
			mark.Place = place
			own = append(own, mark)
		}
	}
	return own
}

func (p *pane) tellMarks() tea.Cmd {
	if p.inside == nil {
		return nil
	}
	return p.inside.tell(panes.MarksMsg{Marks: p.marksIn(p.inside.name)})
}

// Selection implements [panes.Pane].
func (p *pane) Selection() panes.Selection {
	file := p.current()
	if file == nil || p.view == summaryView {
		return panes.Selection{}
	}
	s := panes.Selection{Text: file.Name}
	if p.inside != nil {
		if s = p.inside.pane.Selection(); s.Text == "" {
			s.Text = file.Headline
		}
	}
	s.Place = inFolder(file.Name, s.Place)
	return s
}

func (p *pane) goTo(marked finding.Place) tea.Cmd {
	name, place, ok := inFile(marked)
	if !ok {
		return nil
	}
	if !p.reveal(name) {
		return panes.Notify(name + " is not among the files.")
	}
	p.view = filesView
	if place.Line == 0 && place.Key == "" {
		p.leave()
		return nil
	}
	var opened tea.Cmd
	if p.inside == nil || p.inside.name != name {
		opened = p.open()
	}
	return tea.Batch(opened, p.inside.tell(panes.GoToMsg{Place: place}))
}

// state is what a session keeps of the pane.
type state struct {
	View   view   `json:"view"`
	Filter filter `json:"filter"`
	File   string `json:"file,omitempty"`
	// Inside says that the file is open, and Pane is then its pane's own state.
	Inside bool            `json:"inside,omitempty"`
	Pane   json.RawMessage `json:"pane,omitempty"`
}

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage {
	s := state{View: p.view, Filter: p.filter}
	if file := p.current(); file != nil && p.moved {
		s.File = file.Name
	}
	if p.inside != nil {
		s.Inside, s.Pane = true, p.inside.pane.State()
	}
	encoded, _ := json.Marshal(s) // the pane's state is JSON already
	return encoded
}

func (p *pane) restore(encoded json.RawMessage) tea.Cmd {
	var s state
	if json.Unmarshal(encoded, &s) != nil {
		return nil
	}
	if slices.Contains(views, s.View) {
		p.view = s.View
	}
	if slices.Contains(filters, s.Filter) {
		p.filter = s.Filter
		p.setFiles(p.files)
	}
	if p.reveal(s.File) && s.Inside {
		p.restored = &s
	}
	return p.resume()
}

// resume opens the file that a session was left in. Without stored evidence that waits for
// the source, and is dropped if the user has gone elsewhere by then.
func (p *pane) resume() tea.Cmd {
	s, file := p.restored, p.current()
	if s == nil || file == nil || p.live == nil && file.Detail(p.finding) == nil {
		return nil
	}
	if p.restored = nil; file.Name != s.File || p.inside != nil || p.view != filesView {
		return nil
	}
	opened := p.open()
	return tea.Batch(opened, p.inside.tell(panes.RestoreMsg{State: s.Pane}))
}
