package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/softfloat"
	"github.com/ulpscope/ulpscope/engine/testfloat"
)

func (a *app) testfloatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "testfloat",
		Short: "Check floating-point arithmetic on TestFloat vectors",
		Args:  cobra.ArbitraryArgs,
		RunE:  needSubcommand,
	}
	cmd.AddCommand(
		a.testfloatCheckCommand(),
		a.testfloatGenCommand(),
		a.testfloatAuditCommand(),
	)
	return cmd
}

// addSpecFlags adds the flags for a function's mode.
func addSpecFlags(cmd *cobra.Command, options *testfloat.SpecOptions) {
	flags := cmd.Flags()
	flags.StringVar(&options.Round, "round", "", "round by `MODE`: near_even (default), near_maxMag, minMag, min, max or odd")
	flags.StringVar(&options.Tininess, "tininess", "", "detect tininess `WHEN`: after (default) or before rounding")
	flags.VarPF(optionalBool{&options.Exact}, "exact", "", "rounding to an integer raises inexact").NoOptDefVal = "true"
	flags.StringVar(&options.Precision, "precision", "", "round extF80 arithmetic as to `BITS`: 80 (default), 64 or 32")
	flags.StringVar(&options.Specialization, "specialization", "", "make NaNs and invalid integers as `NAME` does: 8086-SSE (default), ARM-VFPv2 or RISCV")
	completeWords(cmd, "round", namesOf(softfloat.Roundings())...)
	completeWords(cmd, "tininess", "after", "before")
	completeWords(cmd, "precision", "80", "64", "32")
	completeWords(cmd, "specialization", namesOf(softfloat.Conventions())...)
}

// addTargetFlags adds the flags that say what runs the vectors.
func addTargetFlags(cmd *cobra.Command, on, timeout *string) {
	cmd.Flags().StringVar(on, "on", "", "run on `TARGET`: soft, cpu, vulkan[:DEVICE] or cmd:PROGRAM")
	cmd.Flags().StringVar(timeout, "timeout", "", "give a cmd: target this `TIME` for each answer (default 30s)")
	completeWords(cmd, "on", "soft", "cpu", "vulkan", "cmd:")
	completeWords(cmd, "timeout")
}

func namesOf[T interface{ String() string }](values []T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = value.String()
	}
	return names
}

// optionalBool is a flag that can be told from one that was not given.
type optionalBool struct{ value **bool }

func (o optionalBool) String() string { return strconv.FormatBool(*o.value != nil && **o.value) }
func (optionalBool) Type() string     { return "bool" }

// IsBoolFlag keeps the default out of the help.
func (optionalBool) IsBoolFlag() bool { return true }

func (o optionalBool) Set(text string) error {
	value, err := strconv.ParseBool(text)
	*o.value = &value
	return err
}

// respellTestFloat turns the options of testfloat_ver and testfloat_gen, which
// have one dash, into ours.
func respellTestFloat(args []string) []string {
	if len(args) == 0 || args[0] != "testfloat" {
		return args
	}
	spelling := map[string][]string{
		"-tininessbefore": {"--tininess=before"}, "-tininessafter": {"--tininess=after"},
		"-exact": {"--exact"}, "-notexact": {"--exact=false"},
		"-precision80": {"--precision=80"}, "-precision64": {"--precision=64"}, "-precision32": {"--precision=32"},
		"-checkNaNs": {"--check-nans"}, "-checkInvInts": {"--check-invalid-ints"}, "-checkAll": {"--check-nans", "--check-invalid-ints"},
		"-errors": {"--errors"}, "-help": {"--help"},
		"-seed": {"--seed"}, "-level": {"--level"}, "-forever": {"--forever"}, "-prefix": {"--prefix"},
	}
	for _, r := range softfloat.Roundings() {
		spelling["-r"+r.String()] = []string{"--round=" + r.String()}
	}
	var respelt []string
	for i, arg := range args {
		if arg == "--" {
			return slices.Concat(respelt, args[i:])
		}
		words, ok := spelling[arg]
		if !ok {
			words = []string{respellMistyped(arg)}
		}
		respelt = append(respelt, words...)
	}
	return respelt
}

// respellMistyped hands a misspelt mode to our own option, whose error lists the right ones.
func respellMistyped(arg string) string {
	for prefix, option := range map[string]string{"-r": "--round=", "-tininess": "--tininess=", "-precision": "--precision="} {
		if value, ok := strings.CutPrefix(arg, prefix); ok && value != "" && arg != "-report" && arg != "-round" {
			return option + value
		}
	}
	return arg
}
