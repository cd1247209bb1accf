package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// span lists the commits of the range that a review covers, and perhaps a few more where they merge.
func span(c *Case, review record.Record) []string {
	var commits []string
	seen := set{review.Base: true}
	for todo := []string{review.Commit}; len(todo) > 0; {
		id := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if inRange(c, id) && !seen[id] {
			seen[id] = true
			commits, todo = append(commits, id), append(todo, c.inRange[id].Parents...)
		}
	}
	return commits
}

// buildersOf lists who built what a review covers. A review names them itself, but it cannot
// leave out one that a hook, a trailer or another review names, before or after it.
func buildersOf(c *Case, review record.Record) []string {
	builders := slices.Clone(review.Review.Builders)
	if namesEveryBuilder(c, review) {
		return builders
	}
	commits := span(c, review)
	covered := setOf(commits)
	// In format 1 --builder overrode the rest, and such evidence keeps its meaning.
	binds := func(r record.Record) bool { return !review.FirstFormat() || !r.FirstFormat() }
	for _, id := range commits {
		for _, built := range only(c.records(id, record.KindBuilt), binds) {
			builders = append(builders, built.Builder)
		}
		for _, other := range only(c.records(id, record.KindReview), binds) {
			// Of the several builders of a longer range, none need have built this part.
			if other.Base == review.Base || covered[other.Base] || len(other.Review.Builders) == 1 {
				builders = append(builders, other.Review.Builders...)
			}
		}
	}
	if !review.FirstFormat() && c.followsWork() {
		for _, message := range c.history.Messages(commits...) {
			builders = append(builders, message.Engines...)
		}
	}
	return builders
}
