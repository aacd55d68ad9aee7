package growth_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ulpscope/ulpscope/engine/growth"
)

// An increment may flip many bits, yet n of them flip fewer than 2n.
func Example_binaryCounter() {
	samples := growth.Measure(growth.Sizes(16, 1<<16), func(n int, flips *growth.Counter) {
		var bits [64]bool
		for range n {
			for i := range bits {
				flips.Inc()
				if bits[i] = !bits[i]; bits[i] {
					break
				}
			}
		}
	})
	result, _ := growth.Fit(samples)
	fmt.Println(result)
	// Output: The cost grows as n. It is 2 n - 1.
}

func mergeSort(items []int, comparisons *growth.Counter) []int {
	if len(items) < 2 {
		return items
	}
	left, right := mergeSort(items[:len(items)/2], comparisons), mergeSort(items[len(items)/2:], comparisons)
	merged := make([]int, 0, len(items))
	for len(left) > 0 && len(right) > 0 {
		if comparisons.Inc(); right[0] < left[0] {
			merged, right = append(merged, right[0]), right[1:]
		} else {
			merged, left = append(merged, left[0]), left[1:]
		}
	}
	return slices.Concat(merged, left, right)
}

func Example_mergeSort() {
	random := rand.New(rand.NewPCG(1, 2))
	samples := growth.Measure(growth.Sizes(10, 20_000), func(n int, comparisons *growth.Counter) {
		mergeSort(random.Perm(n), comparisons)
	})
	result, _ := growth.Fit(samples)
	fmt.Println(result.Class)
	// Output: n log n
}

func Example_nestedLoop() {
	samples := growth.Measure(growth.Sizes(10, 1000), func(n int, steps *growth.Counter) {
		for i := range n {
			for range i {
				steps.Inc()
			}
		}
	})
	// In a test: growth.AssertAtMost(t, samples, growth.NLogN)
	verdict, result, _ := growth.AtMost(samples, growth.NLogN)
	fmt.Printf("%s: %s\n", verdict, result)
	// Output: fail: The cost grows as n^2. It is 0.5 n^2 - 0.5 n.
}

// Selecting the primes to n by Eratosthenes' sieve takes n log log n steps, which is no standard class.
func ExampleCandidate() {
	samples := growth.Measure(growth.Sizes(100, 500_000), func(n int, steps *growth.Counter) {
		composite := make([]bool, n+1)
		for p := 2; p <= n; p++ {
			for multiple := p; !composite[p] && multiple <= n-p; steps.Inc() {
				multiple += p
				composite[multiple] = true
			}
		}
	})
	sieve := growth.Candidate{Class: "n log log n", Func: func(n float64) float64 { return n * math.Log(math.Log(n)) }}
	result, _ := growth.Fit(samples, sieve)
	fmt.Println(result.Class)
	// Output: n log log n
}
