package pipeline

import (
	"context"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// makeBaselines tests the merge base where the ratchet has no count to start from.
// If that gives no pass, the decision says that nothing was compared.
func makeBaselines(ctx context.Context, g *gate.Gate, plans []suitePlan) error {
	for _, plan := range plans {
		if !plan.suite.Ratchet || plan.departure() != "" {
			continue
		}
		c := verdict.Open(g.History(), g.Question())
		if !c.Runs().WantsBaseline(*plan.record.Run) {
			continue
		}
		base := c.MergeBase()
		g.Console().Notef("test: the ratchet has no count of %s yet, so %s is tested first", c.Target, record.Short(base))
		err := testBase(ctx, g, base, plan)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			g.Console().Notef("warning: %s could not be tested: %v", record.Short(base), err)
		}
	}
	return g.History().Err()
}

func testBase(ctx context.Context, g *gate.Gate, base string, plan suitePlan) error {
	request := g.Request()
	request.Rev, request.Base, request.Isolated = base, "", true
	onBase, err := gate.Open(ctx, g.Console(), request)
	if err != nil {
		return err
	}
	defer onBase.Close()
	_, err = runPlans(ctx, onBase, draftSuites(onBase, []policy.Suite{plan.suite}, plan.options))
	return err
}
