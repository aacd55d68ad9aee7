package ieee_test

import (
	"fmt"

	"github.com/ulpscope/ulpscope/engine/ieee"
)

func Example() {
	a, _ := ieee.F32.Parse("0.1")
	b, _ := ieee.F32.Parse("0.10000002")
	ulps, _ := ieee.Distance(a, b)
	fmt.Printf("%#x is %s\n", a.Bits, a.Exact())
	fmt.Println(b, "is", ulps, "steps away, and the first is", a.Next())
	// Output:
	// 0x3dcccccd is 0.100000001490116119384765625
	// 0.10000002 is 2 steps away, and the first is 0.10000001
}
