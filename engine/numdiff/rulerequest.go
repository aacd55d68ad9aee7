package numdiff

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
)

// RulesOf gives the rules in a request to compare texts, arrays or folders, and
// the path of their file from the current folder. Other requests have none.
func RulesOf(request finding.Request) (rules *Rules, path string) {
	var options struct {
		Rules *Rules `json:"rules"`
	}
	if json.Unmarshal(request.Options, &options) != nil || options.Rules == nil {
		return nil, ""
	}
	if filepath.IsAbs(options.Rules.Path) {
		return options.Rules, options.Rules.Path
	}
	return options.Rules, filepath.Join(request.Dir, options.Rules.Path)
}

// WithFreshRules is request under its rules file as that is now, with the unsaved
// rules after it. Rules that came from no file, from a pipe, or from a file that is gone stay as they are.
func WithFreshRules(ctx context.Context, request finding.Request) (finding.Request, error) {
	rules, path := RulesOf(request)
	if info, err := os.Stat(path); rules == nil || err != nil || !info.Mode().IsRegular() || rules.Text == rulebook.VersionLine && rules.Added != nil {
		return request, nil //nolint:nilerr // the request has all that it needs
	}
	fresh, err := ReadRules(ctx, path)
	if err != nil || fresh.Text == rules.Text && rules.Problem == "" {
		return request, err
	}
	fresh.Path, fresh.Added = rules.Path, rules.Added
	// The options of arrays and folders have more fields, which must be kept.
	var options map[string]json.RawMessage
	if err := json.Unmarshal(request.Options, &options); err != nil {
		return request, err
	}
	if options["rules"], err = json.Marshal(fresh); err != nil {
		return request, err
	}
	request.Options, err = json.Marshal(options)
	return request, err
}
