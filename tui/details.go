package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/tui/internal/widget"
)

const timeLayout = "2006-01-02 15:04"

// details says in full what the header has no room for, and where the finding came from.
func (m *model) details() []string {
	groups := [][]finding.Fact{m.sessionFacts()}
	if t := m.tab(); t != nil {
		groups = [][]finding.Fact{m.verdictFacts(t), m.inputFacts(t), originFacts(t), m.sessionFacts()}
	}
	labelWidth := 9
	if m.width < 40 {
		labelWidth = 0
	}
	var lines []string
	for _, facts := range groups {
		facts = slices.DeleteFunc(facts, func(f finding.Fact) bool { return f.Value == "" })
		if len(facts) > 0 && len(lines) > 0 {
			lines = append(lines, "")
		}
		for _, fact := range facts {
			if labelWidth == 0 && fact.Label != "" {
				lines = append(lines, " "+m.theme.Muted.Render(fact.Label))
			}
			lead := " " + widget.Pad(m.theme.Muted.Render(fact.Label), labelWidth) + " "
			lines = append(lines, widget.Hang(lead, fact.Value, lipgloss.NewStyle(), m.width-1)...)
		}
	}
	return lines
}

func (m *model) verdictFacts(t *tab) []finding.Fact {
	if t.running {
		return nil
	}
	f := t.current()
	var facts []finding.Fact
	if room, _ := m.verdictRoom(t); len(m.wrappedVerdict(t)) > room {
		facts = append(facts, finding.Fact{Label: "Verdict", Value: headline(f)})
	}
	if t.stopped != nil && m.hub.role == owner {
		facts = append(facts, finding.Fact{Label: "Next", Value: "There is no verdict. r tries again, and o opens other files."})
	}
	for _, note := range f.Evidence.Notes {
		facts = append(facts, finding.Fact{Label: "Note", Value: note})
	}
	if !t.own && t.revived.Done && t.inputs == nil {
		facts = append(facts, finding.Fact{Label: "Stored", Value: fmt.Sprintf("Only the stored evidence can be shown, because %s. %s", m.whyStored(t), describeStored(f))})
	}
	return facts
}

// describeStored says what a session keeps of a finding, and what it leaves out.
func describeStored(f *finding.Finding) string {
	rows := map[int64]bool{}
	for _, excerpt := range f.Evidence.Excerpts {
		for _, row := range excerpt.Rows {
			rows[row.Index] = true
		}
	}
	return "The session has the figures, tables and charts, " + finding.Plural(int64(len(rows)), "quoted row") +
		" and the rows around each mark. The rest of the inputs was left out."
}

func (m *model) inputFacts(t *tab) []finding.Fact {
	var facts []finding.Fact
	inputs := t.current().Inputs
	for i, name := range t.request.Inputs {
		facts = append(facts, finding.Fact{Label: finding.SideName(i), Value: name})
		if i >= len(inputs) {
			continue
		}
		in := inputs[i]
		about := []string{byteSize(in.Size)}
		if !in.Modified.IsZero() {
			about = append(about, "modified "+in.Modified.Local().Format(timeLayout))
		}
		if in.Path != name {
			facts = append(facts, finding.Fact{Value: in.Path})
		}
		facts = append(facts, finding.Fact{Value: strings.Join(about, ", ")})
		if in.SHA256 != "" {
			facts = append(facts, finding.Fact{Label: "  SHA-256", Value: in.SHA256})
		}
		if checks := t.revived.State.checks; !t.own && m.hub.role == owner && i < len(checks) {
			facts = append(facts, finding.Fact{Label: "  Now", Value: checks[i].String()})
		}
	}
	return facts
}

func originFacts(t *tab) []finding.Fact {
	facts := []finding.Fact{
		{Label: "Command", Value: t.request.CommandLine()},
		{Label: "Folder", Value: t.request.Dir},
		{Label: "Device", Value: t.current().Device},
	}
	if host := t.entry.Host; !t.own {
		facts = append(facts,
			finding.Fact{Label: "Made", Value: t.entry.Created.Local().Format(timeLayout) + ", by ulpscope " + host.Version},
			finding.Fact{Label: "Host", Value: strings.TrimSuffix(fmt.Sprintf("%s, %s/%s, %s", host.Name, host.OS, host.Arch, host.CPU), ", ")})
	}
	return facts
}

func (m *model) sessionFacts() []finding.Fact {
	var facts []finding.Fact
	if m.hub.role == owner {
		facts = append(facts, finding.Fact{Label: "Session", Value: cmp.Or(m.sessionName(), "Not saved. s saves it.")})
	}
	for _, warning := range m.warnings {
		facts = append(facts, finding.Fact{Label: "Warning", Value: warning})
	}
	for _, left := range m.recoverable {
		facts = append(facts, finding.Fact{Label: "Unsaved", Value: describeRecovery(left)}, finding.Fact{Value: left.Path})
	}
	return facts
}

func describeRecovery(left sessions.Recovery) string {
	return finding.Plural(int64(left.Marks), "mark") + " from " + left.Modified.Local().Format(timeLayout) + " (" + left.Command + ")"
}
