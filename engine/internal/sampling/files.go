package sampling

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/fileerr"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
)

// chainFile is a file that this run has created.
type chainFile struct {
	*os.File
	// name is the path as the user would write it.
	name  string
	draws int64
}

func (f *chainFile) addDraw(text []byte) error {
	if _, err := f.Write(text); err != nil {
		return cannotWrite(f.name, err)
	}
	f.draws++
	return nil
}

func cannotWrite(name string, err error) error {
	return fmt.Errorf("can't write %s: %w", name, fileerr.Reason(err))
}

// modelName is the program's file name without its folder and endings, or "model" for a stream.
func (r *Run) modelName() string {
	name := r.Request.Inputs[0]
	name = name[strings.LastIndexAny(name, `/\:`)+1:]
	name, _, isStan := strings.Cut(name, ".stan")
	if !isStan {
		return "model"
	}
	return cmp.Or(strings.Trim(strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' {
			return c
		}
		return '_'
	}, name), "_-"), "model")
}

// createFiles claims every chain's file before any work is done. Creating is
// exclusive, so that it overwrites nothing, even in a race with another run.
func (r *Run) createFiles() error {
	if r.Output == "" {
		return nil
	}
	folder := r.Output
	if r.Request.Dir != "" && !filepath.IsAbs(folder) {
		folder = draws.PathIn(r.Request.Dir, folder)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("%w; -o takes a folder", cannotWrite("to "+r.Output, err))
	}
	r.modelDigest, r.dataDigest = sha256.Sum256([]byte(r.model.Source.Text)), sha256.Sum256([]byte(r.model.Data.Text))
	for _, c := range r.chains {
		base := fmt.Sprintf("%s_%d.csv", r.modelName(), c.number)
		name := draws.PathIn(r.Output, base)
		file, err := os.OpenFile(draws.PathIn(folder, base), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s exists, and chains are never overwritten; give -o another folder, or remove the earlier run", name)
		}
		if err == nil {
			c.file = &chainFile{File: file, name: name}
			_, err = file.Write(r.preamble(c).Append(nil))
		}
		if err != nil {
			return cannotWrite(name, err)
		}
	}
	return nil
}

func (r *Run) preamble(c *recorder) draws.Preamble {
	schedule := nuts.ScheduleFor(r.Warmup)
	return draws.Preamble{
		Header: c.chain.Header, Names: r.model.Names, Model: r.modelName(), Data: r.Data, Init: cmp.Or(r.InitFile, fmt.Sprint(r.InitRadius)),
		File: c.file.name, Backend: r.Side.String(), Started: time.Now(), ID: c.number, Warmup: r.Warmup, Seed: uint64(r.Seed),
		InitBuffer: schedule.InitBuffer, FirstWindow: schedule.FirstWindow, TermBuffer: schedule.TermBuffer, AdaptDelta: r.AdaptDelta,
		ModelDigest: r.modelDigest, DataDigest: r.dataDigest,
	}
}

func (r *Run) drawsWritten() (n int64) {
	for _, c := range r.chains {
		if c.file != nil {
			n += c.file.draws
		}
	}
	return n
}

// closeFiles removes the files of a run that drew nothing, which would only be in
// the way of the next try. Otherwise even an empty chain stays, to show that it is missing.
func (r *Run) closeFiles() (err error) {
	inVain := r.drawsWritten() == 0
	for _, c := range r.chains {
		if c.file == nil {
			continue
		}
		if closeErr := c.file.Close(); closeErr != nil && err == nil {
			err = cannotWrite(c.file.name, closeErr)
		}
		if inVain {
			_ = os.Remove(c.file.Name()) // if it stays, the next run names it
		}
	}
	return err
}

func (r *Run) withWhatIsKept(err error) error {
	if n := r.drawsWritten(); n > 0 {
		return fmt.Errorf("%w\n%s keeps %s of %s", err, r.Output, finding.Count(n), finding.Plural(int64(len(r.chains))*int64(r.Draws), "draw"))
	}
	return err
}
