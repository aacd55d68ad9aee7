package memory

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestCgroupCaps(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  []int64
	}{
		"no cgroups": {},
		"a Slurm step under its job": {map[string]string{
			"proc/self/cgroup":                    "0::/job/step\n",
			"sys/fs/cgroup/job/step/memory.max":   "max\n",
			"sys/fs/cgroup/job/memory.max":        "1000\n",
			"sys/fs/cgroup/other/step/memory.max": "5\n",
		}, []int64{1000}},
		"version 1 in a container": {map[string]string{
			"proc/self/cgroup":                           "5:cpu:/docker/1\n4:memory:/docker/1\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "2000\n",
		}, []int64{2000}},
		"version 1 without a limit": {map[string]string{
			"proc/self/cgroup":                           "4:memory:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, nil},
	} {
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		var got []int64
		for _, limit := range cgroupCaps(root) {
			got = append(got, limit.bytes)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the limits are %v, want %v", name, got, c.want)
		}
	}
}

func TestOutgrowingTheCapIsExplained(t *testing.T) {
	ticks := make(chan time.Time)
	close(ticks)
	var live int64
	err := memoryCap{512 << 20, 3, "ulimit -d"}.await(ticks, func() int64 { live++; return live })
	if live != 4 || !strings.Contains(err.Error(), "more than the 512 MiB that ulimit -d allows") {
		t.Errorf("with %d bytes live: %v", live, err)
	}
}
