// Package paths reads and completes the file names that users type at a prompt.
package paths

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// ExpandHome replaces a leading ~/ with the user's home folder.
func ExpandHome(name string) string {
	rest, found := strings.CutPrefix(name, "~/")
	home, err := os.UserHomeDir()
	if !found || err != nil {
		return name
	}
	return home + string(filepath.Separator) + rest
}

// Split reads a list of names, which may be quoted as in a shell.
func Split(text string) ([]string, error) {
	words, _, closed := scan(text)
	if !closed {
		return nil, errors.New("a quote is not closed")
	}
	for i, word := range words {
		words[i] = ExpandHome(word)
	}
	return words, nil
}

// scan splits text into words. Last is where the word still being typed starts:
// len(text) after a separating space.
func scan(text string) (words []string, last int, closed bool) {
	var quote byte
	inWord := false
	for i := 0; i < len(text); i++ {
		c := text[i]
		if quote == 0 && c == ' ' {
			inWord, last = false, i+1
			continue
		}
		if !inWord {
			inWord, words = true, append(words, "")
		}
		switch {
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		// Before anything else, a backslash is Windows's separator.
		case quote == 0 && c == '\\' && i+1 < len(text) && strings.IndexByte(` '"`, text[i+1]) >= 0:
			i++
			fallthrough
		default:
			words[len(words)-1] += text[i : i+1]
		}
	}
	return words, last, quote == 0
}

// Complete extends a name as far as the files on disk agree. Where several fit, it lists them.
func Complete(name string) (longer string, choices []string) {
	folder, start := filepath.Split(name)
	entries, _ := os.ReadDir(filepath.Clean(ExpandHome(folder))) // an unreadable folder offers nothing
	for _, entry := range entries {
		choice := entry.Name()
		if !strings.HasPrefix(choice, start) || start == "" && choice[0] == '.' {
			continue
		}
		if isFolder(ExpandHome(folder), entry) {
			choice += "/"
		}
		choices = append(choices, choice)
	}
	switch len(choices) {
	case 0:
		return name, nil
	case 1:
		return folder + choices[0], nil
	}
	shared := []rune(choices[0])
	for _, choice := range choices {
		for len(shared) > 0 && !strings.HasPrefix(choice, string(shared)) {
			shared = shared[:len(shared)-1]
		}
	}
	return folder + max(start, string(shared)), choices
}

func isFolder(parent string, entry os.DirEntry) bool {
	if entry.Type()&os.ModeSymlink == 0 {
		return entry.IsDir()
	}
	target, err := os.Stat(parent + entry.Name())
	return err == nil && target.IsDir()
}

// CompleteLast completes the last name of a list that [Split] reads.
func CompleteLast(text string) (longer string, choices []string) {
	words, last, _ := scan(text)
	typed := ""
	if last < len(text) {
		typed = words[len(words)-1]
	}
	name, choices := Complete(typed)
	if name == typed {
		return text, choices
	}
	word := name
	if strings.ContainsAny(name, ` '"`) {
		word = finding.ShellQuote(name)
	}
	if choices == nil && !strings.HasSuffix(name, "/") {
		word += " "
	}
	return text[:last] + word, choices
}
