package folders

import (
	"context"
	"encoding/hex"
	"errors"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

// Merge is an [engine.MergeFunc].
func Merge(_ context.Context, shards []engine.Shard) (*finding.Finding, error) {
	parts, err := shard.Rules{Kind: Kind, Traits: traitsOf}.Gather(shards)
	if err != nil {
		return nil, err
	}
	request, options, err := shard.Whole[Options](parts[0])
	if err != nil {
		return nil, err
	}
	whole, err := newTally([2]finding.Input(parts[0].Inputs), true, options)
	if err != nil {
		return nil, err
	}
	for side := range whole.inputs {
		whole.inputs[side].Size, whole.inputs[side].SHA256 = 0, ""
	}
	for _, p := range parts {
		figures, err := finding.FiguresOf[Figures](p.Finding)
		if err != nil {
			return nil, p.Damaged(err)
		}
		whole.addPart(p.Finding, figures)
	}
	return whole.conclude(request, options)
}

func traitsOf(f *finding.Finding) ([]shard.Trait, error) {
	if len(f.Inputs) != 2 || len(f.Request.Inputs) != 2 {
		return nil, errors.New("it doesn't name two folders")
	}
	figures, err := finding.FiguresOf[Figures](f)
	return []shard.Trait{{Differs: "saw other files, by name, size or time,", Value: figures.Listing}}, err
}

func (t *tally) addPart(part *finding.Finding, figures Figures) {
	t.figures.UnmatchedIncludes = figures.UnmatchedIncludes
	for _, file := range figures.Files {
		child := file.Detail(part)
		file.Child = nil
		t.addFile(file, child)
	}
	t.addThresholds(figures.Thresholds)
	t.addRules(figures.Rules)
	for side, in := range part.Inputs {
		t.inputs[side].Size += in.Size
		sum, err := hex.DecodeString(in.SHA256)
		t.hashed = t.hashed && err == nil && len(sum) == len(t.hashes[side])
		t.addHash(side, sum)
	}
}
