package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/folders"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	folderspane "github.com/ulpscope/ulpscope/panes/folders"
)

func foldersAnalysis() panes.Analysis {
	return panes.Analysis{
		Kind: folders.Kind, Title: "Folders", Run: folders.Run, Merge: folders.Merge, NewPane: folderspane.New,
		OnlyReads: func(finding.Request) bool { return true },
		Recognise: recogniseFolders, AlsoWatch: rulesFiles,
	}
}

// folderFlags are the flags of diff that choose among the files of two folders.
type folderFlags struct {
	include, exclude []string
	shard            string
}

func (f *folderFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.include, "include", nil, "in folders, only what `GLOB` matches (repeatable)")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "in folders, skip what `GLOB` matches (repeatable)")
	flags.StringVar(&f.shard, "shard", "", "in folders, part `I/N` of the files; or auto")
	for _, name := range []string{"include", "exclude", "shard"} {
		completeWords(cmd, name)
	}
}

func (f *folderFlags) given() bool { return f.include != nil || f.exclude != nil || f.shard != "" }

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return name != "-" && err == nil && info.IsDir()
}

// withNamesake pairs a file with the one of its name in a folder, as diff(1) does.
func withNamesake(inputs [2]string) [2]string {
	for side, name := range inputs {
		if info, err := os.Stat(name); name != "-" && err == nil && info.Mode().IsRegular() && isFolder(inputs[1-side]) {
			folder := inputs[1-side]
			if !os.IsPathSeparator(folder[len(folder)-1]) {
				folder += "/"
			}
			inputs[1-side] = folder + filepath.Base(name)
			break
		}
	}
	return inputs
}

func (a *app) diffFolders(cmd *cobra.Command, flags diffFlags, each numdiff.Options, inputs [2]string, out outputs) error {
	options := folders.Options{
		Options: each, Raw: flags.arrays.raw, Include: flags.folders.include, Exclude: flags.folders.exclude, Shard: flags.folders.shard,
	}
	for _, path := range slices.Concat(out.reports, []string{out.save, flags.rules.suggest}) {
		for _, folder := range inputs {
			if name, within := nameWithin(folder, path); within && options.Takes(name) {
				a.attempt.protected = append(a.attempt.protected, path)
				return fmt.Errorf("%s lies in the input %s, so it would be compared, or overwrite a file that is; choose another place, or add --exclude %s",
					path, folder, finding.ShellQuote("/"+name))
			}
		}
	}
	for side, name := range inputs {
		if !isFolder(name) {
			return usageError(cmd, "%s is a folder, but there is no folder %s on this machine to compare it with", inputs[1-side], finding.ShellQuote(name))
		}
	}
	if out.embed {
		return usageError(cmd, "--embed can't store folders; a session keeps the evidence of the worst files without it")
	}
	request, err := folders.NewRequest(inputs[0], inputs[1], options)
	if err != nil {
		return usageError(cmd, "%w", err)
	}
	return a.analyseDiff(cmd, flags.rules, request, out)
}

// warnOfCases tells of the first few files that could not be read, as of any other trouble.
func (a *app) warnOfCases(f *finding.Finding) {
	const most = 5
	if f.Verdict != finding.Trouble {
		return
	}
	troubled := slices.DeleteFunc(f.Cases(), func(c finding.Case) bool { return c.Verdict != finding.Trouble })
	for _, c := range troubled[:min(len(troubled), most)] {
		a.warn("%s", strings.TrimSuffix(c.Headline, "."))
	}
	if more := len(troubled) - most; more > 0 {
		a.warn("and %s can't be read", finding.Plural(int64(more), "more file"))
	}
}

// nameWithin is the name below folder of a file that need not exist, if it lies there.
func nameWithin(folder, path string) (name string, within bool) {
	resolve := func(path string) string {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		return path
	}
	if path == "" || !isFolder(folder) {
		return "", false
	}
	folder, _ = filepath.Abs(folder) // without a current folder, the run fails with its own error
	path, _ = filepath.Abs(path)
	name, err := filepath.Rel(resolve(folder), resolve(filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))))
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}
