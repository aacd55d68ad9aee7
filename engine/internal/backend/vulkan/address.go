package vulkan

import (
	"hash/maphash"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/spirv"
)

// tables is the shader's lists of irregular numbers. Each is kept less its first
// number, so that those which differ by an offset, as many do, are one.
type tables struct {
	numbers []int32
	seed    maphash.Seed
	starts  map[uint64]int
}

// add returns where a list starts.
func (t *tables) add(list []int32) (start int) {
	start = len(t.numbers)
	var hash maphash.Hash
	hash.SetSeed(t.seed)
	for _, n := range list {
		t.numbers = append(t.numbers, n-list[0])
		maphash.WriteComparable(&hash, n-list[0])
	}
	if earlier, found := t.starts[hash.Sum64()]; found && slices.Equal(t.numbers[earlier:][:len(list)], t.numbers[start:]) {
		t.numbers = t.numbers[:start]
		return earlier
	}
	t.starts[hash.Sum64()] = start
	return start
}

// addresses is how the shader finds those of an operand: by pieces, or else by
// a table and an offset. Within a block, equal ones give the same addresses.
type addresses struct {
	pieces        [mostPieces]piece
	count         int
	table, offset int
	// constants and work say where they lie, which may be in both.
	constants, work bool
}

// describe works out the addresses of o, which belongs to t.
func (w *writer) describe(t *task, o ir.Operand) addresses {
	if o.Index == nil {
		// Only tasks that are in order have such operands.
		only := piece{base: int32(o.Base), perRound: int32(lanes * o.Stride), perLane: int32(o.Stride)}
		return addresses{pieces: [mostPieces]piece{only}, count: 1, constants: o.Base < 0, work: o.Base >= 0}
	}
	a := addresses{constants: slices.Min(o.Index) < 0, work: slices.Max(o.Index) >= 0}
	a.count = copy(a.pieces[:], fit(len(t.starts)-1, func(round int) []int32 { return o.Index[t.starts[round]:t.starts[round+1]] }))
	if a.count == 0 {
		a.table, a.offset = w.tables.add(o.Index), int(o.Index[0])
	}
	return a
}

// place is the index in the work buffer of this lane's element of t.
func (w *writer) place(t *task, a addresses) spirv.Value {
	address := w.evaluate(a.pieces[:a.count])
	if a.count == 0 {
		if _, loaded := w.block.entries[a.table]; !loaded {
			w.block.entries[a.table] = w.lookUp(a.table, w.element(t))
		}
		address = w.plus(w.block.entries[a.table], w.integer(a.offset))
	}
	if a.constants && a.work {
		return w.Select(w.below(address, w.integer(0)), w.locate(address, true), w.locate(address, false))
	}
	return w.locate(address, a.constants)
}

// locate turns an address into an index in the work buffer, where each chain's array follows the constants.
func (w *writer) locate(address spirv.Value, constant bool) spirv.Value {
	if constant {
		return w.plus(address, w.integer(len(w.plan.constants)))
	}
	return w.plus(address, w.workStart)
}

// element is the number of this lane's element of t.
func (w *writer) element(t *task) spirv.Value {
	if w.block.element == (spirv.Value{}) {
		w.block.element = w.plus(w.ofRound(t.starts[:len(t.starts)-1]), w.lane)
	}
	return w.block.element
}

// ofRound is the element of numbers for the current round.
func (w *writer) ofRound(numbers []int32) spirv.Value {
	if pieces := fit(len(numbers), func(round int) []int32 { return numbers[round:][:1] }); pieces != nil {
		return w.evaluate(pieces)
	}
	return w.plus(w.lookUp(w.tables.add(numbers), w.round), w.integer(int(numbers[0])))
}

func (w *writer) lookUp(table int, i spirv.Value) spirv.Value {
	w.accesses++
	return w.Load(w.tableBuffer, w.plus(w.integer(table), i))
}

func (w *writer) load(place spirv.Value) spirv.Value {
	w.accesses++
	return w.Load(w.workBuffer, place)
}

func (w *writer) store(place, value spirv.Value) {
	w.accesses++
	w.Store(w.workBuffer, place, value)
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
