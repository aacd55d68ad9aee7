package report

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Timestamp string      `xml:"timestamp,attr,omitempty"`
	Hostname  string      `xml:"hostname,attr,omitempty"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Output    *junitText    `xml:"system-out"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	junitText
}

// junitText keeps a report's lines readable in the file. The encoder splits any "]]>".
type junitText struct {
	Text string `xml:",cdata"`
}

// renderJUnit writes a suite for each entry, with a case for its finding and for each child.
func renderJUnit(d *document) ([]byte, error) {
	all := junitSuites{Name: "ulpscope"}
	names := uniqueNames{}
	marks := map[*section][]mark{}
	for _, m := range d.Marks {
		marks[m.Section] = append(marks[m.Section], m)
	}
	for _, s := range d.Sections {
		suite := junitSuite{Hostname: s.HostName}
		if !s.Created.IsZero() {
			suite.Timestamp = strings.TrimSuffix(s.Created.UTC().Format(time.RFC3339), "Z") // the schema has no zone
		}
		suite.addCases(s, "", names, marks)
		all.add(suite)
	}
	// CI would show a session that is empty or damaged as passing, unless a case says otherwise.
	if len(d.Sections) == 0 || len(d.Warnings) > 0 {
		var suite junitSuite
		suite.add(newJUnitCase(names.claim(sessionKind), sessionKind, inconclusive, d.Headline, strings.Join(d.Warnings, "\n")))
		all.add(suite)
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("encoding the JUnit report: %w", err)
	}
	return fmt.Appendf(nil, "%s%s\n", xml.Header, encoded), nil
}

func (suite *junitSuite) addCases(s *section, parent string, names uniqueNames, marks map[*section][]mark) {
	own := *s
	own.Children = nil
	text := newTextReport(Options{})
	text.headline(s.Verdict, s.Headline)
	text.marks(marks[s], false)
	text.body(&own)
	text.provenance(&own)
	text.footer()

	name := names.claim(joinGiven(" / ", parent, s.Title))
	suite.add(newJUnitCase(name, s.Kind, s.Verdict, s.Headline, string(text.bytes())))
	for _, child := range s.Children {
		suite.addCases(child, name, names, marks)
	}
}

func newJUnitCase(name, kind string, v verdict, headline, text string) junitCase {
	c := junitCase{Name: name, ClassName: "ulpscope." + kind}
	problem := &junitProblem{Message: headline, Type: string(v), junitText: junitText{text}}
	switch v {
	case pass:
		c.Output = &junitText{text}
	case fail:
		c.Failure = problem
	default:
		c.Error = problem
	}
	return c
}

func (suite *junitSuite) add(c junitCase) {
	if len(suite.Cases) == 0 {
		suite.Name = c.Name
	}
	suite.Cases = append(suite.Cases, c)
	suite.Tests++
	if c.Failure != nil {
		suite.Failures++
	}
	if c.Error != nil {
		suite.Errors++
	}
}

func (all *junitSuites) add(suite junitSuite) {
	all.Suites = append(all.Suites, suite)
	all.Tests += suite.Tests
	all.Failures += suite.Failures
	all.Errors += suite.Errors
}

// uniqueNames counts the uses of each name. CI servers merge cases of one name, and can lose a failure so.
type uniqueNames map[string]int

// claim returns name the first time, then "name (2)" and so on.
func (used uniqueNames) claim(name string) string {
	unique := name
	for used[unique] > 0 {
		used[name]++
		unique = fmt.Sprintf("%s (%d)", name, used[name])
	}
	used[unique]++
	return unique
}
