package git

import (
	"slices"
	"strings"
)

// MatchesBranch reports whether one of the names or patterns selects the branch.
// As in a refspec, a pattern has one *, which also matches slashes.
func MatchesBranch(patterns []string, branch string) bool {
	return branch != "" && slices.ContainsFunc(patterns, func(pattern string) bool {
		return Refspec(BranchRef(strings.TrimPrefix(pattern, BranchRef("")))).Takes(BranchRef(branch))
	})
}
