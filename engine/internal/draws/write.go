package draws

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
)

// StatisticNames head the columns that come before the parameters in CmdStan's CSV.
const StatisticNames = "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__"

// Preamble is what CmdStan's CSV says of a chain before its draws.
type Preamble struct {
	Header
	Names                               []string
	Model, Data, Init, File, Backend    string
	Started                             time.Time
	ID, Warmup                          int
	InitBuffer, FirstWindow, TermBuffer int
	Seed                                uint64
	AdaptDelta                          float64
	ModelDigest, DataDigest             [sha256.Size]byte
}

// The version is that of the format, which its readers ask for. Ours come last, where they are ignored.
const preambleForm = `# stan_version_major = 2
# stan_version_minor = 39
# stan_version_patch = 0
# model = %s_model
# start_datetime = %s
# method = sample
#   sample
#     num_samples = %d
#     num_warmup = %d
#     save_warmup = false
#     thin = 1
#     adapt
#       engaged = true
#       gamma = 0.05
#       delta = %v
#       kappa = 0.75
#       t0 = 10
#       init_buffer = %d
#       term_buffer = %d
#       window = %d
#       save_metric = false
#     algorithm = hmc
#       hmc
#         engine = nuts
#           nuts
#             max_depth = %d
#         metric = diag_e
#         metric_file = 
#         stepsize = 1
#         stepsize_jitter = 0
#     num_chains = %d
# id = %d
# data
#   file = %s
# init = %s
# random
#   seed = %d
# output
#   file = %s
#   diagnostic_file = 
#   sig_figs = 17
# sampler = ulpscope
# ulpscope_backend = %s
`

// Append adds the settings and the header.
func (p Preamble) Append(text []byte) []byte {
	// Readers split a setting at each "=".
	safe := func(value string) string { return strings.ReplaceAll(finding.Visible(value), "=", `\x3d`) }
	text = fmt.Appendf(text, preambleForm, safe(p.Model), p.Started.UTC().Format("2006-01-02 15:04:05 UTC"), p.Draws, p.Warmup,
		p.AdaptDelta, p.InitBuffer, p.TermBuffer, p.FirstWindow, p.MaxDepth, p.Chains, p.ID,
		safe(p.Data), safe(p.Init), p.Seed, safe(p.File), safe(p.Backend))
	text = fmt.Appendf(text, "# %s = %x\n# %s = %x\n", modelDigestSetting, p.ModelDigest, dataDigestSetting, p.DataDigest)
	if p.Shard.Splits() {
		text = fmt.Appendf(text, "# %s = %v\n", shardSetting, p.Shard)
	}
	text = append(text, StatisticNames...)
	for _, name := range p.Names {
		text = append(append(text, ','), dotted(name)...)
	}
	return append(text, '\n')
}

// AppendAdaptation adds the comments that end warm-up.
func AppendAdaptation(text []byte, stepSize float64, inverseMetric []float64) []byte {
	text = appendLine(append(text, "# "+adaptationEnd+"\n# Step size = "...), "", stepSize)
	return appendLine(append(text, "# Diagonal elements of inverse mass matrix:\n# "...), ", ", inverseMetric...)
}

// AppendRow adds one draw: the statistics and then the parameters, with digits that read back as the same bits.
func AppendRow(text []byte, values []float64) []byte { return appendLine(text, ",", values...) }

// AppendTiming adds the comments that end a whole chain.
func AppendTiming(text []byte, warmup, sampling time.Duration) []byte {
	return fmt.Appendf(text, "# \n#  Elapsed Time: %.3f seconds (Warm-up)\n#                %.3f seconds (Sampling)\n#                %.3f seconds (Total)\n# \n",
		warmup.Seconds(), sampling.Seconds(), (warmup + sampling).Seconds())
}

func appendLine(text []byte, separator string, values ...float64) []byte {
	for i, x := range values {
		if i > 0 {
			text = append(text, separator...)
		}
		switch {
		case math.IsNaN(x):
			text = append(text, "nan"...)
		case math.IsInf(x, 1):
			text = append(text, "inf"...)
		case math.IsInf(x, -1):
			text = append(text, "-inf"...)
		default:
			text = strconv.AppendFloat(text, x, 'g', -1, 64)
		}
	}
	return append(text, '\n')
}
