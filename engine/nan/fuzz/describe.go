package fuzz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/phrase"
)

// How many sites the figures and the tables keep.
const (
	keptSites  = 5000
	tableSites = 200
)

func describe(request finding.Request, f Figures, notes []string) (*finding.Finding, error) {
	worstFirst := Outcomes()
	slices.SortFunc(f.Sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(slices.Index(worstFirst, a.Outcome), slices.Index(worstFirst, b.Outcome)), inSourceOrder(a, b))
	})
	f.Sites = append([]Site{}, f.Sites[:min(len(f.Sites), keptSites)]...)
	result := &finding.Finding{Kind: Kind, Request: request, Verdict: f.verdict(), Headline: f.headline()}
	if f.Shard != "" {
		result.Headline = fmt.Sprintf("Shard %s, with %s of %s. %s", f.Shard, finding.Count(f.Tried+f.Untried), finding.Plural(f.Found, "site"), result.Headline)
	}
	result.Evidence = finding.Evidence{Notes: append(f.notes(), notes...), Facts: f.facts(), Tables: f.tables()}
	return result, result.SetFigures(f)
}

func (f *Figures) failing() int64 { return f.Outcomes[Silent] + f.Outcomes[Hang] + f.Outcomes[Crash] }

// doubt says why a run that found no fault is still no pass.
func (f *Figures) doubt() string {
	switch unchanged := f.Outcomes[Unchanged] > 0; {
	case f.Untried > 0:
		return finding.Plural(f.Untried, "site") + " yet to try"
	case f.Outcomes[Unclear] > 0:
		return finding.Plural(f.Outcomes[Unclear], "site") + " unclear"
	case unchanged && f.Varying != "":
		return "output that varies by itself"
	case unchanged && f.PlainNaN != "":
		return "a NaN in the output already"
	case unchanged && f.Mute:
		return "no output to compare"
	}
	return ""
}

func (f *Figures) verdict() finding.Verdict {
	switch {
	case f.failing() > 0:
		return finding.Fail
	case f.doubt() != "" || f.Found == 0:
		return finding.Inconclusive
	}
	return finding.Pass
}

func (f *Figures) headline() string {
	switch {
	case f.Found == 0:
		return "The program reached no floating-point operation that could take an injection."
	case f.Tried+f.Untried == 0:
		return "There was nothing to try."
	case f.failing() == 0 && f.doubt() != "":
		return fmt.Sprintf("%s at %s showed no fault, but with %s that is no pass.", f.Value, finding.Plural(f.Tried, "site"), f.doubt())
	case f.failing() == 0:
		return fmt.Sprintf("%s at %s is never silently wrong, and never hangs or crashes the program.", f.Value, finding.Plural(f.Tried, "site"))
	}
	var effects []string
	for _, e := range []struct {
		outcome Outcome
		text    string
	}{{Silent, "silently wrong output"}, {Hang, "a hang"}, {Crash, "a crash"}} {
		if n := f.Outcomes[e.outcome]; n > 0 && effects == nil {
			effects = append(effects, fmt.Sprintf("%s at %s of %s", e.text, finding.Count(n), finding.Plural(f.Tried, "site")))
		} else if n > 0 {
			effects = append(effects, e.text+" at "+finding.Count(n))
		}
	}
	text := "An injected " + f.Value + " gives " + phrase.Listed(effects) + "."
	if len(f.Sites) > 0 {
		first, which := &f.Sites[0], "The first"
		if f.failing() == 1 {
			which = "That"
		}
		if text += fmt.Sprintf(" %s is `%s` at %s", which, first.Op, first.Place()); first.Killed != "" {
			text += ", likely killed by " + first.Killed
		}
		text += "."
	}
	return text
}

func (f *Figures) notes() (notes []string) {
	if f.Untried > 0 {
		notes = append(notes, fmt.Sprintf("With %s yet to try, the same command goes on from here.", finding.Plural(f.Untried, "site")))
	}
	if f.Varying != "" {
		notes = append(notes, fmt.Sprintf("The output varies with nothing injected, as in “%s”, and what varies was not compared. "+
			"Fix the program's seed, or name such text with --ignore.", f.Varying))
	}
	if f.PlainNaN != "" {
		notes = append(notes, fmt.Sprintf("The program prints “%s” with nothing injected; nan run says where that NaN comes from. "+
			"If it is meant, name it with --ignore.", f.PlainNaN))
	}
	if f.Mute && f.Found > 0 {
		notes = append(notes, "The program prints nothing that could be compared, so wrong results can't be seen. Have it print them.")
	}
	return notes
}

func (f *Figures) facts() (facts []finding.Fact) {
	if f.Tried == 0 {
		return nil
	}
	var counts []string
	for _, outcome := range Outcomes() {
		if n := f.Outcomes[outcome]; n > 0 {
			counts = append(counts, outcome.Label(f.Value)+" "+finding.Count(n))
		}
	}
	facts = append(facts, finding.Fact{Label: "Outcomes", Value: strings.Join(counts, ", ")})
	if f.Resumed > 0 {
		facts = append(facts, finding.Fact{Label: "Resumed", Value: finding.Plural(f.Resumed, "site") + " from an earlier session"})
	}
	return facts
}

func (f *Figures) tables() []finding.Table {
	if len(f.Sites) == 0 {
		return nil
	}
	shown := f.Sites[:min(len(f.Sites), tableSites)]
	omitted := f.Tried - int64(len(shown))
	sites := finding.Table{
		ID: "sites", Title: "Sites", Omitted: omitted, Essential: int(min(f.failing(), 20)),
		Columns: []finding.Column{{Name: "Outcome"}, {Name: "Site"}, {Name: "Op"}, {Name: "What happened"}},
	}
	replays := finding.Table{ID: "replays", Title: "Replay commands", Omitted: omitted, Columns: []finding.Column{{Name: "Outcome"}, {Name: "Command"}}}
	for _, site := range shown {
		detail := site.Detail
		if detail == "" && site.Killed != "" {
			detail = "likely killed by " + site.Killed
		}
		sites.Rows = append(sites.Rows, []string{string(site.Outcome), site.Name[strings.LastIndexByte(site.Name, '/')+1:], site.Op, detail})
		replays.Rows = append(replays.Rows, []string{string(site.Outcome), site.Replay})
	}
	return []finding.Table{sites, replays}
}
