package folders

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders/internal/tree"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

const (
	// mostListed keeps a finding within what a session can hold.
	mostListed = 100_000
	// mostDetailed is how many files keep their own evidence.
	mostDetailed = 12
)

// tally adds up files. Nothing in it depends on the order in which they come.
type tally struct {
	figures Figures
	inputs  [2]finding.Input
	// hashes is the exclusive or, for each side, of a hash of each file's name and content.
	hashes [2][sha256.Size]byte
	hashed bool
	// detailed is worst first.
	detailed []detail
}

type detail struct {
	file    File
	finding *finding.Finding
	// lacking is the pair to compare again, if the finding lacks its evidence.
	lacking *tree.Pair
}

func newTally(inputs [2]finding.Input, hashed bool, options Options) (*tally, error) {
	t := &tally{inputs: inputs, hashed: hashed, figures: Figures{Files: []File{}}}
	for _, percent := range []finding.Float{0.001, 0.01, 0.1, 1, 10} {
		t.figures.Thresholds = append(t.figures.Thresholds, numdiff.Threshold{Percent: percent})
	}
	options.Names = nil
	var err error
	t.figures.Rules, err = options.RuleUses()
	return t, err
}

func (t *tally) add(r *result) {
	if kept := t.addFile(r.file, r.finding); kept != nil && r.brief {
		kept.lacking = &r.pair
	}
	t.addThresholds(r.thresholds)
	t.addRules(r.rules)
	for side, stamp := range r.stamps {
		t.inputs[side].Size += stamp.Size
		if t.hashed && r.pair.Sides[side].Kind != tree.Absent {
			sum := sha256.Sum256([]byte(r.pair.Name + "\x00" + stamp.SHA256))
			t.addHash(side, sum[:])
		}
	}
}

func (t *tally) addHash(side int, sum []byte) {
	subtle.XORBytes(t.hashes[side][:], t.hashes[side][:], sum)
}

// addFile keeps found, which may be nil, if it is among the worst, and then returns its place.
func (t *tally) addFile(file File, found *finding.Finding) *detail {
	t.figures.Files = append(t.figures.Files, file)
	if found == nil || file.Status != Failing && file.Status != Tolerated {
		return nil
	}
	at, _ := slices.BinarySearchFunc(t.detailed, file, func(d detail, file File) int { return worse(d.file, file) })
	if at >= mostDetailed {
		return nil
	}
	t.detailed = slices.Insert(t.detailed, at, detail{file: file, finding: found})
	t.detailed = t.detailed[:min(len(t.detailed), mostDetailed)]
	return &t.detailed[at]
}

func (t *tally) addThresholds(rows []numdiff.Threshold) {
	for i := range t.figures.Thresholds {
		own := &t.figures.Thresholds[i]
		if at := slices.IndexFunc(rows, func(row numdiff.Threshold) bool { return row.Percent == own.Percent }); at >= 0 {
			own.MaxAbs, own.Count = max(own.MaxAbs, rows[at].MaxAbs), own.Count+rows[at].Count
		}
	}
}

func (t *tally) addRules(uses []numdiff.RuleUse) {
	for i := range min(len(uses), len(t.figures.Rules)) {
		t.figures.Rules[i].Add(uses[i])
	}
}

// whole is the figures, with every file.
func (t *tally) whole() Figures {
	f := t.figures
	f.Files = slices.Clone(f.Files)
	slices.SortFunc(f.Files, worse)
	f.Numbers, f.Statuses = sum(f.Files), map[Status]int64{}
	for _, status := range worstFirst {
		f.Statuses[status] = 0
	}
	for i := range f.Files {
		f.Statuses[f.Files[i].Status]++
	}
	return f
}

// shorten bounds the list, and gives a note if it had to. A shard lists all its files, since the whole is added up from them.
func (f *Figures) shorten() (note string) {
	if len(f.Files) <= mostListed || f.Shard != "" {
		return ""
	}
	f.Files, f.Unlisted = f.Files[:mostListed], int64(len(f.Files)-mostListed)
	return "Only the worst " + finding.Count(mostListed) + " files are listed. All were compared."
}

// conclude makes the finding.
func (t *tally) conclude(request finding.Request, options Options) (*finding.Finding, error) {
	figures := t.whole()
	found := &finding.Finding{
		Kind: Kind, Verdict: verdict(&figures), Headline: headline(&figures, options),
		Request: request, Inputs: slices.Clone(t.inputs[:]), Evidence: evidence(&figures, options),
	}
	for child, d := range t.detailed {
		at, _ := slices.BinarySearchFunc(figures.Files, d.file, worse)
		figures.Files[at].Child, found.Children = &child, append(found.Children, d.finding)
	}
	for side := range found.Inputs {
		if t.hashed {
			found.Inputs[side].SHA256 = hex.EncodeToString(t.hashes[side][:])
		}
	}
	if note := figures.shorten(); note != "" {
		found.Evidence.Notes = append(found.Evidence.Notes, note)
	}
	return found, found.SetFigures(figures)
}

func verdict(f *Figures) finding.Verdict {
	var verdicts []finding.Verdict
	for status, count := range f.Statuses {
		if count > 0 && status != Skipped {
			verdicts = append(verdicts, status.Verdict())
		}
	}
	return finding.Worst(verdicts...)
}

// sum adds up files. Its means depend on their order.
func sum(files []File) (all Numbers) {
	for i := range files {
		n := &files[i].Numbers
		all.Compared, all.Differing, all.Failing = all.Compared+n.Compared, all.Differing+n.Differing, all.Failing+n.Failing
		all.TextMismatches, all.OnlyInA, all.OnlyInB = all.TextMismatches+n.TextMismatches, all.OnlyInA+n.OnlyInA, all.OnlyInB+n.OnlyInB
		all.NonFinite, all.BothNaN = all.NonFinite+n.NonFinite, all.BothNaN+n.BothNaN
		all.MaxAbs, all.MaxRel = max(all.MaxAbs, n.MaxAbs), max(all.MaxRel, n.MaxRel)
	}
	for i := range files {
		if n := &files[i].Numbers; n.Differing > n.NonFinite && all.Differing > all.NonFinite {
			// The conversions keep the products from being fused with the sums.
			weight := finding.Float(n.Differing-n.NonFinite) / finding.Float(all.Differing-all.NonFinite)
			all.MeanAbs += finding.Float(weight * n.MeanAbs)
			all.MeanPercent += finding.Float(weight * n.MeanPercent)
		}
	}
	return all
}
