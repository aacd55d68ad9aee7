package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// How the reports in these formats begin.
const (
	markdownStart = "<!-- ulpscope report -->\n"
	htmlStart     = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"ulpscope\">\n"
	junitStart    = xml.Header + `<testsuites name="ulpscope" `
)

// IsReport reports whether path is a regular file that [WriteFile] wrote, and so
// one that may be replaced without asking. It tells by how the file begins.
func IsReport(path string) bool {
	// Look before opening, since opening a FIFO would wait.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 512)) // a file that can't be read matches nothing

	starts := []string{markdownStart, htmlStart, junitStart}
	for _, v := range bySeverity {
		starts = append(starts, v.Label()+"  ", v.Label()+"\n")
	}
	return isFindingJSON(string(head)) || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(string(head), start) })
}

func isFindingJSON(head string) bool {
	lines := strings.Split(head, "\n")
	starts := []string{"{", fmt.Sprintf(`  "schema": %d,`, finding.Schema), `  "kind": "`, `  "verdict": "`, `  "headline": "`}
	return len(lines) >= len(starts) && slices.EqualFunc(lines[:len(starts)], starts, strings.HasPrefix)
}
