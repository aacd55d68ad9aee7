package probe

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
)

func TestAValueThatIsNotFiniteNamesItsLine(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("m.stan", []byte("parameters { real x; } model {\n2 ~ uniform(0, 1); }"), 0o666); err != nil {
		t.Fatal(err)
	}
	const want = "m.stan:2:5: this adds -Inf to the log density"
	for _, at := range []string{"", "1"} {
		request, err := NewRequest("m.stan", Options{Backends: "cpu,cpu+fma", At: at})
		if err != nil {
			t.Fatal(err)
		}
		switch f, err := Run(t.Context(), request, engine.Env{}); {
		case err != nil && (at != "" || !strings.Contains(err.Error(), want)):
			t.Error(err)
		case err == nil && !slices.Contains(f.Evidence.Notes, want):
			t.Error(f.Evidence.Notes)
		}
	}
}
