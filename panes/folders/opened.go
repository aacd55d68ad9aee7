package folders

import (
	"bytes"
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	arrayspane "github.com/ulpscope/ulpscope/panes/arrays"
	"github.com/ulpscope/ulpscope/panes/diff"
	"github.com/ulpscope/ulpscope/panes/internal/press"
)

// newPanes has the pane for each kind of finding that a file may have.
var newPanes = map[string]func(panes.Setup) panes.Pane{numdiff.Kind: diff.New, arrays.Kind: arrayspane.New}

// opened is a file in its own pane.
type opened struct {
	name, kind string
	pane       panes.Pane
	// ctx ends when the file is left, which closes it.
	ctx   context.Context
	leave context.CancelFunc
	// from is the source of the latest reading, or nil for stored evidence.
	from *folders.Source
}

// fromFile is the result of a command of a file's pane.
type fromFile struct {
	file *opened
	msg  tea.Msg
}

// fileNews is a message for a file's pane from its reading, or the error that ended that.
type fileNews struct {
	file *opened
	from *folders.Source
	msg  tea.Msg
	err  error
	// more waits for the next.
	more tea.Cmd
}

// tell gives messages to the file's pane. O may be nil.
func (o *opened) tell(msgs ...tea.Msg) tea.Cmd {
	if o == nil {
		return nil
	}
	cmds := make([]tea.Cmd, len(msgs))
	for i, msg := range msgs {
		cmds[i] = o.addressed(o.pane.Update(msg))
	}
	return tea.Batch(cmds...)
}

func (o *opened) addressed(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg { return fromFile{o, cmd()} }
}

// receive hands a result back to the file's pane, and passes its wishes on to the workbench.
func (p *pane) receive(result fromFile) tea.Cmd {
	switch msg := result.msg.(type) {
	case nil:
	case tea.BatchMsg:
		cmds := make([]tea.Cmd, len(msg))
		for i, cmd := range msg {
			cmds[i] = result.file.addressed(cmd)
		}
		return tea.Batch(cmds...)
	case panes.RerunMsg: // the files share their tolerance and their rules
		if p.running && p.finding != nil && !bytes.Equal(p.setup.Request.Options, p.finding.Request.Options) {
			// The file's pane knows only the earlier options, so this would undo the change.
			return panes.Complain(errors.New("that was not done, since the last change is still being applied; try again in a moment"))
		}
		request, err := folders.Revise(p.setup.Request, msg.Request)
		if err != nil {
			return panes.Complain(err)
		}
		return panes.Rerun(request)
	case panes.NoticeMsg, panes.ChangeMsg:
		return func() tea.Msg { return msg }
	default:
		if result.file == p.inside {
			return p.inside.tell(msg)
		}
	}
	return nil
}

// read compares the file again for browsing, in the background.
func (o *opened) read(source *folders.Source, request finding.Request) tea.Cmd {
	const progressInterval = 100 * time.Millisecond
	o.from = source
	news := make(chan fileNews, 2)
	wait := func() tea.Msg {
		select {
		case next := <-news:
			return next
		case <-o.ctx.Done():
			return nil
		}
	}
	send := func(next fileNews) {
		next.file, next.from = o, source
		select {
		case news <- next:
		case <-o.ctx.Done():
		}
	}
	told := time.Now()
	run := func() {
		found, err := source.Open(o.ctx, o.name, engine.Env{
			Browse: func(rows any) { send(fileNews{msg: panes.SourceMsg{Source: rows}, more: wait}) },
			Progress: func(progress engine.Progress) {
				if len(news) == 0 && time.Since(told) >= progressInterval {
					told = time.Now()
					send(fileNews{msg: panes.ProgressMsg{Progress: progress}, more: wait})
				}
			},
		})
		send(fileNews{msg: panes.FindingMsg{Finding: found}, err: err})
	}
	return tea.Batch(o.tell(panes.StartMsg{Request: request}), func() tea.Msg {
		go run()
		return wait()
	})
}

func (p *pane) hear(news fileNews) tea.Cmd {
	switch {
	case news.file != p.inside || news.from != news.file.from:
		return news.more // so that the reading can end
	case news.err != nil:
		p.leave()
		return panes.Complain(news.err)
	}
	return tea.Batch(p.inside.tell(news.msg), news.more)
}

// open shows the cursor's file in its own pane: in full, or from its stored evidence.
func (p *pane) open() tea.Cmd {
	file := p.current()
	if file == nil {
		return nil
	}
	p.leave()
	p.moved = true
	var stored *finding.Finding
	var request finding.Request
	if p.live != nil {
		var err error
		if request, err = p.live.Request(file.Name); err != nil {
			return panes.Notify("There are no numbers to show. " + file.Headline)
		}
	} else if stored = file.Detail(p.finding); stored != nil {
		request = stored.Request
	}
	newPane := newPanes[request.Kind]
	if newPane == nil {
		return panes.Notify("The session stores the evidence of the worst files only, and none of this one.")
	}
	o := &opened{name: file.Name, kind: request.Kind}
	o.ctx, o.leave = context.WithCancel(p.setup.Context)
	setup := p.setup
	setup.Context, setup.Request = o.ctx, request
	o.pane, p.inside, p.view = newPane(setup), o, filesView
	first := tea.Batch(o.tell(p.insideSize()), p.tellMarks())
	if stored != nil {
		return tea.Batch(first, o.tell(panes.FindingMsg{Finding: stored}))
	}
	return tea.Batch(first, o.read(p.live, request))
}

// reload brings the open file up to date with a new source, or leaves it if that lacks it.
func (p *pane) reload() tea.Cmd {
	o := p.inside
	if o == nil || o.from == p.live {
		return nil
	}
	if p.live != nil {
		if request, err := p.live.Request(o.name); err == nil && request.Kind == o.kind {
			return o.read(p.live, request)
		}
	}
	p.leave()
	return nil
}

func (p *pane) leave() {
	if p.inside != nil {
		p.inside.leave()
		p.inside = nil
	}
}

// insideSize leaves a line for the rule of the file's pane.
func (p *pane) insideSize() panes.SizeMsg {
	return panes.SizeMsg{Width: p.width, Height: max(p.height-1, 1)}
}

// usesEscape reports whether the file's pane has something of its own to go back from.
func (o *opened) usesEscape() bool {
	nested, ok := o.pane.(interface{ CanGoBack() bool })
	return ok && nested.CanGoBack()
}

func (p *pane) actInside(input tea.Msg) tea.Cmd {
	k := &p.keys
	if click, ok := input.(tea.MouseClickMsg); ok {
		if click.Y < 0 {
			p.leave()
		}
		click.Y--
		return p.inside.tell(click)
	}
	switch way := press.Way(input, k.nextFile, k.previousFile); {
	case way != 0 && (p.cursor.Index+way < 0 || p.cursor.Index+way >= len(p.shown)):
		return panes.Notify("There are no more files that way.")
	case way != 0:
		p.cursor.Index += way
		return p.open()
	case press.Is(input, k.accept):
		return p.accept()
	case press.Is(input, k.list), press.Is(input, k.Back) && !p.inside.usesEscape():
		p.leave()
		return nil
	}
	return p.inside.tell(input)
}

// Busy implements [panes.Seeker].
func (p *pane) Busy() bool {
	if p.inside == nil {
		return false
	}
	seeker, ok := p.inside.pane.(panes.Seeker)
	return ok && seeker.Busy()
}
