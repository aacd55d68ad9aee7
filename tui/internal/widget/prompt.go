package widget

import (
	"errors"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// maxAnswer bounds what can be typed or pasted, in characters. More is refused, never cut.
const maxAnswer = 100_000

// Prompt is a dialog that takes one line of text.
type Prompt struct {
	Label string
	// Hint is shown above the text, until an error or completions take its place.
	Hint string
	// Submit acts on the answer. If it fails, the prompt stays open.
	Submit func(text string) (tea.Cmd, error)
	// Complete, if set, answers Tab. It may read the disk: it is called in a command.
	Complete func(text string) (longer string, choices []string)
	// Option, if set, is a switch that goes with the answer.
	Option *Option
	// Suggested says that the initial text is only a suggestion: typing replaces it, and editing keeps it.
	Suggested bool
	// Rescue says that the text is worth submitting even if the screen is lost.
	Rescue bool

	input   textinput.Model
	problem error
	choices []string
	// completing is set while Complete is at work. Keys typed meanwhile wait in held.
	completing bool
	held       []tea.Msg
}

// Option is a switch that ctrl+t turns on and off.
type Option struct {
	Label string
	On    bool
}

// CompletedMsg carries the result of a prompt's Complete back to its Update.
type CompletedMsg struct {
	prompt  *Prompt
	text    string
	choices []string
}

// Open returns the prompt, ready for typing after the initial text.
func (p *Prompt) Open(initial string) *Prompt {
	p.input = textinput.New()
	p.input.SetVirtualCursor(false) // it blinks, and an idle screen must send nothing
	// This key reads the clipboard of the machine that we run on, which is not an SSH guest's.
	p.input.KeyMap.Paste = key.Binding{}
	p.input.Focus()
	p.input.SetValue(initial)
	return p
}

// Text is what has been typed so far.
func (p *Prompt) Text() string { return p.input.Value() }

// Update implements [Dialog].
func (p *Prompt) Update(msg tea.Msg) (tea.Cmd, bool) {
	if completed, ok := msg.(CompletedMsg); ok {
		return p.completed(completed)
	}
	pressed, isKey := msg.(tea.KeyPressMsg)
	if isKey && dismisses(pressed) {
		return nil, true
	}
	if p.completing {
		p.held = append(p.held, msg)
		return nil, false
	}
	p.problem, p.choices = nil, nil
	switch {
	case isKey && pressed.String() == "enter":
		cmd, err := p.Submit(p.Text())
		p.problem = err
		return cmd, err == nil
	case isKey && pressed.String() == "tab" && p.Complete != nil:
		p.completing, p.Suggested = true, false
		text := p.Text()
		return func() tea.Msg {
			longer, choices := p.Complete(text)
			return CompletedMsg{prompt: p, text: longer, choices: choices}
		}, false
	case isKey && pressed.String() == "ctrl+t" && p.Option != nil:
		p.Option.On = !p.Option.On
	case p.overflows(msg):
		p.problem = errors.New("that was not added, since the text would be over " + finding.Plural(maxAnswer, "character"))
	default:
		if p.Suggested && (!isKey || pressed.Text != "") {
			p.input.Reset()
		}
		p.Suggested = false
		p.input, _ = p.input.Update(msg) // its commands only blink and paste
	}
	return nil, false
}

func (p *Prompt) overflows(msg tea.Msg) bool {
	pressed, _ := msg.(tea.KeyPressMsg)
	pasted, _ := msg.(tea.PasteMsg)
	added := utf8.RuneCountInString(pressed.Text + pasted.Content)
	return added > 0 && added+utf8.RuneCountInString(p.Text()) > maxAnswer
}

func (p *Prompt) completed(msg CompletedMsg) (tea.Cmd, bool) {
	if msg.prompt != p {
		return nil, false
	}
	p.input.SetValue(msg.text)
	p.input.CursorEnd()
	held := p.held
	p.choices, p.completing, p.held = msg.choices, false, nil
	var cmds []tea.Cmd
	for _, typed := range held {
		cmd, closed := p.Update(typed)
		if cmds = append(cmds, cmd); closed {
			return tea.Batch(cmds...), true
		}
	}
	return tea.Batch(cmds...), false
}

// View implements [Dialog].
func (p *Prompt) View(t theme.Theme, width, height int) []string {
	var above []string
	switch {
	case p.problem != nil:
		above = Hang(" "+t.Trouble.Render(theme.TroubleGlyph)+" ", p.problem.Error(), t.Fail, width-1)
	case p.choices != nil:
		above = Hang(" ", strings.Join(p.choices[:min(len(p.choices), 200)], "  "), t.Muted, width-1)
	case p.Hint != "":
		above = Hang(" ", p.Hint, t.Muted, width-1)
	}
	var own []string
	if p.Option != nil && height > 1 {
		box := "[ ] "
		if p.Option.On {
			box = "[x] "
		}
		own = append(own, Cut(" "+t.Key.Render("^t")+" "+box+p.Option.Label, width))
	}
	own = append(own, p.line(t, width))
	return append(Head(above, min(3, height-len(own)), width), own...)
}

// line draws the label and the part of the text around the cursor.
func (p *Prompt) line(t theme.Theme, width int) string {
	label := " " + t.Key.Render(Cut(finding.Visible(p.Label), width/2)+":") + " "
	text, at := append([]rune(p.Text()), ' '), p.input.Position()
	before := finding.Visible(string(text[:at]))
	cursor := finding.Visible(string(text[at]))
	room := width - Width(label) - Width(cursor) - 1
	if excess := Width(before) - room; excess > 0 {
		// One cell is for the ellipsis, and one for a wide character on the cut, which is kept.
		before = ansi.TruncateLeft(before, excess+2, theme.Ellipsis)
	}
	if p.Suggested {
		before = t.Muted.Render(before)
	}
	after := strings.TrimRight(finding.Visible(string(text[at+1:])), " ")
	return Cut(label+before+t.Selected.Render(cursor)+after, width)
}
