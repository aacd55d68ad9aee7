// Package floatinfo shows how one or two values are stored in float16,
// bfloat16, float32 and float64: their bits, exact values, rounding errors,
// neighbours and distance.
package floatinfo

import (
	"context"
	"encoding/json"
	"fmt"
	"math/bits"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/ieee"
)

// Kind is the kind of this analysis's requests and findings.
const Kind = "float"

// Options name the values to inspect.
type Options struct {
	// Values are one or two of: a decimal number, in C's syntax or Fortran's; a hex
	// float; NaN or Inf; a bit pattern such as 0x3f800000 or 0b0011110000000000.
	Values []string `json:"values"`
	// As is the format of the bit patterns, and the one to describe first. If it is
	// empty, a pattern's length or the digits of the numbers suggest one.
	As string `json:"as,omitempty"`
	// NoPatterns reads 0x10 as sixteen, as it would be in a data file.
	NoPatterns bool `json:"no_patterns,omitempty"`
}

// NewRequest checks options and builds the request to inspect their values.
func NewRequest(options Options) (finding.Request, error) {
	if _, _, err := readValues(options); err != nil {
		return finding.Request{}, err
	}
	encoded, err := json.Marshal(options)
	if err != nil {
		return finding.Request{}, fmt.Errorf("encoding the options: %w", err)
	}
	command := []string{"ulpscope", Kind}
	if options.As != "" {
		command = append(command, "--as", options.As)
	}
	return finding.Request{Kind: Kind, Options: encoded, Command: append(command, options.Values...)}, nil
}

// Run is an [engine.RunFunc]. It describes and doesn't judge, so its verdict is always pass.
func Run(_ context.Context, request finding.Request, _ engine.Env) (*finding.Finding, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	values, format, err := readValues(options)
	if err != nil {
		return nil, err
	}
	figures := figuresOf(values, format)
	f := &finding.Finding{
		Kind: Kind, Verdict: finding.Pass, Request: request,
		Headline: headline(values, figures),
		Evidence: evidenceOf(figures),
	}
	f.Evidence.Notes = notes(values, options)
	return f, f.SetFigures(figures)
}

// Inspect works out the figures of the values in options.
func Inspect(options Options) (Figures, error) {
	values, format, err := readValues(options)
	if err != nil {
		return Figures{}, err
	}
	return figuresOf(values, format), nil
}

func figuresOf(values []given, first ieee.Format) Figures {
	figures := Figures{Format: first}
	for _, v := range values {
		figures.Values = append(figures.Values, v.text)
	}
	for _, format := range ieee.Formats() {
		view := View{Format: format}
		for _, v := range values {
			view.Stored = append(view.Stored, store(v, format))
		}
		if len(values) == 2 {
			a, b := view.Stored[0].Value, view.Stored[1].Value
			view.DifferingBits = new(bits.OnesCount64(a.Bits ^ b.Bits))
			if ulps, ok := ieee.Distance(a, b); ok {
				view.ULPs = &ulps
			}
		}
		figures.Formats = append(figures.Formats, view)
	}
	return figures
}
