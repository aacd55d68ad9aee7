package tui

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes/theme"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

// segment is a piece of the tab bar, and the tab that a click on it opens.
type segment struct {
	text string
	tab  int
}

func (m *model) tabBar() string {
	var bar strings.Builder
	for _, s := range m.segments() {
		bar.WriteString(s.text)
	}
	if len(m.tabs) == 0 {
		bar.WriteString(" " + m.theme.Strong.Render("ulpscope"))
	}
	return widget.Spread(bar.String(), m.badges(m.width-widget.Width(bar.String())-1), m.width)
}

func (m *model) tabAt(x int) int {
	for _, s := range m.segments() {
		if x -= widget.Width(s.text); x < 0 {
			return s.tab
		}
	}
	return -1
}

// segments are the page of tabs that holds the open one, with a count of those on either side.
func (m *model) segments() []segment {
	const roomForBadges, roomForCounts = 24, 12
	room := m.width - min(roomForBadges, m.width/4)
	if m.allTabsFit() {
		room = m.width + roomForCounts
	}
	var page []segment
	used := 0
	for i, t := range m.tabs {
		// The width is worked out unstyled, since there may be hundreds to pass over.
		label := " " + strconv.Itoa(i+1) + " " + m.title(t) + " "
		width := widget.Width(label) + len("x  ")
		fits := used+width <= room-roomForCounts || i == len(m.tabs)-1 && used+width <= room-roomForCounts/2
		if !fits && i > m.active {
			break
		}
		if !fits {
			page, used = nil, 0
		}
		page, used = append(page, segment{text: label, tab: i}), used+width
	}
	for i, s := range page {
		glyph := m.glyph(m.tabs[s.tab])
		page[i].text = m.theme.Muted.Render(s.text) + glyph + "  "
		if s.tab == m.active {
			page[i].text = m.theme.Selected.Bold(true).Render(s.text+ansi.Strip(glyph)+" ") + " "
		}
	}
	if len(page) == 0 {
		return nil
	}
	if before := page[0].tab; before > 0 {
		page = append([]segment{{m.theme.Muted.Render("‹" + strconv.Itoa(before) + " "), before - 1}}, page...)
	}
	if next := page[len(page)-1].tab + 1; next < len(m.tabs) {
		page = append(page, segment{m.theme.Muted.Render(" " + strconv.Itoa(len(m.tabs)-next) + "›"), next})
	}
	return page
}

// allTabsFit reports whether they do in the room of the inputs' names, with no badge to show.
func (m *model) allTabsFit() bool {
	const mostNumbered = 9
	if t := m.tab(); t == nil || t.watch.on || len(m.tabs) > mostNumbered || len(m.warnings)+len(m.marks) > 0 || m.hub.role != owner {
		return false
	}
	width := 0
	for _, t := range m.tabs {
		width += len(" 1 ") + widget.Width(m.title(t)) + len(" x  ")
	}
	return width <= m.width
}

// badges say what is true of the whole session, the most important first, and then name it.
func (m *model) badges(room int) string {
	var all []string
	if len(m.warnings) > 0 {
		all = append(all, m.theme.Inconclusive.Render(theme.TroubleGlyph+" "+finding.Plural(int64(len(m.warnings)), "warning")))
	}
	path := m.hub.store.Path()
	if count := strconv.Itoa(len(m.marks)); len(m.marks) > 0 {
		if path == "" && m.markWrites > 0 || m.markWrites == 0 && m.hub.store.Unsaved() {
			count += " unsaved"
		}
		all = append(all, m.theme.Mark.Render(theme.MarkGlyph+" "+count))
	}
	if t := m.tab(); t != nil && t.watch.on {
		all = append(all, m.theme.Accent.Render("watching"))
	}
	if role := map[role]string{guest: "guest", reader: "read-only"}[m.hub.role]; role != "" {
		all = append(all, m.theme.Accent.Render(role))
	}
	line := ""
	for _, badge := range all {
		if widget.Width(line+badge)+1 <= room {
			line += " " + badge + " "
		}
	}
	var names []string
	if t := m.tab(); t != nil && len(t.request.Inputs) > 0 {
		names = append(names, t.subject())
	}
	if path != "" {
		names = append(names, finding.Visible(filepath.Base(path)))
	}
	const shortestName = 8
	room -= widget.Width(line) + 2
	if len(names) == 2 && widget.Width(names[0]+names[1])+3 > room {
		names = names[1:]
	}
	if len(names) == 0 || room < shortestName {
		return strings.TrimPrefix(line, " ")
	}
	return line + " " + m.theme.Muted.Render(widget.Cut(strings.Join(names, " · "), room)) + " "
}
