package gate

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/display"
)

// AskRemotes takes in what teammates have recorded, if this clone shares evidence,
// and reloads the gate. A remote that does not answer gets a warning, not a refusal.
func AskRemotes(ctx context.Context, g *Gate) error {
	const timeout = time.Minute
	on, err := g.repo.Config.Bool(remote.ShareKey, false)
	if err != nil {
		return err
	}
	if !on {
		return g.Reload(ctx)
	}
	for _, name := range remotesOf(g) {
		_, err := remote.Fetch(ctx, g.repo, name, timeout)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			g.console.Notef("warning: could not ask %s for new evidence, so going on with what this clone has (%s)",
				display.Line(name), display.Line(cause))
		}
	}
	return g.Reload(ctx)
}

// remotesOf lists the remote of the target, and that of the commit's branch if init has set it up.
// A remote that was only added, such as a stranger's fork, has no say.
func remotesOf(g *Gate) []string {
	config := g.repo.Config
	followed := config.Get("branch." + strings.TrimPrefix(g.ref, git.BranchRef("")) + ".remote")
	return slices.DeleteFunc(config.Remotes(), func(name string) bool {
		ofBranch := name == followed || strings.HasPrefix(g.ref, git.TrackingRef(name, ""))
		return name != g.target.Remote && (!ofBranch || !remote.FetchesEvidence(config, name))
	})
}
