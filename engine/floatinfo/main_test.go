package floatinfo

import (
	"flag"
	"testing"
)

// TestMain makes the property tests repeat. Pass -rapid.seed for other cases.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
