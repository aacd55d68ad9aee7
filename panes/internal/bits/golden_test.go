package bits

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"github.com/ulpscope/ulpscope/panes/theme"
)

// screen is what n shows without any style, which must still say everything.
func screen(n *Inspector, width, height int) string {
	return ansi.Strip(n.View(width, height, theme.New(true, colorprofile.ANSI256)))
}

// Run with -update to rewrite the files under testdata.
func TestGolden(t *testing.T) {
	near := Subject{Title: "Temp, line 41", Values: []string{"3.3136053", "3.3136055"}}
	far := Subject{Title: "E_pair, line 5900", Values: []string{"-7.7935263123456712e-01", "-7.7935279765432134e-01"}}
	for name, c := range map[string]struct {
		subject       Subject
		width, height int
	}{
		"near-80x19": {near, 80, 19},
		"far-80x19":  {far, 80, 19},
		"far-160x40": {far, 160, 40},
		"far-40x30":  {far, 40, 30},
		"near-20x5":  {near, 20, 5},
		"one-80x20":  {Subject{Values: []string{"0.1"}}, 80, 20},
		"nan-80x19":  {Subject{Values: []string{"1e-40", "NaN"}}, 80, 19},
	} {
		t.Run(name, func(t *testing.T) {
			rows := strings.Split(screen(New(c.subject), c.width, c.height), "\n")
			for i := range rows {
				rows[i] = strings.TrimRight(rows[i], " ")
			}
			golden.RequireEqual(t, strings.Join(rows, "\n")+"\n")
		})
	}
}

func BenchmarkView(b *testing.B) {
	n, th := New(Subject{Values: []string{"1.2345678901234567e-300", "1.2345678909876543e-300"}}), theme.New(true, colorprofile.ANSI256)
	for b.Loop() {
		n.View(160, 24, th)
	}
}
