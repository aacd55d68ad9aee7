package main

import (
	"slices"
	"testing"

	"github.com/ulpscope/ulpscope/engine/input"
)

func TestTheDemoHasSixPanes(t *testing.T) {
	inputs := input.NewSet(input.Options{})
	defer closeInputs(inputs)
	requests, err := demoRequests(inputs)
	if err != nil {
		t.Fatal(err)
	}
	var titles []string
	for _, request := range requests {
		analysis, err := analysisFor(request)
		if err != nil || analysis.NewPane == nil {
			t.Errorf("%s has no pane: %v", request.Kind, err)
		}
		titles = append(titles, analysis.Title)
	}
	if want := []string{"Diff", "Vectors", "NaN", "Trajectory", "Verify", "Growth"}; !slices.Equal(titles, want) {
		t.Errorf("the tabs are %q, want %q", titles, want)
	}
}
