package diff

import (
	"math"
	"regexp"
	"sort"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes/internal/styled"
)

// window is the rows around the cursor, as they are shown.
type window struct {
	rows           []row
	atStart, atEnd bool
	// around is the row that was asked for, and total the source's length at the time.
	around, total int64
}

// row is a row of the source, measured while no key was waiting for it.
type row struct {
	numdiff.Row
	sides [2]side
	// same is whether one line can stand for both.
	same bool
	// worst is the pair that does most harm, or -1.
	worst int
}

// side is one file's line. Its text is safe, and its spans lie within it.
type side struct {
	finding.Line
	// width leaves out trailing blanks.
	width int
	// extents are the cells of each span.
	extents []extent
	matches [][]int
}

// extent is the cells from start up to end.
type extent struct{ start, end int }

// nearness is 0 for a cell within e, and falls with the distance from it.
func (e extent) nearness(cell int) float64 { return -float64(max(e.start-cell, cell-(e.end-1), 0)) }

func newWindow(from numdiff.Window, pattern *regexp.Regexp) window {
	w := window{atStart: from.AtStart, atEnd: from.AtEnd, rows: make([]row, len(from.Rows))}
	for i, r := range from.Rows {
		w.rows[i] = newRow(r, pattern)
	}
	return w
}

func newRow(from numdiff.Row, pattern *regexp.Regexp) row {
	r := row{Row: from, sides: [2]side{newSide(from.A, pattern), newSide(from.B, pattern)}}
	a, b := &r.sides[0], &r.sides[1]
	r.Pairs = r.Pairs[:min(len(r.Pairs), len(a.Spans), len(b.Spans))]
	r.same = r.Kind == numdiff.Paired && r.Status == finding.Neutral &&
		strings.Join(strings.Fields(a.Text), " ") == strings.Join(strings.Fields(b.Text), " ")
	r.worst = r.best(r.harm)
	return r
}

func newSide(line finding.Line, pattern *regexp.Regexp) side {
	s := side{Line: finding.Line{Input: line.Input, Number: line.Number}}
	var text strings.Builder
	done, cell := 0, 0
	copyTo := func(end int) {
		end = min(max(end, done), len(line.Text))
		piece := finding.Visible(line.Text[done:end])
		text.WriteString(piece)
		done, cell = end, cell+styled.Width(piece)
	}
	for _, span := range line.Spans {
		copyTo(span.Start)
		start, startCell := text.Len(), cell
		copyTo(span.End)
		span.Start, span.End = start, text.Len()
		s.Spans, s.extents = append(s.Spans, span), append(s.extents, extent{startCell, cell})
	}
	copyTo(len(strings.TrimRight(line.Text, " \r")))
	s.Text, s.width = text.String(), cell
	if pattern != nil {
		s.matches = pattern.FindAllStringIndex(s.Text, -1)
	}
	return s
}

// find is the position of the row that holds index, or of the nearest.
func (w *window) find(index int64) int {
	return max(sort.Search(len(w.rows), func(i int) bool { return w.rows[i].Index > index })-1, 0)
}

func (w *window) holds(index int64) bool {
	if len(w.rows) == 0 {
		return false
	}
	r := &w.rows[w.find(index)]
	return r.Index <= index && index < r.Index+r.Count
}

// hidden is whether r stands for rows that are not shown.
func (r *row) hidden() bool { return r.Kind == numdiff.Folded || r.Kind == numdiff.NotStored }

// lead is the side whose line names the row: a, unless only b has one.
func (r *row) lead() int {
	if r.sides[0].Number == 0 && r.sides[1].Number != 0 {
		return 1
	}
	return 0
}

func (r *row) status(pair int) finding.Status { return r.sides[0].Spans[pair].Status }

// curious is whether a pair is equal in a way that deserves a remark, as 0 and -0 are.
func (r *row) curious(pair int) bool {
	return r.status(pair) == finding.Neutral && r.Pairs[pair].Remark != ""
}

func (r *row) label(pair int) string { return r.sides[0].Spans[pair].Label }

// best is the pair with the highest score, the first of equals, or -1 if there are no numbers.
func (r *row) best(score func(pair int) float64) int {
	best, highest := -1, 0.0
	for i := range r.Pairs {
		if s := score(i); best < 0 || s > highest {
			best, highest = i, s
		}
	}
	return best
}

// harm ranks pairs: failing before tolerated before equal, then by relative error.
func (r *row) harm(pair int) float64 {
	const decades = 400 // more than a float64 has on either side of 1
	size := math.Log10(float64(r.Pairs[pair].Rel))
	if math.IsNaN(size) {
		size = decades
	}
	return float64(severity(r.status(pair))*4*decades) + min(max(size, -decades), decades) + decades
}

// pairAt is the pair that place means: the one at its column, or else the worst with its label, or else the worst.
func (r *row) pairAt(place finding.Place) int {
	if place.Column > 0 {
		spans := r.sides[min(max(place.Input, 0), 1)].Spans
		return r.best(func(i int) float64 { return -float64(distance(spans[i].Column, place.Column)) })
	}
	labelled := r.best(func(i int) float64 {
		if r.label(i) != place.Label {
			return -1
		}
		return r.harm(i)
	})
	if labelled >= 0 && place.Label != "" && r.label(labelled) == place.Label {
		return labelled
	}
	return r.worst
}

// place is where a pair is, or with -1 the whole line.
func (r *row) place(pair int) finding.Place {
	place := finding.Place{Input: r.lead(), Line: r.sides[r.lead()].Number}
	if pair >= 0 {
		place.Column, place.Label = r.sides[0].Spans[pair].Column, r.label(pair)
	}
	return place
}

func distance(a, b int) int { return max(a-b, b-a) }
