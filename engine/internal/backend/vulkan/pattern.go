package vulkan

import (
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/spirv"
)

// mostPieces bounds the code for one address. What takes more goes in a table.
const mostPieces = 5

// piece says that from a round on, a number is base + round×perRound + lane×perLane.
// Like the shader's, its arithmetic wraps.
type piece struct{ from, base, perRound, perLane int32 }

func (p piece) at(round, lane int) int32 {
	return p.base + int32(round)*p.perRound + int32(lane)*p.perLane
}

// fit describes the numbers of each round, of which there may be none, by a few
// pieces. That saves a load from a table. It returns nil if they are too irregular.
func fit(rounds int, row func(round int) []int32) []piece {
	var pieces []piece
	// The last piece's steps stay open until two rounds, or two lanes, have fixed them.
	var roundFixed, laneFixed bool
	for round := range rounds {
		numbers := row(round)
		if len(numbers) == 0 {
			continue
		}
		fresh := piece{from: int32(round), base: numbers[0]}
		if len(numbers) > 1 {
			fresh.perLane = numbers[1] - numbers[0]
		}
		if len(pieces) > 0 {
			longer := pieces[len(pieces)-1]
			if !roundFixed {
				longer.perRound = (fresh.base - longer.base) / (fresh.from - longer.from)
				longer.base -= longer.from * longer.perRound
			}
			if !laneFixed {
				longer.perLane = fresh.perLane
			}
			if longer.gives(round, numbers) {
				pieces[len(pieces)-1], roundFixed, laneFixed = longer, true, laneFixed || len(numbers) > 1
				continue
			}
		}
		if len(pieces) == mostPieces || !fresh.gives(round, numbers) {
			return nil
		}
		pieces, roundFixed, laneFixed = append(pieces, fresh), false, len(numbers) > 1
	}
	return pieces
}

func (p piece) gives(round int, numbers []int32) bool {
	for lane, n := range numbers {
		if p.at(round, lane) != n {
			return false
		}
	}
	return true
}

// evaluate is the number that pieces give in the current round, on this lane.
func (w *writer) evaluate(pieces []piece) spirv.Value {
	var number spirv.Value
	for i, p := range pieces {
		here := w.integer(int(p.base))
		if p.perRound != 0 {
			here = w.plus(here, w.times(w.round, int(p.perRound)))
		}
		if p.perLane != 0 {
			here = w.plus(here, w.times(w.lane, int(p.perLane)))
		}
		if i > 0 {
			here = w.Select(w.below(w.round, w.integer(int(p.from))), number, here)
		}
		number = here
	}
	return number
}

// lookUp loads an element of a table, which it adds to the shader's unless it is there.
func (w *writer) lookUp(table []int32, i spirv.Value) spirv.Value {
	key := tableKey{len(table), table[0], table[len(table)/2], table[len(table)-1]}
	at, found := w.tableAt[key]
	if !found || !slices.Equal(w.tables[at:][:len(table)], table) {
		at = len(w.tables)
		w.tables, w.tableAt[key] = append(w.tables, table...), at
	}
	return w.Load(w.tableBuffer, w.plus(w.integer(at), i))
}

// tableKey tells most tables apart.
type tableKey struct {
	length              int
	first, middle, last int32
}

// ofRound is the element of numbers for the current round.
func (w *writer) ofRound(numbers []int32) spirv.Value {
	if pieces := fit(len(numbers), func(round int) []int32 { return numbers[round:][:1] }); pieces != nil {
		return w.evaluate(pieces)
	}
	return w.lookUp(numbers, w.round)
}

// widths lists how many lanes are busy in each round.
func widths(starts []int32) []int32 {
	busy := make([]int32, len(starts)-1)
	for round := range busy {
		busy[round] = starts[round+1] - starts[round]
	}
	return busy
}

// place is the index in the work buffer of this lane's element of o, which belongs to t.
func (w *writer) place(t *task, o ir.Operand) spirv.Value {
	if o.Index == nil {
		// Only tasks that are in order have such operands.
		address := w.evaluate([]piece{{base: int32(o.Base), perRound: int32(lanes * o.Stride), perLane: int32(o.Stride)}})
		return w.locate(address, o.Base < 0)
	}
	rounds := len(t.starts) - 1
	var address spirv.Value
	if pieces := fit(rounds, func(round int) []int32 { return o.Index[t.starts[round]:t.starts[round+1]] }); pieces != nil {
		address = w.evaluate(pieces)
	} else {
		address = w.lookUp(o.Index, w.element(t))
	}
	if least := slices.Min(o.Index); least >= 0 || slices.Max(o.Index) < 0 {
		return w.locate(address, least < 0)
	}
	return w.Select(w.below(address, w.integer(0)), w.locate(address, true), w.locate(address, false))
}

// element is the number of this lane's element of t. It is worked out once for a block of tasks.
func (w *writer) element(t *task) spirv.Value {
	if w.blockElement == (spirv.Value{}) {
		w.blockElement = w.plus(w.ofRound(t.starts[:len(t.starts)-1]), w.lane)
	}
	return w.blockElement
}

// locate turns an address into an index in the work buffer, where each chain's array follows the constants.
func (w *writer) locate(address spirv.Value, constant bool) spirv.Value {
	if constant {
		return w.plus(address, w.integer(len(w.plan.constants)))
	}
	return w.plus(address, w.workStart)
}
