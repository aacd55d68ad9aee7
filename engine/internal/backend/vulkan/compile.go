package vulkan

import (
	"context"
	"math"

	"github.com/ulpscope/ulpscope/engine/internal/ir"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
)

// weightLimit is the weight of a shader that lavapipe 22 compiles in about a quarter of a minute.
const weightLimit = 1600

// weight stands for the time that a driver takes over a shader. That grows
// faster than its size, and on lavapipe most of all with its loads and stores.
func (s shader) weight() int {
	const wordsInAnAccess = 250
	return s.accesses + len(s.code)/wordsInAnAccess
}

// compiled is a program, ready for a device.
type compiled struct {
	*plan
	shader
	budget budget
}

// compile shares as little code as keeps the shader within the limit. Narrow stages
// go first, since they leave lanes idle anyway. The results are the same however much is shared.
func compile(ctx context.Context, program *ir.Program, device vk.Info, s settings) (c compiled, err error) {
	for _, shareUpTo := range []int{0, lanes, 4 * lanes, 32 * lanes, math.MaxInt} {
		if ctx.Err() != nil {
			return c, context.Cause(ctx)
		}
		c.plan = newPlan(program, shareUpTo)
		if s.exposed {
			c.storeAll()
		}
		c.budget = newBudget(c.plan, s.iterations)
		if c.shader = writeShader(newArithmetic(device, s.fused), c.plan, c.budget.sliced()); c.weight() <= s.weight {
			break
		}
	}
	return c, nil
}
