package numdiff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
	"github.com/ulpscope/ulpscope/engine/internal/suggest"
)

// Suggest works out the tightest simple rules that cover the noise between a
// request's inputs, and runs them to see what still fails. It returns the
// request under those rules, which it names path but doesn't write: see
// [MayReplace]. The request's own tolerance and rules play no part,
// and what it ignores becomes rules. Inputs that are streams need Keep.
func Suggest(ctx context.Context, request finding.Request, env engine.Env, path string) (finding.Request, error) {
	options, err := finding.OptionsOf[Options](request)
	if err != nil {
		return finding.Request{}, err
	}
	if env.Inputs == nil {
		env.Inputs = input.NewSet(input.Options{Dir: request.Dir, Keep: true})
		defer env.Inputs.Close() //nolint:errcheck // they were only read
	}
	env.Browse = nil
	found, err := ignoresAsRules(options.Ignore)
	if err != nil {
		return finding.Request{}, err
	}
	options.Tolerance, options.Ignore = Tolerance{}, nil
	try := func(observe func(*blockView)) (*totals, error) {
		options.Rules = &Rules{Path: path, Text: suggest.TOML(found)}
		r, err := newRules(options)
		if err != nil {
			return nil, err
		}
		sums, _, err := compareInputs(ctx, r, request, env, observe)
		return sums, err
	}
	survey := &surveyor{}
	if _, err = try(survey.observe); err == nil && survey.DateRules() != nil {
		found, survey = append(found, survey.DateRules()...), &surveyor{}
		_, err = try(survey.observe)
	}
	if err != nil {
		return finding.Request{}, err
	}
	plan := survey.Plan()
	found = append(plan.Rules, found...)
	proof, err := try(nil)
	if err != nil {
		return finding.Request{}, err
	}
	file := suggest.File{
		Inputs: request.Inputs, Rules: found, Verdict: proof.verdict(), Headline: proof.headline(),
		Real: proof.looksReal(plan.Real), Hint: proof.lastMatchHint(survey.extra),
	}
	options.Rules = &Rules{Path: path, Text: file.Text(), Suggested: true, LooksReal: file.Real}
	suggested, err := NewRequest(request.Inputs[sideA], request.Inputs[sideB], options)
	suggested.Dir = request.Dir
	return suggested, err
}

func ignoresAsRules(patterns []string) ([]*rulebook.Rule, error) {
	ignored, err := newIgnorer(patterns)
	all := make([]*rulebook.Rule, len(ignored))
	for i, pattern := range ignored {
		all[i] = &rulebook.Rule{Mask: rulebook.MustCompile(pattern.String()), Reason: "Given with --ignore."}
		if pattern.wholeLine {
			all[i].Line, all[i].Mask, all[i].Ignore = all[i].Mask, nil, true
		}
	}
	return all, err
}

// looksReal lists what fails, the lines first and then the columns in order. why has what a survey said of those.
func (t *totals) looksReal(why map[string]string) []string {
	remaining := t.aboutLines()
	for i := range remaining {
		remaining[i] += "."
	}
	var columns []string
	for _, c := range t.columns.figures() {
		if c.Failing > 0 {
			columns = append(columns, fmt.Sprintf("%s, in %s: %s.", c.Label, finding.Plural(c.Failing, "place"),
				cmp.Or(why[c.Label], "up to "+phrase.Relative(float64(c.MaxRel))+", on line "+finding.Count(c.WorstLine))))
		}
	}
	return append(remaining, suggest.Abridge(columns, "column")...)
}

// lastMatchHint offers, as a comment, a rule for runs that took different numbers of iterations.
func (t *totals) lastMatchHint(extra string) string {
	isIteration := func(word string) bool { return strings.Contains(strings.ToLower(extra), word) }
	if t.structure.only[sideA].count+t.structure.only[sideB].count == 0 || !slices.ContainsFunc([]string{"iter", "resid", "norm"}, isIteration) {
		return ""
	}
	rule := rulebook.Rule{Line: rulebook.MustCompile(rulebook.LinesLike(extra)), Last: true}
	text := rule.TOML()
	if first, _ := utf8.DecodeRuneInString(extra); unicode.IsDigit(first) { // the iteration's number
		text += (&rulebook.Rule{Line: rule.Line, Columns: []int{1}, Ignore: true}).TOML()[1:]
	}
	return "\n# If the extra lines are iterations, and only the converged answer matters:" +
		strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n# ") + "\n"
}

// MayReplace reports that writing suggested rules to path would lose nobody's
// work: nothing is there, or only an earlier suggestion that was never edited.
func MayReplace(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() > rulebook.MostBytes || !info.Mode().IsRegular() {
		return errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() && !info.IsDir()
	}
	text, err := os.ReadFile(path)
	return err == nil && (len(text) == 0 || suggest.IsUnedited(string(text)))
}
