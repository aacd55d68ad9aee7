// Package tui is the workbench: tabs of findings, each shown by its analysis's
// pane, with marks, sessions and reports. [Run] puts it on the user's own
// terminal, and a [Hub] shares a session with guests on theirs.
//
// Nothing on the keyboard's loop waits. Runs are background jobs, and writes go
// through one queue, which outlives the screen so that a hang-up loses no note.
package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/sessions"
)

// frameRate is twice Bubble Tea's usual one, at which a key may wait 16 ms just for its frame.
const frameRate = 120

// Options say what the workbench opens with. With nothing to open, it shows the start screen.
type Options struct {
	Analyses []panes.Analysis
	// Requests each get a tab, and run in the background.
	Requests []finding.Request
	// Open names the inputs of one more tab, whose analysis is recognised from their content.
	Open []string
	// Inputs, if set, is where Requests and Open are read. It needs Keep, and the caller closes it.
	Inputs *input.Set
	// Replan, if set, builds a lone request again for a rerun, from its rules and folders as they are then.
	Replan panes.Planner
	// Folders are those that the user named, which Requests may have replaced with the files in them.
	Folders []string
	// Watch reruns each new tab when its inputs change.
	Watch bool
	// Demo, if set, provides the demo's inputs and gives its requests, for the start screen. It must not wait.
	Demo func(*input.Set) ([]finding.Request, error)
	// Session is the file to resume. With Requests or Open, it is the file that
	// their findings are added to, and need not exist.
	Session string
	// Store, if set, is resumed in place of the file Session, which then only names it. Run closes it.
	Store *sessions.Store
	// Embed stores each new finding's inputs in Session.
	Embed bool
	// Reports are written on quitting.
	Reports []string
	// Stdin is what "-" reads; nil is os.Stdin. Keys then come from the terminal itself.
	Stdin io.Reader
	// Stderr is told of notes left unsaved; nil is os.Stderr.
	Stderr io.Writer
	// Terminal goes to Bubble Tea, to put the workbench on another screen than the process's own.
	Terminal []tea.ProgramOption
}

func (o Options) resumes() bool { return o.Session != "" && len(o.Requests)+len(o.Open) == 0 }

// Run shows the workbench until the user quits, or a signal or ctx ends it.
// The verdict is the worst of the tabs', where a run that didn't finish is
// inconclusive, and so is a damaged session. Findings that were in a session
// that Options only adds to don't count.
func Run(ctx context.Context, options Options) (finding.Verdict, error) {
	// The signals stay caught until the notes are safe.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// An analysis has a worker for each core. Without a spare thread, each step
	// from a key to its frame would wait out one of their 10 ms time slices.
	threads := runtime.GOMAXPROCS(0)
	runtime.GOMAXPROCS(threads + 1)
	defer runtime.GOMAXPROCS(threads)
	return run(ctx, options)
}

func run(ctx context.Context, options Options) (finding.Verdict, error) {
	if options.Stderr == nil {
		options.Stderr = os.Stderr
	}
	var verdicts []finding.Verdict
	for {
		m, err := show(ctx, options)
		if m != nil {
			verdicts = append(verdicts, m.verdicts()...)
			err = errors.Join(err, m.finish())
		}
		if err != nil {
			return finding.Trouble, err
		}
		if m == nil || m.leaving.next == "" {
			if m != nil && len(verdicts) == 0 && options.Session == "" { // the start screen judges nothing
				return finding.Pass, nil
			}
			return finding.Worst(verdicts...), nil
		}
		options = Options{Analyses: options.Analyses, Demo: options.Demo, Session: m.leaving.next, Stderr: options.Stderr, Terminal: options.Terminal}
	}
}

// show runs one session's workbench. It is nil if the session was never opened.
func show(ctx context.Context, options Options) (*model, error) {
	screen, closeScreen := context.WithCancel(ctx)
	defer closeScreen()
	first := &opening{ctx: screen, options: options}
	own := []tea.ProgramOption{tea.WithContext(screen), tea.WithoutSignalHandler(), tea.WithFPS(frameRate)}
	_, err := tea.NewProgram(first, slices.Concat(options.Terminal, own)...).Run()
	if ctx.Err() != nil {
		err = fmt.Errorf("the workbench was stopped: %w", context.Cause(ctx))
	}
	return first.workbench, cmp.Or(first.err, err)
}

func newOwner(ctx context.Context, store *sessions.Store, options Options) *model {
	author := cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"), os.Getenv("USERNAME"))
	m := newModel(ctx, newHub(ctx, options.Analyses, store, owner), author)
	m.options, m.embed = options, options.Embed && options.Session != ""
	m.folder, _ = os.Getwd() // without it, names are shown in full
	return m
}

// begin starts what the owner's options ask for.
func (m *model) begin() tea.Cmd {
	if m.hub.role != owner {
		return nil
	}
	options, store := m.options, m.hub.store
	requests := slices.Clone(options.Requests)
	if len(options.Open) > 0 {
		requests = append(requests, finding.Request{Inputs: options.Open})
	}
	cmds := []tea.Cmd{m.offerRecovery()}
	for _, request := range requests {
		cmds = append(cmds, m.addRun(task{request: request, inputs: options.Inputs, origin: origin{plan: options.Replan, named: options.Folders}}))
	}
	if options.Session != "" && !options.resumes() {
		cmds = append(cmds, m.write(func(ctx context.Context) error { return store.SaveAs(ctx, options.Session) }, m.complainOf))
	}
	return tea.Batch(cmds...)
}

// offerRecovery points to the notes that an earlier workbench left unsaved.
func (m *model) offerRecovery() tea.Cmd {
	ctx := m.ctx
	return inBackground(func() []sessions.Recovery { return sessions.Recoverable(ctx) }, func(left []sessions.Recovery) tea.Cmd {
		if m.recoverable = left; m.home != nil {
			m.home.layOut()
		}
		if len(left) > 0 && m.notice.Text == "" && !m.atStart() {
			return m.mention("Notes from an earlier run were never saved. o then ⏎ opens them.")
		}
		return nil
	})
}
