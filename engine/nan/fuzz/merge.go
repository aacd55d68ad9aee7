package fuzz

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

// Merge makes the finding of a whole session from those of all its shards, in any order.
func Merge(shards []*finding.Finding) (*finding.Finding, error) {
	if len(shards) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	var whole Figures
	var options Options
	var subject string
	var count int64
	seen := map[int64]bool{}
	for i, one := range shards {
		f, figuresErr := finding.FiguresOf[Figures](one)
		o, optionsErr := finding.OptionsOf[Options](one.Request)
		part, shardErr := shard.Parse(f.Shard)
		if err := errors.Join(figuresErr, optionsErr, shardErr); err != nil {
			return nil, err
		}
		if one.Kind != Kind || f.Shard == "" {
			return nil, fmt.Errorf("finding %d is not a shard of nan fuzz", i+1)
		}
		own := digest(f.Digest, f.Value, o.Command, o.Stdin, o.Functions, o.Packages, o.Ignore, fmt.Sprint(part.Count))
		if i == 0 {
			whole, options, subject, count = Figures{Value: f.Value, Found: f.Found, Digest: f.Digest, Outcomes: map[Outcome]int64{}}, o, own, part.Count
		}
		if own != subject {
			return nil, fmt.Errorf("shard %s has other sites or options than the first", f.Shard)
		}
		if seen[part.Index] {
			return nil, fmt.Errorf("shard %s is there twice", f.Shard)
		}
		seen[part.Index] = true
		whole.add(&f)
	}
	for index := range count {
		if !seen[index] {
			return nil, fmt.Errorf("shard %d/%d is missing", index, count)
		}
	}
	options.Shard = ""
	request, err := options.request()
	if err != nil {
		return nil, err
	}
	request.Dir = shards[0].Request.Dir
	return describe(request, whole, nil)
}

func (f *Figures) add(part *Figures) {
	f.Tried, f.Untried, f.Resumed = f.Tried+part.Tried, f.Untried+part.Untried, f.Resumed+part.Resumed
	f.Varying, f.Mute, f.Sites = cmp.Or(f.Varying, part.Varying), f.Mute || part.Mute, append(f.Sites, part.Sites...)
	f.PlainNaN = cmp.Or(f.PlainNaN, part.PlainNaN)
	for outcome, n := range part.Outcomes {
		f.Outcomes[outcome] += n
	}
}
