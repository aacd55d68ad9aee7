package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/vectors"
)

const checkHelp = `Check results in TestFloat's line format, OPERAND… RESULT FLAGS, against
IEEE 754, and name the fault that explains any failures.

The function and its mode come from the options, or from a file's name, as in
f64_mulAdd.rminMag.tininessbefore.tv. A folder stands for the vector files in
it. With no file, or "-", it reads standard input, and it takes testfloat_ver's
own options.

With --on, the files give only the operands, and the target's results are checked.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const checkExamples = `  ulpscope testfloat check f32_mul.rmin.tv
  ulpscope testfloat check results/ --report fpu.html
  ./sim | ulpscope testfloat check -rminMag -tininessbefore -checkNaNs f64_add
  ulpscope testfloat check vectors/ --on cmd:./sim --failures failing.tv`

func testfloatAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: testfloat.Kind, Title: "Vectors", Recognise: recogniseVectors, Run: testfloat.Run, NewPane: vectors.New,
		OnlyReads: testfloat.OnlyReads, Merge: testfloat.Merge,
	}
}

func (a *app) testfloatCheckCommand() *cobra.Command {
	var options testfloat.Options
	var out outputs
	cmd := &cobra.Command{
		Use:        "check [FILE|FOLDER…]",
		Short:      "Check vectors, and say why they are wrong",
		Long:       checkHelp,
		Example:    checkExamples,
		SuggestFor: []string{"ver", "verify"},
		RunE: func(cmd *cobra.Command, args []string) error {
			inputs, err := a.vectorInputs(cmd, args, &options)
			if err != nil {
				return err
			}
			request, err := testfloat.NewRequest(inputs, options)
			if err != nil {
				return usageError(cmd, "%w", err)
			}
			return a.analyse(cmd, request, out)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Function, "function", "", "check as `NAME`, such as f64_mulAdd")
	addSpecFlags(cmd, &options.SpecOptions)
	flags.BoolVar(&options.CheckNaNs, "check-nans", false, "compare the bits of NaNs; otherwise any quiet NaN passes")
	flags.BoolVar(&options.CheckInvalidInts, "check-invalid-ints", false, "compare the integer that an invalid conversion gives")
	flags.BoolVar(&options.NoFlags, "no-flags", false, "compare no flags; a cmd: target then reports none")
	flags.StringVar(&options.Shard, "shard", "", "check part `I/N` of each file, I from 0; or auto, under Slurm")
	addTargetFlags(cmd, &options.On, &options.Timeout)
	flags.StringVar(&out.failures, "failures", "", "write the failing vectors to `FILE.tv`")
	flags.Uint("errors", 0, "testfloat_ver's limit; every failure is always counted")
	flags.Lookup("errors").Hidden = true
	out.addFlags(cmd)
	completeWords(cmd, "function", namesOf(softfloat.Functions())...)
	completeWords(cmd, "shard")
	return cmd
}

// vectorInputs takes a function's name out of args, as testfloat_ver has it, unless a file has that name.
func (a *app) vectorInputs(cmd *cobra.Command, args []string, options *testfloat.Options) ([]string, error) {
	var inputs []string
	for _, arg := range args {
		_, isFunction := softfloat.FunctionNamed(arg)
		_, missing := os.Stat(arg)
		isFunction = isFunction || missing != nil && resemblesFunction(arg)
		switch {
		case !isFunction || missing == nil && !a.meansFunction(args):
			inputs = append(inputs, arg)
		case options.Function != "" && options.Function != arg:
			return nil, usageError(cmd, "name one function, not both %s and %s", options.Function, arg)
		default:
			options.Function = arg
		}
	}
	switch {
	case len(inputs) > 0:
		return inputs, nil
	case isTerminal(a.stdin):
		return nil, usageError(cmd, "name a file or a folder of vectors, or pipe them in")
	}
	return []string{"-"}, nil
}

// resemblesFunction reports whether a word is likelier a mistyped function than a missing file.
func resemblesFunction(word string) bool {
	operand, _, _ := strings.Cut(word, "_")
	return !strings.ContainsAny(word, `./\:`) &&
		slices.ContainsFunc(softfloat.Functions(), func(f softfloat.Function) bool { return strings.EqualFold(f.Operand.String(), operand) })
}

// meansFunction reports that the only argument is meant for what is on standard
// input, though a file, such as the program under test, has the same name.
func (a *app) meansFunction(args []string) bool {
	stdin, ok := a.stdin.(*os.File)
	if !ok || len(args) != 1 {
		return false
	}
	info, err := stdin.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&os.ModeNamedPipe != 0)
}
