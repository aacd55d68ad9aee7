package vulkan

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
)

// workgroup runs a plan as the least forgiving device would: a lane may load
// only what it stored itself, or what was stored before a barrier. Lavapipe runs
// lanes in lockstep, and so would hide a missing barrier.
type workgroup struct {
	*testing.T
	*plan
	name      string
	memory    map[int]word
	registers map[int]float64
	barriers  int
	position  []float64
	gradient  []float64
}

type word struct {
	value          float64
	lane, barriers int
}

// everyLane stands for a load that all lanes make.
const everyLane = -1

func (g *workgroup) load(address, lane int) float64 {
	if x, constant := g.constant(address); constant {
		return x
	}
	if x, held := g.registers[address]; held && lane == everyLane {
		return x
	}
	w, stored := g.memory[address]
	if !stored || w.lane != lane && w.barriers == g.barriers {
		g.Fatalf("%s: lane %d can't see address %d (stored: %v)", g.name, lane, address, stored)
	}
	return w.value
}

func (g *workgroup) run(p *phase) {
	uniforms, sums := map[int]float64{}, map[int]float64{}
	for _, t := range p.tasks {
		for _, o := range t.operands {
			if o.uniform && !p.scalar {
				uniforms[o.Address(0)] = g.load(o.Address(0), everyLane)
			}
		}
	}
	for round := range p.rounds {
		results := map[*task][]float64{}
		for _, t := range p.tasks {
			if t.waits {
				g.barriers++
			}
			first := int(t.starts[round])
			for lane := range int(t.starts[round+1]) - first {
				x := g.compute(t, first+lane, lane, func(o operand) float64 {
					switch {
					case o.from != nil:
						return results[o.from][lane]
					case p.scalar:
						return g.load(o.Address(0), everyLane)
					case o.uniform:
						return uniforms[o.Address(0)]
					}
					return g.load(o.Address(first+lane), lane)
				})
				results[t] = append(results[t], x)
				g.keep(p, t, first+lane, word{x, lane, g.barriers}, sums)
			}
		}
		if p.carries {
			g.barriers++
		}
	}
	for address, sum := range sums {
		g.memory[address] = word{sum, everyLane - 1, g.barriers}
	}
	if !p.scalar || slices.ContainsFunc(p.tasks, func(t *task) bool { return t.stored }) {
		g.barriers++
	}
}

func (g *workgroup) keep(p *phase, t *task, i int, w word, sums map[int]float64) {
	if t.stored {
		g.memory[t.dest.Address(i)] = w
	}
	if p.scalar && !t.local {
		g.registers[t.dest.Base] = w.value
	}
	if t.partials != nil {
		address := t.partials.address + w.lane
		if i < lanes {
			sums[address] = math.Copysign(0, -1)
		}
		sums[address] = ir.Add.Apply(sums[address], w.value, 0, t.partials.narrow)
	}
}

func (g *workgroup) compute(t *task, i, lane int, read func(operand) float64) float64 {
	var x []float64
	if t.kind == tree {
		for k := range lanes {
			x = append(x, g.load(t.operands[0].Address(i)+k, lane))
		}
		return ir.LaneSum.Total(x, t.narrow)
	}
	for _, o := range t.operands {
		x = append(x, read(o))
	}
	switch t.kind {
	case drift:
		return g.position[i]
	case kick:
		g.gradient = append(g.gradient, x[0])
		return 0
	case fold:
		return ir.SerialSum.Total(x, t.narrow)
	}
	x = append(x, 0, 0)
	return t.op.Apply(x[0], x[1], x[2], t.narrow)
}

func simulate(t *testing.T, m irtest.Model, variant ir.Variant, shareUpTo int, point []float64) {
	t.Helper()
	program := m.Graph.Schedule(m.Results, variant)
	g := workgroup{T: t, plan: newPlan(program, shareUpTo), name: m.Name + variant.String(), memory: map[int]word{}, registers: map[int]float64{}, position: point}
	for _, p := range g.phases {
		g.run(p)
	}
	want, _ := program.Run(point)
	if got := append([]float64{g.load(g.density, everyLane)}, g.gradient...); !slices.EqualFunc(got, want, irtest.Same) {
		t.Fatalf("%s: got %v, want %v", g.name, got, want)
	}
}

func TestPlansKeepEveryBitAndHaveNoRaces(t *testing.T) {
	for _, n := range []int{1, 2, 9, 32, 33, 65, 290} {
		for _, m := range irtest.Models(n) {
			for _, variant := range irtest.Variants() {
				simulate(t, m, variant, 0, m.Point(1))
				simulate(t, m, variant, math.MaxInt, m.Point(1))
			}
		}
	}
	for seed := range uint64(60) {
		m, _, points := irtest.Tangle(seed)
		for _, shareUpTo := range []int{0, lanes, math.MaxInt} {
			simulate(t, m, irtest.Variants()[seed%6], shareUpTo, points[seed%5%3])
		}
	}
}

// demanding has every float control, so that shaders declare them all.
func demanding() vk.Info {
	all := vk.SignedZeroInfNaNPreserve | vk.DenormPreserve | vk.RoundingModeRTE
	return vk.Info{Floats: map[int]vk.Controls{16: all, 32: all, 64: all}}
}

func TestShadersAreValid(t *testing.T) {
	models := irtest.Models(70)
	for seed := range uint64(6) {
		m, _, _ := irtest.Tangle(seed)
		models = append(models, m)
	}
	for i, m := range models {
		for k, variant := range []ir.Variant{{}, irtest.Variants()[1+i%5]} {
			code := writeShader(newArithmetic(demanding(), i%2 == 1), newPlan(m.Graph.Schedule(m.Results, variant), i%3*lanes*lanes), k == 1).code
			if err := vktest.Validate(t, code); err != nil {
				t.Errorf("%s%s: %v", m.Name, variant, err)
			}
		}
	}
	if err := vktest.Validate(t, trialShader(newArithmetic(demanding(), true), checks())); err != nil {
		t.Error("the probe: ", err)
	}
}

func TestCodeDoesNotGrowWithTheData(t *testing.T) {
	size := func(m irtest.Model) int {
		return len(writeShader(newArithmetic(demanding(), true), newPlan(m.Graph.Schedule(m.Results, ir.Variant{}), 0), false).code)
	}
	large := irtest.Models(5000)
	for i, m := range irtest.Models(500) {
		// The forms of a few addresses may change.
		if before, after := size(m), size(large[i]); after > before+before/8 {
			t.Errorf("%s: %d words for 500 observations, and %d for 5000", m.Name, before, after)
		}
	}
}

func TestALongModelSharesItsCode(t *testing.T) {
	b := ir.NewBuilder()
	x := b.Parameter()
	for i := range 3000 {
		x = b.Apply(ir.Log1p, b.Mul(x, b.Data(float64(i+2))))
	}
	m := irtest.Model{Name: "long", Graph: &b.Graph, Results: append([]ir.Value{x}, b.Gradient(x)...)}
	program := m.Graph.Schedule(m.Results, ir.Variant{})
	apart := writeShader(newArithmetic(demanding(), true), newPlan(program, 0), false)
	c, err := compile(t.Context(), program, demanding(), settings{iterations: iterationBudget, weight: weightLimit})
	if err != nil || apart.weight() <= weightLimit || c.weight() > 100 {
		t.Errorf("the weight went from %d to %d, error %v", apart.weight(), c.weight(), err)
	}
	simulate(t, m, ir.Variant{}, lanes, []float64{0.5})
}

func TestPiecesGiveTheirNumbers(t *testing.T) {
	random, fitted := rand.New(rand.NewPCG(1, 1)), 0
	for range 2000 {
		var rows [][]int32
		runs := 1 + random.IntN(7)
		for range runs {
			p := piece{0, random.Int32N(100) - 50, random.Int32N(7) - 3, random.Int32N(5) - 2}
			for range 1 + random.IntN(4) {
				row := make([]int32, random.IntN(4))
				for lane := range row {
					row[lane] = p.at(len(rows), lane)
				}
				rows = append(rows, row)
			}
		}
		pieces := fit(len(rows), func(round int) []int32 { return rows[round] })
		if pieces == nil {
			if runs == 1 && len(slices.Concat(rows...)) > 0 {
				t.Fatalf("nothing fits %v", rows)
			}
			continue
		}
		fitted++
		for round, row := range rows {
			last := max(0, slices.IndexFunc(append(pieces, piece{from: math.MaxInt32}), func(p piece) bool { return int(p.from) > round })-1)
			if !pieces[last].gives(round, row) {
				t.Fatalf("%v are wrong in round %d of %v", pieces, round, rows)
			}
		}
	}
	if fitted < 1000 {
		t.Errorf("only %d of 2000 were fitted", fitted)
	}
}
