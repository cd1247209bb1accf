package reviewing

import (
	"errors"

	"example.com/git-twoengines/verdict"
)

// NotCovering says why an ACCEPT from the planned review could not cover the work, or returns nil.
func (plan *Plan) NotCovering() error {
	if plan.shortfall != nil && plan.shortfall.Code == verdict.NotCovered {
		return errors.New(plan.shortfall.What)
	}
	return nil
}
