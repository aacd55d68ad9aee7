// Package shard splits a numbered series of items among several processes, and
// checks that their findings make a whole.
package shard

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Shard takes the items whose position, from 0, leaves Index when divided by
// Count. The zero value takes them all.
type Shard struct {
	Index int64 `json:"index"`
	Count int64 `json:"count"`
}

// Parse reads I/N. The empty text is the zero value.
func Parse(text string) (Shard, error) {
	if text == "" {
		return Shard{}, nil
	}
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.ParseInt(before, 10, 32)
	count, countErr := strconv.ParseInt(after, 10, 32)
	switch {
	case indexErr != nil || countErr != nil || index < 0 || count < 1:
		return Shard{}, fmt.Errorf("--shard takes I/N, as in 0/4, or auto; not %q", text)
	case index >= count:
		return Shard{}, fmt.Errorf("shards count from 0, so there is no %s; the last is %d/%d", text, count-1, count)
	}
	return Shard{index, count}, nil
}

// Resolve turns "auto" into this process's I/N under Slurm, and leaves other text as it is.
func Resolve(text string) (string, error) {
	if text != "auto" {
		return text, nil
	}
	found, err := FromSlurm(os.Getenv)
	return found.String(), err
}

// String is the form that Parse reads.
func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Splits reports whether s leaves items to other shards.
func (s Shard) Splits() bool { return s.Count > 1 }

// Skip is how many items, from the one at position on, come before the next that s takes.
func (s Shard) Skip(position int64) int64 {
	if !s.Splits() {
		return 0
	}
	return (s.Index - position%s.Count + s.Count) % s.Count
}

// FromSlurm finds this process's shard in the environment: its task of a job
// array, its task of an srun step, or both together.
func FromSlurm(getenv func(string) string) (Shard, error) {
	number := func(name string) int64 {
		n, err := strconv.ParseInt(getenv("SLURM_"+name), 10, 32)
		if err != nil {
			return -1
		}
		return n
	}
	s := Shard{0, 1}
	inArray := getenv("SLURM_ARRAY_TASK_ID") != ""
	if inArray {
		id, first, last := number("ARRAY_TASK_ID"), number("ARRAY_TASK_MIN"), number("ARRAY_TASK_MAX")
		step, count := number("ARRAY_TASK_STEP"), number("ARRAY_TASK_COUNT")
		switch {
		case first < 0 || id < first || id > last || step < 1 || (id-first)%step != 0 || (last-first)/step+1 != count:
			return Shard{}, errors.New("--shard auto needs an evenly spaced job array, such as --array=0-3; for a list, give each task its --shard I/N")
		case count == 1 && first > 0:
			return Shard{}, fmt.Errorf("this job array has only task %d, as when one is resubmitted, so --shard auto can't tell how many shards there are; give --shard I/N", id)
		}
		s = Shard{(id - first) / step, count}
	}
	// sbatch sets the task variables too, for a script that runs only once. A step's own count is set by srun alone.
	if task, tasks := number("PROCID"), number("STEP_NUM_TASKS"); task >= 0 && task < tasks {
		return Shard{s.Index*tasks + task, s.Count * tasks}, nil
	}
	if !inArray {
		return Shard{}, errors.New("--shard auto works in a Slurm job array or under srun, and this is neither; give --shard I/N")
	}
	return s, nil
}
