package nan

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/demo"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/nan"
	"github.com/ulpscope/ulpscope/engine/nan/fuzz"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/internal/panetest"
	"github.com/ulpscope/ulpscope/sessions"
)

func TestSitesOpenOnTheFirstNaNAndSortAndFilter(t *testing.T) {
	d := open(t, read(t, heatLog(5)))
	d.on(t, "gen at grid.jl:8")
	d.Shows("Inf + −Inf → NaN; NaN is born here.", "The first NaN", "▶  8      line 8 of grid.jl", "by count")
	d.Press("g")
	d.on(t, "prop at grid.jl:20")
	d.Press("S")
	d.on(t, "prop at grid.jl:20")
	d.Press("g")
	d.on(t, "gen at grid.jl:7")
	d.Press("e e")
	d.on(t, "kill at stats.jl:4")

	d.Press("f")
	d.Shows("gen only", "2 of 5 sites")
	d.Press("c c")
	d.Shows("Inf only", "1 of 5 sites")
	d.on(t, "gen at grid.jl:7")
	d.Press("pstats")
	d.Shows("Nothing passes the filter")
	d.Press("esc")
	d.on(t, "kill at stats.jl:4")
	d.Press("F pstats")
	d.Shows("no tests", "1 of 5 sites")
}

func TestStackSourceAndEditor(t *testing.T) {
	d := open(t, read(t, heatLog(1)))
	d.Press("enter")
	d.Shows("1 library frame")
	d.Lacks("TrackedFloat.jl")
	d.Press("ctrl+d ctrl+d")
	d.Shows("line 21 of grid.jl")
	d.Lacks("line 8 of grid.jl")
	d.Press("l")
	d.Lacks("line 21")
	d.Press("h O")
	if got := d.lastWish(); got != (panes.EditMsg{File: "grid.jl", Line: 8}) {
		t.Errorf("O asks for %v", got)
	}
	d.Click("run.jl:3")
	d.Shows("L reads the source")
	d.Press("L")
	d.Shows("line 3 of run.jl")
	d.Press("z g")
	d.Shows("› TrackedFloat.jl:80")
	d.Fits()
}

func TestGuestsAskForNothing(t *testing.T) {
	f := read(t, heatLog(1)).finding
	d := newDriver(t, f.Request, false)
	d.Tell(panes.FindingMsg{Finding: f})
	d.Press("l")
	d.Shows("Guests see no source")
	if len(*d.wishes) > 0 {
		t.Errorf("a guest's pane asks for %v", *d.wishes)
	}
}

func TestDemoShowsItsSourceWithNoFiles(t *testing.T) {
	inputs := input.NewSet(input.Options{Keep: true})
	defer func() { _ = inputs.Close() }()
	request, err := demo.NaN(inputs)
	if err != nil {
		t.Fatal(err)
	}
	f, err := nan.Run(t.Context(), request, engine.Env{Inputs: inputs})
	if err != nil {
		t.Fatal(err)
	}
	d := newDriver(t, request, false)
	d.Tell(panes.FindingMsg{Finding: f})
	frame, _ := d.pane.frame()
	source, _ := demo.Source(frame.File)
	line := strings.TrimSpace(strings.Split(source, "\n")[frame.Line-1])
	d.Shows("built in", line[:min(len(line), 30)])
}

func TestTimelineReachesEveryEventOfALongLog(t *testing.T) {
	d := open(t, read(t, heatLog(3000)))
	d.Press("v")
	d.Shows("3,004 records")
	d.Press("e e")
	d.on(t, "event 3,003, kill at stats.jl:4")
	d.Press("/1.0e308")
	d.Noticed("No further match")
	d.Press("N")
	d.on(t, "event 1, gen at grid.jl:7")
	d.Press("/-Inf")
	d.on(t, "event 2, gen at grid.jl:8")
	d.Press(":1500 " + strings.Repeat("j ", 700))
	d.on(t, "event 2,200, prop at grid.jl:20")
	if n := len(d.pane.timeline.events); n > 2*reach {
		t.Errorf("%d events are in memory", n)
	}
	d.Press("G")
	d.on(t, "event 3,004, test at stats.jl:9")
	d.Press("f")
	d.on(t, "event 2, gen at grid.jl:8")

	d.Press("esc esc esc /limit t")
	d.Shows("kill at stats.jl:4 ·")
	d.Lacks("grid.jl")
}

func TestStoredTimelineSaysWhatItLacks(t *testing.T) {
	r := read(t, heatLog(3000))
	d := open(t, reading{finding: r.finding})
	d.Press(":2000")
	d.Shows("stored part of 3,004 records")
	d.Noticed("not among those at hand")
	d.Tell(panes.SourceMsg{Source: r.source})
	d.Flush()
	d.on(t, "event 2,000, prop at grid.jl:20")
}

func TestTypingAheadEndsInTheSamePlace(t *testing.T) {
	r := read(t, heatLog(1500))
	for seed := range uint64(5) {
		slow, fast := open(t, r), open(t, r)
		slow.Press("v")
		fast.Press("v")
		typed := panetest.Race(slow.Driver, fast.Driver, &fast.pane.traffic, "j k g G e E pgdown pgup f c :900 /smooth n N", seed)
		if a, b := slow.pane.Selection().Place, fast.pane.Selection().Place; a != b {
			t.Fatalf("after %v: %v when waiting, %v when not", typed, a, b)
		}
	}
}

func TestGraphFoldsInvertsAndFinds(t *testing.T) {
	d := open(t, read(t, heatLog(5)))
	d.Press("V V")
	d.Shows("├─ smooth  grid.jl:20", "PROP NaN")
	d.Press("h")
	d.Lacks("smooth")
	d.Press("/limit")
	d.on(t, "limit at stats.jl:4")
	d.Shows("line 4 of stats.jl")
	d.Press("S g")
	d.Shows("events, then their callers", "line 20 of grid.jl")
}

func TestFiltersKeepTheGraphsLeavesAndTheirCallers(t *testing.T) {
	d := open(t, read(t, heatLog(5)))
	d.Press("V V f")
	d.Shows("gen only", "GEN Inf", "GEN NaN", "main")
	d.Lacks("smooth")
	d.Lacks("limit")
	d.Press("c S")
	d.Shows("GEN NaN", "flux")
	d.Lacks("GEN Inf")
	d.Tell(fileMsg("stats"))
	d.Shows("Nothing passes the filter")
	d.Press("esc")
	d.Shows("PROP NaN")
}

func TestDiffShowsAChangeOfClass(t *testing.T) {
	d := open(t, compare(t, record("GEN 1.0,0.0 -> / -> Inf", "mean() at stats.jl:30"), record("GEN 0.0,0.0 -> / -> NaN", "mean() at stats.jl:30")))
	d.Shows("other class", "The counts are equal")
}

func TestDiffShowsBothCounts(t *testing.T) {
	d := open(t, compare(t, heatLog(5), heatLog(8)+record("GEN 0.0,0.0 -> / -> NaN", "mean() at stats.jl:30", "main() at run.jl:3")))
	d.on(t, "gen at stats.jl:30")
	d.Shows("only b", "+3", "0 in a, 1 in b")
	d.Press("v f")
	d.Shows("changes only", "5      8 ≠", "0      1 +")
	d.Lacks("flux")
}

func fuzzed(t testing.TB) reading {
	f := &finding.Finding{Kind: fuzz.Kind, Verdict: finding.Fail, Request: finding.Request{Kind: fuzz.Kind}}
	err := f.SetFigures(fuzz.Figures{Value: "NaN", Sites: []fuzz.Site{
		{Name: "b", File: "b.go", Line: 9, Op: "/", Outcome: fuzz.Silent, Detail: "3 became 4", Killed: "`<` at b.go:12", Replay: "ulpscope nan run --at b -- go run ."},
		{Name: "a", File: "a.go", Line: 2, Op: "+", Outcome: fuzz.Output, Replay: "ulpscope nan run --at a -- go run ."},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return reading{finding: f}
}

func TestFuzzedSitesCopyTheirReplay(t *testing.T) {
	d := open(t, fuzzed(t))
	d.Shows("✗ silently wrong output", "✓ NaN reached the output", "likely lost in `<` at b.go:12")
	d.Press("f f")
	d.Lacks("silently")
	if got := d.pane.Selection().Text; got != "ulpscope nan run --at a -- go run ." {
		t.Errorf("y copies %q", got)
	}
}

func TestMarksAndStateBringTheirRowsBack(t *testing.T) {
	r := read(t, heatLog(1000))
	for _, words := range []string{"S G", "v :700", "g t j", "V V S j j", "V V j h", "F j enter j"} {
		d := open(t, r)
		d.Press(words)
		chosen := d.pane.Selection()

		other := open(t, r)
		other.Press("f c")
		other.Tell(panes.MarksMsg{Marks: []sessions.Mark{{Place: chosen.Place, Note: "look here"}}}, panes.GoToMsg{Place: chosen.Place})
		other.Flush()
		other.on(t, chosen.Place.Label)
		other.Shows("look here")

		resumed := open(t, r)
		resumed.Tell(panes.RestoreMsg{State: d.pane.State()})
		resumed.Flush()
		if resumed.on(t, chosen.Place.Label); string(resumed.pane.State()) != string(d.pane.State()) {
			t.Errorf("after %q the state %s came back as %s", words, d.pane.State(), resumed.pane.State())
		}
	}
}

func TestFollowingStaysWithTheNewestEventUntilTheUserMoves(t *testing.T) {
	d := open(t, read(t, heatLog(1)))
	grow := func(steps int) {
		r := read(t, heatLog(steps))
		d.Tell(panes.SourceMsg{Source: r.source}, panes.FindingMsg{Finding: r.finding})
		d.Flush()
	}
	d.Press("v w")
	if wish, ok := d.lastWish().(panes.FollowMsg); !ok || wish.Follower == nil {
		t.Fatalf("w asks for %v", d.lastWish())
	}
	d.Tell(panes.FollowingMsg{On: true})
	grow(900)
	d.on(t, "event 904, test at stats.jl:9")
	d.Press("k k")
	grow(1000)
	d.on(t, "event 902, prop at grid.jl:20")
	d.Press("G")
	grow(1100)
	d.on(t, "event 1,104, test at stats.jl:9")
	d.Shows("following")
}

func TestOnlyTheUsersOwnRunFollowsUnasked(t *testing.T) {
	request, err := nan.NewRequest(writeLogs(t, heatLog(1)), nan.Options{Follow: true})
	r := carryOut(t, nan.Run, request, err)
	for _, own := range []bool{false, true} {
		d := newDriver(t, request, true)
		if own {
			d.Tell(panes.StartMsg{Request: request})
		}
		d.Tell(panes.FindingMsg{Finding: r.finding})
		d.Flush()
		followed := false
		for _, wish := range *d.wishes {
			_, follows := wish.(panes.FollowMsg)
			followed = followed || follows
		}
		if followed != own {
			t.Errorf("own run %t, followed %t", own, followed)
		}
	}
}

func TestAnyInputAtAnySizeFits(t *testing.T) {
	damaged := &finding.Finding{Kind: nan.Kind, Figures: json.RawMessage(`{"records":-4,"sites":[{"kind":"\u001b","line":-3,"first":{"index":-9,"input":7,"stack":[{"library":true}]}}]}`)}
	damaged.Evidence.Graphs = []finding.Graph{{Nodes: []finding.Node{{Label: "宽\x1b", Detail: "a.go:-5"}, {}}, Edges: []finding.Edge{{Count: -1}, {From: 9}, {To: 1, Count: 1 << 62}}}}
	unreadable := &finding.Finding{Kind: nan.DiffKind, Figures: json.RawMessage(`{"sites":3}`)}
	words := strings.Fields("j k g G h l e E v V v f F c S t z w L O enter esc ctrl+d pgup /a n N pgrid p :3 :99999")
	random := rand.New(rand.NewPCG(1, 2))
	for _, r := range []reading{read(t, heatLog(40)), compare(t, heatLog(1), heatLog(2)), fuzzed(t), {finding: damaged}, {finding: unreadable}} {
		d := open(t, r)
		d.Tell(panes.RestoreMsg{State: json.RawMessage(`{"view":"sites","frame":99,"event":-1,"inspecting":true,"events_of_site":true,"filter":{"class":"x"}}`)})
		for range 500 {
			switch random.IntN(12) {
			case 0:
				d.Tell(panes.SizeMsg{Width: []int{1, 2, 9, 40, 80, 130}[random.IntN(6)], Height: []int{1, 2, 5, 10, 19, 40}[random.IntN(6)]})
			case 1:
				d.Tell(tea.MouseClickMsg{X: random.IntN(60), Y: random.IntN(25) - 1, Button: tea.MouseLeft})
			default:
				d.Press(words[random.IntN(len(words))])
			}
			d.Fits()
			d.pane.Help()
			d.pane.Selection()
		}
	}
}
