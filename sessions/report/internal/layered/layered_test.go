package layered

import (
	"testing"

	"pgregory.net/rapid"
)

func TestBoxesNeverOverlapAndLinksJoinThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		boxes := make([]Box, rapid.IntRange(1, 25).Draw(t, "boxes"))
		for i := range boxes {
			boxes[i] = Box{Width: float64(rapid.IntRange(20, 300).Draw(t, "width")), Height: float64(rapid.IntRange(20, 90).Draw(t, "height"))}
		}
		var links []Link
		end := rapid.IntRange(0, len(boxes)-1)
		for range rapid.IntRange(0, 50).Draw(t, "links") {
			if l := (Link{From: end.Draw(t, "from"), To: end.Draw(t, "to")}); l.From != l.To {
				links = append(links, l)
			}
		}
		width, height := Arrange(boxes, links)
		const slack = 1e-6
		for i, a := range boxes {
			if a.X < -slack || a.Y < 0 || a.X+a.Width > width+slack || a.Y+a.Height > height {
				t.Fatalf("%v is outside %g×%g", a, width, height)
			}
			for _, b := range boxes[:i] {
				if a.X < b.X+b.Width && b.X < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height {
					t.Fatalf("%v overlaps %v", a, b)
				}
			}
		}
		for _, l := range links {
			upper, lower := l.ends()
			from, to, first, last := boxes[upper], boxes[lower], l.Route[0], l.Route[len(l.Route)-1]
			if first.Y != from.Y+from.Height || last.Y != to.Y || last.Y <= first.Y || first.X < from.X || first.X > from.X+from.Width || last.X < to.X || last.X > to.X+to.Width {
				t.Fatalf("%v doesn't lead from %v down to %v", l.Route, from, to)
			}
		}
	})
}

func TestAvoidableCrossingsAreRemoved(t *testing.T) {
	// Depth first, box 2 comes left of 3, and the link from 1 to 2 crosses that from 0 to 3.
	boxes := []Box{{Width: 50, Height: 20}, {Width: 50, Height: 20}, {Width: 50, Height: 20}, {Width: 50, Height: 20}}
	Arrange(boxes, []Link{{From: 0, To: 2}, {From: 0, To: 3}, {From: 1, To: 2}})
	if (boxes[0].X < boxes[1].X) != (boxes[3].X < boxes[2].X) {
		t.Errorf("the links cross: %v", boxes)
	}
}
