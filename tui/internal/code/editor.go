package code

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Editor is the command that opens $VISUAL, or else $EDITOR, on a line of the file at an absolute path.
func Editor(ctx context.Context, path string, line int) *exec.Cmd {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	if runtime.GOOS == "windows" {
		words := strings.Fields(cmp.Or(editor, "notepad"))
		if quoted, rest, ok := strings.Cut(strings.TrimPrefix(editor, `"`), `"`); ok && editor[0] == '"' {
			words = append([]string{quoted}, strings.Fields(rest)...)
		}
		return exec.CommandContext(ctx, words[0], append(words[1:], arguments(words[:1], path, line)...)...)
	}
	// The variable is the user's own, and may have options and quotes. The path is never read by the shell.
	editor = cmp.Or(editor, "vi")
	return exec.CommandContext(ctx, "sh", append([]string{"-c", editor + ` "$@"`, "sh"}, arguments(strings.Fields(editor), path, line)...)...)
}

// arguments name a line in the way that the editor among words understands.
func arguments(words []string, path string, line int) []string {
	is := func(names ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			name := filepath.Base(strings.Trim(word, `"'`))
			return slices.Contains(names, strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name))))
		})
	}
	number := strconv.Itoa(max(line, 1))
	switch {
	case is("code", "code-insiders", "codium", "cursor"):
		return []string{"--goto", path + ":" + number}
	case is("subl", "zed", "hx", "helix"):
		return []string{path + ":" + number}
	case is("idea", "goland", "clion", "pycharm", "kate", "mate"):
		return []string{"--line", number, path}
	case is("notepad", "ed"):
		return []string{path}
	}
	return []string{"+" + number, path}
}
