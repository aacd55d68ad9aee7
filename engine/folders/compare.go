package folders

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders/internal/tree"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/brief"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// A large file is spread over the cores by its own comparison, which takes
// memory for each, so only a few are compared at once.
const (
	largeSize = 4 << 20
	mostLarge = 2
)

// briefSize is the size below which a text's evidence is a large part of its cost. Such
// a file is compared without it, and once more with it if it ends among the worst.
const briefSize = 256 << 10

// comparer compares one pair at a time, on any goroutine.
type comparer struct {
	request finding.Request
	options Options
	// roots are absolute.
	roots [2]string
	// hashes asks for each file's SHA-256.
	hashes  bool
	large   chan struct{}
	started time.Time
}

// result is what comparing one pair gave.
type result struct {
	pair tree.Pair
	file File
	// brief says that finding lacks its evidence.
	brief bool
	// form is also set for a file that one side lacks.
	form Form
	// stamps describe the sides that are files.
	stamps [2]finding.Input
	// finding is nil unless the numbers were compared.
	finding    *finding.Finding
	thresholds []numdiff.Threshold
	rules      []numdiff.RuleUse
}

func newComparer(request finding.Request) (*comparer, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return nil, err
	}
	if _, err := WithOptions(request, options); err != nil {
		return nil, err
	}
	here, err := filepath.Abs(request.Dir)
	c := &comparer{request: request, options: options, large: make(chan struct{}, mostLarge), started: time.Now()}
	for side, name := range request.Inputs {
		if c.roots[side] = name; !filepath.IsAbs(name) {
			c.roots[side] = tree.Join(here, name)
		}
	}
	return c, err
}

// inputs describes the folders, as yet without their sizes.
func (c *comparer) inputs() (both [2]finding.Input) {
	for side, root := range c.roots {
		if !strings.Contains(root, "..") { // which may follow a link
			root = filepath.Clean(root)
		}
		both[side] = finding.Input{Name: c.request.Inputs[side], Origin: finding.Folder, Path: root}
	}
	return both
}

// nameOf names one side of a pair as the user would, and never so that it could be taken for host:path.
func (c *comparer) nameOf(side int, name string) string {
	root := c.request.Inputs[side]
	if strings.Contains(root, ":") && !filepath.IsAbs(root) {
		root = "./" + root
	}
	return tree.Join(root, name)
}

func (c *comparer) compare(ctx context.Context, pair tree.Pair) *result {
	return c.fill(ctx, &result{pair: pair, brief: true})
}

// complete gives the worst files their evidence. One that has changed meanwhile keeps its result, without any.
func (c *comparer) complete(ctx context.Context, worst []detail) []detail {
	for i := range worst {
		if d := &worst[i]; d.lacking != nil {
			again := c.fill(ctx, &result{pair: *d.lacking})
			if d.finding, d.lacking = again.finding, nil; again.file != d.file {
				d.finding = nil
			}
		}
	}
	return slices.DeleteFunc(worst, func(d detail) bool { return d.finding == nil })
}

func (c *comparer) fill(ctx context.Context, r *result) *result {
	pair := r.pair
	set := input.NewSet(input.Options{Dir: c.request.Dir})
	defer set.Close() //nolint:errcheck // they were only read
	if err := c.judgeUnderRules(ctx, set, r); err != nil {
		r.file = newFile(Unreadable, err.Error()+".")
	}
	// JSON can't hold the bytes of another encoding.
	if r.file.Name = pair.Name; !utf8.ValidString(pair.Name) {
		r.file.Name = finding.Visible(pair.Name)
	}
	return r
}

// judgeUnderRules skips a file that a rule ignores whole, even if it is binary or one side lacks it.
func (c *comparer) judgeUnderRules(ctx context.Context, set *input.Set, r *result) error {
	options := c.options.forFile(r.pair.Name)
	ruling, err := options.RulingFor("")
	if err == nil {
		r.rules, err = options.RuleUses()
	}
	if err != nil {
		return err
	}
	if !ruling.Ignore {
		return c.judge(ctx, set, r)
	}
	// A rule for some of its lines or arrays outranks the one for the file.
	isNarrower := func(u numdiff.RuleUse) bool {
		return !u.OtherFiles && u.Tolerance != nil && !slices.Contains(ruling.Matched, u.Line)
	}
	if slices.ContainsFunc(r.rules, isNarrower) {
		if err := c.judge(ctx, set, r); err != nil || r.finding != nil && r.file.Status != Skipped {
			return err
		}
	}
	for i := range r.rules {
		if use := &r.rules[i]; slices.Contains(ruling.Matched, use.Line) {
			use.Matched = max(use.Matched, 1)
		}
	}
	r.stamps, r.file = [2]finding.Input{}, newFile(Skipped, fmt.Sprintf("Ignored by the rule on line %d of %s.", ruling.Rule, options.Rules.Path))
	return nil
}

func (c *comparer) judge(ctx context.Context, set *input.Set, r *result) error {
	var files []*input.File
	for side, node := range r.pair.Sides {
		name := c.nameOf(side, r.pair.Name)
		if node.Kind == tree.Unreadable {
			return fmt.Errorf("%s: %w", finding.Visible(name), node.Err)
		}
		if node.Kind != tree.File {
			continue
		}
		file, err := set.Open(ctx, name)
		if err == nil {
			if r.stamps[side] = file.Info(); c.hashes {
				r.stamps[side], err = set.Describe(ctx, name)
			}
		}
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	r.form = c.formOf(ctx, files)
	a, b := r.pair.Sides[0], r.pair.Sides[1]
	switch {
	case b.Kind == tree.Absent:
		r.file = newFile(OnlyInA, "Only in a, where it is "+describe(a, r.stamps[0])+".")
	case a.Kind == tree.Absent:
		r.file = newFile(OnlyInB, "Only in b, where it is "+describe(b, r.stamps[1])+".")
	case a != b:
		r.file = newFile(Failing, "In a it is "+describe(a, r.stamps[0])+", and in b "+describe(b, r.stamps[1])+".")
	case a.Kind != tree.File:
		r.file = newFile(Skipped, "On both sides it is "+describe(a, r.stamps[0])+".")
	default:
		return c.judgeFiles(ctx, set, r)
	}
	return nil
}

func describe(n tree.Node, stamp finding.Input) string {
	switch n.Kind {
	case tree.Folder:
		return "a folder"
	case tree.Loop:
		return "a link to the folder " + finding.Plural(int64(n.Up), "level") + " up"
	case tree.Special:
		return "a pipe, socket or device"
	default:
		return "a file of " + finding.Plural(stamp.Size, "byte")
	}
}

func (c *comparer) judgeFiles(ctx context.Context, set *input.Set, r *result) error {
	if max(r.stamps[0].Size, r.stamps[1].Size) >= largeSize {
		c.large <- struct{}{}
		defer func() { <-c.large }()
	}
	err := c.judgeNumbers(ctx, set, r)
	if _, notText := errors.AsType[lines.NotTextError](err); notText {
		return c.judgeBytes(ctx, set, r)
	}
	return err
}

// fileFigures is what is wanted of the figures of a text or an array.
type fileFigures struct {
	Numbers
	Thresholds      []numdiff.Threshold `json:"thresholds"`
	ShapeMismatches int64               `json:"shape_mismatches"`
	Rules           []numdiff.RuleUse   `json:"rules"`
	ToleranceUsed   finding.Float       `json:"tolerance_used"`
	Worst           []struct {
		Rel     finding.Float `json:"rel"`
		Failing bool          `json:"failing"`
	} `json:"worst"`
}

func (c *comparer) judgeNumbers(ctx context.Context, set *input.Set, r *result) error {
	request, err := c.requestFor(r.pair, r.form)
	if err != nil {
		return err
	}
	if r.brief = r.brief && r.form == Text && max(r.stamps[0].Size, r.stamps[1].Size) < briefSize; r.brief {
		ctx = brief.Ask(ctx)
	}
	found, err := runFor(r.form)(ctx, request, engine.Env{Inputs: set})
	if err != nil {
		return err
	}
	figures, err := finding.FiguresOf[fileFigures](found)
	if err != nil {
		return err
	}
	status := Failing
	switch {
	case found.Verdict == finding.Inconclusive:
		status = Skipped
	case found.Verdict == finding.Pass && figures.Differing > 0:
		status = Tolerated
	case found.Verdict == finding.Pass:
		status = Equal
	}
	r.file = newFile(status, found.Headline)
	r.file.ShapeMismatches = figures.ShapeMismatches
	found.Inputs = nil // the folders stand for them
	r.finding, r.thresholds, r.rules = found, figures.Thresholds, figures.Rules
	r.file.Form, r.file.Numbers, r.file.ToleranceUsed = r.form, figures.Numbers, figures.ToleranceUsed
	for _, pair := range figures.Worst {
		if pair.Failing {
			r.file.FailingRel = max(r.file.FailingRel, pair.Rel)
		}
	}
	return nil
}
