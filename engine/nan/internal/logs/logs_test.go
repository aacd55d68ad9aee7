package logs

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/nan/internal/event"
	"github.com/ulpscope/ulpscope/engine/nan/internal/recorder"
)

const ownSample = "#ulpscope-nan\tevent\tgen\tNaN\t3\t\\-\t+Inf,+Inf\tNaN\tp/a.go:1:2\tp\t1\t0\t-\tmain.f\tC:\\\\w\\\\a.go:1\ttesting.tRunner\t/go/src/testing/testing.go:9\n"

var samples = []string{
	" check_error",
	"out\nKILL NaN,Inf -> < -> false\n \tcheck_error at TrackedFloat.jl:1\n\t<(x) at TrackedFloat.jl:2\n\t(::var\"#5#6\")() at a.jl:3 [inlined]\n\nKILL NaN,Inf -> < -> false\n \n\n",
	"[NaN] check_error(Any[1.0, Inf]) at /t/TrackedFloat.jl:1\n+ at /t/TrackedFloat.jl:2\ntop-level scope$(Expr(CodeInfo(\n1 x\n))) at /a.jl:3\n\n[Inf] check_error at ./b.jl\n",
	"1, a.jl\n2, a.jl, Main:a.jl:1 Base:b.jl:2\n3, NaN, a.jl, nothing:a.jl:1 \\\\ Core:boot.jl:2\n",
	"#GPU-FPX LOC-EXCEP INFO: in kernel [k], DIV0 found @ a.cu:1 [FP32]\n------------ GPU-FPX Report -----------\n--- FP32 Operations ---\nTotal NaN found: 1\nThe total number of exceptions are: 1\n",
	"#GPU-FPX-ANA APPEAR : INF appear  @ a.cu:1 Instruction: MUFU.RCP R0, R1 ; We have 2 registers in total. Register 0 is INF. Register 1 is VAL.\n",
	"#nixnan: error [NaN,infinity] detected in operand 1 of instruction FADD R1 ; in function f at line 2 of type f32\n#nixnan: - nixnan Report -\n#nixnan: NaN: 2 (3 repeats)\n",
	"\n[{\"file\": \"a\\\\b.c\", \"line\": 2, \"infinity_pos\": 1, \"nan\": -80},\n{\"file\": \"c\", \"nan\": 0, \"division_zero\": 2}]",
	"#ulpscope-nan\tlog\t1\tp\n" + ownSample + "#ulpscope-nan\tomitted\tprop\t2\n#ulpscope-nan\tend\n",
}

// parseInPieces hands text over as a growing log would.
func parseInPieces(text string, size int) (events []event.Event, p *Parser) {
	p = NewParser("x_cstg_injects.txt", "", &Traces{}, func(r *Record) { events = append(events, r.Keep()) })
	done := 0
	for end := size; end < len(text); end += size {
		done += p.Parse(text[done:end], More)
	}
	p.Parse(text[done:], End)
	return events, p
}

// FuzzPieces holds every reader to one result wherever its text is broken.
func FuzzPieces(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample, uint8(0))
		f.Add(sample[:len(sample)/2], uint8(6))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		whole, p := parseInPieces(text, len(text)+1)
		pieces, q := parseInPieces(text, int(size)+1)
		if (p.Err == nil) != (q.Err == nil) || !reflect.DeepEqual(whole, pieces) || p.Format != q.Format || p.Err == nil && !reflect.DeepEqual(p.Summary, q.Summary) {
			t.Errorf("whole: %+v %+v\nin pieces: %+v %+v", whole, p.Summary, pieces, q.Summary)
		}
	})
}

// FuzzOwn holds the fast reader of our own events to what the recorder writes.
func FuzzOwn(f *testing.F) {
	f.Add("-", "p.f[...]", `C:\w\a.go`, uint16(3), uint32(0))
	f.Add("math.Sqrt", "", "a\tb:1.go", uint16(0), uint32(1e9))
	f.Fuzz(func(t *testing.T, op, function, file string, line uint16, more uint32) {
		if strings.Contains(op+" "+function+" "+file, ownMark) || len(op+function+file) > longestText {
			return
		}
		record := recorder.Record{
			Type: recorder.Event, Kind: recorder.Prop, Class: recorder.Inf, Count: int64(more) + 1, Op: op, Operands: []string{"-Inf", "1"}, Result: "-Inf",
			Stack: []recorder.Frame{{Func: function, File: file, Line: int(line)}},
		}
		want := []event.Event{{
			LogLine: 1, Kind: event.Prop, Class: event.Inf, Count: uint64(more) + 1, Op: op, Operands: record.Operands, Result: "-Inf",
			Stack: []event.Frame{{Function: function, File: file, Line: int(line)}},
		}}
		if got, _ := parseInPieces(string(record.Append(nil)), 1<<20); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestGoFrames(t *testing.T) {
	for frame, want := range map[event.Frame]bool{
		{Function: "runtime.main", File: "runtime/proc.go"}:                         true,
		{Function: "net/http.HandlerFunc.ServeHTTP", File: "/go/src/net/http/s.go"}: true,
		{Function: "main.main", File: "_testmain.go"}:                               true,
		{Function: "sort.Mine", File: "/home/u/sort/mine.go"}:                       false,
		{Function: "gonum.org/v1/gonum/stat.Mean", File: "/mod/gonum/stat/s.go"}:    false,
	} {
		if isGoLibrary(frame) != want {
			t.Errorf("%+v: want %v", frame, want)
		}
	}
}

func TestKindOfName(t *testing.T) {
	for name, want := range map[string]event.Kind{
		"202612250855003-gens_cstg_kills.txt.gz": event.Kill, `C:\kills\GENS.TXT`: event.Gen, "host:props/log.txt": "", "skills.txt": "", "-": "",
	} {
		if got := KindOfName(name); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
