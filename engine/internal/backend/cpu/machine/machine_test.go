package machine

import (
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
	"github.com/ulpscope/ulpscope/engine/internal/ir/irtest"
)

func awkwardValue(random *rand.Rand) float64 {
	edges := [...]float64{0, 1, 0.5, 5e-324, 0x1p-1022, 1e-40, 1e39, 709.79, 745.2, 720, math.MaxFloat64, math.Inf(1), math.NaN()}
	sign := float64(1 - 2*random.IntN(2))
	switch random.IntN(4) {
	case 0:
		return math.Copysign(edges[random.IntN(len(edges))], sign)
	case 1:
		return math.Float64frombits(random.Uint64())
	}
	return sign * 3 * random.Float64()
}

// trial fills the accumulator, runs c on addresses that are not aligned, and stores the accumulator.
func trial(c isa.Opcode, random *rand.Rand) []uint32 {
	slot := func(k int) uint32 { return uint32(k * (isa.Width + 1)) }
	if c.Has(isa.Bundled) {
		// One bundle fills the accumulator for another.
		first := []uint32{uint32(c.Holding(-1)), 9, 2, 7, 4, slot(4), slot(5), slot(3), slot(2)}
		if c.Held() >= 0 {
			first = append(first, uint32(c), 3, 1, 8, 5)
		}
		return append(first, uint32(isa.Stop))
	}
	move := isa.Move.Opcode() | c&isa.Block
	code := []uint32{uint32(move), slot(3), uint32(c)}
	for k := range c.Op().Arity() {
		if k != c.Held() {
			code = append(code, slot(k))
		}
	}
	for c.Op() == isa.Gather && len(code) < 3+isa.Width {
		code = append(code, random.Uint32N(slot(4)))
	}
	if c.Has(isa.Stores) {
		code = append(code, slot(4))
	}
	if !c.Clobbers() && c.Op() != isa.Reduce {
		code = append(code, uint32(move.Holding(0)|isa.Stores), slot(5))
	}
	return append(code, uint32(isa.Stop))
}

// All of memory is compared, so a stray store fails too.
func TestEveryOpcodeAgreesWithThePortableEngine(t *testing.T) {
	random, image := rand.New(rand.NewPCG(1, 1)), make([]float64, 7*isa.Width)
	for c := isa.Opcode(1); c < isa.Opcodes; c++ {
		trials := 100
		if c.Op().IsElementary() {
			trials = 2000
		}
		for ; trials > 0 && c.Exists(); trials-- {
			for i := range image {
				image[i] = awkwardValue(random)
			}
			code, want := trial(c, random), NewMemory(image)
			runPortable(code, want)
			for _, engine := range Engines() {
				got := NewMemory(image)
				if engine.Run(code, got); !slices.EqualFunc(got[:len(image)], want[:len(image)], irtest.Same) {
					t.Fatalf("%s on %s turns\n%v into\n%v, want\n%v", c, engine.Name, image, got, want)
				}
			}
		}
	}
}

// avo hands these out once the first sixteen are taken, and a processor with AVX-512 would never tell.
func TestKernelsNeedNoRegisterThatAVX2Lacks(t *testing.T) {
	text, err := os.ReadFile("kernels_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if register := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Find(text); register != nil {
		t.Errorf("the kernels use %s", register)
	}
}
