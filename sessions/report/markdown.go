package report

import (
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// The ranks of a Markdown report's blocks. When it is too long, the last go first.
const (
	rankHeadline rank = iota
	rankFirstProblems
	rankNote
	rankOtherProblems
	rankProblemDetail
	rankPassVerdict
	rankMarkEvidence
	rankProblemEvidence
	rankManyPasses
	rankPassDetail
	rankPassEvidence
	rankSpare
	// rankWrapper is for a block that is kept only around others.
	rankWrapper
)

const (
	// firstProblems is how many verdicts outrank the notes, so that thousands can't crowd them out.
	firstProblems = 20
	// markdownColumns is what a code block shows in a comment without scrolling.
	markdownColumns = 100
	// markdownGraphRows of that width fit a block.
	markdownGraphRows = 60
)

func renderMarkdown(d *document) []byte {
	root := &block{open: markdownStart}
	only := d.Single()
	if only != nil {
		root.open += "## " + d.Verdict.Label() + ": " + markdownCode(only.Title) + "\n\n" + markdownLine(only.Headline) + "\n\n"
	} else {
		root.open += "## " + d.Verdict.Label() + "\n\n" + d.Headline + "\n\n"
	}
	for _, warning := range d.Warnings {
		root.add(rankFirstProblems, "warning", "> **Warning:** "+markdownText(warning)+"\n\n")
	}
	listed := d.All()
	if only != nil {
		listed = listed[1:]
		addNotes(root, only, rankFirstProblems)
	}
	addVerdicts(root, listed)
	addMarks(root, d.Marks, only == nil)
	if only != nil && len(d.Marks) > 0 {
		addEvidence(root.wrap("### Evidence\n\n", ""), only)
	} else if only != nil {
		addEvidence(root, only)
	}
	many := hasMany(listed)
	for _, s := range worstFirst(listed) {
		if s.Verdict == pass && s.Depth > 0 && many {
			continue // its verdict is enough
		}
		heading := root.wrap("### "+s.Verdict.Symbol()+" "+s.Number+". "+markdownCode(s.Title)+"\n\n"+markdownLine(s.Headline)+"\n\n", "")
		detail, _ := ranksOf(s)
		addNotes(heading, s, detail)
		addEvidence(heading, s)
	}
	return root.fitted()
}

// hasMany reports whether there are so many children, such as a folder's files, that those that passed are folded away.
func hasMany(sections []*section) bool {
	const many = 2 * fewChildren
	return len(sections) > many && slices.ContainsFunc(sections, func(s *section) bool { return s.Depth > 0 })
}

func ranksOf(s *section) (detail, evidence rank) {
	if s.Verdict == pass {
		return rankPassDetail, rankPassEvidence
	}
	return rankProblemDetail, rankProblemEvidence
}

func addVerdicts(root *block, sections []*section) {
	heading := tableRow("Verdict", "Finding", "Result") + "|---|---|---|\n"
	problems := root.wrap(heading, "\n")
	passes, passRank := problems, rankPassVerdict
	if hasMany(sections) {
		passes, passRank = root.wrap(folded(finding.Count(int64(countPasses(sections)))+" passed")).wrap(heading, "\n"), rankManyPasses
	}
	for i, s := range worstFirst(sections) {
		list, r := problems, rankOtherProblems
		if s.Verdict == pass {
			list, r = passes, passRank
		} else if i < firstProblems {
			r = rankFirstProblems
		}
		label := strings.ReplaceAll(s.Verdict.Label(), " ", "&nbsp;")
		list.add(r, "verdict", tableRow(label, s.Number+". "+markdownText(s.Title), markdownText(s.Headline)))
	}
}

func addMarks(root *block, marks []mark, nameSections bool) {
	all := root.wrap("### Marks and notes\n\n", "")
	for _, m := range marks {
		text := "◆ " + markdownText(m.Place)
		if nameSections && m.Section != nil {
			text += " in finding " + m.Section.Number
		}
		text = joinGiven(" — ", text, markdownText(m.Byline)) + "\n\n"
		if m.Note != nil {
			var lines []string
			for _, noteLine := range strings.Split(clipped(strings.Join(m.Note, "\n")), "\n") {
				lines = append(lines, "> "+markdownLine(noteLine))
			}
			text += strings.Join(lines, "  \n") + "\n\n"
		}
		marked := all.add(rankNote, "mark", text)
		if len(m.Evidence.Rows) > 0 {
			marked.add(rankMarkEvidence, "excerpt", markdownExcerpt(m.Evidence))
		}
	}
}

func addNotes(parent *block, s *section, r rank) {
	for _, note := range s.Notes {
		parent.add(r, "note", "> **Note:** "+markdownText(note)+"\n\n")
	}
}

func addEvidence(parent *block, s *section) {
	detail, evidence := ranksOf(s)
	addFacts(parent, detail, slices.Concat(s.InputFacts(), s.Facts))
	first, others := s.excerpts()
	for _, e := range first {
		parent.add(evidence, "excerpt", markdownTitle(e.Title)+markdownExcerpt(e))
	}
	for _, t := range s.Tables {
		parent.add(evidence, "table", markdownTable(t))
	}
	for _, c := range s.Charts {
		title := c.Title
		c.Title = ""
		parent.add(evidence, "chart", markdownTitle(title)+preformatted(func(t *textReport) { t.chart(c) }))
	}
	for _, g := range s.Graphs {
		title := g.Title
		g.Title = ""
		parent.add(evidence, "graph", markdownTitle(title)+preformatted(func(t *textReport) { t.graph(g, markdownGraphRows) }))
	}
	more := parent.wrap(folded("More excerpts"))
	for _, e := range others {
		more.add(rankSpare, "excerpt", markdownTitle(e.Title)+markdownExcerpt(e))
	}

	reproduce := parent.wrap(folded("To reproduce"))
	if s.Commands != nil {
		reproduce.add(detail, "command", fenced("sh", strings.Join(s.Commands, "\n")+"\n"))
	}
	addFacts(reproduce, evidence, s.provenance())
}

func addFacts(parent *block, r rank, facts []finding.Fact) {
	list := parent.wrap("", "\n")
	for _, fact := range facts {
		list.add(r, "fact", "- <b>"+markdownText(fact.Label)+":</b> "+markdownText(fact.Value)+"\n")
	}
}

func folded(summary string) (opening, closing string) {
	return "<details><summary>" + summary + "</summary>\n\n", "</details>\n\n"
}

func markdownTitle(title string) string {
	if title == "" {
		return ""
	}
	return "#### " + markdownText(title) + "\n\n"
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// markdownTable drops rows from the end of a table too large for one block.
func markdownTable(t table) string {
	var names, aligns []string
	for _, column := range t.Columns {
		align := "---"
		if column.Numeric {
			align = "--:"
		}
		names, aligns = append(names, markdownText(column.Name)), append(aligns, align)
	}
	text := markdownTitle(t.Title) + tableRow(names...) + tableRow(aligns...)
	for i, row := range t.Rows {
		cells := make([]string, len(row))
		for c, cell := range row {
			cells[c] = markdownText(cell.String())
			if cell.Marked != "" && cells[c] == cell.String() { // a number, with nothing to escape
				cells[c] = cell.Before + "<b>" + cell.Marked + "</b>" + cell.After
			}
		}
		if len(text)+len(tableRow(cells...)) > maxBlock/2 {
			t = t.head(i)
			break
		}
		text += tableRow(cells...)
	}
	if t.Omitted > 0 {
		text += "\n… and " + finding.Count(t.Omitted) + " more\n"
	}
	return text + "\n"
}

func markdownExcerpt(e excerpt) string {
	return preformatted(func(t *textReport) { t.excerpt(e) })
}

// preformatted is part of a text report as a code block, in which nothing is markup.
func preformatted(draw func(*textReport)) string {
	t := newTextReport(Options{Width: markdownColumns, Full: true})
	t.clipLines = true
	draw(t)
	return fenced("text", string(t.bytes()))
}
