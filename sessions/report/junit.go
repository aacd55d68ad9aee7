package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"github.com/ulpscope/ulpscope/engine/finding"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr,omitempty"`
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
	Output    *junitText  `xml:"system-out"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Skipped   *junitSkip    `xml:"skipped"`
	Output    *junitText    `xml:"system-out"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	junitText
}

type junitSkip struct {
	Message string `xml:"message,attr"`
}

// junitText keeps a report's lines readable in the file. The encoder splits any "]]>".
type junitText struct {
	Text string `xml:",cdata"`
}

// renderJUnit writes a suite for each entry, with a case for its finding and for each child, or else its finding's own cases.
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

// textOf is the report of a section without its children.
func textOf(s *section, marks []mark) string {
	own := *s
	own.Children = nil
	text := newTextReport(Options{})
	text.headline(s.Verdict, s.Headline)
	text.marks(marks, false)
	text.body(&own)
	text.provenance(&own)
	text.footer()
	return string(text.bytes())
}

func (suite *junitSuite) addCases(s *section, parent string, names uniqueNames, marks map[*section][]mark) {
	name := names.claim(joinGiven(" / ", parent, s.Title))
	whole := newJUnitCase(name, s.Kind, s.Verdict, s.Headline, textOf(s, marks[s]))
	if len(s.Cases) > 0 {
		suite.addListed(s, whole, names, marks[s])
		return
	}
	suite.add(whole)
	for _, child := range s.Children {
		suite.addCases(child, name, names, marks)
	}
}

// addListed adds a finding's own cases. The whole gets one too, only if they don't give its verdict.
func (suite *junitSuite) addListed(s *section, whole junitCase, names uniqueNames, marks []mark) {
	suite.Name, suite.Output = cmp.Or(suite.Name, whole.Name), &junitText{textOf(s, marks)}
	var verdicts []finding.Verdict
	for _, c := range s.Cases {
		text := c.Headline
		if child := s.childOf(c); child != nil {
			text = textOf(child, nil)
		}
		made := newJUnitCase(names.claim(c.Name), s.Kind, verdict(c.Verdict), c.Headline, text)
		if c.Skipped {
			made = junitCase{Name: made.Name, ClassName: made.ClassName, Skipped: &junitSkip{c.Headline}}
		} else {
			verdicts = append(verdicts, c.Verdict)
		}
		suite.add(made)
	}
	if len(verdicts) == 0 || verdict(finding.Worst(verdicts...)) != s.Verdict {
		suite.add(whole)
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
	suite.Name = cmp.Or(suite.Name, c.Name)
	suite.Cases = append(suite.Cases, c)
	suite.Tests++
	if c.Failure != nil {
		suite.Failures++
	}
	if c.Error != nil {
		suite.Errors++
	}
	if c.Skipped != nil {
		suite.Skipped++
	}
}

func (all *junitSuites) add(suite junitSuite) {
	all.Suites = append(all.Suites, suite)
	all.Tests += suite.Tests
	all.Failures += suite.Failures
	all.Errors += suite.Errors
	all.Skipped += suite.Skipped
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
