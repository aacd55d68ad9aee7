package draws

import (
	"context"

	"github.com/ulpscope/ulpscope/engine/input"
)

// LoadPart reads one input of a run, and unlike [Load] asks for none of the other shards.
func LoadPart(ctx context.Context, inputs *input.Set, name string) (*Set, error) {
	file, err := inputs.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer inputs.Release(file)
	set := &Set{}
	return set, source{ctx: ctx, set: set, name: name, alone: true}.load(inputs, file)
}
