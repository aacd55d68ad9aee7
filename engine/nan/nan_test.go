package nan

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

const (
	nixnanReport = "#nixnan: ------------ nixnan Report -----------\n#nixnan: --- FP32 Operations ---\n#nixnan: NaN: %d (9 repeats)\n" +
		"#nixnan: --- FP64 Operations ---\n#nixnan: NaN: 0\n#nixnan: Division by 0: 0\n"
	fpxReport = "------------ GPU-FPX Report -----------\n\n--- FP32 Operations ---\nTotal NaN found: %d\nThe total number of exceptions are: 0\n"
	fpcRecord = `{"input": "./a "b"", "file": "src/%s", "line": %d, "infinity_pos": %d, "infinity_neg": 0, "nan": %s, "division_zero": 1, "cancellation": 5}`
)

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		name, text      string
		verdict         finding.Verdict
		headline, sites string
	}{
		{"errors.txt", heatLog, finding.Fail, "First NaN: Inf + −Inf at heat.jl:16, after an overflow on the same line. Killed 3 times by `<` on line 21.",
			"kill heat.jl:21 3; gen heat.jl:16 2; prop heat.jl:13 1; kill heat.jl:16 1"},
		{"division.txt", juliaEvent("GEN 2.0,0.0 -> / -> Inf", "/", "f at a.jl:3"), finding.Fail, "First Inf: 2.0 / 0.0 at a.jl:3, a division by zero.", "gen a.jl:3 1"},
		{"unrelated.txt", overflow + juliaEvent("GEN 0.0,0.0 -> / -> NaN", "/", "f at a.jl:3"), finding.Fail, "First NaN: 0.0 / 0.0 at a.jl:3.", "gen a.jl:3 1; gen heat.jl:16 1"},
		{"from-input.txt", death, finding.Fail, "First NaN: already there in 0.1 < NaN at heat.jl:21. Its birth is not in the log. Killed once by `<` on line 21.", "kill heat.jl:21 1"},
		{"excluded.txt", "PROP NaN,1.0 -> + -> NaN\n \n\n", finding.Fail, "First NaN: already there in NaN + 1.0 on line 1 of the log, which has no place for it. Its birth is not in the log.", ""},
		{"injected.txt", strings.Repeat(juliaEvent("INJECTED 2,0.5 -> * -> NaN", "*", "f at a.jl:3"), 4), finding.Fail, "First NaN: injected into 2 * 0.5 at a.jl:3. 2 injections in all.", "injected a.jl:3 4"},
		{"tests.txt", isnan + juliaEvent("GEN Inf,Inf -> - -> NaN", "-", "isfinite at float.jl:6 [inlined]", "check at heat.jl:41"), finding.Pass,
			"No NaN or Inf, apart from 2 deliberate tests such as isnan.", "kill heat.jl:40 1 deliberate; gen heat.jl:41 1 deliberate"},
		{"script-named-as-base.txt", juliaEvent("GEN 0.0,0.0 -> / -> NaN", "/", "f at math.jl:3", "top-level scope at math.jl:9"), finding.Fail, "First NaN: 0.0 / 0.0 at math.jl:3.", "gen math.jl:3 1"},
		{"stamped.txt", "10:01 GEN 0.0,0.0 -> / -> NaN\n10:01  \tcheck_error at TrackedFloat.jl:11\n10:01 \tf at a.jl:3\n10:02 done\n", finding.Fail, "First NaN: 0.0 / 0.0 at a.jl:3.", "gen a.jl:3 1"},
		{"x_cstg_gens.txt", cstgEvent("[Inf] ", "exp", "iterate at ./unheard_of.jl:4", "f at /w/a.jl:2") + cstgEvent("[NaN] ", "/", "mul! at /opt/share/julia/stdlib/v1.9/L/src/x.jl:1", `g at C:\Work at home\a.jl:5`), finding.Fail,
			"First NaN: made by `/` at a.jl:5, likely from an overflow at a.jl:2.", "gen a.jl:5 1; gen a.jl:2 1"},
		{"no-lines_cstg_kills.txt", "check_error at TrackedFloat.jl\ncheck_error at TrackedFloat.jl\n< at TrackedFloat.jl\nf at a.jl\n\n", finding.Fail,
			"First NaN: already there in `<` at a.jl. Its birth is not in the log. Killed once by `<` at a.jl.", "kill a.jl 1"},
		{"args_cstg_gens.txt", "[NaN] check_error(Any[Inf32, -Inf32]) at /t/TrackedFloat.jl:11\n+(::T, ::T) at /t/TrackedFloat.jl:9\ntop-level scope$(Expr(:thunk, CodeInfo(\n│ %1 = f at x.jl:1\n))) at /w/a.jl:7\n\n", finding.Fail,
			"First NaN: Inf + −Inf at a.jl:7.", "gen a.jl:7 1"},
		{"track_cstg_gens.txt", "[NaN] check_error(Any[Inf, Inf]) at ulpscope/engine/nan/track/operations.go:0\n- at ulpscope/engine/nan/track/operations.go:0\nexample.com/h.(*G).step at /w/g.go:12\n\n", finding.Fail,
			"First NaN: Inf - Inf at g.go:12.", "gen g.go:12 1"},
		{"renamed.txt", cstgEvent("[NaN] ", "+", "f at /w/a.jl:2"), finding.Fail, "First NaN: seen in `+` at a.jl:2. 1 report in all.", "seen a.jl:2 1"},
		{"recording2.txt", "12, a.jl\n40, a.jl\n", finding.Fail, "First NaN: injected at a.jl. 2 injections in all.", "injected a.jl 2"},
		{"recording3.txt", "12, a.jl, Base:reduce.jl:4 Main:a.jl:7 Core:boot.jl:3\n", finding.Fail, "First NaN: injected at a.jl:7.", "injected a.jl:7 1"},
		{"recording4.txt", `12, Inf, my a.jl, nothing:my a.jl:7 \\ Base:client.jl:5` + "\n", finding.Fail, "First Inf: injected at my a.jl:7.", "injected my a.jl:7 1"},
		{"detector.txt", "x = #GPU-FPX LOC-EXCEP INFO: in kernel [k], DIV0 found @ /w/k.cu:3 [FP32]\n#GPU-FPX LOC-EXCEP INFO: in kernel [j], NaN found @ /unknown_path in [j]:0 [FP64]\n", finding.Fail,
			"First NaN: seen in j, likely from a division by zero at k.cu:3. 2 reports in all.", "seen j 1; seen k.cu:3 1"},
		{"subnormal.txt", "#GPU-FPX LOC-EXCEP INFO: Warning: in kernel [k], very small quantity (SUB) found @ k.cu:3 [FP32]\n" + fmt.Sprintf(fpxReport, 0), finding.Pass, "No NaN or Inf, only 1 report of subnormals.", "seen k.cu:3 1"},
		{"fpx-damaged.txt", "#GPU-FPX LOC-EXCEP INFO: in kernel [k], Na\n" + fmt.Sprintf(fpxReport, 0), finding.Inconclusive, "No NaN or Inf, but some records are damaged.", ""},
		{"fpx-pasted.txt", "#GPU-FPX\u00a0LOC-EXCEP INFO: in kernel [k], INF found @ k.cu:3 [FP32]\n", finding.Fail, "First Inf: seen at k.cu:3. 1 report in all.", "seen k.cu:3 1"},
		{"fpx-report.txt", fmt.Sprintf(fpxReport, 2), finding.Fail, "The log counts 2 NaN or Inf events, but doesn't say where.", ""},
		{"analyzer.txt", "#GPU-FPX-ANA APPEAR : NaN appear at the destination  @ k.cu:3 Instruction: FMUL R1, R2, R3 ; We have 3 registers in total. Register 0 is NaN. Register 1 is VAL. Register 2 is INF. \n\n" +
			"#GPU-FPX-ANA PROGAGATION: passed on  @ k.cu:4 Instruction: @P0 FADD R4, R1, 1 ; We have 2 registers in total. Register 0 is NaN. Register 1 is NaN. \n\n" +
			"#GPU-FPX-ANA COMPARE: compared @ k.cu:5 Instruction: FSETP.GT P0, R4, R5 ; We have 2 registers in total. Register 0 is NaN. Register 1 is VAL. \n\n" +
			"#GPU-FPX-ANA DISAPPEAR : gone  @ k.cu:5 Instruction: MUFU.RCP R0, R3 ; We have 2 registers in total. Register 0 is VAL. Register 1 is INF. \n\n" +
			"#GPU-FPX-ANA SHARED REGISTER: Before executing the instruction  @ /unknown_path in [k]:0 Instruction: FADD R1, R1, R1 ; We have 2 registers in total. Register 0 is NaN. Register 1 is NaN. \n", finding.Fail,
			"First NaN: FMUL(finite, Inf) at k.cu:3. Killed once by `FSETP.GT` on line 5.", "kill k.cu:5 2; gen k.cu:3 1; prop k.cu:4 1; seen k 1"},
		{"nixnan.txt", "#nixnan: error [NaN,infinity] detected in operand 2 of instruction FADD R7, R0, -R7 ; in function f(float*, int) at /w/k.cu:8 of type f32\n" +
			"#nixnan: error [div0] detected in instruction MUFU.RCP R0, R1 ; in function g at line 0 of type f32\n", finding.Fail, "First NaN: seen in `FADD` at k.cu:8. 2 reports in all.", "seen k.cu:8 1; seen g 1"},
		{"nixnan-clean.txt", fmt.Sprintf(nixnanReport, 0), finding.Pass, "No NaN or Inf.", ""},
		{"nixnan-crashed.txt", fmt.Sprintf(nixnanReport, 0) + "#nixnan: running kernel [k] ...\n", finding.Inconclusive, "No NaN or Inf so far, but the log stops before the end of the run.", ""},
		{"counts.json", "[" + fmt.Sprintf(fpcRecord, "a.cc", 3, 2, "1") + "," + fmt.Sprintf(fpcRecord, "b.cc", 4, 0, "18446744073709551536") + "]", finding.Fail,
			"NaN at 2 sites, most often at b.cc:4 (18,446,744,073,709,551,536 times). Inf at a.cc:3, twice.", "seen b.cc:4 18446744073709551536; seen a.cc:3 3"},
		{"fpc_host_1.json", "[\n]\n", finding.Pass, "No NaN or Inf.", ""},
		{"fpc_host_2.json", "[\n  {\n", finding.Inconclusive, "No NaN or Inf so far, but the log stops before the end of the run.", ""},
		{"own.log", ownLog(true, ownEvent(recorder.Gen, 1, 12, "-", "NaN", "+Inf", "+Inf"), ownEvent(recorder.Kill, 1e9, 20, "<", "false", "NaN", "1"), ownEvent(recorder.Test, 2, 30, "math.IsNaN", "true", "NaN")), finding.Fail,
			"First NaN: Inf - Inf at grid.go:12. Killed 1,000,000,000 times by `<` on line 20.", "kill grid.go:20 1000000000; gen grid.go:12 1; kill grid.go:30 2 deliberate"},
		{"on-purpose.log", ownLog(true, ownEvent(recorder.Test, 1, 3, "math.NaN", "NaN"), ownEvent(recorder.Prop, 1, 4, "+", "NaN", "NaN", "1")), finding.Fail,
			"First NaN: already there in NaN + 1 at grid.go:4, likely from `math.NaN` on line 3.", "prop grid.go:4 1; gen grid.go:3 1 deliberate"},
		{"clean.log", ownLog(true), finding.Pass, "No NaN or Inf.", ""},
		{"killed.log", ownLog(true) + ownLog(false), finding.Inconclusive, "No NaN or Inf so far, but the log stops before the end of the run.", ""},
		{"damaged.log", "#ulpscope-nan\tevent\tgen\n" + ownLog(true), finding.Inconclusive, "No NaN or Inf, but some records are damaged.", ""},
		{"omitted.log", ownLog(true, recorder.Record{Type: recorder.Omitted, Kind: recorder.Prop, Count: 5}), finding.Fail, "The log counts 5 NaN or Inf events, but doesn't say where.", ""},
		{"x_cstg_props.txt", "", finding.Inconclusive, "Nothing was logged. An empty log can't tell a clean run from one that was not tracked, or never flushed.", ""},
	} {
		saved := map[string]string{"as written": c.text, "with CRLF and a BOM": "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")}
		if c.text != "" && !strings.HasSuffix(c.name, ".json") && c.name != "excluded.txt" {
			saved["among other output"] = "GEN 3 -> mutate -> 0.5\n[NaN] found at step:3\nloss at epoch:4\n" + c.text + "\nbye\n"
		}
		for how, text := range saved {
			f, figures := read(t, write(t, c.name, text)...)
			if f.Verdict != c.verdict || f.Headline != c.headline || listing(figures.Sites) != c.sites {
				t.Errorf("%s %s:\n got %s: %s\n     %s\nwant %s: %s\n     %s", c.name, how, f.Verdict, f.Headline, listing(figures.Sites), c.verdict, c.headline, c.sites)
			}
		}
	}
}

func TestTrouble(t *testing.T) {
	for text, want := range map[string]string{
		"step 1: loss NaN\n":            "not a NaN log",
		"1, 2.5, 3\n":                   "not a NaN log",
		"[]\n":                          "not a NaN log",
		"#ulpscope-nan\tlog\t2\tp\n":    "line 1: this NaN log has version 2",
		"[\n{\"infinity_pos\": 0}\n]\n": `line 2: this record of an FPChecker log has no count under "nan"`,
	} {
		// A good log beside it must not hide it.
		if _, err := try(t, Options{}, engine.Env{}, write(t, "good.txt", heatLog, "bad.txt", text)...); err == nil || !strings.Contains(err.Error(), "bad.txt: "+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestACutAnywhereNeverPassesNorInventsASite(t *testing.T) {
	for name, text := range map[string]string{
		"errors.txt":      birth + overflow,
		"x_cstg_gens.txt": strings.Repeat(cstgEvent("[NaN] ", "+", "step! at /w/heat.jl:16"), 2),
		"own.log":         ownLog(true, ownEvent(recorder.Gen, 1, 16, "/", "NaN", "0", "0")),
		"fpc_1.json":      "[" + fmt.Sprintf(fpcRecord, "a.cc", 16, 0, "12") + "]",
		"nixnan.txt":      "#nixnan: error [NaN] detected in instruction FADD R1, R1 ; in function f at k.cu:16 of type f32\n",
	} {
		firstStack := strings.Index(text, "\n\n") // before its end there is nothing to tell a short line number by
		for length := range len(text) {
			if inNumber := text[length] == '6' || text[length] == '2'; !inNumber && length%11 != 0 {
				continue
			}
			f, err := runOn(t.Context(), name, []byte(text[:length]), nil)
			if err != nil {
				if length > len("[NaN] check_error") {
					t.Errorf("%s cut at %d: %v", name, length, err)
				}
				continue
			}
			if f.Verdict == finding.Pass {
				t.Errorf("%s cut at %d passes", name, length)
			}
			for _, site := range figuresOf[Figures](t, f).Sites {
				if site.Line != 16 && length > firstStack {
					t.Errorf("%s cut at %d has the site %s", name, length, site.Place())
				}
			}
		}
	}
	f, figures := read(t, write(t, "log", heatLog+death[:len(death)-70])...)
	if !figures.CutOff || figures.Counts.Kill != 5 || !strings.HasSuffix(f.Headline, "The log is cut off.") {
		t.Errorf("got %+v: %s", figures.Counts, f.Headline)
	}
	if _, figures := read(t, write(t, "log", strings.TrimSpace(heatLog))...); figures.CutOff {
		t.Error("a log that lacks only its last newlines is taken for cut off")
	}
}

func TestBothClassesInOneOperation(t *testing.T) {
	both := juliaEvent("KILL NaN,Inf -> < -> false", "<", "f at a.jl:1")
	_, figures := read(t, write(t, "log", strings.Repeat(both, 4)+juliaEvent("KILL Inf,NaN -> + -> NaN", "+", "f at a.jl:1"))...)
	if s := figures.Sites[0]; s.NaN != 2 || s.Inf != 3 || s.Converted != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestAFolderIsOneRun(t *testing.T) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, _ = zipper.Write([]byte(cstgEvent("[NaN] ", "+", "step! at /w/heat.jl:16")))
	_ = zipper.Close()
	files := []string{
		"1-a_cstg_kills.txt", cstgEvent("[NaN] ", "<", "done at /w/heat.jl:21") + cstgEvent("[Inf] ", "+", "step! at /w/heat.jl:16"),
		"1-a_cstg_gens.txt.gz", packed.String(), "1-a_cstg_props.txt", "", "heat.jl", "x = 1\n",
	}
	paths := write(t, files...)
	for _, inputs := range [][]string{{filepath.Dir(paths[0])}, {paths[0], paths[1], paths[2], paths[0]}} {
		f, figures := read(t, inputs...)
		if want := "First NaN: made by `+` at heat.jl:16. Killed once by `<` on line 21."; f.Headline != want || figures.Counts != (Counts{Gen: 1, Kill: 2}) || figures.Ordered {
			t.Errorf("%v: got %+v: %s", inputs, figures.Counts, f.Headline)
		}
	}
	_, figures := read(t, filepath.Dir(write(t, append(files, "1-a_error_log.txt", heatLog)...)[0]))
	if figures.Counts != (Counts{Gen: 2, Prop: 1, Kill: 4}) || !figures.Logs[0].Duplicate {
		t.Errorf("an error log and its per-kind files are both counted: %+v", figures.Counts)
	}
	_, figures = read(t, filepath.Dir(write(t, "a.c", "", ".fpc_logs/fpc_h_1.json", "["+fmt.Sprintf(fpcRecord, "a.c", 1, 0, "2")+"]")[0]))
	if figures.Counts.Seen != 2 {
		t.Errorf("FPChecker's own folder: got %+v", figures.Counts)
	}
	if _, err := NewRequest([]string{t.TempDir()}, Options{}); err == nil {
		t.Error("an empty folder is taken")
	}
}

func TestGraph(t *testing.T) {
	paths := write(t, "log", heatLog)
	f, _ := read(t, paths...)
	want := `solve heat.jl:28 > step! 4
step! heat.jl:16 > GEN Inf by * 1
step! heat.jl:16 > GEN NaN by + 1
step! heat.jl:16 > KILL Inf by +, still not finite 1
step! heat.jl:16 > laplace 1
laplace heat.jl:13 > PROP NaN by - 1
solve heat.jl:29 > done 3
done heat.jl:21 > > 3
> operators.jl:425 > KILL NaN by < 3
`
	if got := edges(f.Evidence.Graphs[0]); got != want {
		t.Errorf("got\n%s", got)
	}
	f, _ = try(t, Options{Kinds: []EventKind{Prop}}, engine.Env{}, paths...)
	if got := edges(f.Evidence.Graphs[0]); strings.Count(got, " 1\n") != 3 || figuresOf[Figures](t, f).Counts.Gen != 2 {
		t.Errorf("of one kind: got\n%s", got)
	}
	f, _ = try(t, Options{Nodes: 3}, engine.Env{}, paths...)
	if g := f.Evidence.Graphs[0]; edges(g) != "solve heat.jl:28 > step! 4\nstep! heat.jl:16 > GEN Inf by * 1\n" || g.Omitted != 8 {
		t.Errorf("cut down, it lacks a birth with its callers: %d omitted of\n%s", g.Omitted, edges(g))
	}
}

func TestMemoryIsBoundedWhenEveryStackDiffers(t *testing.T) {
	const records = 30000
	flood := string(manyOf(strings.Replace(distinctStack, "GEN Inf,-Inf", "PROP NaN,1.0", 1), records*len(distinctStack)))
	text := []byte(strings.Repeat("x", 2*longestRecord) + "\n" + death + flood + birth + death)
	var start, peak runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&start)
	f, err := runOn(t.Context(), "log", text, func(p engine.Progress) {
		if p.Done == int64(len(text)) {
			runtime.GC()
			runtime.ReadMemStats(&peak)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	if held := int64(peak.HeapAlloc) - int64(start.HeapAlloc); peak.HeapAlloc == 0 || held > 60<<20 {
		t.Errorf("%d MB are held", held>>20)
	}
	figures := figuresOf[Figures](t, f)
	sum := figures.Unlisted
	for _, site := range figures.Sites {
		sum += site.Count
	}
	if props := uint64(strings.Count(flood, "PROP")); figures.Counts != (Counts{Gen: 1, Prop: props, Kill: 3}) || sum != props+4 || figures.Unlisted == 0 {
		t.Errorf("got %+v, of which %d are at sites", figures.Counts, sum)
	}
	if sites := listing(figures.Sites); !strings.HasPrefix(sites, "kill heat.jl:21 2;") || !strings.Contains(sites, "gen heat.jl:16 1") {
		t.Errorf("a late birth or kill was crowded out: %.200s", sites)
	}
	if len(f.Evidence.Graphs[0].Nodes) > DefaultNodes || len(f.Figures) > 2<<20 {
		t.Errorf("the finding has %d nodes and %d bytes", len(f.Evidence.Graphs[0].Nodes), len(f.Figures))
	}
}

func TestCountsSaturate(t *testing.T) {
	huge := ownEvent(recorder.Prop, math.MaxInt64, 1, "+", "NaN", "NaN", "1")
	if _, figures := read(t, write(t, "log", ownLog(true, huge, huge, huge))...); figures.Counts.Prop != math.MaxUint64 {
		t.Errorf("got %d", figures.Counts.Prop)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := runOn(ctx, "log", manyOf(heatLog, 4*blockSize), func(engine.Progress) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzRun(f *testing.F) {
	for _, seed := range []string{heatLog, cstgEvent("[Inf] ", "+", "f at /a.jl:1"), "1, a.jl, Base:b.jl:1\n", ownLog(true, ownEvent(recorder.Gen, 2, 1, "/", "NaN", "0", "0")),
		fmt.Sprintf(nixnanReport, 1), "[" + fmt.Sprintf(fpcRecord, "a", 1, 1, "1") + "]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		result, err := runOn(t.Context(), "x_cstg_kills.txt", text, nil)
		if err != nil {
			return
		}
		for _, site := range figuresOf[Figures](t, result).Sites {
			if !site.Deliberate && site.NaN+site.Inf > 0 && result.Verdict != finding.Fail {
				t.Errorf("%s with the site %+v", result.Verdict, site)
			}
		}
	})
}
