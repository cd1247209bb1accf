package reviewing

import (
	"errors"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict"
)

// Futile says why an ACCEPT from the planned review could not count, or returns nil.
func (plan *Plan) Futile(g *gate.Gate) error {
	if plan.shortfall != nil && plan.shortfall.Code == verdict.NotCovered {
		return errors.New(plan.shortfall.What)
	}
	return g.Recorder().Unlisted()
}
