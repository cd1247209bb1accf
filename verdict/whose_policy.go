package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// choosePolicy is rule 10 of docs/design.md.
func choosePolicy(c *Case) (policy.File, PolicySource) {
	h := c.history
	landed := h.Policy(c.Tip)
	file, source := landed, LandedPolicy
	switch {
	case c.waiverOf(record.WaivePolicy) != nil:
		file, source = h.Policy(c.Commit), WaivedPolicy
	case landed.Found:
	// A local target that already holds the commit would let it set its own rules.
	case c.Local != c.Tip && h.Policy(c.Local).Found && !h.IsAncestor(c.Commit, c.Local):
		file, source = withFirstJobs(h, h.Policy(c.Local), h.Range(c.Tip, c.Local).Commits), LocalPolicy
	default:
		file, source = h.Policy(c.Commit), OwnPolicy
		// What landed under the first release was judged by its own file alone.
		if !c.past || !slices.ContainsFunc(c.records(c.Commit, record.KindTest), record.Record.InFirstFormat) {
			file = withFirstJobs(h, file, notable(c))
		}
		file.Review = policy.Review{}
		if !file.Found {
			source = NoPolicy
		}
	}
	file.Signing = landed.Signing
	return file, source
}

// withFirstJobs gives file the tests and checks of the oldest of the commits
// that has any. Until a policy has landed, that one binds the commits after it.
func withFirstJobs(h History, file policy.File, commits []Commit) policy.File {
	for _, commit := range commits { // children first
		first := h.Policy(commit.ID)
		if first.Err == nil && first.NamesJobs() {
			file.Found = true
			file.Test, file.Suites, file.Checks, file.Commits = first.Test, first.Suites, first.Checks, first.Commits
		}
	}
	return file
}
