package testfloat

import (
	"fmt"
	"io"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/fault"
	"github.com/ulpscope/ulpscope/engine/testfloat/internal/vector"
)

// collector adds up jobs, in order.
type collector struct {
	// These may be nil.
	failures *failureFile
	live     *liveRows
	progress func(engine.Progress)
	inputs   int
	// carries is set for a shard, which keeps more of each sheet.
	carries bool
	carried []sheetCarry

	files   []File
	failing int
	// The sheet being added up, and what is known of it.
	sheet  *sheet
	lineup *fault.Lineup
	tally  tally
	bytes  int64
}

func (c *collector) accept(j *job) error {
	if j.sheet != c.sheet {
		c.finishSheet()
		c.sheet, c.lineup, c.tally = j.sheet, j.lineup(), tally{}
	}
	c.tally.merge(&j.tally)
	if c.live != nil {
		c.live.add(j, c.sheet.summary(&c.tally))
	}
	if c.bytes += int64(j.length); c.progress != nil {
		c.progress(c.progressAt(j))
	}
	if len(j.failing) == 0 {
		return nil
	}
	return c.failures.write(j.sheet, j.failing)
}

// progressAt has no total for several inputs, since the later ones are not open yet.
func (c *collector) progressAt(j *job) engine.Progress {
	if c.inputs > 1 {
		return engine.Progress{Done: c.bytes}
	}
	done, total := j.file.Progress()
	return engine.Progress{Done: done, Total: total}
}

func (c *collector) finishSheet() {
	if c.sheet == nil {
		return
	}
	if c.carries {
		c.carried = append(c.carried, c.sheet.carry(&c.tally, c.lineup))
	}
	file := c.sheet.conclude(&c.tally, c.lineup)
	c.failing += int(min(file.Failed, 1))
	file.Failures = firstAndTypical(file.Failures, failuresEach(c.failing))
	if c.files = append(c.files, file); c.live != nil {
		c.live.conclude(file)
	}
}

// failureFile is a vector file of failures.
type failureFile struct {
	out    io.Writer
	name   string
	latest *sheet
}

func (f *failureFile) write(s *sheet, text []byte) error {
	// A file that its name describes has no heading, so that testfloat_ver reads it too.
	described := f.latest != nil && f.latest.spec == s.spec && f.latest.layout == s.layout
	if f.latest == nil {
		named, err := vector.Named(f.name)
		described = err == nil && named.Has(vector.Function) && named.Spec == s.spec
	}
	if f.latest = s; !described {
		text = append([]byte(vector.HeadingPrefix+s.spec.String()+"\n"), text...)
	}
	if _, err := f.out.Write(text); err != nil {
		return fmt.Errorf("can't write the failures to %s: %w", f.name, err)
	}
	return nil
}
