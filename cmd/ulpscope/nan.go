package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan"
)

func (a *app) nanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "nan",
		Short: "Find where a NaN was born, where it went and where it vanished",
		Args:  cobra.ArbitraryArgs,
		RunE:  needSubcommand,
	}
	cmd.AddCommand(a.nanLogCommand(), a.nanDiffCommand(), a.nanRunCommand(), a.nanFuzzCommand())
	return cmd
}

// needSubcommand runs for a group of commands. Cobra would print the help and succeed, and a mistyped command must not pass.
func needSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	if len(args) == 0 {
		return usageError(cmd, "%s needs a command (%s)", cmd.Name(), strings.Join(names, ", "))
	}
	return usageError(cmd, "%s has no command %q (it has %s)", cmd.Name(), args[0], strings.Join(names, ", "))
}

// nanFlags are those that nan log and nan diff share.
type nanFlags struct {
	as    string
	kinds []string
	nodes int
}

func (f *nanFlags) add(cmd *cobra.Command, out *outputs, kindUsage string) {
	flags := cmd.Flags()
	flags.StringVar(&out.graph, "graph", "", "write the stack graph to `FILE.dot`, or with - in place of the report")
	flags.StringSliceVar(&f.kinds, "kind", nil, kindUsage)
	flags.IntVar(&f.nodes, "nodes", nan.DefaultNodes, "keep at most `N` nodes of the graph")
	flags.StringVar(&f.as, "as", "", "take a per-kind file whose name doesn't say its kind as `KIND`")
	completeWords(cmd, "kind", "gen", "prop", "kill", "injected", "seen")
	completeWords(cmd, "as", "gen", "prop", "kill", "injected")
	completeWords(cmd, "nodes")
}

func (f *nanFlags) options() nan.Options {
	kindOf := func(word string) nan.EventKind { return nan.EventKind(strings.ToLower(word)) }
	options := nan.Options{As: kindOf(f.as), Nodes: f.nodes}
	for _, word := range f.kinds {
		options.Kinds = append(options.Kinds, kindOf(word))
	}
	return options
}

func (a *app) checkGraph(cmd *cobra.Command, out outputs) error {
	path := out.graph
	info, err := os.Stat(path)
	isDevice := err == nil && !info.Mode().IsRegular() && !info.IsDir()
	switch {
	case path == "":
		return nil
	case out.interactive:
		return usageError(cmd, "--graph can't go with -i; write the graph first")
	case path == "-" && out.asksToPrint():
		return usageError(cmd, "--graph - takes standard output, so it can't go with --json, --full or --quiet")
	case path == "-":
		return nil
	case !isDevice && !slices.Contains([]string{".dot", ".gv"}, strings.ToLower(filepath.Ext(path))):
		return usageError(cmd, "--graph writes DOT, so name a file that ends in .dot or .gv, not %s; --report FILE.html has the graph drawn", path)
	}
	paths := slices.Concat([]string{path}, out.reports)
	if out.save != "" {
		paths = append(paths, out.save)
	}
	return a.checkOverlap(paths, !out.quiet)
}

// writeGraph writes an empty graph for a run with no stacks, so that no stale one is left.
func (a *app) writeGraph(ctx context.Context, f *finding.Finding, path string) error {
	graph := finding.Graph{Title: "No event has a stack"}
	if len(f.Evidence.Graphs) > 0 {
		graph = f.Evidence.Graphs[0]
	}
	var text bytes.Buffer
	if err := nan.WriteDOT(&text, graph); err != nil {
		return err
	}
	if path == "-" {
		return a.print(ctx, text.Bytes())
	}
	const what = "the graph"
	return replaceFile(path, what, func(out io.Writer) error {
		_, err := text.WriteTo(out)
		return cannotWrite(path, what, err)
	})
}
