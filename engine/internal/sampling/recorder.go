package sampling

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"math"
	"strconv"
	"time"

	"github.com/ulpscope/ulpscope/engine/internal/backend/cpu"
	"github.com/ulpscope/ulpscope/engine/internal/draws"
	"github.com/ulpscope/ulpscope/engine/internal/nuts"
)

// recorder takes one chain's iterations to its digest, its file and the summary.
type recorder struct {
	run    *Run
	number int
	chain  draws.Chain
	file   *chainFile

	digest    hash.Hash
	gradients int64
	stepSize  float64
	// began is when the first iteration ended, and adapted when warm-up did.
	began, adapted time.Time

	evaluator *cpu.Evaluator
	row       []float64
	buffer    []byte
}

func (r *Run) newRecorder(number int) *recorder {
	return &recorder{run: r, number: number, digest: sha256.New(), chain: r.newChain(number, r.model.Names)}
}

// newChain has no draws yet.
func (p Plan) newChain(number int, names []string) draws.Chain {
	return draws.Chain{
		Label: "chain " + strconv.Itoa(number), Names: names, Values: make([][]float64, len(names)),
		Header: draws.Header{Draws: p.Draws, MaxDepth: p.MaxDepth, Chains: p.Chains, Shard: p.shard},
	}
}

func (c *recorder) observe(it *nuts.Iteration) error {
	defer c.run.tick()
	const divergentColumn = 5
	c.row = it.AppendStatistics(c.row[:0])
	c.hash(c.row)
	c.hash(it.Position)
	c.gradients, c.stepSize = it.Gradients, it.StepSize
	if it.Number == 0 {
		c.began = time.Now()
	}
	if it.Number < c.run.Warmup {
		return nil
	}
	c.chain.Divergent = append(c.chain.Divergent, c.row[divergentColumn])
	c.chain.Depth = append(c.chain.Depth, float64(it.Depth))
	c.chain.Energy = append(c.chain.Energy, it.Energy)
	c.addOutputs(it.Position)
	return c.write(it)
}

// hash takes values that are finite, so that no NaN's bits can enter.
func (c *recorder) hash(values []float64) {
	c.buffer = c.buffer[:0]
	for _, x := range values {
		c.buffer = binary.LittleEndian.AppendUint64(c.buffer, math.Float64bits(x))
	}
	c.digest.Write(c.buffer)
}

// addOutputs puts the model's own parameters on the row and in the chain.
func (c *recorder) addOutputs(position []float64) {
	if c.evaluator == nil {
		c.evaluator = c.run.outputs.NewEvaluator()
	}
	statistics := len(c.row)
	c.row = append(c.row, make([]float64, len(c.chain.Values))...)
	c.evaluator.Evaluate(position, c.row[statistics:])
	for i, x := range c.row[statistics:] {
		c.chain.Values[i] = append(c.chain.Values[i], x)
	}
}

// write sends each draw to the file at once, so that not even kill -9 loses one.
func (c *recorder) write(it *nuts.Iteration) error {
	if c.file == nil {
		return nil
	}
	text := c.buffer[:0]
	if c.chain.Len() == 1 {
		c.adapted, text = time.Now(), draws.AppendAdaptation(text, it.StepSize, it.InverseMetric)
	}
	text = draws.AppendRow(text, c.row)
	if c.chain.Len() == c.run.Draws {
		text = draws.AppendTiming(text, c.adapted.Sub(c.began), time.Since(c.adapted))
	}
	c.buffer = text
	return c.file.addDraw(text)
}
