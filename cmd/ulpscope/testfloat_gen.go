package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
)

const genHelp = `Write right vectors for a function to standard output, in TestFloat's format.

The first 64 have one of every hard case that the function has: ties and
near-ties, overflow, subnormals, tininess boundaries, special values, and
witnesses against unfused mulAdd and division by reciprocal. The same options
give the same vectors on every platform, and a smaller -n gives the first of them.

Given a type (f32, i64) and perhaps a count of operands, it writes operands alone.
testfloat_gen's spelling of options works too.`

const genExamples = `  ulpscope testfloat gen f64_mulAdd > f64_mulAdd.tv
  ulpscope testfloat gen f32_to_f16 --tininess before -n 100
  ulpscope testfloat gen -rminMag -exact -seed 7 f64_to_i32
  ulpscope testfloat gen f32 2`

// genAmount is the three ways to say how many vectors.
type genAmount struct {
	count   int64
	level   int
	forever bool
}

func (a *app) testfloatGenCommand() *cobra.Command {
	var options testfloat.GenOptions
	var amount genAmount
	var prefix string
	cmd := &cobra.Command{
		Use:     "gen FUNCTION",
		Short:   "Write vectors, the hard cases first",
		Long:    genHelp,
		Example: genExamples,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return namesOf(softfloat.Functions()), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			count, err := amount.resolve(cmd)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			generator, err := generatorFor(args, options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			if cmd.Flags().Changed("prefix") {
				_, err = fmt.Fprintln(a.stdout, prefix)
			}
			if err == nil {
				err = generator.Write(cmd.Context(), a.stdout, count)
			}
			if errors.Is(err, syscall.EPIPE) { // the reader has all that it wants
				return nil
			}
			return err
		},
	}
	addSpecFlags(cmd, &options.SpecOptions)
	flags := cmd.Flags()
	flags.StringVar(&options.Function, "function", "", "the function's `NAME`, instead of the argument")
	flags.Int64VarP(&amount.count, "count", "n", testfloat.ThoroughCount, "write `N` vectors")
	flags.IntVar(&amount.level, "level", 1, "without -n, `LEVEL` 2 writes a hundred times as many")
	flags.BoolVar(&amount.forever, "forever", false, "write until the reader stops")
	flags.Uint64Var(&options.Seed, "seed", 1, "choose other vectors with seed `N`")
	flags.StringVar(&prefix, "prefix", "", "write `TEXT` as the first line")
	completeWords(cmd, "function", namesOf(softfloat.Functions())...)
	return cmd
}

// resolve gives a negative count for no end.
func (g genAmount) resolve(cmd *cobra.Command) (int64, error) {
	counted := cmd.Flags().Changed("count")
	switch {
	case g.level != 1 && g.level != 2:
		return 0, fmt.Errorf("--level takes 1 or 2, not %d", g.level)
	case g.count < 1:
		return 0, fmt.Errorf("-n takes a count of 1 or more, not %d", g.count)
	case g.forever && counted:
		return 0, errors.New("give -n or --forever, not both")
	case g.forever:
		return -1, nil
	case g.level == 2 && !counted:
		return 100 * g.count, nil
	}
	return g.count, nil
}

func generatorFor(args []string, options testfloat.GenOptions) (*testfloat.Generator, error) {
	if options.Function != "" {
		args = append([]string{options.Function}, args...)
	}
	if len(args) > 0 {
		options.Function = args[0]
	}
	if len(args) > 1 {
		operands, err := strconv.Atoi(args[1])
		if err != nil || operands < 1 || len(args) > 2 {
			return nil, fmt.Errorf("gen takes one function, not %q; it writes to standard output", strings.Join(args, " "))
		}
		options.Operands = operands
	}
	return testfloat.NewGenerator(options)
}
