package sessions

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

// NewID returns an ID for an entry or a mark. Its 80 random bits keep it unique among processes.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }

// NewEntry is the entry for a finding made here and now.
func NewEntry(f *finding.Finding) Entry {
	return Entry{ID: NewID(), Finding: f, Created: time.Now().UTC(), Host: ThisHost()}
}

// ThisHost describes the running program and its machine.
func ThisHost() Host { return thisHost() }

// releaseVersion is set by the linker in release builds.
var releaseVersion string

var thisHost = sync.OnceValue(func() Host {
	host := Host{OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: processorName(), Version: "(devel)"}
	host.Name, _ = os.Hostname() // an unnamed host is no reason to fail
	if build, ok := debug.ReadBuildInfo(); ok {
		host.Version = cmp.Or(releaseVersion, build.Main.Version, host.Version)
	}
	return host
})

// processorName is the CPU's model where the system tells it cheaply.
func processorName() string {
	f, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return os.Getenv("PROCESSOR_IDENTIFIER") // Windows
	}
	defer closeRead(f)
	// The first processor is enough, and a node may have hundreds.
	for lines := bufio.NewScanner(io.LimitReader(f, 1024)); lines.Scan(); {
		if label, value, _ := strings.Cut(lines.Text(), ":"); strings.TrimSpace(label) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Describe returns a copy of f that is ready for saving: its inputs, and its
// children's, have their SHA-256 from the set that they were read through. With
// an error, the copy lacks only the hashes that could not be had.
func Describe(ctx context.Context, f *finding.Finding, inputs *input.Set) (*finding.Finding, error) {
	described := *withFolder(f)
	described.Inputs, described.Children = slices.Clone(f.Inputs), slices.Clone(f.Children)
	errs := make([]error, len(f.Inputs)+len(f.Children))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var hashing sync.WaitGroup
	for i, in := range f.Inputs {
		if in.SHA256 != "" || in.Origin == finding.Folder {
			continue
		}
		slots <- struct{}{}
		hashing.Go(func() {
			defer func() { <-slots }()
			if in, errs[i] = inputs.Describe(ctx, in.Name); errs[i] == nil {
				described.Inputs[i] = in
			}
		})
	}
	hashing.Wait()
	for i, child := range f.Children {
		described.Children[i], errs[len(f.Inputs)+i] = Describe(ctx, child, inputs)
	}
	return &described, cmp.Or(errs...)
}

// withFolder pins a request to the current folder, so that it can be rerun from another.
func withFolder(f *finding.Finding) *finding.Finding {
	if f == nil || f.Request.Dir != "" {
		return f
	}
	pinned := *f
	pinned.Request.Dir, _ = os.Getwd() // without it, the inputs' own paths still say where they were
	return &pinned
}

// allInputs lists the inputs of a finding and of its children.
func allInputs(f *finding.Finding) []finding.Input {
	all := slices.Clone(f.Inputs)
	for _, child := range f.Children {
		all = append(all, allInputs(child)...)
	}
	return all
}
