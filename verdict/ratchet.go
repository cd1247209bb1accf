package verdict

import (
	"fmt"
	"slices"

	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// How many commits the search for a baseline looks at.
const (
	ratchetReach = 1000
	noticeReach  = 3 // a merge and its parents
)

// baseline is the count of an earlier pass.
type baseline struct {
	commit string
	tests  int
}

// countFell says so if the pass ran fewer tests than the last passes up to the merge base did.
func (c Runs) countFell(suite policy.Suite, pass record.Record) string {
	reach := noticeReach
	switch {
	case c.MergeBase() == "":
		return ""
	case c.past && pass.InFirstFormat(): // the first release looked no further
		reach = 1
	case suite.Ratchet:
		reach = ratchetReach
	}
	before := findBaseline(c.history, c.MergeBase(), *pass.Run, reach)
	if pass.Run.Tests >= before.tests {
		return ""
	}
	count := "the test count"
	if suite.Name != "" {
		count += " of " + suite.Name
	}
	return fmt.Sprintf("%s fell from %d on %s to %d", count, before.tests, record.Short(before.commit), pass.Run.Tests)
}

// WantsBaseline reports whether the ratchet has no count for the run, and a test of the merge base may give one.
func (c Runs) WantsBaseline(run record.Run) bool {
	base := c.MergeBase()
	if c.Source != LandedPolicy || !c.lacksBaseline(run) {
		return false
	}
	return !slices.ContainsFunc(c.history.Notes(base)[base].Records, func(r record.Record) bool {
		return r.Kind == record.KindTest && r.Run.CommandID() == run.CommandID() && r.Run.CountREID() == run.CountREID()
	})
}

// lacksBaseline is for a range that has yet to land on something.
func (c Runs) lacksBaseline(run record.Run) bool {
	return c.followsWork() && c.MergeBase() != "" && findBaseline(c.history, c.MergeBase(), run, ratchetReach).tests == 0
}

// findBaseline takes the highest count among the nearest passes of the same command.
func findBaseline(h History, from string, run record.Run, reach int) baseline {
	var highest baseline
	queue, queued := []string{from}, map[string]bool{}
	for i := 0; i < min(len(queue), reach); i++ {
		commit := queue[i]
		tests, found := highestCount(h.Notes(commit)[commit], run)
		if !found {
			tests, found = highestCount(noteBeforeSquash(h, commit), run)
		}
		if tests > highest.tests {
			highest = baseline{commit, tests}
		}
		if found {
			continue
		}
		for _, parent := range behind(h, h.Commit(commit), run.Name) {
			if !queued[parent] {
				queued[parent] = true
				queue = append(queue, parent)
			}
		}
	}
	return highest
}

// highestCount takes withdrawn passes too: taking one away must not lower the bar.
func highestCount(note record.Note, run record.Run) (tests int, found bool) {
	for _, r := range note.Records {
		if r.Kind == record.KindTest && r.Result == record.Pass &&
			r.Run.CommandID() == run.CommandID() && r.Run.CountREID() == run.CountREID() {
			tests, found = max(tests, r.Run.Tests), true
		}
	}
	return tests, found
}

// behind lists where to look next from a commit with no pass: a merge that a
// forge made, or a commit under the ratchet that did not need the suite.
func behind(h History, commit Commit, suite string) []string {
	rules, _ := h.Policy(commit.ID).Suite(suite)
	if len(commit.Parents) < 2 && !rules.Ratchet {
		return nil
	}
	var parents []string
	for _, parent := range commit.Parents {
		if !h.IsAncestor(parent, parent) { // a shallow clone lacks it
			continue
		}
		if h.Commit(parent).Tree == commit.Tree {
			return []string{parent}
		}
		parents = append(parents, parent)
	}
	return parents
}
