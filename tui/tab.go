package tui

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/job"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// task is a request and the open inputs that it runs on. Its request has no
// kind until bare inputs have been recognised.
type task struct {
	request finding.Request
	inputs  *input.Set // nil for a stored finding that hasn't been revived
	origin
}

// result is a finished run, or a stored finding.
type result struct {
	task
	finding *finding.Finding
	source  any
	// restarts counts how often followed inputs have been replaced.
	restarts int
}

// tab is one finding of the session, or the run that will make it.
type tab struct {
	// entry has the tab's ID. Its other fields are set for a finding from a session's file.
	entry sessions.Entry
	// own is set once a run of this workbench has taken the stored finding's place.
	own bool
	// recorded says that the session has an entry for the tab.
	recorded bool

	// task is what was asked for last, and result what was found last.
	task
	result *result
	// stopped says why the last run gave no result.
	stopped *finding.Finding

	run      *job.Job[runState] // the last run, even if it has ended
	running  bool
	afresh   bool // whether that run reads the inputs as they are now
	progress engine.Progress

	// following is set while the tab keeps up with growing inputs. Followed says that the
	// result came from there, and not from the open inputs, and grown that the session lacks it.
	following       *job.Job[result]
	followed, grown bool
	// outgrown is the finding that the session has, while the tab's has only grown out of it.
	outgrown *finding.Finding

	watch watching
	// cameFrom is the tab whose pair C opened in this one, and unfit the kinds that can't read that pair.
	cameFrom *tab
	unfit    []string
	// demo says that the start screen opened the tab as a part of the demo, whose failures don't count.
	demo bool

	revival *job.Job[revival] // nil until a stored finding is first shown
	revived job.Status[revival]

	// pane is nil until the tab is first shown.
	pane      panes.Pane
	closePane context.CancelFunc
	// paneKind is the kind of request that the pane was made for.
	paneKind string
	size     panes.SizeMsg
	// verdictLines only grows at one screen width, so that the pane stays put.
	verdictLines int
	// page scrolls the details that stand in for a pane with nothing to show.
	page widget.Pager
}

// paneMsg is the result of one of a pane's commands.
type paneMsg struct {
	tab  *tab
	pane panes.Pane
	msg  tea.Msg
}

// send gives messages to the tab's pane, if it has one yet.
func (t *tab) send(msgs ...tea.Msg) tea.Cmd {
	if t.pane == nil {
		return nil
	}
	cmds := make([]tea.Cmd, len(msgs))
	for i, msg := range msgs {
		cmds[i] = t.addressed(t.pane.Update(msg))
	}
	return tea.Batch(cmds...)
}

// addressed makes a command's result come back to this pane alone.
func (t *tab) addressed(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	reply := paneMsg{tab: t, pane: t.pane}
	return func() tea.Msg {
		if err := job.Guard(func() error { reply.msg = cmd(); return nil }); err != nil {
			reply.msg = panes.NoticeMsg{Text: err.Error(), Problem: true}
		}
		return reply
	}
}

// showResult gives the pane the last result.
func (t *tab) showResult() tea.Cmd {
	if t.result == nil {
		return nil
	}
	return t.send(panes.SourceMsg{Source: t.result.source}, panes.FindingMsg{Finding: t.result.finding})
}

// current is the finding that the tab stands for now. It is never an earlier
// result while a later run is unfinished or in trouble.
func (t *tab) current() *finding.Finding {
	switch {
	case t.running:
		return unfinished(t.request, "The run had not finished, so there is no verdict.")
	case t.stopped != nil:
		return t.stopped
	default:
		return t.result.finding
	}
}

func unfinished(request finding.Request, why string) *finding.Finding {
	return &finding.Finding{Kind: request.Kind, Verdict: finding.Inconclusive, Headline: why, Request: request}
}

// front is the pane if it has anything to show, and otherwise nil.
func (t *tab) front() panes.Pane {
	if t.result == nil && t.stopped != nil && (t.stopped.Verdict == finding.Trouble || !t.own) {
		return nil
	}
	return t.pane
}

// mostNamed is how many inputs are named on one line. More are counted.
const mostNamed = 3

// subject names the inputs briefly, each folder once: "melt/a.log, b.log".
func (t *tab) subject() string {
	if n := len(t.request.Inputs); n > mostNamed {
		return finding.Plural(int64(n), "input")
	}
	names, last := make([]string, len(t.request.Inputs)), "."
	for i, name := range t.request.Inputs {
		names[i] = shortName(name)
		folder := filepath.Dir(name)
		if folder != last && names[i] == filepath.Base(name) {
			names[i] = filepath.Base(folder) + "/" + names[i]
		}
		last = folder
	}
	return finding.Visible(strings.Join(names, ", "))
}

// shortName is an input's name without its folder, or a word where that would say nothing.
func shortName(name string) string {
	switch {
	case name == "-":
		return "stdin"
	case strings.HasPrefix(name, "/dev/fd/"), strings.HasPrefix(name, "/proc/self/fd/"):
		return "pipe"
	default:
		return filepath.Base(name)
	}
}

func (m *model) title(t *tab) string {
	return widget.Cut(finding.Visible(cmp.Or(m.hub.analysis(t.request.Kind).Title, "Open")), 16)
}

// tab is the open tab, or nil if there is none.
func (m *model) tab() *tab {
	if len(m.tabs) == 0 {
		return nil
	}
	return m.tabs[m.active]
}

// front is the pane on the screen, or nil.
func (m *model) front() panes.Pane {
	if m.tab() == nil {
		return nil
	}
	return m.tab().front()
}

// switchTo opens the tab at index, if there is one.
func (m *model) switchTo(index int) {
	if index >= 0 && index < len(m.tabs) {
		m.active, m.overlay = index, nil
	}
}

// ensurePane makes the tab's pane, once its kind is known. Panes are made when
// first shown, so that a session of hundreds of findings opens at once.
func (m *model) ensurePane(t *tab) tea.Cmd {
	if t.pane != nil || t.result == nil && (t.request.Kind == "" || t.unplanned) {
		return nil
	}
	newPane := m.hub.analysis(t.request.Kind).NewPane
	if newPane == nil {
		newPane = newReportPane
	}
	var ctx context.Context
	ctx, t.closePane = context.WithCancel(m.ctx)
	t.pane = newPane(panes.Setup{Context: ctx, Request: t.request, Theme: m.theme, CanRerun: m.hub.role == owner, CanReadCode: m.hub.role == owner})
	t.size, t.paneKind = m.paneSize(t), t.request.Kind
	cmds := []tea.Cmd{t.send(t.size, panes.MarksMsg{Marks: m.marksIn(t)})}
	switch {
	case t.running:
		cmds = append(cmds, t.send(panes.StartMsg{Request: t.request}))
		if source := t.run.Status().State.source; source != nil {
			cmds = append(cmds, t.send(panes.SourceMsg{Source: source}))
		}
	case t.result == nil:
		cmds = append(cmds, t.send(panes.StopMsg{}))
	default:
		cmds = append(cmds, t.showResult())
	}
	if state := m.cursor.Panes[t.entry.ID]; state != nil {
		cmds = append(cmds, t.send(panes.RestoreMsg{State: state}))
	}
	return tea.Batch(append(cmds, m.startRevival(t))...)
}
