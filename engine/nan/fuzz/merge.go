package fuzz

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

// carry is what a shard keeps for merging, besides its figures.
type carry struct {
	// Source and Stdin are digests of the program and of its input.
	Source string   `json:"source"`
	Stdin  string   `json:"stdin,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

func (f *fuzzer) carry() (json.RawMessage, error) {
	if f.Shard == "" {
		return nil, nil
	}
	carried := carry{Source: f.source, Notes: f.notes}
	if info, err := os.Stat(f.path(f.Stdin)); err == nil && info.Mode().IsRegular() {
		file, err := os.Open(f.path(f.Stdin))
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // it was only read
		sum := sha256.New()
		if _, err := io.Copy(sum, file); err != nil {
			return nil, err
		}
		carried.Stdin = fmt.Sprintf("%x", sum.Sum(nil))
	}
	return json.Marshal(carried)
}

// Merge is an [engine.MergeFunc].
func Merge(_ context.Context, shards []engine.Shard) (*finding.Finding, error) {
	free := []string{"stdin", "timeout", "jobs", "limit", "state", "fresh"}
	parts, err := shard.Rules{Kind: Kind, Free: free, Traits: traitsOf}.Gather(shards)
	if err != nil {
		return nil, err
	}
	whole := Figures{Outcomes: map[Outcome]int64{}}
	var notes []string
	for _, p := range parts {
		f, err := finding.FiguresOf[Figures](p.Finding)
		if err != nil {
			return nil, p.Damaged(err)
		}
		carried, err := shard.CarryOf[carry](p)
		if err != nil {
			return nil, err
		}
		whole.add(&f)
		for _, note := range carried.Notes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	request, _, err := shard.Whole[Options](parts[0])
	if err != nil {
		return nil, err
	}
	return describe(request, whole, notes)
}

func traitsOf(f *finding.Finding) ([]shard.Trait, error) {
	figures, err := finding.FiguresOf[Figures](f)
	var carried carry
	_ = json.Unmarshal(f.Carry, &carried) // Merge says what is wrong with it
	return []shard.Trait{
		{Differs: "built other source code", Value: carried.Source},
		{Differs: "gave the program other input", Value: carried.Stdin},
		{Differs: "found other sites", Value: figures.Digest},
	}, err
}

func (f *Figures) add(part *Figures) {
	f.Value, f.Found, f.Digest = part.Value, part.Found, part.Digest
	f.Tried, f.Untried, f.Resumed = f.Tried+part.Tried, f.Untried+part.Untried, f.Resumed+part.Resumed
	f.Varying, f.Mute, f.Sites = cmp.Or(f.Varying, part.Varying), f.Mute || part.Mute, append(f.Sites, part.Sites...)
	f.PlainNaN = cmp.Or(f.PlainNaN, part.PlainNaN)
	for outcome, n := range part.Outcomes {
		f.Outcomes[outcome] += n
	}
}
