package trajectory

import (
	"math/rand/v2"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
)

const everyKey = "h l H L g G j k ctrl+d pgup e E + + - 0 f v v V enter enter enter esc b d n N /y /1 :700"

func wander(d driver, random *rand.Rand, presses int) {
	keys := strings.Fields(everyKey)
	for range presses {
		if x, y := random.IntN(d.pane.width), random.IntN(d.pane.height+1)-1; random.IntN(8) == 0 {
			d.Tell(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
			d.Flush()
		}
		d.Press(keys[random.IntN(len(keys))])
		d.Fits()
		d.pane.Help()
		d.pane.Selection()
		d.pane.State()
	}
}

func TestEveryViewFitsEverySize(t *testing.T) {
	f, source := sampled(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{1, 1}, {2, 3}, {9, 5}, {30, 8}, {40, 10}, {80, 19}, {200, 56}} {
		for _, source := range []any{source, nil} {
			wander(show(t, f, source, size[0], size[1]), random, 60)
		}
	}
}

func TestTypingAheadChangesNothing(t *testing.T) {
	f, source := chaos(t)
	for seed := range uint64(10) {
		slow, fast := show(t, f, source, 80, 19), show(t, f, source, 80, 19)
		typed := panetest.Race(slow.Driver, fast.Driver, &fast.pane.traffic, everyKey, seed)
		if a, b := slow.pane.Selection().Text+slow.pane.Rule(80), fast.pane.Selection().Text+fast.pane.Rule(80); a != b || slow.pane.zoom != fast.pane.zoom {
			t.Fatalf("%v gives\n%s\nbut typed ahead\n%s", typed, slow.Screen(), fast.Screen())
		}
	}
}

func TestASessionMayHoldAnything(t *testing.T) {
	f, _ := sampled(t)
	random := rand.New(rand.NewPCG(3, 4))
	whole := show(t, f, nil, 80, 19)
	whole.Press("+ enter")
	for range 10 {
		damaged := *f
		damaged.Figures = panetest.Damage(f.Figures, random)
		d := show(t, &damaged, nil, 80, 19)
		d.Tell(panes.RestoreMsg{State: panetest.Damage(whole.pane.State(), random)})
		wander(d, random, 60)
	}
}
