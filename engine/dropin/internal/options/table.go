package options

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulpscope/ulpscope/engine/dropin/internal/field"
	"github.com/ulpscope/ulpscope/engine/dropin/internal/gap"
)

type setter func(o *Options, value string) error

type option struct {
	letter rune
	// names are the long ones. None is the start of another.
	names []string
	// value names the argument: empty for a switch, in brackets if it is optional.
	value, help string
	set         setter
}

func (o option) optional() bool { return strings.HasPrefix(o.value, "[") }

func table() []option {
	row := func(letter rune, names, value, help string, set setter) option {
		return option{letter, strings.Fields(names), value, help, set}
	}
	flag := func(letter rune, names, help string, set func(o *Options)) option {
		return row(letter, names, "", help, func(o *Options, _ string) error { set(o); return nil })
	}
	return []option{
		row('a', "absolute-tolerance", "T[:R[:R]]", "pass a pair with |x-y| <= T", tolerance(gap.Absolute)),
		row('r', "relative-tolerance", "T[:R[:R]]", "pass a pair with |x-y|/base <= T", tolerance(gap.Relative)),
		flag('2', "strict", "require both tolerances, not either", func(o *Options) { o.Strict = true }),
		row('F', "formula", "N", "base: 0 min(|x|,|y|), 1 |x|, 2 |y|", setBase),
		flag('P', "positive-differences", "count only pairs with y > x", func(o *Options) { o.Direction = 1 }),
		flag('N', "negative-differences", "count only pairs with y < x", func(o *Options) { o.Direction = -1 }),
		flag('I', "ignore-case", "let text differ in case", func(o *Options) { o.IgnoreCase = true }),
		row('s', "separators", "CHARS", `part fields at these bytes (' \t\n')`, separators(eachByte)),
		row('D', "delimiters", "WORDS", "part fields at these strings", separators(eachWord)),
		row('X', "exclude", "R", "drop these fields before pairing", fields(func(f *File) *field.Ranges { return &f.Excluded })),
		row('#', "digits", "N", "read only N digits after the point", setPlaces),
		row('c', "currency", "TEXT", "allow TEXT before a number's digits", setCurrency),
		row('d', "decimal-point", "CC", "the decimal point (.)", symbol(marks, func(f *field.Format, c byte) { f.Point = c })),
		row('t', "thousands-separator", "CC", "the mark between groups (,)", symbol(marks, func(f *field.Format, c byte) { f.Thousands = c })),
		row('g', "group-length", "CC", "digits in a group, 0 for no groups (3)", symbol(digits, func(f *field.Format, c byte) { f.Group = int(c - '0') })),
		row('p', "plus-prefix", "CC", "the plus sign (+)", symbol(marks+letters, func(f *field.Format, c byte) { f.Plus = c })),
		row('n', "minus-prefix", "CC", "the minus sign (-)", symbol(marks+letters, func(f *field.Format, c byte) { f.Minus = c })),
		row('e', "exponent-letter", "CC", "the exponent's letter, either case (e)", symbol(marks+letters, func(f *field.Format, c byte) { f.Exponent = c })),
		row('i', "imaginary-unit", "CC", "the imaginary unit (i)", symbol(marks+letters, func(f *field.Format, c byte) { f.Imaginary = c })),
		row('z', "blur-if-numerical", "R", "align lines, whatever numbers are in R", fields(func(f *File) *field.Ranges { return &f.BlurredNumbers })),
		row('Z', "blur-unconditionally", "R", "align lines, whatever is in R", fields(func(f *File) *field.Ranges { return &f.Blurred })),
		flag('m', "minimal", "search longer for the best alignment", func(o *Options) { o.Minimal = true }),
		flag('H', "speed-large-files", "settle sooner for a good alignment", func(o *Options) { o.Hasty = true }),
		row('f', "test-filter", "[WIDTH]", "list the alignment, and compare no more", listing(Alignment)),
		row('O', "overview", "[WIDTH]", "list the files side by side (130)", listing(Overview)),
		flag('T', "expand-tabs", "pad listings with spaces", func(o *Options) { o.ExpandTabs = true }),
		flag('V', "verbose", "show each differing line whole", func(o *Options) { o.Verbose = true }),
		flag('E', "essential", "don't show differing text", func(o *Options) { o.HideText = true }),
		flag('U', "dummy", "don't show differing numbers", func(o *Options) { o.HideNumbers = true }),
		flag('b', "brief", "don't show extra fields and lines", func(o *Options) { o.HideStructure = true }),
		flag(-1, "raw", "one line a difference, for scripts", func(o *Options) { o.Raw = true }),
		flag('q', "quiet silent", "show no differences and no verdict", func(o *Options) { o.Quiet = true }),
		flag('S', "statistics", "add the errors' maxima, sums and means", func(o *Options) { o.Statistics = true }),
		row('o', "output", "FILE", "write the report to FILE", path(func(o *Options) *string { return &o.Output })),
		row('l', "warnings-to", "FILE", "write warnings and errors to FILE", path(func(o *Options) *string { return &o.Warnings })),
		flag('B', "binary", "no effect: bytes are never translated", func(*Options) {}),
		flag('h', "help", "print this", func(o *Options) { o.Help = true }),
		flag('v', "version", "print the version", func(o *Options) { o.Version = true }),
	}
}

// Help is the text of --help.
func Help() string {
	var text strings.Builder
	text.WriteString(`Usage: numdiff [OPTION]... FILE1 FILE2

ulpscope's stand-in for numdiff 5.9. Each field x of FILE1 is compared with the
field y at its place in FILE2: by value if both are numbers, or else as text.

`)
	for _, o := range table() {
		short, long := "   ", "--"+strings.Join(o.names, ", --")
		if o.letter > 0 {
			short = "-" + string(o.letter) + ","
		}
		if o.optional() {
			long += "[=" + o.value[1:]
		} else if o.value != "" {
			long += "=" + o.value
		}
		fmt.Fprintf(&text, "  %s %-32s %s\n", short, long, o.help)
	}
	text.WriteString(`
R is a range of fields: N, M-N, M- or -N, or @ for all with -X, -z and -Z.
A prefix 1: or 2: confines -s, -D, -X, -c, -z or -Z to one file. CC is one
character for both files, or one for each. A negative WIDTH omits equal lines.

Exit status: 0 equal, 1 different, 255 trouble.
`)
	return text.String()
}

func tolerance(kind gap.Kind) setter {
	return func(o *Options, value string) error {
		t, err := parseTolerance(value)
		o.Tolerances[kind] = append(o.Tolerances[kind], t)
		return err
	}
}

func parseCount(value string, most int) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(value))
	if err != nil || n < 0 || n > most {
		return 0, fmt.Errorf("give a whole number from 0 to %d", most)
	}
	return n, nil
}

func setBase(o *Options, value string) error {
	n, err := parseCount(value, int(gap.Second))
	o.Base = gap.Base(n)
	return err
}

func setPlaces(o *Options, value string) error {
	const most = 180
	n, err := parseCount(value, most)
	o.Files[0].Format.Places, o.Files[1].Format.Places = n, n
	return err
}

func eachByte(value string) (list []string) {
	for _, c := range []byte(unescape(value)) {
		list = append(list, string([]byte{c}))
	}
	return list
}

func eachWord(value string) (list []string) {
	for word := range strings.SplitSeq(value, " ") {
		if word = unescape(word); word != "" {
			list = append(list, word)
		}
	}
	return list
}

func separators(split func(string) []string) setter {
	return func(o *Options, value string) error {
		files, value := o.chosen(value)
		list := split(value)
		if !slices.Contains(list, "\n") {
			return errors.New(`the separators must include \n`)
		}
		if slices.ContainsFunc(list, func(s string) bool { return s != "\n" && strings.Contains(s, "\n") }) {
			return errors.New(`\n must be a separator by itself`)
		}
		for _, file := range files {
			file.Separators = list
		}
		return nil
	}
}

func fields(set func(*File) *field.Ranges) setter {
	return func(o *Options, value string) error {
		files, value := o.chosen(value)
		if value == "@" {
			value = "1-"
		}
		r, err := parseRange(value)
		for _, file := range files {
			*set(file) = append(*set(file), r)
		}
		return err
	}
}

func setCurrency(o *Options, value string) error {
	files, name := o.chosen(value)
	if name = unescape(name); strings.ContainsAny(name, digits) || name == "" && value != "" {
		return errors.New("a currency needs a name without digits")
	}
	for _, file := range files {
		file.Format.Currency = name
	}
	return nil
}

const (
	digits  = "0123456789"
	marks   = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

func symbol(allowed string, set func(f *field.Format, c byte)) setter {
	return func(o *Options, value string) error {
		if value == "" || len(value) > 2 || strings.Trim(value, allowed) != "" {
			kind := map[string]string{digits: "digit", marks: "punctuation mark", marks + letters: "letter or punctuation mark"}[allowed]
			return fmt.Errorf("give one %s for both files, or one for each", kind)
		}
		set(&o.Files[0].Format, value[0])
		set(&o.Files[1].Format, value[len(value)-1])
		return nil
	}
}

func listing(kind Listing) setter {
	return func(o *Options, value string) error {
		if o.Listing != NoListing {
			return nil // only the first -O or -f counts
		}
		const usual, least, most = 130, 16, 512
		width, err := strconv.Atoi(value)
		if err != nil && value != "" {
			return errors.New("the width is a whole number, joined to the option, as in -O80")
		}
		o.Listing, o.Width, o.HideCommon = kind, max(width, -width), width < 0
		if o.Width < least || o.Width > most {
			o.Width = usual
		}
		return nil
	}
}

func path(place func(*Options) *string) setter {
	return func(o *Options, value string) error {
		if *place(o) = value; value == "" {
			return errors.New("give a file's name")
		}
		return nil
	}
}
