package trajectory

import (
	"context"
	"math"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/panes/internal/errand"
	"github.com/ulpscope/ulpscope/panes/internal/list"
)

// closestZoom is the fewest rows that the charts span.
const closestZoom = 8

// timeline is the cursor's row, and the rows that the charts span.
type timeline struct {
	row int64
	// zoom is empty when the charts span every row. Home is the zoom that the pane opens with.
	zoom, home span
	// current and picture are the last that were read, and may be nil.
	current *trajectory.Row
	picture picture
	// asked is what was last asked of the source, so that a reading that failed is not tried for ever.
	asked *request
}

type request struct {
	row    int64
	rows   span
	points int
}

// shown is the rows that the charts span.
func (p *pane) shown() span {
	if p.zoom.len() <= 0 {
		return span{0, p.source.Len()}
	}
	return p.zoom
}

// arrangeTimeline keeps the cursor within the zoom, and reads what has gone out of date.
func (p *pane) arrangeTimeline() {
	p.row = p.source.near(p.row, 1)
	if z := p.zoom; z != (span{}) && (z.From < 0 || z.To > p.source.Len() || p.row < z.From || p.row >= z.To) {
		p.zoomTo(z.len())
	}
	if p.traffic.Trip != nil || p.width == 0 {
		return
	}
	source, want, last := p.source, request{p.row, p.shown(), 2 * p.width}, p.asked
	p.asked = &want
	if last == nil || last.row != want.row {
		p.travel(func(context.Context) (int64, error) { return want.row, nil })
	}
	if last == nil || last.rows != want.rows || last.points != want.points {
		p.traffic.Refill.Stop()
		p.traffic.Refill = start(p, func(ctx context.Context) (picture, error) { return source.picture(ctx, want.rows, want.points) },
			func(read picture) { p.picture, p.heat = read, nil })
	}
}

func start[T any](p *pane, read func(context.Context) (T, error), arrive func(T)) *errand.Errand {
	e, cmd := errand.Start(p.ctx, read, arrive)
	p.send(cmd)
	return e
}

// travel puts the cursor on the row that locate finds, once that has been read.
func (p *pane) travel(locate func(context.Context) (int64, error)) {
	source := p.source
	p.traffic.Trip = start(p, func(ctx context.Context) (trajectory.Row, error) {
		row, err := locate(ctx)
		if err != nil {
			return trajectory.Row{}, err
		}
		return source.Row(ctx, row)
	}, func(read trajectory.Row) {
		if p.row, p.current = read.Row, &read; p.asked != nil {
			p.asked.row = read.Row
		}
	})
}

// zoomTo makes the charts span so many rows, around the cursor.
func (p *pane) zoomTo(rows int64) {
	if rows <= 0 || max(rows, closestZoom) >= p.source.Len() {
		p.zoom = span{}
		return
	}
	rows = max(rows, closestZoom)
	from := min(max(p.row-rows/2, 0), p.source.Len()-rows)
	p.zoom = span{from, from + rows}
}

// zoomBy halves or doubles the rows that the charts span.
func (p *pane) zoomBy(way int) {
	if rows := p.shown().len(); way > 0 {
		p.zoomTo(max(rows/2, 1))
	} else {
		p.zoomTo(2*rows + 1)
	}
}

func (p *pane) stepBy(rows int64) {
	way := 1
	if rows < 0 {
		way = -1
	}
	p.row = p.source.near(p.row+rows, way)
}

func (p *pane) goToStep(step float64) {
	source := p.source
	p.travel(func(ctx context.Context) (int64, error) { return source.Find(ctx, step) })
}

// goToX puts the cursor on the row that is drawn nearest to x.
func (p *pane) goToX(x float64) {
	if p.figures.ByRow {
		p.row = int64(math.Round(x))
		return
	}
	source, rows := p.source, p.shown()
	p.travel(func(ctx context.Context) (int64, error) {
		after, err := source.Find(ctx, x)
		if err != nil {
			return 0, err
		}
		best, least := after, math.Inf(1)
		for _, row := range []int64{source.near(min(after, rows.To-1), -1), source.near(max(after-1, rows.From), -1)} {
			read, err := source.Row(ctx, row)
			if err != nil {
				return 0, err
			}
			if away := math.Abs(float64(read.Step) - x); away < least {
				best, least = row, away
			}
		}
		return best, nil
	})
}

func (p *pane) nextLandmark(way int) {
	from := -1
	if way < 0 {
		from = len(p.landmarks)
	}
	at, found := list.Find(len(p.landmarks), from, way, func(i int) bool { return (p.landmarks[i].row-p.row)*int64(way) > 0 })
	switch {
	case found:
		p.row = p.landmarks[at].row
		if p.view == errorView {
			p.columns.pin(p.landmarks[at].column)
		}
	case len(p.landmarks) == 0:
		p.notify("There is no difference to go to.")
	case way > 0:
		p.notify("The error reaches no further power of ten.")
	default:
		p.notify("Nothing differs before this.")
	}
}

// cursorX is where the cursor is on the charts. It is NaN until its row has been read.
func (p *pane) cursorX() float64 {
	if p.current == nil {
		return math.NaN()
	}
	return float64(p.x(p.current.Row, p.current.Step))
}

func (p *pane) x(row int64, step finding.Float) finding.Float { return xOf(row, step, p.figures.ByRow) }
