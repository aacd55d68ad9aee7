package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulpscope/ulpscope/sessions"
	"github.com/ulpscope/ulpscope/sessions/report"
)

var errUnfinished = errors.New("the run has not finished: it is still going, or was killed")

// claimOutputs makes sure, before a long run, that its outputs can be written
// and would destroy nothing. Until the result comes, each report says that the
// run is unfinished, so that not even kill -9 leaves an old pass behind.
func (a *app) claimOutputs(out outputs) error {
	if err := a.checkOutputs(out); err != nil {
		return err
	}
	for _, path := range out.reports {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			continue // a pipe's reader wants one report
		}
		if err := a.attempt.writeTrouble(path, errUnfinished); err != nil {
			return err
		}
	}
	a.attempt.claimed = true
	return nil
}

// checkOutputs touches nothing.
func (a *app) checkOutputs(out outputs) error {
	paths := out.reports
	for _, path := range paths {
		if _, err := report.FormatOf(path); err != nil {
			return err
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("can't write the report %s: it is a folder; name a file", path)
		}
	}
	if out.save != "" {
		paths = append([]string{out.save}, paths...)
	}
	if out.failures != "" {
		paths = append([]string{out.failures}, paths...)
	}
	if err := a.checkOverlap(paths, !out.quiet); err != nil || out.save == "" {
		return err
	}
	return sessions.CheckDestination(out.save)
}

// checkOverlap refuses an output that is also an input or another output.
func (a *app) checkOverlap(paths []string, prints bool) error {
	var written []place
	if stdout := placeOfStream("standard output", a.stdout); prints && stdout.file != nil {
		written = append(written, stdout)
	}
	for _, path := range paths {
		written = append(written, placeOf(path))
	}
	read := a.inputPlaces()
	for i, output := range written {
		if in, found := output.among(read); found {
			return fmt.Errorf("writing to %s would overwrite the input %s; choose another file", output.name, in.name)
		}
		if other, found := output.among(written[:i]); found {
			return fmt.Errorf("%s and %s are one file, so one output would overwrite the other; choose another name", other.name, output.name)
		}
	}
	return nil
}

func (a *app) inputPlaces() []place {
	var places []place
	for _, name := range slices.Concat(a.attempt.request.Inputs, a.attempt.protected) {
		if name == "-" {
			places = append(places, placeOfStream("on standard input", a.stdin))
		} else {
			places = append(places, placeOf(name))
		}
	}
	return places
}

// place identifies a file under any of its names, even before it exists.
type place struct {
	name string
	file fs.FileInfo
	// folder and base stand in for a file that doesn't exist.
	folder fs.FileInfo
	base   string
}

func placeOf(path string) place {
	p := place{name: path}
	if info, err := os.Stat(path); err == nil {
		p.file = info
		return p
	}
	// Paths are joined by hand, since cleaning "link/.." changes its meaning.
	const maxLinks = 40
	folder, base := filepath.Split(path)
	for range maxLinks {
		target, err := os.Readlink(folder + base)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = folder + target
		}
		folder, base = filepath.Split(target)
	}
	if info, err := os.Stat(folder + "."); err == nil {
		p.folder, p.base = info, base
	}
	return p
}

// placeOfStream is the regular file that a standard stream is redirected to, if any.
func placeOfStream(name string, stream any) place {
	if f, ok := stream.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return place{name: name, file: info}
		}
	}
	return place{name: name}
}

func (p place) among(others []place) (place, bool) {
	for _, other := range others {
		// SameFile is false for nil.
		if os.SameFile(p.file, other.file) || os.SameFile(p.folder, other.folder) && p.base == other.base {
			return other, true
		}
	}
	return place{}, false
}
