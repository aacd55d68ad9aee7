package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/arrays"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// ruleFlags are the flags of diff that deal with a rules file.
type ruleFlags struct {
	path, suggest string
	none, force   bool
}

func (f *ruleFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.path, "rules", "", "use the rules in `FILE`, not "+numdiff.RulesName)
	flags.BoolVar(&f.none, "no-rules", false, "don't look for a "+numdiff.RulesName)
	flags.StringVar(&f.suggest, "suggest", "", "write rules for this pair's noise to `FILE`")
	flags.BoolVar(&f.force, "force", false, "let --suggest replace a hand-written file")
}

func (f *ruleFlags) check(cmd *cobra.Command, options numdiff.Options) error {
	for flag, value := range map[string]string{"rules": f.path, "suggest": f.suggest} {
		if value == "" && cmd.Flags().Changed(flag) {
			return usageError(cmd, "--%s needs a file", flag)
		}
	}
	switch {
	case f.none && f.path != "":
		return usageError(cmd, "--no-rules can't go with --rules")
	case f.force && f.suggest == "":
		return usageError(cmd, "--force needs --suggest FILE")
	case f.suggest != "" && (f.path != "" || options.Tolerance != numdiff.Tolerance{}):
		return usageError(cmd, "--suggest works the tolerances out afresh, so it can't go with --rules or a tolerance")
	case f.suggest == "-":
		return usageError(cmd, "--suggest needs a file; to print the rules, give -q --suggest /dev/stdout")
	}
	return nil
}

// withRules gives options the rules for comparing inputs, which may be folders.
func (a *app) withRules(cmd *cobra.Command, flags ruleFlags, options numdiff.Options, inputs [2]string) (numdiff.Options, error) {
	err := flags.check(cmd, options)
	switch {
	case err != nil || flags.none || flags.suggest != "":
	case flags.path == "-" && slices.Contains(inputs[:], "-"):
		err = usageError(cmd, "standard input can't hold both the rules and an input")
	case flags.path != "":
		options.Rules, err = numdiff.ReadRules(cmd.Context(), flags.path)
	default:
		options.Rules, err = nearestRules(cmd.Context(), inputs[0])
	}
	return options, err
}

// nearestRules reads the rules file at or above the first input, or else the current folder. There may be none.
func nearestRules(ctx context.Context, first string) (*numdiff.Rules, error) {
	path := numdiff.FindRules(first, ".")
	if path == "" {
		return nil, nil
	}
	rules, err := numdiff.ReadRules(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("%w (--no-rules does without this file)", err)
	}
	return rules, nil
}

// underNearestRules builds the request for two inputs that came with no option for the rules.
// If those can't be read, running it says why.
func underNearestRules(a, b string, options numdiff.Options, build func(a, b string, options numdiff.Options) (finding.Request, error)) (finding.Request, error) {
	var problem error
	options.Rules, problem = nearestRules(context.Background(), a)
	request, err := build(a, b, options)
	if problem != nil && err == nil {
		options.Rules = &numdiff.Rules{Path: numdiff.FindRules(a, "."), Problem: problem.Error()}
		request.Options, err = json.Marshal(options)
	}
	return request, err
}

// analyseDiff runs the request of a diff of texts, arrays or folders.
func (a *app) analyseDiff(cmd *cobra.Command, flags ruleFlags, request finding.Request, out outputs) error {
	for _, path := range append([]string{out.save}, out.reports...) {
		if _, same := placeOf(path).among([]place{placeOf(flags.path)}); same && flags.path != "" {
			return fmt.Errorf("writing to %s would overwrite the rules; choose another file", path)
		}
	}
	if flags.suggest == "" {
		return a.analyse(cmd, request, out)
	}
	if out.watch {
		return usageError(cmd, "--suggest writes the rules once, so it can't go with --watch")
	}
	a.attempt = attempt{request: request, reports: out.reports}
	if err := out.checkFlags(cmd); err != nil {
		return err
	}
	written := append([]string{flags.suggest}, out.reports...)
	if out.save != "" {
		written = append(written, out.save)
	}
	if err := a.checkOverlap(written, !out.quiet); err != nil {
		return err
	}
	if !flags.force && !numdiff.MayReplace(flags.suggest) {
		return fmt.Errorf("%s exists, and is not an unedited suggestion; choose another file, or give --force to replace it", flags.suggest)
	}
	if err := a.claimOutputs(out); err != nil {
		return err
	}
	inputs := input.NewSet(input.Options{Stdin: a.stdin, Keep: true, Hash: out.save != ""})
	defer closeInputs(inputs)
	suggested, err := suggestRules(cmd.Context(), request, inputs, flags.suggest, a.stderr, out.quiet)
	if err != nil {
		return err
	}
	return a.analyseFrom(cmd, inputs, out, suggested)
}

// suggestRules writes rules to path, and returns the request under them.
func suggestRules(ctx context.Context, request finding.Request, inputs *input.Set, path string, stderr io.Writer, quiet bool) (finding.Request, error) {
	progress := newProgressLine(stderr, !quiet && isTerminal(stderr))
	defer progress.clear()
	var err error
	if request.Kind == numdiff.Kind {
		if request, err = arrays.FromDiff(ctx, request, inputs); err != nil {
			return request, err
		}
	}
	suggest := numdiff.Suggest
	switch request.Kind {
	case arrays.Kind:
		suggest = arrays.Suggest
	case folders.Kind:
		suggest = folders.Suggest
	}
	if request, err = suggest(ctx, request, engine.Env{Inputs: inputs, Progress: progress.advance}, path); err != nil {
		return request, err
	}
	rules, _ := numdiff.RulesOf(request)
	if err := os.WriteFile(path, []byte(rules.Text), 0o666); err != nil {
		return request, fmt.Errorf("can't write the suggested rules: %w", err)
	}
	return request, nil
}
