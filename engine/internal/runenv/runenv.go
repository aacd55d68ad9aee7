// Package runenv fills in what a caller has left out of an [engine.Env].
package runenv

import (
	"errors"

	"github.com/ulpscope/ulpscope/engine"
	"github.com/ulpscope/ulpscope/engine/finding"
	"github.com/ulpscope/ulpscope/engine/input"
)

// OwnInputs gives env a set of inputs if it has none, and returns what closes that set:
//
//	defer runenv.OwnInputs(&env, request)()
func OwnInputs(env *engine.Env, request finding.Request) (done func()) {
	if env.Inputs != nil {
		return func() {}
	}
	inputs := input.NewSet(input.Options{Dir: request.Dir})
	env.Inputs = inputs
	return func() { _ = inputs.Close() } // they were only read
}

// CheckBrowsing is for a run whose row source reads the inputs again. It comes before [OwnInputs].
func CheckBrowsing(env engine.Env) error {
	if env.Inputs == nil && env.Browse != nil {
		return errors.New("browsing needs a set of inputs that outlives the run")
	}
	return nil
}
