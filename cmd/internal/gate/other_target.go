package gate

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/display"
)

// otherTargetNotices warns against rebasing onto the usual target what seems to be meant for a release branch.
func otherTargetNotices(g *Gate) []string {
	branch := strings.TrimPrefix(g.ref, git.BranchRef(""))
	if g.question.Into != "" {
		return nil
	}
	for _, name := range []string{branch, upstreamOf(g.repo.Config, branch)} {
		if name != g.target.Branch && strings.HasPrefix(name, "release") {
			const notice = "this is judged for %s; if it is for %s, add --into %s"
			return []string{fmt.Sprintf(notice, g.target.Branch, name, display.ShellWord(name))}
		}
	}
	return nil
}

func upstreamOf(config git.Config, branch string) string {
	return strings.TrimPrefix(config.Get("branch."+branch+".merge"), git.BranchRef(""))
}
