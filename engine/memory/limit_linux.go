package memory

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// noMemoryCap is where limits start to be the system's ways of saying "none".
const noMemoryCap = 1 << 60

// systemMemoryCap is the tightest of ulimit -d and the cgroups' limits, which Slurm and containers set.
func systemMemoryCap() (memoryCap, bool) {
	caps := cgroupCaps(os.DirFS("/"))
	var data syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &data) == nil && data.Cur < noMemoryCap {
		// This counts what is mapped and never touched, too: threads' stacks and the runtime's tables.
		const untouched = 96 << 20
		bytes := int64(data.Cur)
		caps = append(caps, memoryCap{bytes, max(bytes-untouched, bytes/4) / 4 * 3, "ulimit -d"})
	}
	if len(caps) == 0 {
		return memoryCap{}, false
	}
	return slices.MinFunc(caps, func(a, b memoryCap) int { return cmp.Compare(a.heap, b.heap) }), true
}

// cgroupCaps gives the limits of this process's cgroup and those above it, in either version.
func cgroupCaps(root fs.FS) (caps []memoryCap) {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without it there are none
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		mount, file := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if controllers != "" {
			continue
		}
		for dir := path.Join(mount, group); strings.HasPrefix(dir, mount); dir = path.Dir(dir) {
			text, _ := fs.ReadFile(root, path.Join(dir, file)) // a container sees only some of the groups
			if bytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil && bytes > 0 && bytes < noMemoryCap {
				caps = append(caps, memoryCap{bytes, bytes / 5 * 4, "the job or container"})
			}
		}
	}
	return caps
}
