package demo

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// The cluster is in units where gravity's constant and the total mass are 1.
const (
	stars     = 16
	mass      = 1.0 / stars
	softening = 0.1
	timeStep  = 1.0 / 128
	steps     = 4000
	logEvery  = 10
)

type vector [3]float64

// Products are converted before they are added, which keeps a compiler from
// fusing the two and so gives the same bits on every processor.

func (v vector) plus(scale float64, w vector) vector {
	return vector{v[0] + float64(scale*w[0]), v[1] + float64(scale*w[1]), v[2] + float64(scale*w[2])}
}

func (v vector) squared() float64 {
	return float64(v[0]*v[0]) + float64(v[1]*v[1]) + float64(v[2]*v[2])
}

// cluster is an N-body system, moved by the leapfrog method.
type cluster struct {
	position, velocity [stars]vector
	// reversed sums the forces from the last star to the first.
	reversed bool
}

func newCluster(reversed bool) *cluster {
	c := &cluster{reversed: reversed}
	random := rand.New(rand.NewPCG(754, 1985))
	for i := range stars {
		for axis := range 3 {
			c.position[i][axis] = float64(random.Float64()) - 0.5
			c.velocity[i][axis] = float64(random.Float64()) - 0.5
		}
	}
	return c
}

func (c *cluster) separation(i, j int) (towardJ vector, distance float64) {
	towardJ = c.position[j].plus(-1, c.position[i])
	return towardJ, math.Sqrt(towardJ.squared() + softening*softening)
}

func (c *cluster) step() {
	c.drift()
	for i := range stars {
		var acceleration vector
		for j := range stars {
			if c.reversed {
				j = stars - 1 - j
			}
			toward, distance := c.separation(i, j)
			acceleration = acceleration.plus(mass/(distance*distance*distance), toward)
		}
		c.velocity[i] = c.velocity[i].plus(timeStep, acceleration)
	}
	c.drift()
}

func (c *cluster) drift() {
	for i := range stars {
		c.position[i] = c.position[i].plus(timeStep/2, c.velocity[i])
	}
}

func (c *cluster) energies() (kinetic, potential float64) {
	for i := range stars {
		kinetic += float64(mass / 2 * c.velocity[i].squared())
		for j := range i {
			_, distance := c.separation(i, j)
			potential -= mass * mass / distance
		}
	}
	return kinetic, potential
}

// clusterLog runs the simulation and returns what it prints.
func clusterLog(reversed bool) []byte {
	c := newCluster(reversed)
	log := fmt.Appendf(nil, "Star cluster: %d stars, softening %g, time step %g\n\n", stars, softening, timeStep)
	log = fmt.Appendf(log, "%4s %14s %14s %14s %14s\n", "Step", "Kinetic", "Potential", "Energy", "Star1_x")
	for step := 0; step <= steps; step++ {
		if step%logEvery == 0 {
			kinetic, potential := c.energies()
			log = fmt.Appendf(log, "%4d %14.11f %14.11f %14.11f %14.11f\n", step, kinetic, potential, kinetic+potential, c.position[0][0])
		}
		c.step()
	}
	return log
}
