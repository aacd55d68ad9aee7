package page

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// ViewRule names the views, with the open one picked out, and then as much as
// fits of what qualifies it, the most pressing first.
func ViewRule[V ~string](pens *styled.Pens, views []V, open V, status []string, width int) string {
	var names styled.Line
	for _, v := range views {
		pen := pens.Muted
		if v == open {
			pen = pens.Accent + pens.Selected
		}
		names = names.Add(pen, " "+string(v)+" ")
	}
	if names.Width()+2 > width {
		names = styled.Text(pens.Key, " "+string(open)+" ")
	}
	var aside styled.Line
	for _, part := range status {
		if aside.Width() > 0 {
			part = " · " + part
		}
		if longer := aside.Add(pens.Muted, part); longer.Width() <= width-names.Width()-5 {
			aside = longer
		}
	}
	rest := styled.Rule(pens.Rule, styled.Line{}, aside, width-names.Width()-1)
	return styled.Text(pens.Rule, "─").Join(names, rest).Slice(0, width).String()
}

// ClickView deals with the clicks that mean the same in every view, and reports whether input
// was one. A click on a name in a [ViewRule] of that width opens the view. Other buttons do nothing.
func ClickView[V ~string](input tea.Msg, views []V, width int, open func(V)) bool {
	click, clicked := input.(tea.MouseClickMsg)
	if !clicked || click.Button != tea.MouseLeft || click.Y >= 0 {
		return clicked && click.Button != tea.MouseLeft
	}
	if v, ok := viewAt(views, click.X, width); ok {
		open(v)
	}
	return true
}

func viewAt[V ~string](views []V, x, width int) (V, bool) {
	end, found := 1, V("")
	for _, v := range views {
		if end += len(v) + 2; found == "" && x < end {
			found = v
		}
	}
	return found, found != "" && end < width
}

// Turn is the choice that is by places after current, going round: a view, say, or a filter.
func Turn[T comparable](choices []T, current T, by int) T {
	return choices[(max(slices.Index(choices, current), 0)+by+len(choices))%len(choices)]
}
