package table

import (
	"bytes"
	"strconv"
	"strings"
)

// Chain is what the comments of CmdStan's CSV promise, in rows. Both are 0 for other inputs.
type Chain struct {
	Warmup, Draws int64
}

type settings struct {
	draws, warmup, thin int64
	savesWarmup         bool
	// legends are the names that an .xvg file has given so far.
	legends []string
}

// readLegend takes a name from a line such as `s0 legend "Potential"`, which follows the x axis's.
func (s *settings) readLegend(comment []byte) {
	command, name, ok := bytes.Cut(comment, []byte{'"'})
	if !ok {
		return
	}
	name, _, _ = bytes.Cut(name, []byte{'"'})
	switch strings.Join(strings.Fields(string(command)), " ") {
	case "xaxis label":
		s.legends = []string{string(name)}
	case "s" + strconv.Itoa(len(s.legends)-1) + " legend":
		s.legends = append(s.legends, string(name))
	}
}

func (s *settings) read(comment []byte) {
	s.readLegend(comment)
	name, value, _ := bytes.Cut(comment, []byte{'='})
	words := bytes.Fields(bytes.TrimRight(value, ",;"))
	if len(words) == 0 {
		return
	}
	n, _ := strconv.ParseUint(string(words[0]), 10, 31) // one that can't be read was not stated
	switch string(bytes.TrimSpace(name)) {
	case "num_samples":
		s.draws = int64(n)
	case "num_warmup":
		s.warmup = int64(n)
	case "thin":
		s.thin = int64(n)
	case "save_warmup":
		s.savesWarmup = n == 1 || bytes.EqualFold(words[0], []byte("true"))
	case "algorithm":
		s.savesWarmup = s.savesWarmup && string(words[0]) != "fixed_param"
	}
}

func (s *settings) chain() (c Chain) {
	thin := max(s.thin, 1)
	if c.Draws = (s.draws + thin - 1) / thin; s.savesWarmup {
		c.Warmup = (s.warmup + thin - 1) / thin
	}
	return c
}
