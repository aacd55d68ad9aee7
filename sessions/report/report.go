// Package report renders findings and sessions as text, Markdown, HTML, JSON
// and JUnit. It knows no analysis: each format is written once, over
// [finding.Finding]. Whatever a finding's strings hold stays text in all of them.
package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/ulpscope/ulpscope/sessions"
)

// Format is a kind of report.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	HTML     Format = "html"
	JSON     Format = "json"
	JUnit    Format = "junit"
)

// FormatOf tells the format from the extension of path.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".txt":
		return Text, nil
	case ".md", ".markdown":
		return Markdown, nil
	case ".html", ".htm":
		return HTML, nil
	case ".json":
		return JSON, nil
	case ".xml":
		return JUnit, nil
	}
	return "", fmt.Errorf("can't tell the format of the report %q; end its name with .html, .md, .json, .xml (JUnit) or .txt", path)
}

// Options shape a text report. The zero value is brief and plain, in 80 columns.
type Options struct {
	// Width is the number of columns to fit. A value too long to fit is never cut.
	Width int
	// Color adds ANSI colours. They only repeat what the text says.
	Color bool
	// Full prints all the evidence, the inputs' hashes, the host and the command.
	Full bool
	// Descriptive is for a finding that describes and doesn't judge: all its
	// evidence is printed, with no verdict.
	Descriptive bool
	// Headless leaves out the verdict and the headline, for a screen that shows them already.
	Headless bool
	// Protected are more files that [WriteFile] must take for inputs: see [sessions.Store.InputPaths].
	Protected []string
}

// Write renders session to w. As JSON, a session of one finding, with no marks
// or warnings, is that finding; any other is a finding of kind "session" with
// the findings as its children.
func Write(w io.Writer, format Format, session *sessions.Session, options Options) error {
	content, err := render(format, session, options)
	if err != nil {
		return err
	}
	_, err = w.Write(content)
	return err
}

func render(format Format, session *sessions.Session, options Options) ([]byte, error) {
	switch format {
	case Text:
		return renderText(newDocument(session), options), nil
	case Markdown:
		return renderMarkdown(newDocument(session)), nil
	case HTML:
		return renderHTML(newDocument(session))
	case JSON:
		return renderJSON(session)
	case JUnit:
		return renderJUnit(newDocument(session))
	}
	return nil, fmt.Errorf("unknown report format %q", format)
}
