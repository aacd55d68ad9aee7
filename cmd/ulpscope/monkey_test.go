//go:build unix && !race

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/tui"
)

var monkeySeeds = flag.Uint64("monkey.seeds", 1, "how many seeds TestRandomUseOfTheWorkbench gives each scene")

// TestRandomUseOfTheWorkbench drives the real table of analyses through the real shell.
// A seed fixes what is typed, though not when the background work reports.
func TestRandomUseOfTheWorkbench(t *testing.T) {
	// With no ssh, editor or Vulkan driver to be found, no key can start one.
	for _, name := range []string{"PATH", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"} {
		t.Setenv(name, t.TempDir())
	}
	for i, scene := range monkeyScenes(t) {
		for seed := range *monkeySeeds {
			t.Run(fmt.Sprintf("%s/%d", scene.name, seed), func(t *testing.T) {
				m := &monkey{t: t, script: randomScript(rand.New(rand.NewPCG(seed, uint64(i))), scene.gestures)}
				m.enter(scene.files)
				if err := scene.open(m); errors.Is(err, tea.ErrProgramPanic) || !m.ended.Load() {
					t.Errorf("the workbench ended after %d gestures: %v", m.made.Load(), err)
				}
			})
		}
	}
}

// gesture is a few events that go together.
type gesture struct {
	events []tea.Msg
	// hasty says that the next one doesn't wait for the background work.
	hasty bool
}

func randomScript(random *rand.Rand, length int) []gesture {
	const hostile = "宽\x1b]0;title\a\x1b[2J\r\n\u202e\xff"
	// No path may be typed that leaves the folder or names a host. So ctrl+u takes back a slash or
	// colon that lands in a prompt, and ctrl+e keeps the cursor at the end of a suggested name.
	keys := strings.Fields(`j j j k k l l h down up right left,ctrl+e home,ctrl+e end g G G pgup pgdown ctrl+d ctrl+u space
		e e E n N f f F v v v v v V enter enter enter enter esc esc esc backspace H L $ ^ + - = z Z 0 . { } b c d p u w y
		A A,y I O R S W ] ] ] ] [ tab 1 9 T T,G,enter m ' i ? M,M r C B B,G,enter ctrl+o ctrl+r ctrl+t ctrl+c q s,enter x,enter`)
	prompts := strings.Fields("/,ctrl+u /,ctrl+u :,ctrl+u :,ctrl+u t t t p a o s x +")
	answers := []string{
		"", "0", "1", "7", "-1", "b3", "2, 1", "99999999999999999999", "9223372036854775807", "1e-9", "1e308", "0.5", "NaN", "inf", "rel 1e-3", "ulps 4",
		"n^2", "mu=1", "x", "宽", "step", "a.log b.log", "r.md", "r.txt", hostile, strings.Repeat("long ", 200),
	}
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	width, height := 80, 24
	script := make([]gesture, length)
	for i := range script {
		g, at := &script[i], tea.Mouse{X: random.IntN(width), Y: random.IntN(height), Button: tea.MouseLeft}
		switch g.hasty = random.IntN(4) == 0; random.IntN(20) {
		case 0:
			width, height = 20+random.IntN(1+random.IntN(200)), 5+random.IntN(1+random.IntN(60))
			g.events = []tea.Msg{tea.WindowSizeMsg{Width: width, Height: height}}
		case 1:
			size := []tea.WindowSizeMsg{{Width: 20, Height: 5}, {Width: 20, Height: 40}, {Width: 160, Height: 5}, {Width: 80, Height: 24}}[random.IntN(4)]
			width, height, g.events = size.Width, size.Height, []tea.Msg{size}
		case 2, 3:
			g.events = slices.Repeat([]tea.Msg{tea.MouseClickMsg(at)}, 1+random.IntN(2))
		case 4:
			at.Button = tea.MouseWheelUp + tea.MouseButton(random.IntN(4))
			g.events = []tea.Msg{tea.MouseWheelMsg(at)}
		case 5, 6:
			g.events = slices.Concat(presses(pick(prompts)), []tea.Msg{tea.PasteMsg{Content: pick(answers)}}, presses(pick([]string{"enter", "enter,esc", "tab,enter,esc"})))
		default:
			g.events = presses(pick(keys))
		}
	}
	return script
}

// presses are the keys of a list such as "j,ctrl+d,enter".
func presses(names string) (events []tea.Msg) {
	named := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace, "space": tea.KeySpace,
		"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
		"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	}
	for name := range strings.SplitSeq(names, ",") {
		pressed := tea.KeyPressMsg{Code: rune(name[0]), Text: name}
		if code, ok := named[name]; ok {
			pressed = tea.KeyPressMsg{Code: code}
		} else if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
			pressed = tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
		}
		events = append(events, pressed)
	}
	return events
}

// monkey plays a script on one workbench, and checks each frame.
type monkey struct {
	t      *testing.T
	script []gesture

	made, running, heard atomic.Int64
	begun, ended         atomic.Bool
	size                 tea.WindowSizeMsg
	// unplayed is a program that can't be sent anything until its first message shows that it runs.
	unplayed *tea.Program
	// frame is the last one checked.
	frame string
}

type (
	// idleMsg is taken only once the message before it has been dealt with.
	idleMsg struct{}
	endMsg  struct{}
)

// enter moves into a copy of files, which lies deeper in a temporary folder than the script could climb in the file picker.
func (m *monkey) enter(files string) {
	depth := 1
	for _, g := range m.script {
		for _, event := range g.events {
			if _, click := event.(tea.MouseClickMsg); click || slices.Contains(presses("h,left,backspace,enter"), event) {
				depth++
			}
		}
	}
	folder := filepath.Join(m.t.TempDir(), strings.Repeat("d/", depth))
	noErrors(m.t, os.CopyFS(folder, os.DirFS(files)))
	m.t.Chdir(folder)
	m.t.Setenv("HOME", folder)
	m.t.Setenv("XDG_STATE_HOME", filepath.Join(folder, ".state"))
}

// analyses are the program's own, with their runs counted. The workbench would turn a panic in one into trouble.
func (m *monkey) analyses() []panes.Analysis {
	table := analyses()
	for i, analysis := range table {
		table[i].Run = func(ctx context.Context, request finding.Request, env engine.Env) (_ *finding.Finding, err error) {
			m.running.Add(1)
			defer m.running.Add(-1)
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%s panicked: %v\n%s", request.Kind, cause, debug.Stack())
					m.t.Error(err)
				}
			}()
			return analysis.Run(ctx, briefly(request), env)
		}
	}
	return table
}

func (m *monkey) own(options tui.Options) error {
	options.Analyses, options.Terminal, options.Stderr = m.analyses(), m.terminal(), io.Discard
	options.Demo = func(inputs *input.Set) ([]finding.Request, error) { return demoRequests(inputs) }
	_, err := tui.Run(m.t.Context(), options)
	return err
}

func (m *monkey) visit(session string) error {
	hub, err := tui.NewHub(m.t.Context(), tui.HubOptions{Analyses: m.analyses(), Session: session})
	if err != nil {
		return err
	}
	_, err = tea.NewProgram(hub.Guest(m.t.Context(), "guest"), m.terminal()...).Run()
	return errors.Join(err, hub.Close())
}

func (m *monkey) terminal() []tea.ProgramOption {
	return []tea.ProgramOption{
		tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithFilter(m.filter),
		tea.WithWindowSize(80, 24), tea.WithColorProfile(colorprofile.ANSI256),
		func(program *tea.Program) { m.unplayed = program },
	}
}

func (m *monkey) play(program *tea.Program) {
	defer program.Send(endMsg{})
	if m.begun.Swap(true) { // the script ended on its way to another session
		return
	}
	for _, g := range m.script {
		for _, event := range g.events {
			program.Send(event)
		}
		m.made.Add(1)
		for heard := int64(-1); !g.hasty && (heard != m.heard.Load() || m.running.Load() > 0); {
			heard = m.heard.Load()
			time.Sleep(50 * time.Microsecond)
			program.Send(idleMsg{})
		}
	}
}

// filter sees each message before the workbench does, and so the frame that the last one left.
func (m *monkey) filter(model tea.Model, msg tea.Msg) tea.Msg {
	if m.unplayed != nil {
		go m.play(m.unplayed)
		m.unplayed = nil
	}
	switch msg.(type) {
	case idleMsg, tea.QuitMsg:
		return nil
	case tea.BatchMsg:
		return msg
	}
	m.heard.Add(1)
	m.check(model.View().Content)
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size, m.frame = msg, ""
	case endMsg:
		m.ended.Store(true)
		return tea.QuitMsg{}
	}
	return msg
}

var styling = regexp.MustCompile("\x1b\\[[0-9;:]*m")

func (m *monkey) check(frame string) {
	if frame == m.frame || m.size.Width == 0 || m.t.Failed() {
		return
	}
	m.frame = frame
	text := styling.ReplaceAllString(frame, "")
	lines := strings.Split(text, "\n")
	var fault string
	switch {
	case len(lines) > m.size.Height:
		fault = "too many lines"
	case slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > m.size.Width }):
		fault = "a line is too wide"
	case slices.ContainsFunc(lines, func(line string) bool { return finding.Visible(line) != line }):
		fault = "a line is not plain text"
	case strings.Contains(text, "ulpscope has a "):
		fault = "background work panicked"
	case strings.Contains(text, "%!"):
		fault = "a format doesn't fit its arguments"
	default:
		return
	}
	m.t.Errorf("after %d gestures, at %d×%d, %s:\n%s", m.made.Load(), m.size.Width, m.size.Height, fault, strings.ReplaceAll(fmt.Sprintf("%q", lines), `" "`, "\n"))
}
