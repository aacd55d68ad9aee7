package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/floatinfo"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/float"
)

const floatHelp = `Show how a value is stored in f16, bf16, f32 and f64: its bits, its exact value,
the rounding error and its neighbours. Given two values, mark the bits that
differ and count the ULPs between them.

A value is a decimal number, a hex float (0x1.8p3), nan or inf, or a bit pattern
(0x3f800000, 0b0011110000000000). A pattern of 16, 32 or 64 bits is an f16, an
f32 or an f64, unless --as names its format.`

const floatExamples = `  ulpscope float 0.1
  ulpscope float 0.3 0.30000000000000004
  ulpscope float -1e-40 --as f32
  ulpscope float 0x7fc1 --as bf16
  ulpscope float -i 3.3136053 3.3136055`

func floatAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: floatinfo.Kind, Title: "Float", Run: floatinfo.Run, NewPane: float.New,
		OnlyReads: func(finding.Request) bool { return true },
	}
}

func (a *app) floatCommand() *cobra.Command {
	var options floatinfo.Options
	out := outputs{noVerdict: true}
	cmd := &cobra.Command{
		Use:               "float VALUE [VALUE]",
		Short:             "Show the bits of a value, or the ULPs between two",
		Long:              floatHelp,
		Example:           floatExamples,
		SuggestFor:        []string{"bits", "ulp"},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, arg := range args {
				options.Values = append(options.Values, strings.TrimSpace(arg))
			}
			request, err := floatinfo.NewRequest(options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			return a.analyse(cmd, request, out)
		},
	}
	cmd.Flags().StringVar(&options.As, "as", "", "the `FORMAT` of a bit pattern, and the one to describe first")
	completeWords(cmd, "as", "f16", "bf16", "f32", "f64")
	out.addFlags(cmd)
	return cmd
}

// shieldNegativeValues puts a space before each negative value of the float
// command, which the flag parser would otherwise take for flags.
func shieldNegativeValues(args []string) []string {
	shielded := append([]string{}, args...)
	for i := 1; i < len(args) && args[0] == floatinfo.Kind; i++ {
		rest, negative := strings.CutPrefix(strings.ToLower(args[i]), "-")
		isNumber := strings.IndexAny(rest, ".0123456789") == 0 || strings.HasPrefix(rest, "inf") || strings.HasPrefix(rest, "nan")
		if negative && isNumber && !slices.Contains([]string{"--as", "--report", "--save"}, args[i-1]) {
			shielded[i] = " " + args[i]
		}
	}
	return shielded
}
