package testfloat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/softfloat"
)

// The brief report must fit 80×24.
const (
	auditWidth = 80
	// auditLines is what the headline, the device and the titles leave for the profile and the causes.
	auditLines     = 12
	auditFactWidth = 56
)

// fileGroup is the files that have a cause, or a reason for not running, in common.
type fileGroup struct {
	name      string
	functions []string
	vectors   int64
}

// groupFiles puts the largest group first. A file may be in several groups.
func groupFiles(files []File, of func(File) (names []string, vectors int64)) []fileGroup {
	var groups []fileGroup
	for _, file := range files {
		names, vectors := of(file)
		for _, name := range names {
			i := slices.IndexFunc(groups, func(g fileGroup) bool { return g.name == name })
			if i < 0 {
				i, groups = len(groups), append(groups, fileGroup{name: name})
			}
			groups[i].vectors += vectors
			groups[i].functions = slices.Compact(append(groups[i].functions, file.Function))
		}
	}
	slices.SortStableFunc(groups, func(a, b fileGroup) int { return cmp.Compare(b.vectors, a.vectors) })
	return groups
}

func (a AuditFigures) causes() []fileGroup {
	groups := groupFiles(a.Files, func(f File) ([]string, int64) { return causeParts(f), f.Failed })
	return slices.DeleteFunc(groups, func(g fileGroup) bool { return g.name == allowedCause })
}

func (a AuditFigures) reasonsNotRun() []fileGroup {
	return groupFiles(a.Files, func(f File) ([]string, int64) {
		if f.NotRun == 0 {
			return nil, 0
		}
		return []string{f.NotRunReason}, f.NotRun
	})
}

func (a AuditFigures) functionsRun() int {
	n := 0
	for _, p := range a.Formats {
		n += len(p.Correct) + len(p.Incorrect)
	}
	return n
}

func (a AuditFigures) evidence(device string, full bool) finding.Evidence {
	e := finding.Evidence{Facts: []finding.Fact{{Label: "Device", Value: device}}}
	profile, causes := a.profileTable(), a.causes()
	room := auditLines - len(profile.Rows)
	for i, g := range causes {
		if i == room-1 && len(causes) > room {
			var rest []string
			for _, g := range causes[i:] {
				rest = append(rest, g.name)
			}
			e.Facts = append(e.Facts, finding.Fact{Label: "Other causes", Value: asManyAsFit(rest)})
			break
		}
		e.Facts = append(e.Facts, finding.Fact{Label: g.name, Value: asManyAsFit(g.functions)})
	}
	tables, hint := []finding.Table{profile}, " (see --full)"
	if full {
		tables, hint = append(tables, a.failureTable(), a.notRunTable()), ""
	}
	if a.NotRun > 0 {
		e.Facts = append(e.Facts, finding.Fact{Label: "Not run", Value: a.notRun() + hint})
	}
	e.Tables = slices.DeleteFunc(tables, func(table finding.Table) bool { return len(table.Rows) == 0 })
	return e
}

// asManyAsFit lists names on one line of the brief report, and counts the rest.
func asManyAsFit(names []string) string {
	text := strings.Join(names, ", ")
	for shown := len(names) - 1; len(text) > auditFactWidth && shown > 0; shown-- {
		text = fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return text
}

// notRun sums up what the table of reasons has in full.
func (a AuditFigures) notRun() string {
	var parts, formats []string
	var functions, inPart int64
	for _, format := range auditFormats() {
		if !slices.ContainsFunc(a.Formats, func(p FormatProfile) bool { return p.Format == format.String() }) {
			formats = append(formats, format.String())
		}
	}
	for _, f := range softfloat.Functions() {
		var counts Counts
		for _, file := range a.Files {
			if file.Function == f.String() {
				counts.add(file.Counts)
			}
		}
		switch {
		case counts.Cases > 0:
			inPart += min(counts.NotRun, 1)
		case !slices.Contains(formats, f.Operand.String()) && !slices.Contains(formats, f.Result.String()):
			functions++
		}
	}
	if len(formats) > 0 {
		parts = append(parts, strings.Join(formats, ", "))
	}
	if functions > 0 {
		parts = append(parts, finding.Plural(functions, "function"))
	}
	if inPart > 0 {
		parts = append(parts, finding.Count(inPart)+" in part")
	}
	return strings.Join(parts, "; ")
}
