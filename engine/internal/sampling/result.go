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
	f := Figures{Backend: r.Side.String(), Deviation: r.Deviation, Shard: r.shard.String(), Seconds: r.elapsed.Seconds()}
	for _, c := range r.chains {
		one := chainFigures{Chain: c.number, StepSize: c.stepSize, Gradients: c.gradients, Digest: hex.EncodeToString(c.digest.Sum(nil))}
		if c.file != nil {
			one.File = c.file.name
		}
		f.ByChain = append(f.ByChain, one)
	}
	result := &finding.Finding{Request: r.Request, Inputs: r.model.Inputs, Device: r.Device}
	if result.Carry, err = r.carry(); err != nil {
		return nil, err
	}
	return result, r.describe(result, f, judged, r.notes())
}

// describe adds up the chains' figures, and fills in all of result that follows from them and the review.
func (p Plan) describe(result *finding.Finding, f Figures, judged *review.Review, notes []string) error {
	whole := sha256.New()
	for _, c := range f.ByChain {
		digest, err := hex.DecodeString(c.Digest)
		if err != nil {
			return fmt.Errorf("the digest of chain %d: %w", c.Chain, err)
		}
		whole.Write(digest)
		f.Gradients += c.Gradients
	}
	f.Digest, f.Figures = hex.EncodeToString(whole.Sum(nil)), judged.Figures
	result.Kind, result.Verdict, result.Headline, result.Evidence = Kind, judged.Verdict, judged.Headline, judged.Evidence
	if p.shard.Splits() {
		result.Headline = fmt.Sprintf("Shard %v, with %d of %d chains. %s", p.shard, len(f.ByChain), p.Chains, result.Headline)
	}
	result.Evidence.Notes = slices.Concat(notes, judged.Evidence.Notes)
	result.Evidence.Facts = p.facts(f, result.Device)
	return result.SetFigures(f)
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

func (p Plan) facts(f Figures, device string) []finding.Fact {
	const digestShown = 16
	kept := "not kept; -o DIR writes them"
	if first := f.ByChain[0].File; first != "" {
		if kept = first; len(f.ByChain) > 1 {
			kept += " and " + finding.Count(int64(len(f.ByChain)-1)) + " more"
		}
	}
	return []finding.Fact{
		{Label: "Backend", Value: f.Backend + " on " + device},
		{Label: "Work", Value: fmt.Sprintf("%s in %s s, with %s of warm-up a chain",
			finding.Plural(f.Gradients, "gradient"), finding.Short(f.Seconds, 3), finding.Plural(int64(p.Warmup), "iteration"))},
		{Label: "Digest", Value: fmt.Sprintf("%s, from seed %d", f.Digest[:digestShown], p.Seed)},
		{Label: "Draws", Value: kept},
	}
}
