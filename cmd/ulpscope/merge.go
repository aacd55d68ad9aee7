package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui"
)

const mergeHelp = `Join the shards of a run into the finding that one process would have given.

Shards come from testfloat check, diff of folders, sample and nan fuzz, run with
--shard and --save. They may each have a session, or all share one. A shard that
is missing, repeated, in trouble or from another run is named, and is trouble.

-o takes a session (.ulp) or a report (.html, .md, .json, .xml or .txt).

Exit status: 0 pass, 1 fail, 2 trouble, 3 inconclusive.`

const mergeExamples = `  srun -n 8 ulpscope testfloat check vectors --shard auto --save shards.ulp
  ulpscope merge shards.ulp -o whole.ulp
  ulpscope merge shard-*.ulp -o whole.ulp -o whole.html`

// mergeKind is the kind of a merge that ends in trouble. Any other has the kind of its shards.
const mergeKind = "merge"

func (a *app) mergeCommand() *cobra.Command {
	var out outputs
	var files []string
	cmd := &cobra.Command{
		Use:        "merge SESSION.ulp...",
		Short:      "Join the shards of a run into one finding",
		Long:       mergeHelp,
		Example:    mergeExamples,
		SuggestFor: []string{"join", "combine", "gather"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "name the sessions that the shards were saved in")
			}
			for _, file := range files {
				switch {
				case !namesSession(file):
					out.reports = append(out.reports, file)
				case out.save != "":
					return usageError(cmd, "the finding goes to one session, not both %s and %s", out.save, file)
				default:
					out.save = file
				}
			}
			return a.merge(cmd, args, out)
		},
	}
	cmd.Flags().StringArrayVarP(&files, "output", "o", nil, "write the session or the report `FILE` (repeatable)")
	out.addFlags(cmd)
	return cmd
}

func namesSession(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".ulp") || sessions.IsSession(path)
}

func (a *app) merge(cmd *cobra.Command, names []string, out outputs) error {
	ctx := cmd.Context()
	a.attempt = attempt{request: finding.Request{Kind: mergeKind, Inputs: names, Command: a.attempt.request.Command}, reports: out.reports, save: out.save}
	a.protectSession(ctx, out.save)
	if err := cmp.Or(out.checkFlags(cmd), a.checkOutputs(out)); err != nil {
		return err
	}
	// Only the sessions know which files are inputs, so they are read before any output is claimed.
	shards, unread := a.shardsIn(ctx, names)
	if err := a.claimOutputs(out); err != nil {
		return errors.Join(unread, err)
	}
	if len(shards) == 0 {
		return unread
	}
	f, err := mergeShards(ctx, shards)
	if err := errors.Join(unread, err); err != nil {
		return err
	}
	store, id := sessions.New(), sessions.NewID()
	if err := store.PutFinding(ctx, id, f, nil); err != nil {
		return err
	}
	if out.save != "" {
		if err := a.saveMerged(ctx, store, id, out); err != nil {
			return errors.Join(err, store.Close())
		}
	}
	if a.opensWorkbench(out) {
		return a.workbench(ctx, tui.Options{Session: out.save, Store: store}, out)
	}
	a.warnOfCases(f)
	return errors.Join(store.Close(), a.deliver(ctx, &sessions.Session{Entries: []sessions.Entry{sessions.NewEntry(f)}}, out))
}

func (a *app) saveMerged(ctx context.Context, store *sessions.Store, id string, out outputs) error {
	if err := store.SaveAs(ctx, out.save); err != nil {
		return err
	}
	a.attempt.save = ""
	for _, warning := range store.Snapshot().Warnings {
		a.warn("%s: %s", out.save, warning)
	}
	if !out.embed {
		return nil
	}
	return store.EmbedStored(ctx, id)
}

// shardsIn gives the findings of every session that can be read, oldest first.
func (a *app) shardsIn(ctx context.Context, names []string) (shards []engine.Shard, unread error) {
	type found struct {
		sessions.Entry
		in string
	}
	var all []found
	for _, name := range names {
		store, err := a.openSession(ctx, name)
		if err != nil {
			unread = errors.Join(unread, err)
			continue
		}
		session := store.Snapshot()
		a.attempt.protected = append(a.attempt.protected, store.InputPaths()...)
		for _, warning := range session.Warnings {
			a.warn("%s: %s", name, warning) // if a shard was lost there, it is missing
		}
		if unread = errors.Join(unread, store.Close()); len(session.Entries) == 0 {
			unread = errors.Join(unread, fmt.Errorf("%s holds no finding; was its shard killed while saving?", name))
		}
		for _, entry := range session.Entries {
			all = append(all, found{entry, name})
		}
	}
	slices.SortStableFunc(all, func(a, b found) int { return a.Created.Compare(b.Created) })
	for _, one := range all {
		shards = append(shards, engine.Shard{Finding: one.Finding, From: one.in, Version: one.Host.Version})
	}
	return shards, unread
}

// mergeShards hands them to the analysis that most are of, which names any that is not.
func mergeShards(ctx context.Context, shards []engine.Shard) (*finding.Finding, error) {
	ofKind := map[string]int{}
	for _, s := range shards {
		ofKind[s.Finding.Kind]++
	}
	var merge engine.MergeFunc
	most := 0
	for _, analysis := range analyses() {
		if analysis.Merge != nil && ofKind[analysis.Kind] > most {
			merge, most = analysis.Merge, ofKind[analysis.Kind]
		}
	}
	switch first := shards[0]; {
	case merge != nil:
		return merge(ctx, shards)
	case first.Finding.OnlyTrouble():
		return nil, fmt.Errorf("the run in %s ended in trouble: %s", first.From, first.Finding.Headline)
	default:
		return nil, fmt.Errorf("%s holds a finding of %s, which is not a shard; shards come from testfloat check, diff of folders, sample and nan fuzz", first.From, first.Finding.Kind)
	}
}
