package main

import (
	"fmt"

	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/panes"
)

// analyses is the one table of what the program can run and show. The diff
// takes any two inputs, so it is the last to be asked.
func analyses() []panes.Analysis {
	return []panes.Analysis{
		floatAnalysis(),
		auditAnalysis(),
		devicesAnalysis(),
		testfloatAnalysis(),
		sampleAnalysis(),
		probeAnalysis(),
		verifyAnalysis(),
		summaryAnalysis(),
		nanLogAnalysis(),
		nanDiffAnalysis(),
		nanRunAnalysis(),
		nanFuzzAnalysis(),
		parityAnalysis(),
		trajectoryAnalysis(),
		growthAnalysis(),
		foldersAnalysis(),
		arraysAnalysis(),
		diffAnalysis(),
	}
}

func analysisFor(request finding.Request) (panes.Analysis, error) {
	for _, analysis := range analyses() {
		if analysis.Kind == request.Kind {
			return analysis, nil
		}
	}
	return panes.Analysis{}, fmt.Errorf("this ulpscope has no analysis called %q", request.Kind)
}
