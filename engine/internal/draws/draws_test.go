package draws

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/lines"
	"github.com/ulpscope/ulpscope/engine/internal/shard"
	"github.com/ulpscope/ulpscope/engine/memory"
)

// load reads texts as the streams f1, f2 and so on.
func load(t *testing.T, texts ...string) (*Set, error) {
	inputs := input.NewSet(input.Options{})
	defer inputs.Close() //nolint:errcheck // they were only read
	var names []string
	for i, text := range texts {
		names = append(names, fmt.Sprint("f", i+1))
		inputs.Provide(names[i], func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
	}
	set, _, err := Load(t.Context(), inputs, names, func(int) {})
	return set, err
}

func (s *Set) sketch() string {
	text := fmt.Sprint(s.Names())
	for _, c := range s.Chains {
		text += fmt.Sprint(" ", c.Values)
	}
	return text
}

func zipped(t testing.TB, namesAndTexts ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndTexts, 2) {
		member, err := archive.Create(pair[0])
		if err == nil {
			_, err = io.WriteString(member, pair[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

const (
	stanTop     = "# stan_version_major = 2\n# method = sample (Default)\n#   num_samples = 2\n#   num_warmup = 3\n"
	stanHeader  = "lp__,divergent__,mu,t.1.2\n"
	posteriordb = `[{"mu": [1, 2], "t[1,2]": [0.5, 6]},` + "\n" + `{"t[1,2]": [7, 8], "mu": [3, 4]}]`
	// twoChains is what every text of formats holds.
	twoChains = "[mu t[1,2]] [[1 2] [0.5 6]] [[3 4] [7 8]]"
)

func formats(t testing.TB) map[string][]string {
	stan := func(top, warmup string) []string {
		return []string{top + stanHeader + warmup + "-1,0,1,0.5\n-1,1,2,6\n# Elapsed Time: 1\n", top + stanHeader + warmup + "-1,0,3,7\n-1,0,4,8\n"}
	}
	const wild = "-9,1,99,99\n"
	return map[string][]string{
		"CmdStan":                  stan(stanTop+"# save_warmup = false\n", "# Adaptation terminated\n# Step size = 1\n"),
		"CmdStan with warm-up":     stan(stanTop+"# save_warmup = true\n", wild+wild+wild+"# Adaptation terminated\n"),
		"thinned, with no mark":    stan(stanTop+"# save_warmup = 1\n# thin = 2\n", wild+wild),
		"fixed_param":              stan(stanTop+"# save_warmup = 1\n# algorithm = fixed_param\n", ""),
		"RStan":                    stan("# stan_version_major=2\n# iter=3\n# warmup=1\n# save_warmup=1\n", wild),
		"CmdStan without comments": stan("", ""),
		"CmdStan, joined by cat":   {strings.Join(stan(stanTop, ""), "")},
		"draws_df":                 {`"","mu","t[1,2]",".chain",".iteration",".draw"` + "\n\"1\",1,0.5,1,1,1\n\"2\",2,6,1,2,2\n\"3\",3,7,2,1,3\n\"4\",4,8,2,2,4"},
		"write.csv2":               {"\"mu\";\"t[1,2]\";\".chain\"\r\n1;0,5;1\r\n2;6;1\r\n;;\r\n3;7;2\r\n4;8;2\r\n"},
		"CmdStanPy's draws_pd":     {"chain__,iter__,draw__,lp__,mu,\"t[1,2]\"\n1.0,1,1,0,1,.5\n1.0,2,2,0,2,6\n2.0,1,3,0,3,7\n2.0,2,4,0,4,8\n"},
		"shuffled, bare brackets":  {"Chain, Draw, mu, t[1,2]\n1,2,2,6\n2,2,4,8\n2,1,3,7\n1,1,1,0.5\n"},
		"capitals":                 {".Chain,.ITERATION,.DRAW,mu,t[1,2]\n1,1,1,1,.5\n1,2,2,2,6\n2,1,3,3,7\n2,2,4,4,8\n"},
		"tabs":                     {"\tchain\tmu\tt[1,2]\n0\t0\t1\t0.5\n1\t0\t2\t6\n2\t1\t3\t7\n3\t1\t4\t8\n"},
		"spaces":                   {"  mu  t[1,2]\n 1  0.5\n 2  6\n", "t[1,2] mu\n7 3\n8 4\n"},
		"ArviZ":                    {`,chain,draw,mu,"('t[0,1]', 'Choate, Mass.', np.int64(1))"` + "\n0,0,0,1,0.5\n1,0,1,2,6\n2,1,0,3,7\n3,1,1,4,8\n"},
		"ArviZ with groups": {`chain,draw,"('posterior', 'mu')","('posterior', 't[0,1]', 0, 1)","('log_likelihood', 'y[0]', 0)","('sample_stats', 'diverging')"` +
			"\n0,0,1,0.5,9,False\n0,1,2,6,9,True\n0,2,,,9,\n1,0,3,7,9,False\n1,1,4,8,9,False\n"},
		"posteriordb":         {posteriordb},
		"posteriordb, zipped": {zipped(t, "__MACOSX/._a.json", "junk", "a.json", posteriordb)},
		"zipped chains":       {zipped(t, "fit/1.csv", stan(stanTop, "")[0], "fit/2.csv", stan(stanTop, "")[1])},
		"gzip and a BOM":      {gzipped("\ufeff" + posteriordb)},
	}
}

func TestEveryFormatGivesTheSameDraws(t *testing.T) {
	for name, texts := range formats(t) {
		set, err := load(t, texts...)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got := set.sketch(); got != twoChains {
			t.Errorf("%s: %s", name, got)
		}
		recorded := strings.Contains(texts[0], "diverg")
		if divergent := set.Chains[0].Divergent; recorded && !slices.Equal(divergent, []float64{0, 1}) {
			t.Errorf("%s: the divergences are %v", name, divergent)
		}
		if shifted := len(set.Notes) > 0; shifted != strings.HasPrefix(name, "ArviZ") {
			t.Errorf("%s: the notes are %q", name, set.Notes)
		}
	}
}

func TestOddButSoundTables(t *testing.T) {
	for text, want := range map[string]string{
		"sep=;\na;b\n#N/A;−1,5\n":                                      "[a b] [[NaN] [-1.5]]",
		"a,b,c,d,e\nNA,,-nan,-Inf,1e999\n":                             "[a b c d e] [[NaN] [NaN] [NaN] [-Inf] [+Inf]]",
		stanTop + "lp__,chain,draw,z.real\n0,1,1,2\n0,2,1,3\n":         "[chain draw z.real] [[1 2] [1 1] [2 3]]",
		stanTop + stanHeader + "0,0,1,2\n0,0,3,4.12":                   "[mu t[1,2]] [[1] [2]]",
		stanTop + "# save_warmup = 1\n" + stanHeader + "0,0,1,2\n":     "[mu t[1,2]] [[] []]",
		"x.1,energy,\"('theta', 'Choate')\",y[1]\n1,2,3,4,,\n":         "[x.1 energy theta[Choate] y[1]] [[1] [2] [3] [4]]",
		`[{"x\"]": [NaN, Infinity, -Infinity]}]`:                       `[x"]] [[NaN +Inf -Inf]]`,
		`[{"x": ["NaN", null, "-Inf"], "lp__": [1, 2, 3]}, {"x": []}]`: "[x] [[NaN NaN -Inf]] [[]]",
	} {
		if set, err := load(t, text); err != nil || set.sketch() != want {
			t.Errorf("%q: got %v, %v; want %s", text, set, err, want)
		}
	}
}

func TestWhatSurroundsATableIsLeftOut(t *testing.T) {
	for text, note := range map[string]string{
		"Draws of run 7, GPU, final\n\na,b\n1,2\n3,4\n":        "starts on line 3",
		"My fit\nRun 7\na,b\n1,2\n3,4\n":                       "starts on line 3",
		"Report,,\nSeed,12,\n,a,b\n0,1,2\n1,3,4\n":             "starts on line 3",
		"Report;\na;b\n1,0;2,0\n3,0;4,0\n":                     "starts on line 2",
		"One title line\na b\n1 2\n3 4\n":                      "starts on line 2",
		"A,title,as,wide\nchain,draw,a,b\n0,0,1,2\n0,1,3,4\n":  "starts on line 2",
		"a,b\n-,[m/s]\n1,2\n3,4\n":                             "",
		"```csv\na,b\n1,2\n3,4\n```\n":                         "",
		"a,backend,b,remark\n1,gpu0,2,\n3,gpu0,4,looks fine\n": "left out: backend, remark",
		"name,a,device,b\nfirst,1,gpu,2\nsecond,3,gpu,4":       "left out: name, device",
		"a,b\n1,2\n3,4\n5,":                                    "Line 4 of f1 is unfinished",
	} {
		set, err := load(t, text)
		if err != nil || set.sketch() != "[a b] [[1 3] [2 4]]" || !strings.Contains(strings.Join(set.Notes, " "), note) {
			t.Errorf("%q: got %v, %v", text, set, err)
		}
	}
}

func TestBadInputIsNamedByLine(t *testing.T) {
	whole := zipped(t, "a.json", posteriordb)
	for _, c := range [][]string{
		{"f1: no draws", ""},
		{"f1: no draws", "# only a comment\n"},
		{"f1:1: column 1 is headed by the number 1.5", "1.5,2\n3,4\n"},
		{"f1:1: the header has x twice", "x,x\n"},
		{"f1:1: the header names no parameter", "chain,draw,lp__\n"},
		{"f1:1: the draws are weighted", "x,.log_weight\n"},
		{"f1:3: the row has 1 field and the header has 2", "a,b\n1,2\n3"},
		{`f1:4: b is "2\x1b", which is not a number`, "a,b\n\n1,2\n1,2\x1b\n"},
		{`f1:3: a is "#NUM!", which is not a number; correct it`, "a,b\n1,2\n#NUM!,2\n"},
		{"f1:2: the row has 3 fields and the header has 2; a table needs one line of names", "a,b\n1,2,3\n"},
		{"f1:3: the row has 5 fields and the header has 2; the file may be damaged, or be a log", "a b\n1 2\nLoop time of 0.3 s\n"},
		{`f1:2: a is "about 1", which is not a number`, "a,b\nabout 1,2\n3,4\n"},
		{`f1:3: a is "oops", which is not a number`, "a,b\n1,2\noops,4\n"},
		{`f1:2: a is "#NUM!"`, "a,b\n#NUM!,2\n#NUM!,4\n"},
		{`f1:2: b is "tensor(2)"`, "a,b,c\n1,tensor(2),3\n"},
		{`f1:2: name is "mu", which is not a number; give each parameter a column`, "name,value\nmu,1\ntau,2\n"},
		{`f1:2: time is "s"`, "time,heat\ns,K\n1,2\n"},
		{"f1:2: the row doesn't say which chain", "chain,x\n,1\n"},
		{"f1:2: draw is \"NA\"", "draw,x\nNA,1\n"},
		{"f1:4: draw 0 of this chain was already on line 2", "chain,draw,school,x\n0,0,1,1\n1,0,1,1\n0,0,2,1\n"},
		{"f1:3: this is the output of Stan's variational method", "# stan_version_major = 2\n# method = variational\nlp__,x\n"},
		{"f1 has the parameter b and f2 doesn't", "a,b\n", "a\n"},
		{"f2 has the parameter b and f1 doesn't", "a\n", "a,b\n"},
		{"f1:2: unexpected end of JSON input", posteriordb[:len(posteriordb)-5]},
		{"f1:1: this is not an array", `{"N": 3}`},
		{"f1:2: this is JSON, with other text above it", "// run 7\n" + `[{"x": [1, 2]}]`},
		{"f1:2: there is text after the array", `[{"x": [1]}]` + "\n" + `[{"x": [2]}]`},
		{"f1:1: draw 2 of x is not a number", `[{"x": [1,,2]}]`},
		{"f1:1: draw 1 of x is not a number", `[{"x": [[1]]}]`},
		{`f1:1: "," or "]" is missing`, `[{"x": [1 2]}]`},
		{"f1:1: a name in quotes", `[{"x": [1],}]`},
		{"f1:1: there are no chains", `[]`},
		{"f1:1: a chain is not an object", `[[1]]`},
		{"f1:1: x is not an array", `[{"x": 1}]`},
		{"f1:1: a chain has x twice", `[{"x": [1], "x": [1]}]`},
		{"f1:2: y has 1 draw, but x has 2", "[{\"x\": [1, 2],\n\"y\": [1]}]"},
		{`f1:3: draw 2 of x is "two"`, "[{\"x\":\n[1,\n \"two\"\n]}]"},
		{"f1: the zip archive is truncated", whole[:len(whole)-10]},
		{"f1: no draws: nothing in the zip archive", zipped(t, "a.txt", "")},
		{"f1(a.csv):2: x is", zipped(t, "a.csv", "x\ny\n")},
		{"f1: the gzip data is truncated", gzipped("x\n1\n2\n")[:20]},
	} {
		if _, err := load(t, c[1:]...); err == nil || !strings.HasPrefix(err.Error(), c[0]) {
			t.Errorf("%q: got %v, want %s", c[1:], err, c[0])
		}
	}
}

func TestABrokenStreamIsNoShortChain(t *testing.T) {
	broken := errors.New("connection lost")
	inputs := input.NewSet(input.Options{Stdin: io.MultiReader(strings.NewReader("x\n"+strings.Repeat("1\n", 50_000)), iotest.ErrReader(broken))})
	defer inputs.Close() //nolint:errcheck // it was only read
	if _, _, err := Load(t.Context(), inputs, []string{"-"}, func(int) {}); !errors.Is(err, broken) || strings.Count(err.Error(), "standard input") != 1 {
		t.Errorf("got %v", err)
	}
}

func TestTooManyDrawsForMemoryAreRefused(t *testing.T) {
	from := source{ctx: memory.WithLimit(t.Context(), 8<<20, "the test"), set: &Set{}, name: "f"}
	for _, text := range []string{"x\n" + strings.Repeat("1\n", 1<<17), `[{"x": [` + strings.Repeat("1,", 1<<17) + "1]}]"} {
		if err := from.readText(strings.NewReader(text)); !errors.Is(err, memory.ErrExceeded) {
			t.Errorf("%.9q: got %v", text, err)
		}
	}
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	_, err := load(t, "x\n1\n"+strings.Repeat("1", lines.MaxLength+1))
	if err == nil || !strings.Contains(err.Error(), "f1: line 3 is longer than the limit of 32 MiB") {
		t.Errorf("got %.200v", err)
	}
}

func TestWhatIsWrittenReadsBackExactly(t *testing.T) {
	values := []float64{0.1, 1.0 / 3, 5e-324, math.MaxFloat64, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN()}
	header := Header{Draws: len(values), MaxDepth: 7, Chains: 2}
	text := Preamble{Header: header, Names: []string{"t[1,2]"}, Data: "a\nb = 1", Warmup: 5}.Append(nil)
	text = AppendAdaptation(text, 0.5, []float64{1, 2})
	for _, x := range values {
		text = AppendRow(text, []float64{-1, 0.9, 0.5, 3, 7, 1, 4, x})
	}
	set, err := load(t, string(AppendTiming(text, time.Second, time.Second)))
	if err != nil {
		t.Fatal(err)
	}
	c := set.Chains[0]
	if set.sketch() != fmt.Sprint("[t[1,2]] ", [][]float64{values}) || c.Header != header || c.Depth[0] != 3 || c.Divergent[0] != 1 || c.Energy[0] != 4 {
		t.Errorf("got %+v", c)
	}
}

func TestAMissingShardIsTrouble(t *testing.T) {
	part := func(index int64) string {
		return string(Preamble{Header: Header{Chains: 6, Shard: shard.Shard{Index: index, Count: 3}}, Names: []string{"x"}}.Append(nil))
	}
	if _, err := load(t, part(0), part(2)); err == nil || !strings.Contains(err.Error(), "shard 1/3 is missing") {
		t.Errorf("got %v", err)
	}
	if _, err := load(t, part(0), part(2), part(1)); err != nil {
		t.Error(err)
	}
}

func TestFoldersStandForTheirChains(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.Mkdir("fit", 0o777), os.Mkdir("empty", 0o777))
	for _, name := range []string{"m_10.csv", "m_2.csv", "m_1.csv", ".hidden.csv", "data.json", "report.html"} {
		err = errors.Join(err, os.WriteFile("fit/"+name, nil, 0o666))
	}
	if err != nil {
		t.Fatal(err)
	}
	want := []string{PathIn("fit", "m_1.csv"), PathIn("fit", "m_2.csv"), PathIn("fit", "m_10.csv"), "-"}
	if got, err := Files([]string{"fit/", "-", want[1]}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Files([]string{"empty"}); err == nil {
		t.Error("an empty folder was taken")
	}
}

func FuzzRead(f *testing.F) {
	for _, texts := range formats(f) {
		f.Add(texts[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		from := source{ctx: t.Context(), set: &Set{}, name: "f"}
		read := from.readText
		if strings.HasPrefix(text, zipMagic) {
			read = from.readZip
		}
		if err := read(strings.NewReader(text)); err != nil {
			if strings.ContainsAny(err.Error(), "\x1b\n") {
				t.Errorf("the error isn't one plain line: %q", err)
			}
			return
		}
		for _, c := range from.set.Chains {
			ragged := slices.ContainsFunc(c.Values, func(column []float64) bool { return len(column) != c.Len() })
			if ragged || len(c.Names) == 0 || len(c.Values) != len(c.Names) || !slices.Equal(c.Names, from.set.Names()) {
				t.Errorf("a malformed chain: %+v", c)
			}
		}
		if len(from.set.Chains) == 0 {
			t.Error("no chain and no error")
		}
	})
}
