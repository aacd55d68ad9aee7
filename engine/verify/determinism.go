package verify

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/model"
	"github.com/ulpscope/ulpscope/engine/internal/stan"
)

// maxDigests is how many of a side's independent chains have theirs kept.
const maxDigests = 32

// Record is what a verification leaves for another to be held against. Get one from [RecordOf].
type Record struct {
	// Host says where it was made, for people.
	Host    string   `json:"host,omitempty"`
	Basis   Basis    `json:"basis"`
	Digests []Digest `json:"digests"`
}

// Basis is what a chain depends on besides its variants, seed and number.
type Basis struct {
	// Model and Data are digests of their text without white space, and so is Init if it is a file.
	Model      string  `json:"model"`
	Data       string  `json:"data"`
	Init       string  `json:"init"`
	Warmup     int     `json:"warmup"`
	Draws      int     `json:"draws"`
	AdaptDelta float64 `json:"adapt_delta"`
	MaxDepth   int     `json:"max_depth"`
}

// Digest stands for every bit of one chain, as sample's by_chain has it.
type Digest struct {
	Backend string `json:"backend"`
	Device  string `json:"device"`
	Seed    uint32 `json:"seed"`
	Chain   int    `json:"chain"`
	SHA256  string `json:"sha256"`
}

type determinismFigures struct {
	// Repeatable says that each side gave the same digest twice.
	Repeatable bool `json:"repeatable"`
	Record
	// Compared counts the digests that an earlier run has too, and Differing those that are not the same there.
	Compared  int `json:"compared"`
	Differing int `json:"differing"`
}

// RecordOf takes the digests from the finding of a verification. It reports false for any other finding.
func RecordOf(f *finding.Finding) (Record, bool) {
	i := slices.IndexFunc(f.Children, func(axis *finding.Finding) bool { return axis.Kind == DeterminismKind })
	if f.Kind != Kind || i < 0 {
		return Record{}, false
	}
	figures, err := finding.FiguresOf[determinismFigures](f.Children[i])
	return figures.Record, err == nil && len(figures.Digests) > 0
}

func (r *run) basis() Basis {
	digest := func(s stan.Source) string {
		sum := sha256.New()
		for word := range strings.FieldsSeq(s.Text) {
			sum.Write([]byte(word))
		}
		return hex.EncodeToString(sum.Sum(nil))
	}
	b := Basis{
		Model: digest(r.model.Source), Data: digest(r.model.Data), Init: fmt.Sprint(r.plan.InitRadius),
		Warmup: r.plan.Warmup, Draws: r.plan.Draws, AdaptDelta: r.plan.AdaptDelta, MaxDepth: r.plan.MaxDepth,
	}
	if r.plan.InitFile != "" {
		b.Init = digest(r.model.Init)
	}
	return b
}

// unlike lists what b has that ours has not.
func (b Basis) unlike(ours Basis) (differences []string) {
	for _, d := range []struct {
		differs bool
		words   string
	}{
		{b.Model != ours.Model, "another model"}, {b.Data != ours.Data, "other data"}, {b.Init != ours.Init, "another --init"},
		{b.Warmup != ours.Warmup, fmt.Sprint("--warmup ", b.Warmup)}, {b.Draws != ours.Draws, fmt.Sprint("--draws ", b.Draws)},
		{b.AdaptDelta != ours.AdaptDelta, fmt.Sprint("--adapt-delta ", b.AdaptDelta)}, {b.MaxDepth != ours.MaxDepth, fmt.Sprint("--max-depth ", b.MaxDepth)},
	} {
		if d.differs {
			differences = append(differences, d.words)
		}
	}
	return differences
}

// digests lists each side's same-seed chain and then its others. Before sampling, they have only their keys.
func (r *run) digests() (digests []Digest) {
	numbers := r.plan.ChainNumbers()
	for side, c := range r.chains {
		own := []Digest{{Seed: r.plan.Seed, Chain: numbers[0]}}
		for _, number := range numbers[:min(len(numbers), maxDigests)] {
			own = append(own, Digest{Seed: r.seedOf(side), Chain: number})
		}
		var sums []string
		if c.all != nil {
			sums = slices.Concat(c.traced.Digests()[:1], c.all.Digests())
		}
		for i := range own {
			if own[i].Backend = r.sides[side].String(); sums != nil {
				own[i].Device, own[i].SHA256 = c.all.Device, sums[i]
			}
		}
		digests = append(digests, slices.Compact(own)...)
	}
	return digests
}

// counterpart is a digest of an earlier run.
type counterpart struct {
	Digest
	host string
}

// counterparts should have the bits of d. Those of the same kind of backend are taken if there are any,
// so that a device which deviates from the CPU can still be held to itself on another host.
func (r *run) counterparts(d Digest, basis Basis) []counterpart {
	ours, _ := model.ParseTarget(d.Backend) // we wrote it
	var alike, others []counterpart
	for _, record := range r.options.Earlier {
		for _, e := range record.Digests {
			theirs, err := model.ParseTarget(e.Backend)
			switch {
			case err != nil || record.Basis != basis || theirs.Variant != ours.Variant || e.Seed != d.Seed || e.Chain != d.Chain:
			case theirs.Vulkan == ours.Vulkan:
				alike = append(alike, counterpart{e, record.Host})
			default:
				others = append(others, counterpart{e, record.Host})
			}
		}
	}
	if alike != nil {
		return alike
	}
	return others
}

// checkEarlier refuses, before any sampling, a session with which nothing could be compared.
func (r *run) checkEarlier() error {
	basis, name, earlier := r.basis(), r.options.Against, r.options.Earlier
	switch {
	case name == "" && len(earlier) == 0:
		return nil
	case len(earlier) == 0 || len(earlier[len(earlier)-1].Digests) == 0:
		return fmt.Errorf("%s has no digests; make some with ulpscope verify --save", name)
	case slices.ContainsFunc(r.digests(), func(d Digest) bool { return r.counterparts(d, basis) != nil }):
		return nil
	}
	latest := earlier[len(earlier)-1]
	differences := latest.Basis.unlike(basis)
	if first, last := latest.Digests[0], latest.Digests[len(latest.Digests)-1]; differences == nil {
		differences = []string{fmt.Sprintf("--seed %d --backends %s,%s, from chain %d", first.Seed, first.Backend, last.Backend, first.Chain)}
	}
	return fmt.Errorf("%s was made with %s, so none of its digests can be compared; use the same here", name, strings.Join(differences, ", "))
}

func brief(digest string) string { return digest[:min(len(digest), 16)] }

func (r *run) determinism() (*finding.Finding, error) {
	f := determinismFigures{Repeatable: true, Record: Record{Basis: r.basis(), Digests: r.digests()}}
	result := &finding.Finding{Kind: DeterminismKind, Verdict: finding.Pass, Request: finding.Request{Kind: DeterminismKind}}
	chain := r.plan.ChainNumbers()[0]
	result.Headline = fmt.Sprintf("Each backend repeats chain %d bit for bit.", chain)
	for side, c := range r.chains {
		first, again := c.traced.Digests()[0], c.repeat.Digests()[0]
		outcome := brief(first) + " twice"
		if first != again {
			outcome = brief(first) + ", then " + brief(again)
			f.Repeatable, result.Verdict = false, finding.Fail
			result.Headline = fmt.Sprintf("%v doesn't repeat itself: two runs of chain %d from seed %d have different digests.", r.sides[side], chain, r.plan.Seed)
		}
		result.Evidence.Facts = append(result.Evidence.Facts, finding.Fact{
			Label: finding.SideName(side), Value: fmt.Sprintf("%s, from %v on %s", outcome, r.sides[side], c.all.Device),
		})
	}
	if len(r.options.Earlier) > 0 {
		r.holdToEarlier(&f, result)
	} else {
		result.Evidence.Notes = []string{"To compare with another host or device, --save here and use --against there."}
	}
	return result, result.SetFigures(f)
}

func (r *run) holdToEarlier(f *determinismFigures, result *finding.Finding) {
	t := finding.Table{ID: "digests", Title: "Digests here and in " + r.options.Against, Columns: []finding.Column{
		{Name: "Backend"}, {Name: "Seed", Numeric: true}, {Name: "Chain", Numeric: true}, {Name: "Here"}, {Name: "There"}, {Name: "Made by"},
	}}
	var agreeing [][]string
	var firstFault string
	compared := map[string]bool{}
	for _, d := range f.Digests {
		others := r.counterparts(d, f.Basis)
		if others == nil {
			continue
		}
		f.Compared, compared[d.Backend] = f.Compared+1, true
		unlike := slices.IndexFunc(others, func(e counterpart) bool { return e.SHA256 != d.SHA256 })
		e := others[max(0, unlike)]
		maker := strings.TrimSuffix(fmt.Sprintf("%s on %s, %s", e.Backend, e.Device, e.host), ", ")
		row := []string{d.Backend, fmt.Sprint(d.Seed), fmt.Sprint(d.Chain), brief(d.SHA256), brief(e.SHA256), maker}
		if unlike < 0 {
			row[4], agreeing = "the same", append(agreeing, row)
			continue
		}
		if f.Differing, t.Rows = f.Differing+1, append(t.Rows, row); firstFault == "" {
			firstFault = fmt.Sprintf("chain %d of %s, which was drawn there by %s", d.Chain, d.Backend, maker)
		}
	}
	t.Rows = append(t.Rows, agreeing...)
	result.Evidence.Tables = []finding.Table{t}
	for _, side := range r.sides {
		if !compared[side.String()] {
			result.Evidence.Notes = append(result.Evidence.Notes, fmt.Sprintf("%s has no chain to compare with those of %v.", r.options.Against, side))
		}
	}
	switch chains := finding.Plural(int64(f.Compared), "chain"); {
	case !f.Repeatable:
	case f.Differing > 0:
		result.Verdict = finding.Fail
		result.Headline = fmt.Sprintf("The bits differ from those in %s in %d of %s, first in %s.", r.options.Against, f.Differing, chains, firstFault)
	default:
		result.Headline += fmt.Sprintf(" The bits are those in %s too, in %s.", r.options.Against, chains)
	}
}
