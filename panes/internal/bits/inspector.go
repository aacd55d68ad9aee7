// Package bits is the bit inspector: one or two values as sign, exponent and
// fraction, with their exact values, neighbours and distance in each format.
package bits

import (
	"slices"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/engine/ieee"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
	"github.com/ulpscope/ulpscope/panes/theme"
)

// Subject is what an [Inspector] shows.
type Subject struct {
	// Title says where the values are from. It may be users' text.
	Title string
	// Values are one or two numbers, in the syntax of C.
	Values []string
	// Format is the one to show first. If it is empty, the digits suggest one.
	Format string
	// Patterns reads 0x3f800000 as bits, and not as a whole number.
	Patterns bool
	// Computed says that Values only name float64 results. How their digits would round is then
	// of no interest, and would be taken for the rounding of the operation that made them.
	Computed bool
}

// Inspector is the widget. Its owner gives it messages and a size.
type Inspector struct {
	title    string
	computed bool
	figures  floatinfo.Figures
	err      error
	keys     panes.Keys
	// shown indexes figures.Formats.
	shown int
	// top is the first row on screen, of those under the tabs.
	top int
	// last is what the latest View drew, to which clicks and steps refer.
	last struct {
		tabs             []tab
		tabsRow          int
		height, overflow int
	}
}

// New makes an inspector. If a value can't be read, it shows why.
func New(subject Subject) *Inspector {
	n := &Inspector{title: subject.Title, computed: subject.Computed, keys: panes.CommonKeys()}
	values := subject.Values
	if subject.Computed {
		values = exactly(values)
	}
	n.figures, n.err = floatinfo.Inspect(floatinfo.Options{Values: values, As: subject.Format, NoPatterns: !subject.Patterns})
	if subject.Computed {
		n.figures.Values = subject.Values
	}
	n.Show(n.figures.Format.String())
	return n
}

// exactly respells each number as the float64 that it stands for, with nothing left to round.
func exactly(values []string) []string {
	exact := slices.Clone(values)
	for i, text := range values {
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			exact[i] = strconv.FormatFloat(x, 'x', -1, 64)
		}
	}
	return exact
}

// Format is the short name of the format on screen.
func (n *Inspector) Format() string {
	if n.err != nil {
		return ""
	}
	return n.figures.Formats[n.shown].Format.String()
}

// Show switches to the format of that short name, if there is one.
func (n *Inspector) Show(format string) {
	if i := slices.IndexFunc(n.figures.Formats, func(v floatinfo.View) bool { return v.Format.String() == format }); i >= 0 {
		n.shown = i
	}
}

// Update takes the keys and mouse events that switch the format or scroll, and reports whether msg was one.
func (n *Inspector) Update(msg tea.Msg) (used bool) {
	if rows, ok := list.Step(msg, &n.keys, n.last.height); ok {
		n.top = max(0, min(n.top+min(rows, n.last.overflow), n.last.overflow))
		return true
	}
	count := len(ieee.Formats())
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		switch {
		case key.Matches(msg, n.keys.Right, n.keys.View):
			n.shown = (n.shown + 1) % count
			return true
		case key.Matches(msg, n.keys.Left):
			n.shown = (n.shown + count - 1) % count
			return true
		}
	case tea.MouseClickMsg:
		for _, t := range n.last.tabs {
			if msg.Y == n.last.tabsRow && t.start <= msg.X && msg.X < t.end {
				n.shown = t.index
				return true
			}
		}
	}
	return false
}

// View draws exactly height lines, none wider than width.
func (n *Inspector) View(width, height int, th theme.Theme) string {
	pens := styled.PensOf(th)
	if n.err != nil {
		return styled.Screen(styled.Wrap(pens.Fail, n.err.Error(), width), width, height)
	}
	c := canvas{pens: &pens, figures: n.figures, view: n.figures.Formats[n.shown], width: width, computed: n.computed}
	head, tabs := c.head(n.title, height)
	room := height - len(head)
	body := c.body(room)
	n.last.tabs, n.last.tabsRow = tabs, len(head)-1
	n.last.height, n.last.overflow = room, max(0, len(body)-max(room, 1))
	n.top = min(n.top, n.last.overflow)
	body = body[n.top:]
	if n.top < n.last.overflow && room > 0 {
		body[room-1] = c.withMoreBelow(body[room-1])
	}
	return styled.Screen(append(head, body...), width, height)
}

// Help lists the inspector's keys. Its owner adds the one that closes it.
func (n *Inspector) Help() panes.Help {
	format := panes.Legend("h l", "format")
	hints := []key.Binding{format}
	if n.last.overflow > 0 {
		hints = append(hints, panes.Legend("j k", "scroll"))
	}
	return panes.Help{Hints: hints, Groups: []panes.KeyGroup{{Title: "Bits", Bindings: []key.Binding{
		panes.Legend("h l v", "previous, next format"),
		panes.Legend("j k", "scroll"),
		panes.Legend("^", "a bit that differs"),
		panes.Legend("ULP", "the step between neighbours"),
	}}}}
}

// Text is the values in the format on screen, a line each, for copying.
func (n *Inspector) Text() string {
	if n.err != nil {
		return ""
	}
	view := n.figures.Formats[n.shown]
	var lines []string
	for i, s := range view.Stored {
		lines = append(lines, finding.Visible(n.figures.Values[i])+" in "+view.Format.LongName()+" is "+s.Bits+" = "+floatinfo.Decimal(s.Value))
	}
	if distance := view.Distance(); distance != "" {
		lines = append(lines, distance)
	}
	return strings.Join(lines, "\n")
}
