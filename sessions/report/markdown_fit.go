package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ulpscope/ulpscope/engine/finding"
)

const (
	// maxMarkdown is the most characters in a pull-request comment. Bytes are
	// counted, which are never fewer, however a server counts characters.
	maxMarkdown = 65536
	// footerRoom is kept for saying what was left out.
	footerRoom = 512
	// maxBlock keeps one huge block from taking the place of all that ranks below it.
	maxBlock = maxMarkdown / 4
)

// rank orders blocks from the most important.
type rank int

// block is a piece of Markdown that is kept or dropped whole. Its children come
// between open and close, and are never kept without it.
type block struct {
	open, close string
	rank        rank
	// noun names the block in the list of what was left out.
	noun     string
	parent   *block
	children []*block
	kept     bool
}

func (b *block) add(r rank, noun, text string) *block {
	child := &block{open: text, rank: r, noun: noun, parent: b}
	b.children = append(b.children, child)
	return child
}

// wrap adds a block that shows only if something in it does.
func (b *block) wrap(opening, closing string) *block {
	wrapper := b.add(rankWrapper, "", opening)
	wrapper.close = closing
	return wrapper
}

func (b *block) descendants(all []*block) []*block {
	for _, child := range b.children {
		all = child.descendants(append(all, child))
	}
	return all
}

// cost is what keeping b would add, with the blocks around it.
func (b *block) cost() int {
	if b == nil || b.kept {
		return 0
	}
	return len(b.open) + len(b.close) + b.parent.cost()
}

func (b *block) keep() {
	for ; b != nil; b = b.parent {
		b.kept = true
	}
}

func (b *block) write(out *strings.Builder) {
	if !b.kept {
		return
	}
	out.WriteString(b.open)
	for _, child := range b.children {
		child.write(out)
	}
	out.WriteString(b.close)
}

// fitted writes b and as much under it as fits, by rank and then in order.
func (b *block) fitted() []byte {
	room := maxMarkdown - footerRoom - b.cost()
	b.keep()
	candidates := slices.DeleteFunc(b.descendants(nil), func(c *block) bool { return c.rank == rankWrapper })
	slices.SortStableFunc(candidates, func(x, y *block) int { return cmp.Compare(x.rank, y.rank) })
	for _, c := range candidates {
		if len(c.open) > maxBlock {
			continue
		}
		if room -= c.cost(); room < 0 {
			break
		}
		c.keep()
	}

	leftOut := map[string]int64{}
	for _, c := range candidates {
		if !c.kept {
			leftOut[c.noun]++
		}
	}
	var parts []string
	for _, noun := range slices.Sorted(maps.Keys(leftOut)) {
		parts = append(parts, finding.Plural(leftOut[noun], noun))
	}
	var out strings.Builder
	b.write(&out)
	if parts != nil {
		out.WriteString("_Left out to fit a comment: " + strings.Join(parts, ", ") + ". An HTML report has everything._\n")
	}
	return []byte(strings.TrimRight(out.String(), "\n") + "\n")
}
