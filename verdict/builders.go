package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// RecordedBuilders lists the engines that the agent hooks saw make a commit.
func (c *Case) RecordedBuilders(commit string) []string {
	if _, inRange := c.inRange[commit]; !inRange {
		return nil
	}
	var builders []string
	for _, r := range only(c.records(commit, record.KindBuilt), c.trusted) {
		builders = append(builders, r.Builder)
	}
	return builders
}

// Independent reports whether engine did not write everything: only then can
// its review count for something.
func Independent(engine string, builders []string) bool {
	return !slices.Contains(builders, engine) || slices.ContainsFunc(builders, func(builder string) bool {
		return builder != engine && builder != record.Human && builder != record.UnknownBuilder
	})
}
