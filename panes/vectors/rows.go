package vectors

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes/internal/list"
)

// lastLine is beyond the end of any file.
const lastLine = math.MaxInt64 / 2

// rows is the state of the view of one file's vectors.
type rows struct {
	filter testfloat.Filter
	// entries are the window around the cursor, which was read around that line.
	entries        []entry
	around         int64
	atStart, atEnd bool
	// loaded is whether the window has been read, and outdated asks for that again.
	loaded, outdated bool

	// line is where the cursor wants to be. It is on the first entry from there on.
	line   int64
	cursor list.Cursor
	// restored is a session's cursor. It holds until the first key, since the stored
	// rows may lack its line and give way to the inputs a moment later.
	restored *state
	// causes are those met in the rows so far.
	causes []string
}

// entry is a row, or a gap in the stored ones that starts at its Line.
type entry struct {
	testfloat.Row
	gap int64
}

// entry is the one under the cursor, or nil.
func (r *rows) entry() *entry {
	if len(r.entries) == 0 {
		return nil
	}
	return &r.entries[r.cursor.Index]
}

// row is the one under the cursor, or nil.
func (r *rows) row() *testfloat.Row {
	if e := r.entry(); e != nil && e.gap == 0 {
		return &e.Row
	}
	return nil
}

func (p *pane) setWindow(a answer) {
	r, f := &p.rows, p.file()
	if f == nil {
		return
	}
	r.filter, r.around, r.atStart, r.atEnd, r.loaded = a.filter, a.line, a.atStart, a.atEnd, true
	r.entries, p.problem = nil, nil
	// Where every failure is stored, a list of failures lacks nothing.
	gaps := !p.source.Complete(p.chosen) && (!r.filter.Failing || int64(len(f.Failures)) < f.Failed)
	next := f.FirstLine
	for i, row := range a.rows {
		if gaps && row.Line > next && (i > 0 || a.atStart) {
			r.entries = append(r.entries, entry{testfloat.Row{Line: next}, row.Line - next})
		}
		r.entries, next = append(r.entries, entry{Row: row}), row.Line+1
		r.meet(row.Cause)
	}
	if gaps && a.atEnd && f.LastLine >= next && next > 0 {
		r.entries = append(r.entries, entry{testfloat.Row{Line: next}, f.LastLine - next + 1})
	}
	y := r.cursor.Index - r.cursor.Top
	if r.restored != nil {
		y = min(max(r.restored.Y, 0), p.height)
	}
	index := sort.Search(len(r.entries), func(i int) bool { return r.entries[i].Line+max(r.entries[i].gap, 1) > r.line })
	r.cursor = list.Cursor{Index: max(min(index, len(r.entries)-1), 0), Top: index - y}
}

func (p *pane) arrangeRows() {
	r := &p.rows
	if !r.loaded && p.canRead() {
		r.outdated = false
		p.travel(atLine(r.line), func() {
			if r.line == 0 {
				p.moveOffGap(1)
			}
		}, nil)
	}
	if r.loaded {
		r.cursor.Clamp(len(r.entries), p.listHeight())
	}
	p.arrangeSheet()
}

// moveOffGap goes to the neighbouring row, if there is one that way.
func (p *pane) moveOffGap(way int) {
	if r := &p.rows; r.entry() != nil && r.row() == nil {
		p.moveWithin(way)
	}
}

// move goes step rows down, reading more if the window ends first.
func (p *pane) move(step int, then func()) {
	r := &p.rows
	arrive := func() {
		if p.moveWithin(step); then != nil {
			then()
		}
	}
	target, from := r.cursor.Index+step, r.line
	switch {
	case (target >= 0 || r.atStart) && (target < len(r.entries) || r.atEnd):
		arrive()
		return
	case step == list.Far:
		from = lastLine
	case step == -list.Far:
		from = 0
	}
	p.travel(atLine(from), arrive, nil)
}

func (p *pane) moveWithin(step int) {
	r, height := &p.rows, p.listHeight()
	r.cursor.Move(max(min(step, len(r.entries)), -len(r.entries)))
	r.cursor.Clamp(len(r.entries), height)
	if e := r.entry(); e != nil {
		r.line = e.Line
	}
}

// jump is a trip after which the screen stays still if the cursor is on it.
func (p *pane) jump(locate locator, arrive, missed func()) {
	r := &p.rows
	var top entry
	if r.cursor.Top < len(r.entries) && r.cursor.Top >= 0 {
		top = r.entries[r.cursor.Top]
	}
	p.travel(locate, func() {
		r.cursor.Top = slices.IndexFunc(r.entries, func(e entry) bool { return e.Line == top.Line })
		if y := r.cursor.Index - r.cursor.Top; r.cursor.Top < 0 || y < 0 || y > p.listHeight() {
			r.cursor.Top = r.cursor.Index - p.listHeight()/3
		}
		if arrive != nil {
			arrive()
		}
	}, missed)
}

// cursorLine is the line of the row under the cursor, or else where the cursor wants to be.
func (p *pane) cursorLine() int64 {
	if e := p.rows.entry(); e != nil {
		return e.Line
	}
	return p.rows.line
}

// nextFailure goes to the next failing row that the filter shows, and after the last on to the next file.
func (p *pane) nextFailure(way int) {
	r := &p.rows
	if index, found := list.Find(len(r.entries), r.cursor.Index, way, func(i int) bool { return r.entries[i].Failed() }); found {
		r.cursor.Index, r.line = index, r.entries[index].Line
		return
	}
	from, filter := p.cursorLine()+int64(way), r.filter
	filter.Failing = true
	p.jump(func(ctx context.Context, r *reader) (int64, bool, error) { return r.first(ctx, from, way, filter) }, nil, func() {
		narrowed := filter != testfloat.Filter{Failing: true}
		if narrowed || !p.nextFailingFile(way) {
			p.notifyNoMore(way)
			return
		}
		p.notify("Now in " + p.file().Name + ".")
		if way < 0 {
			p.travel(atLine(lastLine), func() { p.moveWithin(0); p.moveOffGap(-1) }, nil)
		}
	})
}

func (p *pane) notifyNoMore(way int) {
	where := "below"
	if way < 0 {
		where = "above"
	}
	switch {
	case p.view == rowsView && !p.source.Complete(p.chosen):
		where += " is stored"
	case p.running && way > 0:
		where += " so far; still checking"
	}
	p.notify("No failure " + where + ".")
}

// searchRows goes to the next shown row that matches, round the end of the file if need be.
func (p *pane) searchRows(way int, fresh bool) {
	from, filter := p.cursorLine(), p.rows.filter
	if filter.Pattern = p.search.Pattern; !fresh {
		from += int64(way)
	}
	p.jump(func(ctx context.Context, r *reader) (int64, bool, error) {
		if line, found, err := r.first(ctx, from, way, filter); found || err != nil {
			return line, found, err
		}
		if way > 0 {
			return r.first(ctx, 0, way, filter)
		}
		return r.first(ctx, lastLine, way, filter)
	}, func() {
		if (p.rows.line-from)*int64(way) < 0 {
			p.notify("The search went round the end of the file.")
		}
	}, func() {
		where := "this file"
		if filter.Failing {
			where = "the rows that the filter shows; f changes it"
		} else if !p.source.Complete(p.chosen) {
			where = "the stored rows"
		}
		p.notify("No match for “" + p.search.Query() + "” in " + where + ".")
	})
	p.traffic.Trip.Searching = true
}

// goTo shows a line of a file, and lifts the filter if that hides it.
func (p *pane) goTo(index int, line int64) {
	if index != p.chosen {
		p.choose(index)
	}
	p.view = rowsView
	if p.source == nil {
		return
	}
	p.jump(func(ctx context.Context, r *reader) (int64, bool, error) {
		shown, _, err := r.first(ctx, line, 1, r.filter)
		if shown != line {
			r.filter = testfloat.Filter{}
		}
		return line, true, err
	}, func() {
		p.moveWithin(0)
		if row, f := p.rows.row(), p.file(); f != nil && (row == nil || row.Line != line) {
			p.notify(p.missingLine(f, line))
		}
	}, nil)
}

func (p *pane) missingLine(f *file, line int64) string {
	switch name := "Line " + finding.Count(line); {
	case line > f.LastLine && p.running:
		return name + " has not been checked yet."
	case line > f.LastLine || line < f.FirstLine:
		return "The vectors are on lines " + finding.Count(f.FirstLine) + " to " + finding.Count(f.LastLine) + "."
	case !p.source.Complete(p.chosen):
		return name + " is not stored."
	default:
		return name + " holds no vector that was checked."
	}
}
