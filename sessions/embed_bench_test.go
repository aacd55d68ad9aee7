package sessions

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/ulpscope/ulpscope/engine/input"
)

// BenchmarkEmbedded times each step on 64 MiB of 17-digit numbers.
func BenchmarkEmbedded(b *testing.B) {
	folder, random := b.TempDir(), rand.New(rand.NewPCG(1, 2))
	source, path := filepath.Join(folder, "a"), filepath.Join(folder, "s.ulp")
	var text []byte
	for len(text) < 64<<20 {
		text = fmt.Appendf(text, "%.16e %.16e\n", random.NormFloat64(), random.NormFloat64())
	}
	must(b, os.WriteFile(source, text, 0o600))
	f, set := readThrough(b, input.Options{}, source)
	var s *Store
	embed := func() error {
		s = New()
		must(b, os.RemoveAll(path), s.PutFinding(b.Context(), "read", f, set), s.SaveAs(b.Context(), path))
		return s.Embed(b.Context(), "read", set)
	}
	must(b, embed())
	step := func(name string, work func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				must(b, work())
			}
		})
	}
	step("write", embed)
	step("open", func() error {
		_, err := Open(b.Context(), path)
		return err
	})
	step("read", func() error {
		stored, _ := s.embeddedCopy(s.Snapshot().Entries[0].Finding.Inputs[0])
		r, err := stored.open(path)
		must(b, err)
		defer closeRead(r)
		_, err = io.Copy(io.Discard, r)
		return err
	})
}
