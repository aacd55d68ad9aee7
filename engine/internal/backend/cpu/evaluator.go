package cpu

import "github.com/ulpscope/ulpscope/engine/internal/ir"

// Code is a program made ready to run. It is read-only, so chains can share it.
type Code struct {
	program *ir.Program
}

// Compile prepares a program.
func Compile(program *ir.Program) *Code { return &Code{program} }

// Evaluator computes a program's results. One goroutine at a time may use it.
type Evaluator struct {
	code *Code
}

// NewEvaluator makes an evaluator with its own work array.
func (c *Code) NewEvaluator() *Evaluator { return &Evaluator{c} }

// Evaluate fills in results.
func (e *Evaluator) Evaluate(parameters, results []float64) {
	computed, _ := e.code.program.Run(parameters)
	copy(results, computed)
}
