// Package folders compares two folders file by file, in parallel: texts as
// numdiff does, arrays as arrays does, and anything else byte for byte.
//
// Make a request with [NewRequest] and carry it out with [Run]. The finding's
// figures are a [Figures], with a case for each file, and its children hold the
// evidence of the worst few. A [Source] opens a file, or accepts it as the baseline.
package folders

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders/internal/tree"
	"github.com/ulpscope/ulpscope/engine/internal/parallel"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

// workers is at least a few, since small files on a network spend their time
// waiting. It is a variable so that tests can ask for others.
var workers = func() int { return min(max(runtime.NumCPU(), 4), 32) }

// Run compares the request's two folders. It is an [engine.RunFunc], and hands
// env.Browse a [*Source]. A file that can't be read makes the verdict trouble,
// but is no error: the other files keep their results.
func Run(ctx context.Context, request finding.Request, env engine.Env) (*finding.Finding, error) {
	c, err := newComparer(request)
	if err != nil {
		return nil, err
	}
	c.hashes = env.Browse != nil || env.Inputs != nil && env.Inputs.Hashes()
	sums, err := newTally(c.inputs(), c.hashes, c.options)
	if err != nil {
		return nil, err
	}
	pairs, err := c.list(ctx, &sums.figures)
	if err != nil {
		return nil, err
	}
	source := &Source{comparer: c, tally: sums}
	var earlier *Source
	if env.Browse != nil {
		earlier = c.takeReviewed()
		source.seen = make(map[string]seen, len(pairs))
		env.Browse(source)
	}
	err = parallel.Among(ctx, workers(), len(pairs), func(i int) {
		source.add(ctx, c.reuseOrCompare(ctx, earlier, pairs[i]), int64(len(pairs)), env.Progress)
	})
	if err != nil {
		return nil, err
	}
	worst := c.complete(ctx, slices.Clone(sums.detailed))
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	source.mu.Lock()
	defer source.mu.Unlock()
	sums.detailed = worst
	return sums.conclude(request, c.options)
}

// list finds this shard's pairs, and puts what it learns of the whole in figures.
func (c *comparer) list(ctx context.Context, figures *Figures) ([]tree.Pair, error) {
	part, err := shard.Parse(c.options.Shard)
	if err != nil {
		return nil, err
	}
	chosen, err := newFilter(c.options)
	if err != nil {
		return nil, err
	}
	pairs, err := tree.Walk(ctx, c.roots, chosen)
	if root, ok := errors.AsType[*tree.RootError](err); ok {
		return nil, fmt.Errorf("%s: can't be listed: %w", finding.Visible(c.request.Inputs[root.Side]), root.Err)
	}
	if err != nil {
		return nil, err
	}
	figures.UnmatchedIncludes = chosen.unmatched(pairs)
	if c.options.Shard == "" {
		return pairs, nil
	}
	listing, own := sha256.New(), pairs[:0]
	for i, pair := range pairs {
		listing.Write(fmt.Appendf(nil, "%q %d %d\n", pair.Name, pair.Sides[0].Kind, pair.Sides[1].Kind))
		// A shard reads only its own files, so their sizes and times must show that the rest are those that the others read.
		for _, root := range c.roots {
			if info, err := os.Stat(tree.Join(root, pair.Name)); err == nil && info.Mode().IsRegular() {
				listing.Write(fmt.Appendln(nil, info.Size(), info.ModTime().UnixNano()))
			}
		}
		if part.Skip(int64(i)) == 0 {
			own = append(own, pair)
		}
	}
	figures.Shard, figures.Listing = part.String(), hex.EncodeToString(listing.Sum(nil))
	return own, nil
}
