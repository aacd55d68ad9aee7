package track_test

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/ulpscope/ulpscope/engine/nan/track"
)

func maximum(list []track.F16) (largest track.F16) {
	for _, x := range list {
		if !x.LessEq(largest) {
			largest = x
		}
	}
	return largest
}

func maximumByMax(list []track.F16) (largest track.F16) {
	for _, x := range list {
		largest = largest.Max(x)
	}
	return largest
}

// A comparison kills the NaN, and the answer is wrong with nothing to show for it. Max passes it on.
func Example_maximum() {
	tracker, err := track.Start(track.Options{Stdout: true, MaxFrames: 1})
	if err != nil {
		log.Fatal(err)
	}
	list := track.Slice[track.Half](1, 5, math.NaN(), 4)
	fmt.Println("by comparing:", maximum(list))
	fmt.Println("by Max:", maximumByMax(list))
	if err := tracker.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// KILL NaN: NaN <= 5 -> false
	//     track_test.maximum at example_test.go:16
	// KILL NaN: 4 <= NaN -> false
	//     track_test.maximum at example_test.go:16
	// by comparing: 4
	// PROP NaN: max(5, NaN) -> NaN
	//     track_test.maximumByMax at example_test.go:25
	// PROP NaN: max(NaN, 4) -> NaN
	//     track_test.maximumByMax at example_test.go:25
	// by Max: NaN
}

func cosine[P track.Precision](a, b []track.Float[P]) track.Float[P] {
	var ab, aa, bb track.Float[P]
	for i := range a {
		ab, aa, bb = ab.Add(a[i].Mul(b[i])), aa.Add(a[i].Mul(a[i])), bb.Add(b[i].Mul(b[i]))
	}
	return ab.Div(aa.Mul(bb).Sqrt())
}

// Generic code can be tried in each precision. In binary16 the denominator overflows, and the division hides it.
func ExampleFloat() {
	tracker, err := track.Start(track.Options{Stdout: true, MaxFrames: 1, Exclude: []track.Kind{track.Prop}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", cosine(track.Slice[float32](30, 40), track.Slice[float32](40, 30)))
	fmt.Printf("%.2f\n", cosine(track.Slice[track.Half](30, 40), track.Slice[track.Half](40, 30)))
	if err := tracker.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0.96
	// GEN Inf: 2500 * 2500 -> +Inf
	//     track_test.cosine[...] at example_test.go:60
	// KILL Inf: 2400 / +Inf -> 0
	//     track_test.cosine[...] at example_test.go:60
	// 0.00
}

// A test can insist that no NaN is lost, with no log at all.
func ExampleTracker_Count() {
	tracker, err := track.Start(track.Options{})
	if err != nil {
		log.Fatal(err)
	}
	maximum(track.Slice[track.Half](1, math.NaN()))
	if err := tracker.Close(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(tracker.Count(track.Kill), "killed")
	// Output: 1 killed
}

// An injection is recorded, replayed, and then replayed on other input.
func ExampleInjection() {
	folder, err := os.MkdirTemp("", "track")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	recording := filepath.Join(folder, "injections.txt")

	run := func(injection track.Injection, values ...float64) {
		tracker, err := track.Start(track.Options{Inject: injection})
		if err != nil {
			fmt.Println(err)
			return
		}
		list := track.Slice[track.Half](values...)
		for i := range list {
			list[i] = list[i].Sqrt()
		}
		fmt.Println(list, "mismatch:", errors.Is(tracker.Close(), track.ErrReplay))
	}
	run(track.Injection{Count: 1, Record: recording}, 1, 4, 9)
	run(track.Injection{Replay: recording}, 1, 4, 9)
	run(track.Injection{Replay: recording}, 16, 4, 9)
	// Output:
	// [NaN 2 3] mismatch: false
	// [NaN 2 3] mismatch: false
	// [NaN 2 3] mismatch: true
}
