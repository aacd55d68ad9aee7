package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/engine/trajectory"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/diff"
)

const diffHelp = `Compare the numbers in two texts, and the text between them.

A pair of numbers passes if it is within any tolerance given. With none, the
values must be equal, however they are written. An input may be a file, "-", a
pipe or host:path (read through ssh), and may be compressed with gzip or zstd.

An --ignore pattern with a wildcard, as in 'time=\S+', skips just what it
matches. A plain phrase, as in 'Elapsed', skips the lines that hold it.

Two folders are compared file by file, with A as the baseline. A file that only
one of them has is a failure.

A rules file sets tolerances and ignores by file, line, block, label or column.
Without --rules, that is the nearest .ulpscope.toml at or above A, or else the
current folder. --suggest writes one, and reports what it leaves failing.

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const diffExamples = `  ulpscope diff -r 1e-9 -a 1e-14 expected.log run.log
  ulpscope diff --as f32 --ulps 4 cpu.txt gpu.txt
  ulpscope diff --last-digit 1 --ignore Elapsed old.log new.log
  ulpscope diff -r 1e-9 expected/ output/ --include '*.log' --report junit.xml
  ulpscope diff --suggest .ulpscope.toml gnu.log intel.log
  ./simulate | ulpscope diff expected.log.gz - --report diff.html
  ulpscope diff a.log cluster:run/b.log --save run.ulp --embed`

func diffAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: numdiff.Kind, Title: "Diff", Recognise: recogniseDiff, Refine: arrays.FromDiff, Run: numdiff.Run, NewPane: diff.New,
		OnlyReads: func(finding.Request) bool { return true },
		TakePair:  diffOfPair, Then: trajectory.Kind, AlsoWatch: rulesFiles,
	}
}

func (a *app) diffCommand() *cobra.Command {
	var flags diffFlags
	var out outputs
	cmd := &cobra.Command{
		Use:        "diff A B",
		Short:      "Compare the numbers in two texts, arrays or folders",
		Long:       diffHelp,
		Example:    diffExamples,
		SuggestFor: []string{"compare", "cmp"},
		Args:       exactly(2, "two inputs, A and B"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.diff(cmd, flags, [2]string(args), out)
		},
	}
	flags.add(cmd)
	out.addFlags(cmd)
	return cmd
}

// diffFlags are the flags that diff and the bare form share.
type diffFlags struct {
	options numdiff.Options
	rules   ruleFlags
	arrays  arrayFlags
	folders folderFlags
	// name is the inputs' own, where they are temporary copies.
	name string
}

func (f *diffFlags) add(cmd *cobra.Command) {
	addDiffFlags(cmd, &f.options)
	f.rules.add(cmd)
	cmd.Flags().StringVar(&f.name, "name", "", "the rules see A and B as copies of `PATH`")
	f.arrays.add(cmd)
	f.folders.add(cmd)
}

// diff compares two texts, two arrays or two folders.
func (a *app) diff(cmd *cobra.Command, flags diffFlags, inputs [2]string, out outputs) error {
	inputs = withNamesake(inputs)
	known := inputs
	if _, err := os.Stat(flags.name); err == nil && inputs[0] != "-" {
		known[0] = flags.name // so that the rules beside it are found
	}
	options, err := a.withRules(cmd, flags.rules, flags.options, known)
	if err != nil {
		return err
	}
	if options.Rules != nil && flags.name != "" {
		options.Names = options.Rules.NamesOf(flags.name)
	}
	if isFolder(inputs[0]) || isFolder(inputs[1]) {
		return a.diffFolders(cmd, flags, options, inputs, out)
	}
	if flags.folders.given() {
		return usageError(cmd, "--include, --exclude and --shard choose among files, so A and B must be folders")
	}
	request, isArrays, err := flags.arrays.request(cmd.Context(), inputs, options)
	if err == nil && !isArrays {
		request, err = numdiff.NewRequest(inputs[0], inputs[1], options)
	}
	if err != nil {
		return usageError(cmd, "%w", err)
	}
	return a.analyseDiff(cmd, flags.rules, request, out)
}

func addDiffFlags(cmd *cobra.Command, options *numdiff.Options) {
	flags := cmd.Flags()
	flags.StringVarP(&options.Abs, "abs", "a", "", "pass if |a-b| is at most `X`")
	flags.StringVarP(&options.Rel, "rel", "r", "", "pass if |a-b| / max(|a|,|b|) is at most `X`")
	flags.StringVar(&options.ULPs, "ulps", "", "pass within `N` ULPs of float64, or of --as")
	flags.StringVar(&options.As, "as", "", "round to `FORMAT` first: f16, bf16, f32 or f64")
	flags.StringVar(&options.LastDigit, "last-digit", "", "pass within `N` units of the last printed digit")
	flags.StringArrayVar(&options.Ignore, "ignore", nil, "skip the text that `REGEX` matches (repeatable)")
	flags.StringVar(&options.DecimalComma, "decimal-comma", "", "read 2,75 as 2.75 on `SIDE`: a, b or both")
	flags.BoolVar(&options.FailOnNaN, "fail-on-nan", false, "fail a NaN even where both sides have one")
	flags.BoolVar(&options.Lockstep, "lockstep", false, "pair line n with line n; never realign")
	completeWords(cmd, "as", "f16", "bf16", "f32", "f64")
	completeWords(cmd, "decimal-comma", "a", "b", "both")
	for _, flag := range []string{"abs", "rel", "ulps", "last-digit", "ignore"} {
		completeWords(cmd, flag)
	}
}
