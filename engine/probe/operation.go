package probe

import (
	"fmt"
	"strings"
)

// String shows the call and its result: "exp(0.5) = 1.6487212707001282".
func (r Result) String() string {
	operands := make([]string, len(r.Operands))
	for i, x := range r.Operands {
		operands[i] = exact(float64(x))
	}
	if r.Terms > len(operands) {
		operands = append(operands, fmt.Sprintf("… %d terms", r.Terms))
	}
	text := fmt.Sprintf("%s(%s) = %s", r.Op, strings.Join(operands, ", "), exact(float64(r.Value)))
	if r.Float32 {
		text += " in float32"
	}
	return text
}
