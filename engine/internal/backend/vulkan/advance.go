package vulkan

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulpscope/ulpscope/engine/internal/backend"
	"github.com/ulpscope/ulpscope/engine/internal/vk"
)

const (
	// iterationBudget is for all the loops of one submit. Lavapipe 22 silently cuts loops
	// short after 65,535 iterations, and a GPU that is busy for seconds may be reset.
	iterationBudget = 1 << 15
	// serialChains is how many chains may each use the whole budget on a device
	// that runs them in turn. It keeps submits short, as none can be interrupted.
	serialChains = 4
)

// budget says how much one submit may do.
type budget struct {
	// rounds counts those of the loops of a step.
	rounds int
	// cost is the most that a driver may count for a step: it may charge for entering and leaving each loop.
	cost int
	// window is the most rounds of a step in one submit, and limit the most iterations.
	window, limit int
}

func newBudget(p *plan, limit int) budget {
	b, overhead := budget{limit: limit}, 2
	for _, phase := range p.phases {
		if phase.loops() {
			b.rounds, overhead = b.rounds+phase.rounds, overhead+2
		}
	}
	b.cost, b.window = b.rounds+overhead, max(1, limit-overhead)
	return b
}

// sliced reports whether one step takes several submits.
func (b budget) sliced() bool { return b.rounds > b.window }

// span is the numbers from first up to end.
type span struct{ first, end int }

func (s span) length() int { return max(0, s.end-s.first) }

func (r *runner) Advance(ctx context.Context, requests []backend.Request) error {
	if err := r.admit(requests); err != nil {
		return err
	}
	for batch := range slices.Chunk(requests, r.width) {
		if err := r.advance(ctx, batch); err != nil {
			return fmt.Errorf("running the model on %s: %w", r.device.Name, err)
		}
	}
	return nil
}

// admit refuses what would reach outside the mailboxes, or into ones that are gone.
func (r *runner) admit(requests []backend.Request) error {
	if err := r.device.Err(); err != nil {
		return err
	}
	if len(requests) > r.chains {
		return fmt.Errorf("the backend was opened for %d chains, not %d", r.chains, len(requests))
	}
	for i := range requests {
		if steps := len(requests[i].To); steps < 1 || steps > backend.MaxSteps {
			return fmt.Errorf("a request is for 1 to %d steps, not %d", backend.MaxSteps, steps)
		}
	}
	return nil
}

func (r *runner) box(chain int) []float64 { return r.mail[chain*r.mailbox.words():] }

// advance carries out requests that fit in the buffers together.
func (r *runner) advance(ctx context.Context, requests []backend.Request) error {
	longest := 0
	for i := range requests {
		r.mailbox.post(r.box(i), &requests[i])
		longest = max(longest, len(requests[i].To))
	}
	limit := r.budget.limit
	if r.device.Kind == vk.CPU {
		limit = min(limit, limit*serialChains/len(requests))
	}
	stride := max(1, limit/r.budget.cost)
	for step := 0; step < longest; step += stride {
		for round := 0; round == 0 || round < r.budget.rounds; round += r.budget.window {
			if err := r.submit(ctx, requests, span{step, step + stride}, span{round, min(round+r.budget.window, r.budget.rounds)}); err != nil {
				return err
			}
		}
	}
	for i := range requests {
		r.mailbox.collect(r.box(i), &requests[i])
	}
	return nil
}

// submit runs some rounds of some steps, and checks that all were run.
func (r *runner) submit(ctx context.Context, requests []backend.Request, steps, rounds span) error {
	stepsOf := func(chain int) span { return span{steps.first, min(steps.end, len(requests[chain].To))} }
	for i := range requests {
		box := r.box(i)
		box[fieldFirstStep], box[fieldEndStep] = float64(steps.first), float64(stepsOf(i).end)
		box[fieldFirstRound], box[fieldEndRound] = float64(rounds.first), float64(rounds.end)
		box[fieldIterations] = -1
	}
	if err := r.pipeline.Run(ctx, len(requests)); err != nil {
		return err
	}
	for i := range requests {
		if got, want := r.box(i)[fieldIterations], stepsOf(i).length()*(1+rounds.length()); got != float64(want) {
			return fmt.Errorf("the driver cut the shader's loops short, at %.0f iterations of %d; use another device or the backend cpu", max(0, got), want)
		}
	}
	return nil
}
