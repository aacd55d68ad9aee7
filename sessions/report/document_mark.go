package report

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// pointOut picks out the row and the value at a mark's place in quoted, which was made from e.
func pointOut(quoted excerpt, e finding.Excerpt, place finding.Place) excerpt {
	rows := slices.DeleteFunc(slices.Clone(e.Rows), func(row finding.ExcerptRow) bool { return len(row.Lines) == 0 })
	for i, row := range rows {
		at := slices.IndexFunc(row.Lines, func(l finding.Line) bool { return l.Input == place.Input && l.Number == place.Line })
		if at < 0 || place.Line <= 0 {
			continue
		}
		marked := &quoted.Rows[i]
		marked.Pointed, marked.Remark = true, joinGiven(": ", "◆ marked", marked.Remark)
		if span := slices.IndexFunc(validSpans(row.Lines[at]), func(s finding.Span) bool { return s.Column == place.Column }); span >= 0 && place.Column > 0 {
			for _, l := range marked.Lines {
				l.pointAt(span)
			}
		}
		break
	}
	return quoted
}

// pointAt leaves one of the line's values highlighted: its differing digits, or else all of it.
func (l line) pointAt(value int) {
	for i, p := range l.Pieces {
		if !p.Value {
			continue
		}
		switch {
		case value != 0:
			p.Before, p.Marked, p.After = p.String(), "", ""
		case p.Marked == "":
			p.Before, p.Marked, p.After = "", p.String(), ""
		}
		p.Pointed = value == 0
		l.Pieces[i] = p
		value--
	}
}
