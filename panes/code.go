package panes

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// ReadCodeMsg is the message of [ReadCode].
type ReadCodeMsg struct {
	File  string
	Asked bool
}

// ReadCode asks for a file of source code that the finding names. A [CodeMsg]
// answers. Asked says that the user pressed a key for this very file; without
// it, a session's finding reaches only the current folder and the session's own.
func ReadCode(file string, asked bool) tea.Cmd { return send(ReadCodeMsg{File: file, Asked: asked}) }

// CodeMsg answers [ReadCode], and comes again when the file has been edited.
type CodeMsg struct {
	// File is as it was asked for. Path is where it was found, perhaps by the end of its name alone.
	File, Path string
	// Lines are users' text.
	Lines    []string
	Modified time.Time
	// Problem is a sentence that says why there are no lines.
	Problem string
	// Withheld means that the file is out of reach until the user asks for it.
	Withheld bool
}

// EditMsg is the message of [Edit].
type EditMsg struct {
	File string
	Line int
}

// Edit asks for the user's editor to be opened on a line of source code. Only a key should lead to it.
func Edit(file string, line int) tea.Cmd { return send(EditMsg{File: file, Line: line}) }
