package folders

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

// part is one shard's finding, read.
type part struct {
	shard.Shard
	finding *finding.Finding
	figures Figures
	// options lack the shard.
	options Options
}

// Merge makes the finding that one process would have from those of all its shards, in any order.
func Merge(shards []*finding.Finding) (*finding.Finding, error) {
	parts, err := partsOf(shards)
	if err != nil {
		return nil, err
	}
	first := parts[0]
	request, err := WithOptions(first.finding.Request, first.options)
	if err != nil {
		return nil, err
	}
	whole, err := newTally([2]finding.Input(first.finding.Inputs), true, first.options)
	if err != nil {
		return nil, err
	}
	whole.figures.UnmatchedIncludes = first.figures.UnmatchedIncludes
	for side := range whole.inputs {
		whole.inputs[side].Size, whole.inputs[side].SHA256 = 0, ""
	}
	for _, p := range parts {
		whole.addPart(p)
	}
	return whole.conclude(request, first.options)
}

// partsOf reads the shards, checks that they make a whole, and puts them in order.
func partsOf(shards []*finding.Finding) ([]*part, error) {
	if len(shards) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	byIndex := map[int64]*part{}
	var first *part
	for i, one := range shards {
		p, err := readPart(one)
		if err != nil {
			return nil, fmt.Errorf("finding %d: %w", i+1, err)
		}
		switch first = cmp.Or(first, p); {
		case p.Count != first.Count || !reflect.DeepEqual(p.options, first.options):
			return nil, fmt.Errorf("shard %s has other options than shard %s", p.Shard, first.Shard)
		case p.figures.Listing != first.figures.Listing:
			return nil, fmt.Errorf("shard %s saw other files than shard %s; let the folders settle, then run all the shards again", p.Shard, first.Shard)
		case byIndex[p.Index] != nil:
			return nil, fmt.Errorf("shard %s is there twice", p.Shard)
		}
		byIndex[p.Index] = p
	}
	var parts []*part
	for index := range first.Count {
		if byIndex[index] == nil {
			return nil, fmt.Errorf("shard %d/%d is missing", index, first.Count)
		}
		parts = append(parts, byIndex[index])
	}
	return parts, nil
}

func readPart(f *finding.Finding) (*part, error) {
	figures, figuresErr := finding.FiguresOf[Figures](f)
	options, optionsErr := finding.OptionsOf[Options](f.Request)
	place, shardErr := shard.Parse(figures.Shard)
	if err := errors.Join(figuresErr, optionsErr, shardErr); err != nil {
		return nil, err
	}
	if f.OnlyTrouble() {
		return nil, errors.New("it ended in trouble: " + f.Headline)
	}
	if f.Kind != Kind || figures.Shard == "" || len(f.Inputs) != 2 {
		return nil, errors.New("it is not a shard of a comparison of folders")
	}
	options.Shard = ""
	return &part{Shard: place, finding: f, figures: figures, options: options}, nil
}

func (t *tally) addPart(p *part) {
	for _, file := range p.figures.Files {
		child := file.Detail(p.finding)
		file.Child = nil
		t.addFile(file, child)
	}
	t.addThresholds(p.figures.Thresholds)
	t.addRules(p.figures.Rules)
	for side, in := range p.finding.Inputs {
		t.inputs[side].Size += in.Size
		sum, err := hex.DecodeString(in.SHA256)
		t.hashed = t.hashed && err == nil && len(sum) == len(t.hashes[side])
		t.addHash(side, sum)
	}
}
