package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/panes"
	arraypane "github.com/ulpscope/ulpscope/panes/arrays"
)

// arraysAnalysis recognises nothing itself: the diff hands over to it, with its options and rules.
func arraysAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: arrays.Kind, Title: "Arrays", Run: arrays.Run, NewPane: arraypane.New,
		OnlyReads: func(finding.Request) bool { return true },
		Then:      trajectory.Kind, AlsoWatch: rulesFiles,
	}
}

// arrayFlags are the flags of diff that deal with arrays.
type arrayFlags struct{ raw arrays.Raw }

func (f *arrayFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.raw.DType, "dtype", "", "read raw binary of `TYPE`, as in f32 or '>i2'")
	flags.StringVar(&f.raw.Shape, "shape", "", "`LENGTHS` of raw data, as in 100,3 or -1,3")
	flags.StringVar(&f.raw.Order, "order", "", "axis `ORDER` of raw data: C or F")
	flags.StringVar(&f.raw.Offset, "offset", "", "skip `BYTES` at the start of raw data")
	completeWords(cmd, "dtype", "f16", "bf16", "f32", "f64", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "complex64", "complex128", "bool")
	completeWords(cmd, "order", "C", "F")
	completeWords(cmd, "shape")
	completeWords(cmd, "offset")
}

// request builds the request for raw data, if the flags describe any. Other arrays are told by their content, later.
func (f *arrayFlags) request(_ context.Context, inputs [2]string, options numdiff.Options) (finding.Request, bool, error) {
	if f.raw == (arrays.Raw{}) {
		return finding.Request{}, false, nil
	}
	request, err := arrays.NewRequest(inputs[0], inputs[1], arrays.Options{Options: options, Raw: f.raw})
	return request, true, err
}
