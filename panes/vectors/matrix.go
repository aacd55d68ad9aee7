package vectors

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/panes/internal/list"
	"github.com/ulpscope/ulpscope/panes/internal/press"
)

// matrix is the state of the view of all the files. Its cursor is the pane's chosen file.
type matrix struct {
	// grid is nil when it has to be laid out again.
	grid *grid
	// cursor is on the chosen file's function.
	cursor list.Cursor
	// goal is the column that the cursor keeps near on its way up and down.
	goal        softfloat.Rounding
	failingOnly bool
	// picking is whether the keys are in the list of a cell's files.
	picking bool
	pick    list.Cursor
}

// grid is the files by function and rounding mode.
type grid struct {
	functions []functionRow
	// roundings are the columns: those that any file has.
	roundings []softfloat.Rounding
	// fullest is the most files in any cell.
	fullest int
	layout  gridLayout
}

type functionRow struct {
	name string
	// cells holds indexes of files, for each rounding mode that has any.
	cells map[softfloat.Rounding][]int
	// causes are those of its files, each once.
	causes []string
	// failing is whether any vector differs, and breaching whether one does so against the target's rules.
	failing, breaching bool
}

func (p *pane) newGrid() *grid {
	g := &grid{}
	for _, index := range p.inOrder() {
		f := &p.files[index]
		if len(g.functions) == 0 || g.functions[len(g.functions)-1].name != f.Function {
			g.functions = append(g.functions, functionRow{name: f.Function, cells: map[softfloat.Rounding][]int{}})
		}
		row, rounding := &g.functions[len(g.functions)-1], f.mode.Rounding
		row.cells[rounding] = append(row.cells[rounding], index)
		row.failing, row.breaching = row.failing || f.Failed > 0, row.breaching || f.Failed > f.Permitted
		if cause := causeOf(f); cause != "" && !slices.Contains(row.causes, cause) {
			row.causes = append(row.causes, cause)
		}
		g.roundings, g.fullest = append(g.roundings, rounding), max(g.fullest, len(row.cells[rounding]))
	}
	slices.Sort(g.roundings)
	g.roundings = slices.Compact(g.roundings)
	g.layout = p.layOutGrid(g)
	if p.matrix.failingOnly {
		g.functions = slices.DeleteFunc(g.functions, func(row functionRow) bool { return !row.failing })
	}
	return g
}

func (p *pane) arrangeMatrix() {
	m, f := &p.matrix, p.file()
	if m.grid == nil {
		m.grid = p.newGrid()
	}
	index := slices.IndexFunc(m.grid.functions, func(row functionRow) bool { return row.name == f.Function })
	if index < 0 {
		// A search or another view has led to a function that the filter hides.
		m.failingOnly, m.grid = false, nil
		p.arrangeMatrix()
		return
	}
	if m.cursor.Index = index; index < m.cursor.Top || index >= m.cursor.Top+p.listHeight() {
		m.cursor.Top = index - p.listHeight()/3 // a jump; a step has scrolled already
	}
	m.picking = m.picking && len(p.cell()) > 1
	m.cursor.Clamp(len(m.grid.functions), p.listHeight())
	m.pick.Index = slices.Index(p.cell(), p.chosen)
	m.pick.Clamp(len(p.cell()), p.panelHeight()-1)
}

// cell is the files that share the chosen one's function and rounding mode.
func (p *pane) cell() []int {
	return p.matrix.grid.functions[p.matrix.cursor.Index].cells[p.file().mode.Rounding]
}

func (p *pane) actOnMatrix(input tea.Msg) {
	k, m := &p.keys, &p.matrix
	step, moves := list.Step(input, &k.Keys, p.listHeight())
	sideways, failure := press.Way(input, k.Right, k.Left), press.Way(input, k.Next, k.Previous)
	click, clicked := input.(tea.MouseClickMsg)
	switch cell := p.cell(); {
	case moves && m.picking:
		p.choose(cell[max(m.pick.Index+min(step, len(cell)-1-m.pick.Index), 0)])
	case moves:
		p.moveInMatrix(step)
	case sideways != 0:
		p.stepColumn(sideways)
	case failure != 0:
		if !p.nextFailingFile(failure) {
			p.notifyNoMore(failure)
		}
	case press.Is(input, k.Filter):
		p.filterMatrix()
	case press.Is(input, k.Inspect):
		p.enterCell()
	case clicked:
		p.clickMatrix(click.X, click.Y)
	}
}

func (p *pane) moveInMatrix(step int) {
	m := &p.matrix
	from, goal, length := m.cursor.Index, m.goal, len(m.grid.functions)
	m.cursor.Move(max(min(step, length), -length))
	if m.cursor.Clamp(length, p.listHeight()); m.cursor.Index == from {
		return
	}
	cells := m.grid.functions[m.cursor.Index].cells
	distance := func(r softfloat.Rounding) int {
		if len(cells[r]) == 0 {
			return list.Far
		}
		return max(int(r)-int(goal), int(goal)-int(r))
	}
	nearest := slices.MinFunc(m.grid.roundings, func(a, b softfloat.Rounding) int { return cmp.Compare(distance(a), distance(b)) })
	p.choose(p.worstOf(cells[nearest]))
	m.goal = goal
}

func (p *pane) stepColumn(way int) {
	m := &p.matrix
	columns, cells := m.grid.roundings, m.grid.functions[m.cursor.Index].cells
	at, found := list.Find(len(columns), slices.Index(columns, p.file().mode.Rounding), way, func(i int) bool { return len(cells[columns[i]]) > 0 })
	if m.picking = false; found {
		p.choose(p.worstOf(cells[columns[at]]))
	}
}

func (p *pane) filterMatrix() {
	m := &p.matrix
	if !m.failingOnly && !m.grid.functions[m.cursor.Index].failing && !p.nextFailingFile(1) && !p.nextFailingFile(-1) {
		p.notify("No function fails, so there is nothing to filter.")
		return
	}
	m.failingOnly, m.grid = !m.failingOnly, nil
}

func (p *pane) enterCell() {
	if m := &p.matrix; len(p.cell()) > 1 && !m.picking {
		m.picking = true
	} else {
		p.view, p.sheet.open = rowsView, false
	}
}

// clickMatrix selects a cell or one of its files, or enters it if it was selected already.
func (p *pane) clickMatrix(x, y int) {
	m, cell := &p.matrix, p.cell()
	if below := y - (p.height - p.panelHeight()) - 1; below >= 0 {
		if index := m.pick.Top + below; len(cell) > 1 && index < len(cell) {
			if m.picking = true; cell[index] == p.chosen {
				p.enterCell()
			} else {
				p.choose(cell[index])
			}
		}
		return
	}
	y -= p.headingHeight()
	index, column := m.cursor.Top+y, m.grid.layout.columnAt(x)
	if y < 0 || y >= p.listHeight() || index >= len(m.grid.functions) {
		return
	}
	m.picking = false
	if column < 0 {
		top := m.cursor.Top
		p.moveInMatrix(index - m.cursor.Index)
		m.cursor.Top = top
	} else if clicked := m.grid.functions[index].cells[m.grid.roundings[column]]; slices.Contains(clicked, p.chosen) {
		p.enterCell()
	} else if len(clicked) > 0 {
		p.choose(p.worstOf(clicked))
	}
}
