// Package panetest stands in for the workbench in the tests of panes.
package panetest

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
)

// Pane is what a [Driver] drives.
type Pane interface {
	panes.Pane
	panes.Prompter
	panes.Ruler
}

// Driver sends a pane keys and reads its screen. It runs the pane's commands only when told to.
type Driver struct {
	// Pending are the commands that have yet to run.
	Pending []tea.Cmd
	// Notice is what the footer would show.
	Notice string
	// Rerun takes the pane's requests to run again.
	Rerun func(finding.Request)

	t    testing.TB
	pane Pane
	size panes.SizeMsg
}

// New gives a pane its size.
func New(t testing.TB, pane Pane, width, height int) *Driver {
	d := &Driver{t: t, pane: pane}
	d.Tell(panes.SizeMsg{Width: width, Height: height})
	return d
}

// Tell sends messages, and keeps the commands that come back.
func (d *Driver) Tell(msgs ...tea.Msg) {
	for _, msg := range msgs {
		if size, ok := msg.(panes.SizeMsg); ok {
			d.size = size
		}
		if cmd := d.pane.Update(msg); cmd != nil {
			d.Pending = append(d.Pending, cmd)
		}
	}
}

// Answer runs one pending command.
func (d *Driver) Answer(index int) {
	cmd := d.Pending[index]
	d.Pending = append(d.Pending[:index], d.Pending[index+1:]...)
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		d.Pending = append(d.Pending, msg...)
	case panes.NoticeMsg:
		d.Notice = msg.Text
	case panes.RerunMsg:
		d.Rerun(msg.Request)
	default:
		d.Tell(msg)
	}
}

// Flush runs commands until there are none.
func (d *Driver) Flush() {
	d.t.Helper()
	for steps := 0; len(d.Pending) > 0; steps++ {
		if steps > 5000 {
			d.t.Fatal("the pane never stops reading")
		}
		d.Answer(0)
	}
}

// TypeAhead sends keys without waiting for any answer. A word such as "/text"
// is a key and the answer to its prompt, with _ for a blank.
func (d *Driver) TypeAhead(words string) {
	d.t.Helper()
	for word := range strings.FieldsSeq(words) {
		prompt, ok := d.pane.Prompt(Key(word[:1]))
		if !ok {
			d.Tell(Key(word))
			continue
		}
		msg, err := prompt.Submit(strings.ReplaceAll(word[1:], "_", " "))
		if err != nil {
			d.Notice = err.Error()
		} else if msg != nil {
			d.Tell(msg)
		}
	}
}

// Press sends keys, each after the answers to the last.
func (d *Driver) Press(words string) {
	d.t.Helper()
	for word := range strings.FieldsSeq(words) {
		d.Notice = ""
		d.TypeAhead(word)
		d.Flush()
	}
}

// Key is the press of a key: "j", "enter", "ctrl+d".
func Key(name string) tea.KeyPressMsg {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown}
	if code, ok := named[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	}
	return tea.KeyPressMsg{Code: rune(name[0]), Text: name}
}

// Screen starts with the rule, which is line -1.
func (d *Driver) Screen() string { return ansi.Strip(d.pane.Rule(d.size.Width) + "\n" + d.pane.View()) }

// Shows requires texts on the screen.
func (d *Driver) Shows(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.Screen(), text) {
			d.t.Fatalf("the screen lacks %q:\n%s", text, d.Screen())
		}
	}
}

// Lacks requires that text is not on the screen.
func (d *Driver) Lacks(text string) {
	d.t.Helper()
	if strings.Contains(d.Screen(), text) {
		d.t.Fatalf("the screen has %q:\n%s", text, d.Screen())
	}
}

// Noticed requires text in the last notice.
func (d *Driver) Noticed(text string) {
	d.t.Helper()
	if !strings.Contains(d.Notice, text) {
		d.t.Fatalf("the notice is %q, want %q in it", d.Notice, text)
	}
}

// Find is the column and the line of the screen at which text first appears.
func (d *Driver) Find(text string) (x, y int) {
	d.t.Helper()
	d.Shows(text)
	before, _, _ := strings.Cut(d.Screen(), text)
	return ansi.StringWidth(before[strings.LastIndex(before, "\n")+1:]), strings.Count(before, "\n") - 1
}

// Click clicks on the first place where text is.
func (d *Driver) Click(text string) {
	d.t.Helper()
	x, y := d.Find(text)
	d.Tell(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
	d.Flush()
}

// Fits checks that the view has its size, and nothing in it but text and styles.
func (d *Driver) Fits() {
	d.t.Helper()
	lines := strings.Split(d.pane.View(), "\n")
	if len(lines) != d.size.Height {
		d.t.Fatalf("%d lines in a height of %d:\n%s", len(lines), d.size.Height, d.Screen())
	}
	for _, line := range append(lines, d.pane.Rule(d.size.Width)) {
		if text := styles.ReplaceAllString(line, ""); ansi.StringWidth(line) > d.size.Width || finding.Visible(text) != text {
			d.t.Fatalf("in a width of %d: %q", d.size.Width, line)
		}
	}
}

var styles = regexp.MustCompile("\x1b\\[[0-9;:]*m")

// MostBytes presses a key many times, and returns the most that a terminal was sent for one press.
func (d *Driver) MostBytes(key string, times int) int {
	var sent bytes.Buffer
	terminal := uv.NewTerminalRenderer(&sent, []string{"TERM=xterm-256color"})
	terminal.SetColorProfile(colorprofile.TrueColor)
	terminal.SetFullscreen(true)
	terminal.SetScrollOptim(true)
	terminal.Resize(d.size.Width, d.size.Height)
	screen := uv.NewScreenBuffer(d.size.Width, d.size.Height)
	most := 0
	for step := range times {
		d.Press(key)
		sent.Reset()
		screen.Clear()
		uv.NewStyledString(d.pane.View()).Draw(screen, screen.Bounds())
		terminal.Render(screen.RenderBuffer)
		if err := terminal.Flush(); err != nil {
			d.t.Fatal(err)
		}
		if step > 0 {
			most = max(most, sent.Len())
		}
	}
	return most
}
