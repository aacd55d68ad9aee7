//go:build unix

package serve

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/numdiff"
	"github.com/ulpscope/ulpscope/panes"
	"github.com/ulpscope/ulpscope/panes/diff"
	"github.com/ulpscope/ulpscope/sessions"
)

// shape is that of two tables in which every number differs.
type shape struct {
	columns, digits int
	difference      float64
}

// At 120 columns the pane shows narrow tables side by side, and stacks wide ones.
// Dense ones have the most changes of colour on a line.
var narrow, wide, dense = shape{4, 8, 1e-5}, shape{8, 17, 1e-5}, shape{20, 4, 1e-2}

// saveSession compares two tables, and saves the finding with its inputs as run.ulp.
func (f *fixture) saveSession(t testing.TB, of shape) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var a, b strings.Builder
	for range 2000 {
		for range of.columns {
			x := 1 + 8*random.Float64()
			fmt.Fprintf(&a, " %.*f", of.digits-1, x)
			fmt.Fprintf(&b, " %.*f", of.digits-1, x+of.difference*(1+random.Float64()))
		}
		a.WriteByte('\n')
		b.WriteByte('\n')
	}
	f.write(t, "a.log", a.String())
	f.write(t, "b.log", b.String())

	request, err := numdiff.NewRequest("a.log", "b.log", numdiff.Options{})
	must(t, err)
	inputs, store, id := input.NewSet(input.Options{Dir: f.dir, Keep: true}), sessions.New(), sessions.NewID()
	found, err := numdiff.Run(t.Context(), request, engine.Env{Inputs: inputs})
	must(t, err)
	must(t, store.PutFinding(t.Context(), id, found, inputs))
	must(t, store.SaveAs(t.Context(), f.path("run.ulp")))
	must(t, store.Embed(t.Context(), id, inputs))
	must(t, store.Close())
	must(t, inputs.Close())
}

// startWorkbench runs the whole server, and learns its port as a user would.
func startWorkbench(t testing.TB, of shape, readOnly bool) *fixture {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	f, options := newFixture(t)
	f.saveSession(t, of)
	stdout := newTranscript(nil)
	options.Session, options.ReadOnly, options.Stdout = f.path("run.ulp"), readOnly, stdout
	options.Analyses = []panes.Analysis{{
		Kind: numdiff.Kind, Title: "Diff", Run: numdiff.Run, NewPane: diff.New,
		OnlyReads: func(finding.Request) bool { return true },
	}}
	f.run(t, func(ctx context.Context) error { return Run(ctx, options) })
	stdout.await(t, "Host key  SHA256:")
	f.port = regexp.MustCompile(`ssh -p (\d+) 127\.0\.0\.1`).FindStringSubmatch(stdout.bytes())[1]
	return f
}

var cursorLine = regexp.MustCompile(`▶\D*(\d+)`)

func (g *guest) awaitCursor(t testing.TB, line int) {
	t.Helper()
	g.until(t, fmt.Sprint("the cursor on line ", line), func(shown string) bool {
		found := cursorLine.FindStringSubmatch(shown)
		return found != nil && found[1] == strconv.Itoa(line)
	})
}

// awaitInputs waits until the guest browses the embedded inputs, and not just the stored evidence.
func (g *guest) awaitInputs(t testing.TB) *guest {
	t.Helper()
	g.await(t, "session's copy")
	g.awaitCursor(t, 1)
	return g
}

func (f *fixture) savedMarks(t *testing.T) []sessions.Mark {
	t.Helper()
	store, err := sessions.Open(t.Context(), f.path("run.ulp"))
	must(t, err)
	defer func() { must(t, store.Close()) }()
	return store.Snapshot().Marks
}

func TestNotesAreSharedLiveAndCursorsAreNot(t *testing.T) {
	f := startWorkbench(t, narrow, false)
	left, right := f.connect(t, "left", 120, 40).awaitInputs(t), f.connect(t, "right", 80, 24).awaitInputs(t)
	left.press(t, "jj")
	left.awaitCursor(t, 3)
	left.press(t, "athe drift starts here\r")
	right.await(t, "◆")
	right.awaitCursor(t, 1)
	right.press(t, "'")
	right.await(t, "the drift starts here")
	right.await(t, "left@desk")

	left.press(t, "q")
	left.wantEnd(t, 0, "")
	f.stop()
	marks := f.savedMarks(t)
	if len(marks) != 1 || marks[0].Note != "the drift starts here" || marks[0].Author != "left@desk" || marks[0].Place.Line != 3 {
		t.Errorf("the session holds %+v", marks)
	}
}

func TestWhatTheOwnerSavesMeanwhileAppears(t *testing.T) {
	f := startWorkbench(t, narrow, true)
	g := f.connect(t, "left", 120, 40).awaitInputs(t)
	store, err := sessions.Open(t.Context(), f.path("run.ulp"))
	must(t, err)
	first := store.Snapshot().Entries[0]
	must(t, store.PutFinding(t.Context(), sessions.NewID(), first.Finding, nil))
	must(t, store.PutMark(t.Context(), sessions.Mark{ID: sessions.NewID(), Entry: first.ID, Place: finding.Place{Line: 1}, Note: "from the owner"}))
	must(t, store.Close())
	g.await(t, "2 Diff")
	g.await(t, "from the owner")
}

func TestDroppedConnectionKeepsAHalfTypedNote(t *testing.T) {
	f := startWorkbench(t, narrow, false)
	g := f.connect(t, "left", 120, 40).awaitInputs(t)
	g.press(t, "aas I was say")
	g.await(t, "as I was say")
	must(t, g.cmd.Process.Kill())
	f.log.await(t, "the connection was lost")
	f.stop()
	if marks := f.savedMarks(t); len(marks) != 1 || marks[0].Note != "as I was say" {
		t.Errorf("the session holds %+v", marks)
	}
}

func TestReadOnlyLeavesTheFileAlone(t *testing.T) {
	f := startWorkbench(t, narrow, true)
	before, err := os.ReadFile(f.path("run.ulp"))
	must(t, err)
	g := f.connect(t, "left", 120, 40).awaitInputs(t)
	g.press(t, "jma")
	g.await(t, "read-only: guests can")
	g.press(t, "q")
	g.wantEnd(t, 0, "")
	f.stop()
	if after, err := os.ReadFile(f.path("run.ulp")); err != nil || !slices.Equal(before, after) {
		t.Errorf("the session changed (error %v)", err)
	}
}

func TestGuestsReachNoFiles(t *testing.T) {
	f := startWorkbench(t, narrow, false)
	g := f.connect(t, "left", 120, 40).awaitInputs(t)
	for i, key := range []string{"o", "s", "x", "r"} {
		g.press(t, key)
		g.await(t, "Guests can't")
		g.press(t, "j") // a key, and not the start of a file's name
		g.awaitCursor(t, i+2)
		g.until(t, "the refusal to go", func(shown string) bool { return !strings.Contains(shown, "Guests can't") })
	}
}

func (f *fixture) connectCrowd(t testing.TB) []*guest {
	t.Helper()
	guests := make([]*guest, 30)
	for i := range guests {
		guests[i] = f.connect(t, "left", 120, 40)
	}
	for _, g := range guests {
		g.awaitInputs(t)
	}
	return guests
}

func TestThirtyGuestsAreEachAnswered(t *testing.T) {
	guests := startWorkbench(t, narrow, false).connectCrowd(t)
	for i, g := range guests {
		g.press(t, fmt.Sprintf(":%d\r", 10+i))
	}
	for i, g := range guests {
		g.awaitCursor(t, 10+i)
	}
	guests[0].press(t, "m")
	for _, g := range guests {
		g.await(t, "◆")
	}
}

// tap puts a relay in front of the server, and returns what the server sends through it: SSH's own bytes and all.
func (f *fixture) tap(t *testing.T) *transcript {
	t.Helper()
	server, err := net.Dial("tcp", "127.0.0.1:"+f.port)
	must(t, err)
	relay, err := listen(t.Context(), "0")
	must(t, err)
	t.Cleanup(func() { _, _ = relay.Close(), server.Close() })
	_, f.port, _ = net.SplitHostPort(relay.Addr().String())
	wire := newTranscript(nil)
	go func() {
		if client, err := relay.Accept(); err == nil {
			go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
			_, _ = io.Copy(io.MultiWriter(wire, client), server)
			_ = client.Close()
		}
	}()
	return wire
}

// settle waits until nothing has come for a while, and counts all that has.
func (r *transcript) settle(t testing.TB, quiet time.Duration) int {
	t.Helper()
	for deadline := time.After(patience); ; {
		select {
		case <-r.written:
		case <-time.After(quiet):
			return len(r.bytes())
		case <-deadline:
			t.Fatal("the output never stops")
		}
	}
}

func TestScrollingIsCheapAndIdlingIsFree(t *testing.T) {
	for name, of := range map[string]shape{"side by side": narrow, "stacked": wide, "dense": dense} {
		t.Run(name, func(t *testing.T) {
			f := startWorkbench(t, of, false)
			wire := f.tap(t)
			g := f.connect(t, "left", 120, 40).awaitInputs(t)
			g.press(t, strings.Repeat("j", 49)) // to the bottom edge, where each step scrolls
			g.awaitCursor(t, 50)
			sent, most := wire.settle(t, 500*time.Millisecond), 0
			for line := 51; line <= 70; line++ {
				g.press(t, "j")
				g.awaitCursor(t, line)
				now := wire.settle(t, 50*time.Millisecond)
				sent, most = now, max(most, now-sent)
			}
			t.Logf("a one-line scroll sent at most %d bytes", most)
			if most >= 1000 {
				t.Errorf("a one-line scroll sent %d bytes", most)
			}

			sent = wire.settle(t, 500*time.Millisecond)
			time.Sleep(1500 * time.Millisecond)
			if idle := len(wire.bytes()) - sent; idle > 0 {
				t.Errorf("an idle screen sent %d bytes", idle)
			}
		})
	}
}

// BenchmarkKeyLatency times a key from the client's terminal to the scrolled
// screen on it. The clients and their emulated terminals share the machine with the server.
func BenchmarkKeyLatency(b *testing.B) {
	for _, load := range []struct {
		name   string
		guests int
		spread time.Duration // over which the guests' keys fall in each round
	}{
		{"alone", 1, 100 * time.Millisecond},
		{"30 guests, 5 keys a second each", 30, 200 * time.Millisecond},
		{"30 guests, all at one instant", 30, 0},
	} {
		b.Run(load.name, func(b *testing.B) {
			guests := startWorkbench(b, narrow, false).connectCrowd(b)[:load.guests]
			for _, g := range guests {
				g.press(b, strings.Repeat("j", 49))
				g.awaitCursor(b, 50)
			}
			var delays []time.Duration
			for line := 51; b.Loop(); line++ {
				delays = append(delays, scrollAll(b, guests, line, load.spread)...)
			}
			slices.Sort(delays)
			b.ReportMetric(0, "ns/op")
			for name, quantile := range map[string]float64{"median-ms": 0.5, "p99-ms": 0.99} {
				b.ReportMetric(delays[int(quantile*float64(len(delays)))].Seconds()*1e3, name)
			}
		})
	}
}

func scrollAll(b *testing.B, guests []*guest, line int, spread time.Duration) []time.Duration {
	delays := make([]time.Duration, len(guests))
	var all sync.WaitGroup
	for i, g := range guests {
		all.Go(func() {
			time.Sleep(spread * time.Duration(i+1) / time.Duration(len(guests)))
			start := time.Now()
			g.press(b, "j")
			g.awaitCursor(b, line)
			delays[i] = time.Since(start)
		})
	}
	all.Wait()
	return delays
}
