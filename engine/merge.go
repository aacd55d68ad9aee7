package engine

import (
	"context"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// MergeFunc joins the findings of all the shards of a run into the one that a
// single process would have made. A missing, repeated or mismatched shard is an
// error. So is one that ended in trouble, unless a later one in the list takes its place.
type MergeFunc func(ctx context.Context, shards []Shard) (*finding.Finding, error)

// Shard is one process's part of a run.
type Shard struct {
	Finding *finding.Finding
	// From says where the finding was saved, and Version which ulpscope made it. Either may be empty.
	From, Version string
}
