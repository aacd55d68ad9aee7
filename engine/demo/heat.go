package demo

import "github.com/ulpscope/ulpscope/engine/nan/track"

// rod is the temperatures along a rod whose ends are held at 0 and 100 degrees.
type rod []track.F32

func f32(x float64) track.F32 { return track.New[float32](x) }

// refineMesh solves on finer and finer meshes with one time step. The explicit method
// is stable while rate is at most 1/2, and the last mesh takes it past that.
func refineMesh() (solutions []rod) {
	const timeStep = 0.005
	for _, cells := range []int{4, 8, 16} {
		solutions = append(solutions, solveHeat(cells, f32(timeStep*float64(cells*cells))))
	}
	return solutions
}

// solveHeat steps until the temperatures stop changing.
func solveHeat(cells int, rate track.F32) rod {
	now := make(rod, cells+1)
	now[cells] = f32(100)
	for {
		next := now.diffuse(rate)
		if converged(now, next) {
			return next
		}
		now = next
	}
}

func (u rod) diffuse(rate track.F32) rod {
	next := append(rod(nil), u...)
	for i := 1; i < len(u)-1; i++ {
		next[i] = u[i].Add(rate.Mul(u.curvature(i)))
	}
	return next
}

func (u rod) curvature(i int) track.F32 {
	return u[i-1].Sub(u[i].Add(u[i])).Add(u[i+1])
}

// converged has the bug: no NaN is greater than the tolerance.
func converged(now, next rod) bool {
	for i := range now {
		if next[i].Sub(now[i]).Abs().Greater(f32(1e-3)) {
			return false
		}
	}
	return true
}
