// Package softfloat is IEEE 754 binary arithmetic done with integers, so that
// its results and exception flags are the same on every machine. It has the
// 131 functions that Berkeley TestFloat names, over f16, bf16, f32, f64, the
// x87's 80-bit format and f128.
//
// There is no global state: a [Mode] goes in and [Flags] come out, and
// everything may be called from many goroutines. [Function.Eval] runs any
// function, [Function.Bind] settles the dispatch once for a loop, and methods
// such as [Mode.AddF64] are for callers who know their operation.
//
// # Non-canonical extF80 operands
//
// The 80-bit format stores its integer bit, so some patterns contradict their
// exponent. They are read for the value that they spell,
// although an x87 refuses most of them. An unnormal or pseudo-denormal
// is its significand times two to its exponent (which may be zero). With an
// exponent of all ones the integer bit is ignored, so a pseudo-infinity is an
// infinity and a pseudo-NaN a NaN. Results are always canonical.
package softfloat
