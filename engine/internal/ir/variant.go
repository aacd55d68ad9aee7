package ir

import "fmt"

// Variant brings in differences on purpose. It applies after differentiation,
// to all that depends on the parameters. The zero value changes nothing.
type Variant struct {
	// FMA fuses each addition or subtraction with a product that it takes.
	FMA bool
	// Serial adds every sum from left to right.
	Serial bool
	// F32Log rounds the operands and results of exp, log and log1p to float32, and F32 those of every operation.
	F32Log, F32 bool
}

type variantPart struct {
	name string
	on   *bool
}

func (v *Variant) parts() []variantPart {
	return []variantPart{{"fma", &v.FMA}, {"serial", &v.Serial}, {"f32log", &v.F32Log}, {"f32", &v.F32}}
}

// Set turns on the named part.
func (v *Variant) Set(name string) error {
	for _, part := range v.parts() {
		if part.name == name {
			*part.on = true
			return nil
		}
	}
	return fmt.Errorf("there is no variant %q; there are +fma, +serial, +f32log and +f32", name)
}

// String is the suffix of a backend's name, such as "+fma+serial".
func (v Variant) String() (suffix string) {
	for _, part := range v.parts() {
		if *part.on {
			suffix += "+" + part.name
		}
	}
	return suffix
}

func (v Variant) narrows(op Op) bool {
	return v.F32 || v.F32Log && (op == Exp || op == Log || op == Log1p)
}

// rewritten is node v as the variant has it.
func (g *Graph) rewritten(v Value, variant Variant) node {
	n := g.nodes[v]
	if variant.Serial && n.op == LaneSum {
		n.op = SerialSum
	}
	if !variant.FMA || n.op != Add && n.op != Sub {
		return n
	}
	for i, fusedSub := range [...]Op{FMS, FNMA} {
		if product := &g.nodes[g.resolve(n.args[i])]; product.op == Mul {
			n.args = [3]Value{product.args[0], product.args[1], n.args[1-i]}
			if n.op == Add {
				n.op = FMA
			} else {
				n.op = fusedSub
			}
			break
		}
	}
	return n
}
