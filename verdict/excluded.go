package verdict

import "slices"

// AllExcluded reports whether the policy's review.exclude leaves a reviewer no
// file of base..commit to read. A file that only some commit on the way has counts too.
func AllExcluded(c *Case, base, commit string) bool {
	if len(c.Policy.Review.Exclude) == 0 {
		return false
	}
	excluded := c.Policy.Review.Exclude.Matcher()
	changed := c.history.Changed(base, commit)
	if len(changed) == 0 || slices.ContainsFunc(changed, func(path string) bool { return !excluded(path) }) {
		return false
	}
	for _, step := range c.history.Range(base, commit).Commits {
		parents := step.Parents
		if len(parents) == 0 {
			parents = []string{""}
		}
		// A merge changes the files that differ from all its parents.
		differs := map[string]int{}
		for _, parent := range parents {
			for _, path := range c.history.Changed(parent, step.ID) {
				differs[path]++
				if differs[path] == len(parents) && !excluded(path) {
					return false
				}
			}
		}
	}
	return true
}
