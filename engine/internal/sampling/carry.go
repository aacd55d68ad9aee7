package sampling

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

// maxCarried bounds the draws that a shard without files puts in its session: 134 MB.
const maxCarried = 1 << 24

// carry takes a shard's draws to the merge, since ranks and quantiles can't be added up from summaries.
type carry struct {
	Names  []string       `json:"names"`
	Notes  []string       `json:"notes,omitempty"`
	Chains []carriedChain `json:"chains"`
}

type carriedChain struct {
	// Sum is the SHA-256 of the packed draws, and Packed has them unless a file does.
	Sum    string `json:"sum"`
	Packed []byte `json:"packed,omitempty"`
}

// carry is what [Merge] needs of a shard, and nil for a whole run.
func (r *Run) carry() (json.RawMessage, error) {
	if r.Shard == "" {
		return nil, nil
	}
	carried := carry{Names: r.model.Names, Notes: r.notes()}
	for _, c := range r.chains {
		one := carriedChain{Sum: sumOf(&c.chain)}
		if c.file == nil {
			for _, column := range columnsOf(&c.chain) {
				one.Packed = pack(one.Packed, *column)
			}
		}
		carried.Chains = append(carried.Chains, one)
	}
	return json.Marshal(carried)
}

func columnsOf(c *draws.Chain) []*[]float64 {
	columns := []*[]float64{&c.Divergent, &c.Depth, &c.Energy}
	for i := range c.Values {
		columns = append(columns, &c.Values[i])
	}
	return columns
}

// pack makes all NaNs one, as a file does.
func pack(packed []byte, column []float64) []byte {
	for _, x := range column {
		if math.IsNaN(x) {
			x = math.NaN()
		}
		packed = binary.LittleEndian.AppendUint64(packed, math.Float64bits(x))
	}
	return packed
}

func sumOf(c *draws.Chain) string {
	sum := sha256.New()
	var packed []byte
	for _, column := range columnsOf(c) {
		packed = pack(packed[:0], *column)
		sum.Write(packed)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func (c carriedChain) unpack(chain *draws.Chain) error {
	columns, rest := columnsOf(chain), c.Packed
	if int64(len(rest)) != 8*int64(len(columns))*int64(chain.Draws) {
		return errors.New("it lacks some of its draws")
	}
	for _, column := range columns {
		*column = make([]float64, chain.Draws)
		for i := range *column {
			(*column)[i], rest = math.Float64frombits(binary.LittleEndian.Uint64(rest)), rest[8:]
		}
	}
	if sumOf(chain) != c.Sum {
		return errors.New("its draws don't match their checksum")
	}
	return nil
}

// filedChain is one that its shard wrote to a file.
type filedChain struct {
	part      shard.Part
	name, sum string
	chain     *draws.Chain
}

// find looks where the file was written, and then from the current folder, in
// case the run was copied. The path is absolute, so it can't be taken for host:path.
func (f filedChain) find() (string, error) {
	places := []string{f.name}
	if dir := f.part.Request.Dir; dir != "" && !filepath.IsAbs(f.name) {
		places = []string{draws.PathIn(dir, f.name), f.name}
	}
	for _, path := range places {
		if len(filepath.VolumeName(path)) > len("C:") {
			continue // a session must not make us contact the host of a share
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if filepath.IsAbs(path) {
			return path, nil
		}
		here, err := os.Getwd()
		return draws.PathIn(here, path), err
	}
	return "", fmt.Errorf("%v wrote %s, which is missing; bring it back, or run the shard again", f.part, places[0])
}

// readFiles fills in the chains that are in files, if those still hold the very draws.
func (a *assembly) readFiles(ctx context.Context) (err error) {
	paths := make([]string, len(a.filed))
	for i, f := range a.filed {
		if paths[i], err = f.find(); err != nil {
			return err
		}
	}
	inputs := input.NewSet(input.Options{})
	defer inputs.Close() //nolint:errcheck // they were only read
	for i, f := range a.filed {
		read, err := draws.LoadPart(ctx, inputs, paths[i])
		if err != nil {
			return fmt.Errorf("%v: %w", f.part, err)
		}
		if len(read.Chains) == 1 && slices.Equal(read.Names(), f.chain.Names) {
			c := read.Chains[0]
			f.chain.Values, f.chain.Divergent, f.chain.Depth, f.chain.Energy = c.Values, c.Divergent, c.Depth, c.Energy
		}
		if sumOf(f.chain) != f.sum {
			return fmt.Errorf("%s no longer has the draws that %v wrote; remove the shard's files, and run it again", f.name, f.part)
		}
	}
	return nil
}
