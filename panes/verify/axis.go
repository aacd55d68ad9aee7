package verify

import (
	"encoding/json"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/parity"
	"github.com/ulpscope/ulpscope/engine/probe"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/engine/verify"
	"github.com/ulpscope/ulpscope/panes"
	paritypane "github.com/ulpscope/ulpscope/panes/parity"
	trajectorypane "github.com/ulpscope/ulpscope/panes/trajectory"
	"github.com/ulpscope/ulpscope/sessions"
)

// keySeparator stands between an axis's kind and the key that its own pane gave a place.
const keySeparator = "/"

// axis is one part of the standard, and the pane that shows it.
type axis struct {
	kind, title, question string
	newPane               func(panes.Setup) panes.Pane

	finding *finding.Finding
	// pane is nil until the axis is first opened. It then gets restored, if there is any.
	pane     panes.Pane
	restored json.RawMessage
}

func newAxes() []*axis {
	return []*axis{
		{kind: probe.Kind, title: "Probe", question: "Does one leapfrog step from one state agree?", newPane: newProbePane},
		{kind: verify.DeterminismKind, title: "Determinism", question: "Does a repeated run give the same bits?", newPane: newEvidencePane},
		{kind: trajectory.Kind, title: "Trajectory", question: "Where do chains from one seed part?", newPane: trajectorypane.New},
		{kind: parity.Kind, title: "Parity", question: "Do independent chains find one posterior?", newPane: paritypane.New},
	}
}

func (a *axis) hasResult() bool { return a.finding != nil && a.finding.Verdict != finding.Trouble }

// axisMsg is the result of a command of an axis's pane.
type axisMsg struct {
	axis *axis
	msg  tea.Msg
}

// tell gives messages to the axis's pane, if it has one yet.
func (a *axis) tell(msgs ...tea.Msg) tea.Cmd {
	if a.pane == nil {
		return nil
	}
	cmds := make([]tea.Cmd, len(msgs))
	for i, msg := range msgs {
		cmds[i] = a.addressed(a.pane.Update(msg))
	}
	return tea.Batch(cmds...)
}

// addressed makes a command's result come back to this axis, open or not.
func (a *axis) addressed(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		msg := cmd()
		if _, forWorkbench := msg.(panes.NoticeMsg); forWorkbench || msg == nil {
			return msg
		}
		return axisMsg{a, msg}
	}
}

func (a *axis) deliver(msg tea.Msg) tea.Cmd {
	batch, ok := msg.(tea.BatchMsg)
	if !ok {
		return a.tell(msg)
	}
	cmds := make([]tea.Cmd, len(batch))
	for i, cmd := range batch {
		cmds[i] = a.addressed(cmd)
	}
	return tea.Batch(cmds...)
}

// sourceMsg has the part of a verification's live source that is for this axis.
func (a *axis) sourceMsg(source any) panes.SourceMsg {
	live, ok := source.(*verify.Source)
	switch {
	case ok && a.kind == trajectory.Kind:
		return panes.SourceMsg{Source: live}
	case ok && a.kind == parity.Kind:
		return panes.SourceMsg{Source: live.Parity()}
	}
	return panes.SourceMsg{}
}

func (a *axis) keyOf(own string) string { return a.kind + keySeparator + own }

// marksMsg has the marks within this axis, under its pane's own keys.
func (a *axis) marksMsg(marks []sessions.Mark) panes.MarksMsg {
	var own []sessions.Mark
	for _, mark := range marks {
		if key, ok := strings.CutPrefix(mark.Place.Key, a.keyOf("")); ok {
			mark.Place.Key = key
			own = append(own, mark)
		}
	}
	return panes.MarksMsg{Marks: own}
}

// state is what a session keeps of the pane.
type state struct {
	Axis   string                     `json:"axis"`
	Inside bool                       `json:"inside,omitempty"`
	Panes  map[string]json.RawMessage `json:"panes,omitempty"`
}

// State implements [panes.Pane].
func (p *pane) State() json.RawMessage {
	if !p.moved {
		return nil
	}
	s := state{Axis: p.axes[p.cursor].kind, Inside: p.inside, Panes: map[string]json.RawMessage{}}
	for _, a := range p.axes {
		own := a.restored
		if a.pane != nil {
			own = a.pane.State()
		}
		if own != nil {
			s.Panes[a.kind] = own
		}
	}
	encoded, _ := json.Marshal(s) // the panes' states are JSON already
	return encoded
}

func (p *pane) restore(encoded json.RawMessage) tea.Cmd {
	var s state
	if json.Unmarshal(encoded, &s) != nil {
		return nil
	}
	var cmd tea.Cmd
	for i, a := range p.axes {
		if a.restored = s.Panes[a.kind]; a.kind == s.Axis {
			if p.cursor, p.moved = i, true; s.Inside && a.hasResult() {
				cmd = p.enter(i)
			}
		}
	}
	return cmd
}
