package diff

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
)

// This file adds rules from the cursor, and saves them.

type ruleKeys struct {
	ignore, ignoreLines, loosen, undo, write, reread key.Binding
}

func newRuleKeys() ruleKeys {
	return ruleKeys{
		ignore:      panes.Bind("-", "ignore this", "-"),
		ignoreLines: panes.Bind("I", "ignore lines like this", "I"),
		loosen:      panes.Bind("+", "loosen this column", "+", "="),
		undo:        panes.Bind("u", "take back the last rule", "u"),
		write:       panes.Bind("W", "save the rules", "W"),
		reread:      panes.Bind("R", "read the rules again", "R"),
	}
}

// The answers to a prompt for a rule, and to saving or reading the file.
type (
	ruleMsg     struct{ rule numdiff.NewRule }
	ruleFileMsg struct {
		rules  *numdiff.Rules
		notice string
	}
)

// subject is what the cursor offers for a rule. Either part may be empty.
type subject struct{ label, line string }

func (p *pane) subject() subject {
	switch p.view {
	case linesView:
		r, pair := p.lines.current()
		if r == nil || r.hidden() {
			return subject{}
		}
		t := subject{line: strings.TrimSpace(r.sides[r.lead()].Text)}
		if pair >= 0 {
			t.label = r.label(pair)
		} else if r.Kind == numdiff.TextMismatch {
			t.line = cmp.Or(sharedStart(r.A.Text, r.B.Text), t.line)
		}
		return t
	case worstView, columnsView:
		if l := p.listing(); l.cursor.Index < len(l.entries) {
			e := l.entries[l.cursor.Index]
			return subject{label: cmp.Or(e.column.Label, e.pair.Label)}
		}
	}
	return subject{}
}

// sharedStart is the words that two lines start with alike, if there is a letter among them.
func sharedStart(a, b string) string {
	wordsA, wordsB, n := strings.Fields(a), strings.Fields(b), 0
	for n < min(len(wordsA), len(wordsB)) && wordsA[n] == wordsB[n] {
		n++
	}
	if shared := strings.Join(wordsA[:n], " "); strings.ContainsFunc(shared, unicode.IsLetter) {
		return shared
	}
	return ""
}

// promptForRule opens the prompts that start from what is under the cursor.
func (p *pane) promptForRule(pressed tea.KeyPressMsg) (panes.Prompt, bool) {
	if !p.canRerun || p.inspector != nil || !key.Matches(pressed, p.keys.loosen, p.keys.ignoreLines) {
		return panes.Prompt{}, false
	}
	switch t := p.subject(); {
	case key.Matches(pressed, p.keys.loosen) && t.label != "":
		return p.loosenPrompt(t.label), true
	case key.Matches(pressed, p.keys.ignoreLines) && t.line != "":
		return panes.Prompt{
			Label: "Ignore lines that match", Initial: numdiff.LinesLike(t.line), Hint: "a regular expression",
			Submit: func(pattern string) (tea.Msg, error) {
				return p.checkRule(numdiff.NewRule{Line: pattern, Ignore: true})
			},
		}, true
	}
	return panes.Prompt{}, false
}

func (p *pane) loosenPrompt(label string) panes.Prompt {
	hint, covering := "try 1e-6, abs 1e-12, ulps 4 as f32", numdiff.Tolerance{}
	if i := slices.IndexFunc(p.figures.Columns, func(c numdiff.Column) bool { return c.Label == label }); i >= 0 {
		covering = p.figures.Columns[i].Covering()
	}
	if covering != (numdiff.Tolerance{}) {
		hint = "⏎ for " + covering.String() + ", which covers it; or " + hint
	}
	return panes.Prompt{Label: "Tolerance for " + finding.Visible(label), Hint: hint, Submit: func(text string) (tea.Msg, error) {
		if strings.TrimSpace(text) != "" {
			typed, err := numdiff.ParseTolerance(text)
			if err != nil {
				return nil, err
			}
			return p.checkRule(numdiff.NewRule{Label: label, Tolerance: typed})
		} else if covering == (numdiff.Tolerance{}) {
			return nil, nil
		}
		return p.checkRule(numdiff.NewRule{Label: label, Tolerance: covering})
	}}
}

// checkRule finds a mistake while the prompt is still open.
func (p *pane) checkRule(rule numdiff.NewRule) (tea.Msg, error) {
	_, err := p.options.WithRule(rule)
	return ruleMsg{rule}, err
}

// actOnRules takes the inputs that change the rules.
func (p *pane) actOnRules(input tea.Msg) bool {
	k := &p.keys.ruleKeys
	pressed, _ := input.(tea.KeyPressMsg)
	if added, ok := input.(ruleMsg); ok {
		p.addRule(added.rule)
		return true
	}
	switch {
	case p.inspector != nil || !key.Matches(pressed, k.ignore, k.ignoreLines, k.loosen, k.undo, k.write, k.reread):
		return false
	case !p.canRerun:
		p.notify("Guests can't change the rules.")
	case key.Matches(pressed, k.undo):
		p.takeBackRule()
	case key.Matches(pressed, k.write):
		p.saveRules()
	case key.Matches(pressed, k.reread):
		p.rereadRules()
	case key.Matches(pressed, k.ignore) && p.subject().label != "":
		p.addRule(numdiff.NewRule{Label: p.subject().label, Ignore: true})
	case key.Matches(pressed, k.ignore) && p.subject().line != "":
		p.addRule(numdiff.NewRule{Line: numdiff.LinesLike(p.subject().line), Ignore: true})
	case key.Matches(pressed, k.ignoreLines):
		p.notify("Put the cursor on a line first.")
	default:
		p.notify("Put the cursor on a number or a column first.")
	}
	return true
}

func (p *pane) addRule(rule numdiff.NewRule) {
	notice := rule.Label + " now has " + rule.String() + "."
	switch {
	case rule.Ignore && rule.Label != "":
		notice = "Ignoring " + rule.Label + " on every line."
	case rule.Ignore:
		notice = "Ignoring lines that match " + rule.Line + "."
	}
	p.rerunWith(notice+" u takes it back, W saves.", func(o numdiff.Options) (numdiff.Options, error) { return o.WithRule(rule) })
}

func (p *pane) takeBackRule() {
	if len(p.latestRules().Added) == 0 {
		p.notify("There is no unsaved rule to take back.")
		return
	}
	p.rerunWith("Took back the last rule.", func(o numdiff.Options) (numdiff.Options, error) { return o.WithoutLastRule(), nil })
}

// latestRules are those of the newest run, which may not be on screen yet.
func (p *pane) latestRules() numdiff.Rules {
	if options, _ := finding.OptionsOf[numdiff.Options](p.request); options.Rules != nil {
		return *options.Rules
	}
	return numdiff.Rules{Path: numdiff.RulesName}
}

// placeOf is a rules file's path from the current folder.
func (p *pane) placeOf(rules numdiff.Rules) string {
	if filepath.IsAbs(rules.Path) {
		return rules.Path
	}
	return filepath.Join(p.request.Dir, rules.Path)
}

func (p *pane) saveRules() {
	rules := p.latestRules()
	if len(rules.Added) == 0 {
		p.notify("There is no new rule to save. - ignores what is under the cursor, and + loosens it.")
		return
	}
	path, count := p.placeOf(rules), finding.Plural(int64(len(rules.Added)), "rule")
	p.askTo("save", fmt.Sprintf("Add %s to %s?", count, path), func(ctx context.Context) (tea.Msg, error) {
		saved, err := rules.Save(ctx, path)
		if err != nil {
			return nil, err
		}
		saved.Path = rules.Path
		return ruleFileMsg{saved, "Saved " + count + " in " + path + "."}, nil
	})
}

func (p *pane) rereadRules() {
	rules := p.latestRules()
	path := p.placeOf(rules)
	p.askTo("read", "Compare again under "+path+" as it is now?", func(ctx context.Context) (tea.Msg, error) {
		fresh, err := numdiff.ReadRules(ctx, path)
		if err != nil {
			return nil, err
		}
		fresh.Path, fresh.Added = rules.Path, rules.Added
		return ruleFileMsg{fresh, "Read " + path + " again."}, nil
	})
}

func (p *pane) askTo(verb, question string, do func(context.Context) (tea.Msg, error)) {
	p.send(func() tea.Msg { return panes.ChangeMsg{Question: question, Verb: verb, Do: do} })
}

func (p *pane) adoptRuleFile(msg ruleFileMsg) {
	p.rerunWith(msg.notice, func(o numdiff.Options) (numdiff.Options, error) {
		o.Rules = msg.rules
		return o, nil
	})
}

// rerunWith compares again under changed options. The notice waits for the run, which may be refused.
func (p *pane) rerunWith(notice string, change func(numdiff.Options) (numdiff.Options, error)) {
	request, err := p.requestWith(change)
	if err != nil {
		p.send(panes.Complain(err))
		return
	}
	p.announcement = announcement{string(request.Options), notice}
	p.send(panes.Rerun(request))
}

// announcement is a notice for when the run with some options has ended.
type announcement struct{ options, notice string }

func (p *pane) announce() {
	if p.announcement.notice != "" && p.announcement.options == string(p.request.Options) {
		p.notify(p.announcement.notice)
		p.announcement = announcement{}
	}
}

// ruleAt is the rule on a line of the rules file. A stored finding may name one that isn't there.
func (p *pane) ruleAt(line int) (numdiff.RuleUse, bool) {
	i := slices.IndexFunc(p.rules, func(u numdiff.RuleUse) bool { return u.Line == line })
	if i < 0 {
		return numdiff.RuleUse{}, false
	}
	return p.rules[i], true
}

// toleranceOf is the one that judged a pair.
func (p *pane) toleranceOf(pair numdiff.Pair) numdiff.Tolerance {
	if rule, ok := p.ruleAt(pair.Rule); ok && rule.Tolerance != nil {
		return *rule.Tolerance
	}
	return p.options.Tolerance
}

// describeRule says which rule is on a line of the rules file, and why it is there.
func (p *pane) describeRule(line int) string {
	rule, ok := p.ruleAt(line)
	if !ok {
		return "No rule selects this."
	}
	place := fmt.Sprintf("%s:%d", filepath.Base(p.options.Rules.Path), line)
	if line > strings.Count(strings.TrimSuffix(p.options.Rules.Text, "\n"), "\n")+1 {
		place = "Not saved"
	}
	what := cmp.Or(rule.Reason, rule.Name, rule.Selects)
	if rule.Name != "" && rule.Reason != "" {
		what = rule.Name + ": " + rule.Reason
	}
	return finding.Visible(place + "  " + what)
}

// rulesState is for the line above the pane: "rel 1e-9", "4 rules, 1 unsaved".
func (p *pane) rulesState() string {
	if p.options.Rules == nil {
		return p.options.String()
	}
	state := finding.Plural(int64(len(p.rules)), "rule")
	if unsaved := len(p.options.Rules.Added); unsaved > 0 {
		state += fmt.Sprintf(", %d unsaved", unsaved)
	}
	if p.options.Tolerance != (numdiff.Tolerance{}) {
		state = p.options.String() + " and " + state
	}
	return state
}

func (p *pane) rulesHelp() (group panes.KeyGroup, hints []key.Binding) {
	k := p.keys.ruleKeys
	group = panes.KeyGroup{Title: "Rules", Bindings: []key.Binding{k.ignore, k.ignoreLines, k.loosen, k.undo, k.write, k.reread}}
	k.write.SetEnabled(p.options.Rules != nil && len(p.options.Rules.Added) > 0)
	if p.view == summaryView || p.view == errorView {
		return group, []key.Binding{k.write}
	}
	return group, []key.Binding{k.write, panes.Legend("-", "ignore"), panes.Legend("+", "loosen")}
}
