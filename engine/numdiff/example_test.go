package numdiff_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/numdiff"
)

func Example() {
	request, err := numdiff.NewRequest("testdata/a.log", "testdata/b.log", numdiff.Options{Tolerance: numdiff.Tolerance{Rel: "1e-6"}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := numdiff.Run(context.Background(), request, engine.Env{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict)
	fmt.Println(result.Headline)
	// Output:
	// pass
	// 1 of 4 numbers differs, by 1 in the last printed digit. That is within rel 1e-6, by a factor of 33.
}
