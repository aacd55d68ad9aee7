package suggest

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
)

// File is a suggestion, and what came of comparing the inputs under it.
type File struct {
	Inputs   []string
	Rules    []*rulebook.Rule
	Verdict  finding.Verdict
	Headline string
	// Real lists the differences that still fail, and Hint is a comment for the end.
	Real []string
	Hint string
}

// TOML is a rules file with no comments.
func TOML(all []*rulebook.Rule) string {
	var text strings.Builder
	text.WriteString(rulebook.VersionLine)
	for _, rule := range all {
		text.WriteString(rule.TOML())
	}
	return text.String()
}

// Text is the whole file.
func (f File) Text() string {
	text := rulebook.Comment("Rules that ulpscope suggested for "+strings.Join(f.Inputs, " and ")+".") +
		rulebook.Comment("Each limit is as tight as this pair allows, so other runs may need more room. Numbers that no rule names must be equal.") + "#\n"
	switch f.Verdict {
	case finding.Pass:
		text += "# The pair passes under these rules.\n"
	case finding.Fail:
		text += "# The pair still FAILS under these rules, because these differences look real:\n"
	default:
		text += rulebook.Comment(f.Headline)
	}
	for _, difference := range f.Real {
		text += strings.ReplaceAll(rulebook.Comment("- "+difference), "\n# ", "\n#   ")
	}
	return sealed(text + "\n" + TOML(f.Rules) + f.Hint)
}

// Abridge keeps the first few of a list of differences, and counts the others as more of noun.
func Abridge(differences []string, noun string) []string {
	const most = 8
	if len(differences) <= most {
		return differences
	}
	return append(differences[:most:most], finding.Plural(int64(len(differences)-most), "more "+noun)+".")
}

// sealed ends a text with its checksum, which tells later whether anyone has edited it.
func sealed(text string) string {
	return fmt.Sprintf("%s\n# Until it is edited, --suggest may replace this file (checksum %08x).\n", text, crc32.ChecksumIEEE([]byte(text)))
}

// IsUnedited reports a text that [File.Text] gave, with either kind of line end.
func IsUnedited(text string) bool {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	body := len(text) - len(sealed(""))
	return body >= 0 && sealed(text[:body]) == text
}
