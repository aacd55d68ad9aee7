// Package fuzz finds out what a Go program does with a NaN. It runs the program
// once for each floating-point operation that it reaches, with a NaN in place
// of that operation's result, and sorts the operations by what happened.
package fuzz

// Kind is the kind of its requests and findings.
const Kind = "nan-fuzz"
