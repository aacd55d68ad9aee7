package draws

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/internal/shard"
)

const (
	// adaptationEnd is the comment that follows warm-up.
	adaptationEnd = "Adaptation terminated"
	shardSetting  = "ulpscope_shard"
	// The digests are of the text of the program and of its data.
	modelDigestSetting = "ulpscope_model_sha256"
	dataDigestSetting  = "ulpscope_data_sha256"
	// dataFileSetting stands for the "file" under "data", since the output has one too.
	dataFileSetting = "data file"
)

// settings are the "# name = value" comments above a header, as CmdStan and RStan write them.
type settings struct {
	values   map[string]string
	fromStan bool
	// heading is the latest comment that was no setting.
	heading string
}

func (s *settings) read(comment string) {
	name, value, found := strings.Cut(comment, "=")
	words := strings.Fields(strings.TrimRight(value, ",;")) // a spreadsheet pads every line
	if !found {
		s.heading = strings.Trim(comment, " \t,;")
	}
	if !found || len(words) == 0 {
		return
	}
	if s.values == nil {
		s.values = map[string]string{}
	}
	name = strings.TrimSpace(name)
	s.values[name] = words[0]
	if name == "file" && s.heading == "data" {
		s.values[dataFileSetting] = strings.TrimSpace(strings.TrimSuffix(strings.Join(words, " "), "(Default)"))
	}
	s.fromStan = s.fromStan || name == "stan_version_major" || name == "num_samples"
}

// count is the first of the named settings that is a positive number, or 0.
func (s *settings) count(names ...string) int {
	for _, name := range names {
		if n, err := strconv.ParseInt(s.values[name], 10, 32); err == nil && n > 0 {
			return int(n)
		}
	}
	return 0
}

// thinned is how many rows some iterations leave.
func (s *settings) thinned(iterations int) int {
	thin := cmp.Or(s.count("thin"), 1)
	return (iterations + thin - 1) / thin
}

func (s *settings) warmupRows() int {
	saved := s.values["save_warmup"] == "1" || strings.EqualFold(s.values["save_warmup"], "true")
	if !saved || strings.EqualFold(s.values["algorithm"], "fixed_param") {
		return 0
	}
	return s.thinned(s.count("num_warmup", "warmup"))
}

func (s *settings) describe() Header {
	if !s.fromStan {
		return Header{}
	}
	iterations := cmp.Or(s.count("num_samples"), max(0, s.count("iter")-s.count("warmup")))
	part, _ := shard.Parse(s.values[shardSetting]) // one that can't be read was not stated
	return Header{Draws: s.thinned(iterations), MaxDepth: s.count("max_depth", "max_treedepth"), Chains: s.count("num_chains"), Shard: part}
}
