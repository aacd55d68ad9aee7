package sampling

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws/review"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
)

// Figures are the results, as the finding's JSON has them.
type Figures struct {
	Backend   string `json:"backend"`
	Deviation string `json:"deviation,omitempty"`
	Shard     string `json:"shard,omitempty"`
	// Gradients counts those that were used, in warm-up too.
	Gradients int64   `json:"gradients"`
	Seconds   float64 `json:"seconds"`
	// Digest is the SHA-256 of the chains' digests, in order.
	Digest  string         `json:"digest"`
	ByChain []chainFigures `json:"by_chain"`
	review.Figures
}

type chainFigures struct {
	Chain     int     `json:"chain"`
	File      string  `json:"file,omitempty"`
	StepSize  float64 `json:"step_size"`
	Gradients int64   `json:"gradients"`
	// Digest is the SHA-256 of every iteration's statistics and position, in warm-up too.
	Digest string `json:"digest"`
}

// Finding judges the draws.
func (r *Run) Finding(ctx context.Context) (*finding.Finding, error) {
	judged, err := review.Of(ctx, r.Set())
	if err != nil {
		return nil, r.explain(ctx, err)
	}
	f := r.figures(judged.Figures)
	result := &finding.Finding{
		Kind: Kind, Verdict: judged.Verdict, Headline: judged.Headline, Request: r.Request,
		Inputs: r.model.Inputs, Device: r.Device, Evidence: judged.Evidence,
	}
	if r.shard.Splits() {
		result.Headline = fmt.Sprintf("Shard %v, with %d of %d chains. %s", r.shard, len(r.chains), r.Chains, result.Headline)
	}
	result.Evidence.Notes = slices.Concat(r.notes(), judged.Evidence.Notes)
	result.Evidence.Facts = r.facts(f)
	return result, result.SetFigures(f)
}

func (r *Run) figures(summary review.Figures) Figures {
	f := Figures{Backend: r.Side.String(), Deviation: r.Deviation, Shard: r.shard.String(), Seconds: r.elapsed.Seconds(), Figures: summary}
	whole := sha256.New()
	for _, c := range r.chains {
		digest := c.digest.Sum(nil)
		whole.Write(digest)
		one := chainFigures{Chain: c.number, StepSize: c.stepSize, Gradients: c.gradients, Digest: hex.EncodeToString(digest)}
		if c.file != nil {
			one.File = c.file.name
		}
		f.ByChain, f.Gradients = append(f.ByChain, one), f.Gradients+c.gradients
	}
	f.Digest = hex.EncodeToString(whole.Sum(nil))
	return f
}

// Digests has that of each chain, in the order of ChainNumbers.
func (r *Run) Digests() (digests []string) {
	for _, c := range r.chains {
		digests = append(digests, hex.EncodeToString(c.digest.Sum(nil)))
	}
	return digests
}

func (r *Run) notes() []string {
	notes := slices.Clone(r.model.Notices)
	if r.Deviation != "" {
		notes = append(notes, model.DeviationNote(r.Device, r.Deviation))
	}
	if nuts.ScheduleFor(r.Warmup).FirstWindow == 0 {
		notes = append(notes, "Warm-up was too short to adapt the metric, which takes 20 iterations.")
	}
	return notes
}

func (r *Run) facts(f Figures) []finding.Fact {
	const digestShown = 16
	kept := "not kept; -o DIR writes them"
	if first := f.ByChain[0].File; first != "" {
		if kept = first; len(f.ByChain) > 1 {
			kept += " and " + finding.Count(int64(len(f.ByChain)-1)) + " more"
		}
	}
	return []finding.Fact{
		{Label: "Backend", Value: f.Backend + " on " + r.Device},
		{Label: "Work", Value: fmt.Sprintf("%s in %s s, with %s of warm-up a chain",
			finding.Plural(f.Gradients, "gradient"), finding.Short(f.Seconds, 3), finding.Plural(int64(r.Warmup), "iteration"))},
		{Label: "Digest", Value: fmt.Sprintf("%s, from seed %d", f.Digest[:digestShown], r.Seed)},
		{Label: "Draws", Value: kept},
	}
}
