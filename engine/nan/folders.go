package nan

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/nan/internal/logs"
)

// skippedFiles are those of a folder that were not taken for logs.
type skippedFiles struct {
	Count int64 `json:"count"`
	// Names are the first few.
	Names []string `json:"names"`
}

// expand puts the logs of each folder in its place, and drops a file that is named again.
func (s *skippedFiles) expand(inputs []string) ([]string, error) {
	if len(inputs) == 0 || slices.Contains(inputs, "") {
		return nil, errNoInputs
	}
	var files []string
	for _, name := range inputs {
		if info, err := os.Stat(name); name == "-" || err != nil || !info.IsDir() {
			files = append(files, name) // opening it will say what is wrong
			continue
		}
		found, err := s.logsIn(name)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: the folder holds no NaN log; name a file to have it read whatever it starts with", name)
		}
		files = append(files, found...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(name string) bool {
		if path, err := filepath.Abs(name); err == nil {
			name = path
		}
		repeated := seen[name]
		seen[name] = true
		return repeated
	}), nil
}

// logsIn goes no deeper than the folders that the trackers make for themselves.
func (s *skippedFiles) logsIn(folder string) (files []string, err error) {
	const mostNames = 10
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("can't list a folder of logs: %w", err)
	}
	for _, entry := range entries {
		path := strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator) + entry.Name()
		info, err := os.Stat(path)
		switch {
		case entry.IsDir() && entry.Name() == ".fpc_logs":
			below, err := s.logsIn(path)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		case strings.HasPrefix(entry.Name(), "."), err == nil && info.IsDir():
		case isNamedAsLog(path) || err == nil && info.Mode().IsRegular() && startsAsLog(path):
			files = append(files, path)
		default:
			if s.Count++; len(s.Names) < mostNames {
				s.Names = append(s.Names, path)
			}
		}
	}
	return files, nil
}

// isNamedAsLog takes such a file whatever it holds, so that an empty one counts and a damaged one is trouble.
func isNamedAsLog(path string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst")
	_, promised := logs.RunOfName(name)
	return promised != "" && strings.HasSuffix(name, ".txt") || strings.HasPrefix(name, "fpc_") && strings.HasSuffix(name, ".json")
}

// startsAsLog leaves out our own reports, which may quote a log.
func startsAsLog(path string) bool {
	const headSize = 1 << 20
	if slices.Contains([]string{".html", ".md", ".xml", ".dot", ".ulp"}, filepath.Ext(path)) {
		return false
	}
	inputs, ctx := input.NewSet(input.Options{}), context.Background()
	defer inputs.Close() //nolint:errcheck // it was only read
	file, err := inputs.Open(ctx, path)
	if err != nil {
		return true // so that the run says why it can't be read
	}
	text, err := file.Text(ctx)
	if err != nil {
		return false
	}
	head, _ := io.ReadAll(io.LimitReader(text, headSize)) // the run meets any error again
	return logs.Sniff(path, head) != ""
}

func (s skippedFiles) note() string {
	names := slices.Clone(s.Names)
	if more := s.Count - int64(len(names)); more > 0 {
		names = append(names, finding.Count(more)+" more")
	}
	return fmt.Sprintf("Skipped, as not logs by name or by their first megabyte: %s. Name a file to have it read.", strings.Join(names, ", "))
}

func (o requestOptions) into(request finding.Request) (_ finding.Request, err error) {
	request.Options, err = json.Marshal(o)
	return request, err
}
