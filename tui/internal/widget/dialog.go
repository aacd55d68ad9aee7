package widget

import (
	"math"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Dialog takes the keyboard and the foot of the screen until it is answered or dismissed.
type Dialog interface {
	// Update takes a key or pasted text.
	Update(msg tea.Msg) (cmd tea.Cmd, closed bool)
	// View draws at most height lines.
	View(t theme.Theme, width, height int) []string
}

// Question is a dialog that one key answers. Escape declines.
type Question struct {
	Text    string
	Answers []Answer
}

// Answer is one way to answer a [Question]. A nil Do just closes it.
type Answer struct {
	Key key.Binding
	Do  func() tea.Cmd
}

// Confirm asks whether to do something. Only y agrees, so that a stray Enter can't.
func Confirm(text, yes string, do func() tea.Cmd) *Question {
	return &Question{Text: text, Answers: []Answer{
		{Key: panes.Bind("y", yes, "y", "Y"), Do: do},
		{Key: panes.Bind("n", "no", "n", "N")},
	}}
}

// Update implements [Dialog].
func (q *Question) Update(msg tea.Msg) (tea.Cmd, bool) {
	pressed, ok := msg.(tea.KeyPressMsg)
	if !ok {
		return nil, false
	}
	at := slices.IndexFunc(q.Answers, func(a Answer) bool { return key.Matches(pressed, a.Key) })
	if at >= 0 && q.Answers[at].Do != nil {
		return q.Answers[at].Do(), true
	}
	return nil, at >= 0 || dismisses(pressed)
}

func dismisses(pressed tea.KeyPressMsg) bool {
	return pressed.String() == "esc" || pressed.String() == "ctrl+c"
}

// View implements [Dialog].
func (q *Question) View(t theme.Theme, width, height int) []string {
	// Every answer is shown, on as many lines as that takes.
	var answers []string
	for _, answer := range q.Answers {
		hint := Hints(t, []key.Binding{answer.Key}, math.MaxInt)
		if last := len(answers) - 1; last >= 0 && Width(answers[last])+2+Width(hint) <= width {
			answers[last] += "  " + hint
		} else {
			answers = append(answers, " "+hint)
		}
	}
	text := Head(Hang(" ", q.Text, t.Strong, width-1), max(1, height-len(answers)), width)
	lines := slices.Concat(text, answers)
	return lines[:min(len(lines), height)]
}
