package cpu

import (
	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu/isa"
	"github.com/ulpscope/ulpscope/engine/internal/ir"
)

// scalar is element i of an operand.
func (c *compiler) scalar(o *ir.Operand, i int) value {
	if o.Constant {
		return c.constant(c.program.Constants[o.Address(i)])
	}
	cell := o.Address(i)
	if c.cells[cell].isNode() {
		c.reads[cell]--
	}
	return c.cells[cell]
}

// block is count elements of an operand. With keep, what has to be gathered is stored for other readers.
func (c *compiler) block(o *ir.Operand, first, count int, keep bool) value {
	if o.Constant {
		return c.constantBlock(func(lane int) float64 { return c.program.Constants[o.Address(first+min(lane, count-1))] })
	}
	var from addresses
	for lane := range from {
		from[lane] = uint32(c.cells[o.Address(first+min(lane, count-1))])
	}
	return c.blockAt(&from, count, keep)
}

// blockAt is a block whose first count lanes come from the given addresses.
func (c *compiler) blockAt(from *addresses, count int, keep bool) value {
	inPlace := true
	for lane, address := range from[:count] {
		inPlace = inPlace && address == from[0]+uint32(lane)
	}
	if inPlace {
		return value(from[0])
	}
	v, found := c.gathers[*from]
	if found {
		return v
	}
	copied := *from
	if v = c.gather(&copied); keep || c.nodes[v.index()].op == isa.Splat {
		home := c.reserveBlocks(isa.Width)
		c.storeAt(v, home)
		c.gathers[copied], c.gathered = v, append(c.gathered, pendingGather{&copied, home})
	}
	return v
}

func (c *compiler) gather(from *addresses) value {
	for _, address := range from {
		if address != from[0] {
			v := c.add(isa.Gather)
			c.nodes[v.index()].addresses = from
			return v
		}
	}
	return c.add(isa.Splat, value(from[0]))
}

var machineOps = [...]isa.Op{
	ir.Add: isa.Add, ir.Sub: isa.Sub, ir.Mul: isa.Mul, ir.Div: isa.Div, ir.Neg: isa.Neg, ir.Abs: isa.Abs, ir.Sqrt: isa.Sqrt,
	ir.Floor: isa.Floor, ir.Exp: isa.Exp, ir.Log: isa.Log, ir.Log1p: isa.Log1p, ir.Less: isa.Less, ir.LessEqual: isa.LessEqual,
	ir.Equal: isa.Equal, ir.Select: isa.Select, ir.FMA: isa.FMA, ir.FMS: isa.FMS, ir.FNMA: isa.FNMA,
}

// operation adds the nodes for [ir.Op.Apply].
func (c *compiler) operation(op ir.Op, narrow bool, operands [3]value) value {
	if narrow {
		for k := range op.Arity() {
			if v := operands[k]; !v.isNode() || c.nodes[v.index()].op != isa.Narrow {
				operands[k] = c.add(isa.Narrow, v)
			}
		}
		return c.add(isa.Narrow, c.operation(op, false, operands))
	}
	x, y, z := operands[0], operands[1], operands[2]
	if op == ir.Mul && x == y {
		return c.add(isa.Square, x)
	}
	if op == ir.Select && x.isNode() && c.nodes[x.index()].op == isa.Less {
		switch compared := c.nodes[x.index()].operands; compared {
		case [3]value{y, z}:
			return c.add(isa.Min, y, z)
		case [3]value{z, y}:
			return c.add(isa.Max, y, z)
		}
	}
	return c.add(machineOps[op], operands[:op.Arity()]...)
}
