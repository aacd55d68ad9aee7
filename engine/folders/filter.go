package folders

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders/internal/tree"
	"github.com/ulpscope/ulpscope/engine/internal/rulebook"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

// temporaryPrefix starts the name of a file that ulpscope is still writing.
const temporaryPrefix = ".ulpscope-"

// filter chooses files by the globs of [Options].
type filter struct{ include, exclude []string }

func newFilter(options Options) (filter, error) {
	for _, glob := range slices.Concat(options.Include, options.Exclude) {
		if strings.Trim(glob, "/") == "" {
			return filter{}, errors.New("--include and --exclude need a glob, as in '*.log'; is a shell variable unset?")
		}
		for part := range strings.SplitSeq(glob, "/") {
			if _, err := path.Match(part, ""); err != nil {
				return filter{}, fmt.Errorf("%s is not a glob: %w", finding.ShellQuote(glob), err)
			}
		}
	}
	return filter{options.Include, options.Exclude}, nil
}

// covers reports whether glob matches name or a folder that holds it.
func covers(glob, name string) bool {
	return rulebook.Glob(strings.TrimSuffix(glob, "/") + "/").Match(name)
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return covers(glob, name) })
}

// Enters implements [tree.Filter]. Git's records and the rules are no output of a run, so they are left out.
func (f filter) Enters(name string) bool {
	base := path.Base(name)
	return base != ".git" && base != numdiff.RulesName && !strings.HasPrefix(base, temporaryPrefix) && !matchesAny(f.exclude, name)
}

// Takes implements [tree.Filter].
func (f filter) Takes(name string) bool {
	return f.Enters(name) && (len(f.include) == 0 || matchesAny(f.include, name))
}

// unmatched lists the includes that chose none of pairs.
func (f filter) unmatched(pairs []tree.Pair) []string {
	var idle []string
	for _, glob := range f.include {
		if !slices.ContainsFunc(pairs, func(pair tree.Pair) bool { return covers(glob, pair.Name) }) {
			idle = append(idle, glob)
		}
	}
	return idle
}
