package spirv_test

import (
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/internal/spirv"
	"github.com/ulpscope/ulpscope/engine/internal/vk/vktest"
)

// squares is out[i] = sqrt(in[i]*in[i] + in[i]), in f64.
func squares() *spirv.Module {
	m := spirv.New(32)
	m.Declare(spirv.RoundingModeRTZ, 64)
	m.Declare(spirv.RoundingModeRTZ, 64)
	in, out := m.Buffer(m.Float(64)), m.Buffer(m.Float(64))
	x := m.Load(in, m.Invocation())
	sum := m.Apply(spirv.FAdd, m.Float(64), m.Apply(spirv.FMul, m.Float(64), x, x), x)
	m.Store(out, m.Apply(spirv.IAdd, m.Int(32), m.Invocation(), m.Uint(0)), m.Apply(spirv.Sqrt, m.Float(64), sum))
	return m
}

func TestAModuleIsValid(t *testing.T) {
	for name, m := range map[string]*spirv.Module{"empty": spirv.New(1), "squares": squares()} {
		if err := vktest.Validate(t, m.Words()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheValidatorRejectsMixedTypes(t *testing.T) {
	m := spirv.New(1)
	m.Apply(spirv.FAdd, m.Float(32), m.Uint(1), m.Uint(2))
	if vktest.Validate(t, m.Words()) == nil {
		t.Error("spirv-val let a float sum of integers pass")
	}
}

func TestWordsRepeat(t *testing.T) {
	if m := squares(); !slices.Equal(m.Words(), m.Words()) || !slices.Equal(m.Words(), squares().Words()) {
		t.Error("the same shader gave different words")
	}
}

func TestFloatArithmeticAloneIsMarkedNoContraction(t *testing.T) {
	const opExtInst, opDecorate, noContraction = 12, 71, 42
	var marked, arithmetic []uint32
	for words := squares().Words()[5:]; len(words) > 0; words = words[words[0]>>16:] {
		switch op := spirv.Op(words[0] & 0xffff); {
		case op == opDecorate && words[2] == noContraction:
			marked = append(marked, words[1])
		case op == spirv.FAdd, op == spirv.FMul, op == opExtInst:
			arithmetic = append(arithmetic, words[2])
		}
	}
	if len(arithmetic) != 3 || !slices.Equal(marked, arithmetic) {
		t.Errorf("the results %v are marked, and the float arithmetic is %v", marked, arithmetic)
	}
}
