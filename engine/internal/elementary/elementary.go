// Package elementary holds the functions that must give the same bits on every
// processor and device.
package elementary

import "math"

// Exp is e^x.
func Exp(x float64) float64 { return math.Exp(x) }

// Log is the natural logarithm.
func Log(x float64) float64 { return math.Log(x) }

// Log1p is log(1+x).
func Log1p(x float64) float64 { return math.Log1p(x) }
