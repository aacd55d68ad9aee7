package finding

import (
	"fmt"
	"strings"
	"testing"
)

func TestOutline(t *testing.T) {
	g := Graph{Edges: []Edge{
		{From: 0, To: 1, Count: 9}, {From: 1, To: 2, Count: 2}, {From: 1, To: 3, Count: 7}, {From: 3, To: 4, Count: 7}, {From: 2, To: 3, Count: 2},
		{From: 4, To: 1, Count: 1}, {From: 6, To: 7, Count: 3}, {From: 7, To: 6, Count: 1}, {From: 0, To: 99}, {From: -1},
	}}
	for name := range strings.FieldsSeq("main solve setup flux limit alone ping pong") {
		g.Nodes = append(g.Nodes, Node{Label: name})
	}
	var got strings.Builder
	for _, row := range g.Outline() {
		fmt.Fprintf(&got, "%d %s%s %d %t %t\n", row.Count, row.Branch, g.Nodes[row.Node].Label, row.Parent, row.Repeats, row.Cycle)
	}
	const want = `9 main -1 false false
9 → solve 0 false false
7 ├─ flux 1 false false
7 │  → limit 2 false false
1 │  → solve 3 true true
2 └─ setup 1 false false
2    → flux 5 true false
0 alone -1 false false
3 ping -1 false false
3 → pong 8 false false
1 → ping 9 true true
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}
