package main

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

const checkout = "../.."

// docPage is the README or a page under docs.
type docPage struct {
	path   string
	source []byte
	tree   ast.Node
}

// docPages returns the README first.
func docPages(t *testing.T) (pages []docPage) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	if len(paths) == 0 {
		t.Fatal("there are no pages under docs")
	}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	for _, path := range append([]string{filepath.Join(checkout, "README.md")}, paths...) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, docPage{path, source, parser.Parse(text.NewReader(source))})
	}
	return pages
}

// nodesOf lists the nodes of one type under root, in order.
func nodesOf[T ast.Node](root ast.Node) (nodes []T) {
	if node, ok := root.(T); ok {
		nodes = append(nodes, node)
	}
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(nodes, nodesOf[T](child)...)
	}
	return nodes
}

func linksUnder(root ast.Node) (links []string) {
	for _, link := range nodesOf[*ast.Link](root) {
		links = append(links, string(link.Destination))
	}
	for _, image := range nodesOf[*ast.Image](root) {
		links = append(links, string(image.Destination))
	}
	return links
}

// anchors names the page's headings as GitHub does.
func (p docPage) anchors() (anchors []string) {
	repeats := map[string]int{}
	for _, heading := range nodesOf[*ast.Heading](p.tree) {
		var title []byte
		for _, words := range nodesOf[*ast.Text](heading) {
			title = append(title, words.Value(p.source)...)
		}
		anchor := strings.Map(func(r rune) rune {
			switch {
			case r == ' ':
				return '-'
			case r == '-', r == '_', unicode.IsLetter(r), unicode.IsDigit(r):
				return unicode.ToLower(r)
			}
			return -1
		}, string(title))
		if repeats[anchor]++; repeats[anchor] > 1 {
			anchor += "-" + strconv.Itoa(repeats[anchor]-1)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	pages := docPages(t)
	anchors := map[string][]string{}
	for _, page := range pages {
		anchors[page.path] = page.anchors()
	}
	for _, page := range pages {
		for _, link := range linksUnder(page.tree) {
			to, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", page.path, err)
				continue
			}
			if to.IsAbs() {
				continue
			}
			target := page.path
			if to.Path != "" {
				target = filepath.Join(filepath.Dir(page.path), to.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page.path, link)
			} else if to.Fragment != "" && !slices.Contains(anchors[target], to.Fragment) {
				t.Errorf("%s links to %s, but that page's anchors are %v", page.path, link, anchors[target])
			}
		}
	}
}

func TestDocsAreAllInTheREADME(t *testing.T) {
	pages := docPages(t)
	var listed []string
	for _, table := range nodesOf[*extast.Table](pages[0].tree) {
		listed = append(listed, linksUnder(table)...)
	}
	for _, page := range pages[1:] {
		if name := "docs/" + filepath.Base(page.path); !slices.Contains(listed, name) {
			t.Errorf("the README's table lacks %s", name)
		}
	}
}

func TestDocsListEveryCommand(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(checkout, "docs", "commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	for queue := subcommands(new(app).rootCommand()); len(queue) > 0; queue = queue[1:] {
		cmd := queue[0]
		if !regexp.MustCompile("(?m)^\\| `" + cmd.CommandPath() + "[ `]").Match(page) {
			t.Errorf("docs/commands.md has no row for %s", cmd.CommandPath())
		}
		if cmd.Name() != "completion" { // one row serves all the shells
			queue = append(queue, subcommands(cmd)...)
		}
	}
}
