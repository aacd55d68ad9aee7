package cpu

import "github.com/ulpscope/ulpscope/engine/internal/backend/cpu/machine"

// Code is a program made ready to run. It is read-only, so chains can share it.
type Code struct {
	chunks     [][]uint32
	image      []float64
	parameters int
	results    []value
}

// Evaluator computes a program's results. One goroutine at a time may use it.
type Evaluator struct {
	code   *Code
	engine machine.Engine
	memory []float64
}

// NewEvaluator makes an evaluator with its own memory.
func (c *Code) NewEvaluator() *Evaluator {
	return &Evaluator{c, machine.Engines()[0], machine.NewMemory(c.image)}
}

// Evaluate fills in results. It doesn't allocate.
func (e *Evaluator) Evaluate(parameters, results []float64) {
	copy(e.memory[:e.code.parameters], parameters)
	for _, chunk := range e.code.chunks {
		e.engine.Run(chunk, e.memory)
	}
	for i, address := range e.code.results {
		results[i] = e.memory[address]
	}
}
