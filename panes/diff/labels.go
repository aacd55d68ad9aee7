package diff

import (
	"strings"

	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// minHeightForLabels is the lowest pane that can spare a line for a table's headings.
const minHeightForLabels = 15

func (p *pane) showsLabels() bool {
	return p.view == linesView && p.lines.typical.headed && p.height >= minHeightForLabels
}

// fromHeading is whether a pair's label was found above its line: it is not in the line, and not a position.
func (r *row) fromHeading(pair int) bool {
	label := r.label(pair)
	return label != "" && !strings.HasPrefix(label, "column ") && !strings.Contains(label, " #") && !strings.Contains(r.sides[0].Text, label)
}

// isHeaded goes by the last number, since the first may be named by a word that starts the row.
func (r *row) isHeaded() bool { return len(r.Pairs) > 1 && r.fromHeading(len(r.Pairs)-1) }

// followLabels takes the labels of the cursor's row. They stay as they are while
// they still stand over its numbers, so that a step sends no new heading.
func (p *pane) followLabels() {
	l := &p.lines
	switch r, _ := l.current(); {
	case r == nil || !p.showsLabels() || r.hidden():
	case !r.isHeaded():
		l.headed = nil
	case l.headed == nil || !l.headed.heads(r):
		kept := *r
		l.headed = &kept
	}
}

func (r *row) heads(other *row) bool {
	if len(r.Pairs) != len(other.Pairs) {
		return false
	}
	for i := range r.Pairs {
		for side := range r.sides {
			own, theirs := r.sides[side].extents[i], other.sides[side].extents[i]
			if r.label(i) != other.label(i) || own.end <= theirs.start || theirs.end <= own.start {
				return false
			}
		}
	}
	return true
}

func (p *pane) drawLabels(layout layout) styled.Line {
	var line styled.Line
	if p.lines.headed == nil || !p.showsLabels() {
		return line
	}
	line = line.Space(layout.textStart(0)).Join(p.labelsOver(0, layout.text))
	if layout.stacked {
		return line
	}
	return line.Add(p.rowPens().Rule, divider).Space(layout.number + 1).Join(p.labelsOver(1, layout.text))
}

// labelsOver ends each label where its number ends, and cuts one that would reach the number before.
func (p *pane) labelsOver(side, width int) styled.Line {
	r, offset := p.lines.headed, p.lines.offsets[side]
	var line styled.Line
	for i, e := range r.sides[side].extents[:len(r.Pairs)] {
		end := min(e.end-offset, width)
		room := end - line.Width() - min(line.Width(), 1)
		if room < 1 || e.start >= offset+width || !r.fromHeading(i) {
			continue
		}
		label := styled.Text(p.rowPens().Muted, r.label(i)).Cut(room)
		line = line.Space(end - line.Width() - label.Width()).Join(label)
	}
	return line.Fit(width)
}
