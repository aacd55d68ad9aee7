package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulpscope/ulpscope/sessions"
)

// manpagesCommand writes roff straight from the help. cobra's own generator
// would read that help as Markdown, and cost every start its parser's set-up.
func manpagesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "manpages DIR",
		Short:   "Write a man page for each command",
		Example: "  ulpscope manpages ~/.local/share/man/man1",
		Args:    exactly(1, "a folder"),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := os.MkdirAll(args[0], 0o777); err != nil {
				return fmt.Errorf("can't write the man pages: %w", err)
			}
			return writeManPages(cmd.Root(), args[0])
		},
	}
}

func writeManPages(cmd *cobra.Command, dir string) error {
	if err := os.WriteFile(filepath.Join(dir, manName(cmd)+".1"), []byte(manPageOf(cmd)), 0o666); err != nil {
		return fmt.Errorf("can't write the man pages: %w", err)
	}
	for _, child := range subcommands(cmd) {
		if err := writeManPages(child, dir); err != nil {
			return err
		}
	}
	return nil
}

func subcommands(cmd *cobra.Command) (shown []*cobra.Command) {
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			shown = append(shown, child)
		}
	}
	return shown
}

func manName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func manPageOf(cmd *cobra.Command) string {
	var page manPage
	page.printf(`.TH %s 1 "" "ulpscope %s" "ulpscope manual"`, strings.ToUpper(manName(cmd)), roff(sessions.ThisHost().Version))
	page.printf(".nh\n.ad l") // a hyphenated option can't be searched for
	page.printf(".SH NAME\n%s \\- %s", roff(manName(cmd)), roff(cmp.Or(cmd.Short, "Find where and why two runs' numbers differ")))
	page.synopsis(cmd)
	page.printf(".SH DESCRIPTION")
	page.prose(descriptionOf(cmd))
	page.commands(cmd)
	page.options(cmd)
	if cmd.HasExample() {
		page.printf(".SH EXAMPLES\n.nf\n%s\n.fi", roff(strings.ReplaceAll(strings.TrimPrefix(cmd.Example, "  "), "\n  ", "\n")))
	}
	if cmd.HasParent() {
		page.printf(".SH SEE ALSO\n.BR %s (1)", roff(manName(cmd.Parent())))
	}
	return page.String()
}

func descriptionOf(cmd *cobra.Command) string {
	if !cmd.DisableFlagParsing {
		return cmp.Or(cmd.Long, cmd.Short+".")
	}
	// A command that parses its own options, as numdiff does, is also the only one to know them.
	var help strings.Builder
	quiet := &app{streams: streams{strings.NewReader(""), &help, &help}}
	root := quiet.rootCommand()
	root.SetArgs(append(strings.Fields(cmd.CommandPath())[1:], "--help"))
	_ = root.Execute() // an error would be in the text
	_, afterUsage, _ := strings.Cut(help.String(), "\n\n")
	return afterUsage
}

// manPage is roff source, for the man macros.
type manPage struct{ strings.Builder }

func (p *manPage) printf(format string, args ...any) {
	p.WriteString(fmt.Sprintf(format, args...) + "\n")
}

func (p *manPage) synopsis(cmd *cobra.Command) {
	path := cmd.CommandPath()
	p.printf(".SH SYNOPSIS")
	if !cmd.HasSubCommands() || !cmd.HasParent() {
		p.printf("\\fB%s\\fR%s\n.br", roff(path), roff(strings.TrimPrefix(cmd.UseLine(), path)))
	}
	if cmd.HasSubCommands() {
		p.printf("\\fB%s\\fR COMMAND ...", roff(path))
	}
}

// prose fills paragraphs, and leaves indented ones, which are tables or commands, as they are.
func (p *manPage) prose(text string) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		paragraph = strings.ReplaceAll(paragraph, "\t", "  ")
		if heading, ok := strings.CutPrefix(paragraph, "#### "); ok { // as in cobra's help for completion
			p.printf(".SS %s", roff(strings.TrimSuffix(heading, ":")))
		} else if strings.HasPrefix(paragraph, " ") || strings.Contains(paragraph, "\n ") {
			p.printf(".PP\n.nf\n%s\n.fi", roff(paragraph))
		} else {
			p.printf(".PP\n%s", roff(paragraph))
		}
	}
}

func (p *manPage) commands(cmd *cobra.Command) {
	for i, child := range subcommands(cmd) {
		if i == 0 {
			p.printf(".SH COMMANDS")
		}
		p.printf(".TP\n.BR %s (1)\n%s", roff(manName(child)), roff(child.Short))
	}
}

func (p *manPage) options(cmd *cobra.Command) {
	if cmd.DisableFlagParsing {
		return
	}
	cmd.InitDefaultHelpFlag()
	p.printf(".SH OPTIONS")
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		// pflag has no other way to tell how it words a flag, with its value's name and its default.
		alone := pflag.NewFlagSet("", pflag.ContinueOnError)
		alone.AddFlag(flag)
		names, usage, _ := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "  ")
		p.printf(".TP\n\\fB%s\\fR\n%s", roff(names), roff(strings.Join(strings.Fields(usage), " ")))
	})
}

// roff escapes text, so that it is shown as it is and can be pasted into a shell.
func roff(text string) string {
	signs := map[rune]string{'\\': `\e`, '-': `\-`, '\'': `\(aq`, '"': `\(dq`, '`': `\(ga`, '^': `\(ha`, '~': `\(ti`}
	var escaped strings.Builder
	previous := '\n'
	for _, r := range text {
		switch {
		case signs[r] != "":
			escaped.WriteString(signs[r])
		case r == '.' && previous == '\n':
			escaped.WriteString(`\&.`)
		case r > unicode.MaxASCII:
			fmt.Fprintf(&escaped, `\[u%04X]`, r)
		default:
			escaped.WriteRune(r)
		}
		previous = r
	}
	return escaped.String()
}
