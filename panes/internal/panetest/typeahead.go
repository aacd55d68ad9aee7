package panetest

import (
	"math/rand/v2"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/panes/internal/errand"
)

// Race types the same random words into two panes. The slow one gets every answer before
// the next word, and the fast one, whose traffic is given, a few out of order. It returns the words.
func Race(slow, fast *Driver, traffic *errand.Traffic, words string, seed uint64) []string {
	random, choices := rand.New(rand.NewPCG(seed, 1)), strings.Fields(words)
	var typed []string
	for range 40 {
		word := choices[random.IntN(len(choices))]
		typed = append(typed, word)
		slow.Press(word)
		traffic.Wait(time.Hour) // a slow machine must not look like a user who has given up
		fast.TypeAhead(word)
		if len(fast.Pending) > 0 && random.IntN(4) == 0 {
			fast.Answer(random.IntN(len(fast.Pending)))
		}
	}
	fast.Flush()
	return typed
}
