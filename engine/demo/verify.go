package demo

import (
	_ "embed"
	"io"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/verify"
)

// These are copies of examples/regime, which is out of an embedding's reach.
var (
	//go:embed regime/model.stan
	regimeModel string
	//go:embed regime/data.json
	regimeData string
)

// Verify returns the request to verify the regime model on the CPU against Vulkan with
// float32 logarithms, or against the CPU with them where there is no Vulkan. The
// model and its data are provided to inputs.
func Verify(inputs *input.Set) (finding.Request, error) {
	const program, data = "regime.stan", "regime.json"
	for name, text := range map[string]string{program: regimeModel, data: regimeData} {
		inputs.Provide(name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
	}
	options := verify.Defaults()
	options.Backends, options.StandIn, options.Sampling.Data = "cpu,vulkan+f32log", true, data
	request, err := verify.NewRequest(program, options)
	request.Command = []string{"ulpscope", "demo"}
	return request, err
}
