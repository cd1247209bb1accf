package verdict

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// standingReviews lists the reviews of a commit that were not withdrawn.
// Withdrawing one leaves its findings standing.
func (c *Case) standingReviews(commit string) []record.Record {
	return standing(c.records(commit, record.KindReview), func(_, _ record.Record) bool { return true })
}

func (c *Case) allowedEngines(review record.Record) []string {
	allowed := c.Policy.Review.Engines
	return slices.DeleteFunc(slices.Clone(review.Review.Engines), func(engine string) bool {
		return len(allowed) > 0 && !slices.Contains(allowed, engine)
	})
}

// Coverage finds out which commits of a case are accepted. Findings on the
// case's own commit are not its concern: they block by themselves.
type Coverage struct {
	*Case
	known  map[string]accepted
	chains map[string]chain // by its newest commit
	onBase map[string]bool  // nil until containsMergeBase has worked it out
}

// accepted is the chain of reviews from a commit back to the merge base, or why there is none.
type accepted struct {
	commit  string
	reviews []record.Record // of the commit itself
	before  *accepted
	whyNot  *Problem
}

// chain is the reviews from a commit back to the merge base, summed up. The zero chain is of none.
type chain struct {
	reviews   []record.Record
	overruled bool
}

// chainOf keeps the chains of the earlier commits too, as an audit asks for them next.
func (c *Coverage) chainOf(commit string) chain {
	if known, ok := c.chains[commit]; ok {
		return known
	}
	var links []accepted
	var reviews []record.Record
	for link := c.of(commit); link.reviews != nil; link = *link.before {
		links, reviews = append(links, link), append(reviews, link.reviews...)
	}
	var sum chain
	for _, link := range slices.Backward(links) {
		sum.reviews = reviews[len(reviews)-len(sum.reviews)-len(link.reviews):]
		for _, review := range link.reviews {
			sum.overruled = sum.overruled || review.Result != record.Accept
		}
		c.chains[link.commit] = sum
	}
	return sum
}

// Coverage returns the case's reviews.
func (c *Case) Coverage() *Coverage {
	if c.survey != nil {
		return c.survey.coverage
	}
	return newCoverage(c)
}

func newCoverage(c *Case) *Coverage {
	return &Coverage{Case: c, known: map[string]accepted{}, chains: map[string]chain{}}
}

func (c *Coverage) of(commit string) accepted {
	result, ok := c.known[commit]
	if !ok {
		result = c.judge(commit)
		c.known[commit] = result
	}
	return result
}

func (c *Coverage) judge(commit string) accepted {
	next := advice.Review
	whyNot := c.problem(NoReview, next, "no review is recorded")
	if len(c.records(commit, record.KindReview)) > 0 {
		whyNot = c.problem(NoReview, next, "the ACCEPT was withdrawn by a later review that gave no verdict")
	}
	if commit != c.Commit && c.blocked(commit) {
		return accepted{whyNot: whyNot}
	}
	byBase := map[string][]record.Record{}
	for _, review := range c.standingReviews(commit) {
		if flaw := c.flaw(review); flaw != nil {
			whyNot = flaw
		} else {
			byBase[review.Base] = append(byBase[review.Base], review)
		}
	}
	for _, base := range slices.Sorted(maps.Keys(byBase)) {
		whyNot = c.lacksEngine(byBase[base])
		if whyNot != nil {
			continue
		}
		before := c.leadsTo(base, commit)
		whyNot = before.whyNot
		if whyNot == nil {
			return accepted{commit: commit, reviews: byBase[base], before: &before}
		}
	}
	return accepted{whyNot: whyNot}
}

func (c *Coverage) blocked(commit string) bool {
	return trackerOf(c.Case).blocks(c.inRange[commit])
}

// flaw says why a review cannot count, whatever it covers.
func (c *Coverage) flaw(review record.Record) *Problem {
	next := advice.Review
	allowed := c.Policy.Review.Exclude
	if c.Source == OwnPolicy {
		// They came from the local target, which holds the commit by now.
		allowed = c.history.Policy(c.Commit).Review.Exclude
	}
	switch rules := review.Review.ExcludeRulesID(); {
	case !c.trusted(review):
		return c.problem(NoReview, next.Signing(), "the review is not signed by a listed key")
	case review.Review.NothingReviewed && !AllExcluded(c.Case, review.Base, review.Commit):
		return c.problem(NoReview, next, "nothing was reviewed, but the policy does not exclude every changed file")
	case !review.Review.NothingReviewed && len(c.allowedEngines(review)) == 0:
		return c.problem(NoReview, next, "the review is by %s, and the policy takes only %s",
			strings.Join(review.Review.Engines, " and "), strings.Join(c.Policy.Review.Engines, ", "))
	case c.unlandedRules(review):
		return c.problem(NoReview, next, "the review was made under rules that have not landed on %s", c.Target)
	case rules != "" && rules != record.DigestOf(allowed...):
		return c.problem(NoReview, next, "the review left out files under other exclusions than the policy's")
	}
	return nil
}

// unlandedRules reports whether the range itself wrote the reviewer's rules: under
// a waiver that no longer stands, or as the target of a stacked branch (rule 10).
func (c *Coverage) unlandedRules(review record.Record) bool {
	if review.Review.OwnRules {
		return waiverOf(c.standingWaivers(c.records(review.Commit, record.KindWaiver)), record.WaivePolicy) == nil
	}
	if _, stacked := c.inRange[review.Tip]; !stacked || c.Tip == "" {
		return false
	}
	files := slices.Concat(policy.AgentRules(), []string{policy.FileName}, c.Policy.Review.Rules)
	return slices.ContainsFunc(c.history.Changed(c.MergeBase(), review.Tip), func(path string) bool { return slices.Contains(files, path) })
}

// leadsTo reports whether everything before base is accounted for, so that a
// review of base..commit completes the picture (rule 5).
func (c *Coverage) leadsTo(base, commit string) accepted {
	mergeBase := c.MergeBase()
	refuse := func(format string, args ...any) accepted {
		return accepted{whyNot: c.problem(NotCovered, advice.Review, "the review starts at %s, %s", describeBase(base), fmt.Sprintf(format, args...))}
	}
	_, inRange := c.inRange[base]
	switch {
	case base == mergeBase:
		return accepted{}
	case inRange && base != commit && c.reaches(commit, base) && (mergeBase == "" || c.containsMergeBase(base)):
		if before := c.of(base); before.whyNot == nil {
			return before
		}
		return refuse("which has no ACCEPT that counts, so the commits up to there are unreviewed")
	case c.atOrBeforeMergeBase(base):
		landed := map[string]bool{}
		for _, path := range c.history.Changed(base, mergeBase) {
			landed[path] = true
		}
		for _, path := range c.history.Changed(mergeBase, commit) {
			if landed[path] {
				return refuse("and %s has changed both on %s and here since, so it does not show what this commit does to that file", path, c.Target)
			}
		}
		return accepted{}
	}
	return refuse("not where this commit leaves %s (%s)", c.Target, describeBase(mergeBase))
}

// containsMergeBase answers for the whole range at once: a chain of reviews asks at every link.
func (c *Coverage) containsMergeBase(commit string) bool {
	if c.onBase == nil {
		c.onBase = make(map[string]bool, len(c.Commits)+1)
		c.onBase[c.MergeBase()] = true
		for _, next := range slices.Backward(c.Commits) {
			c.onBase[next.ID] = slices.ContainsFunc(next.Parents, func(parent string) bool { return c.onBase[parent] })
		}
	}
	return c.onBase[commit]
}

func describeBase(base string) string {
	if base == "" {
		return "the empty tree"
	}
	return record.Short(base)
}

// NearestAccepted returns the newest commit before the case's own from which
// a review may start; the merge base if no later one is accepted.
func (c *Coverage) NearestAccepted() string {
	for _, commit := range c.Commits {
		if len(c.notes[commit.ID].Records) > 0 && commit.ID != c.Commit && c.leadsTo(commit.ID, c.Commit).whyNot == nil {
			return commit.ID
		}
	}
	return c.MergeBase()
}

// WouldNotCover says why an ACCEPT from base by the review's engines would not be
// enough, even with the reviews that stand, or returns nil.
func (c *Coverage) WouldNotCover(base string, review record.Review) *Problem {
	reviews := only(c.standingReviews(c.Commit), func(r record.Record) bool { return r.Base == base && c.flaw(r) == nil })
	planned := record.Record{Review: &review}
	if lacks := c.lacksEngine(append(reviews, planned)); lacks != nil {
		return lacks
	}
	return c.leadsTo(base, c.Commit).whyNot
}

// Accepts lists the standing reviews of the commit that a new review by the
// given engines takes away from whoever ran them. A review that is one half of
// a pair still waiting for its other half is spared.
func (c *Coverage) Accepts(engines []string) []record.Record {
	reviews := c.standingReviews(c.Commit)
	blocked := c.blocked(c.Commit)
	usable := only(reviews, func(r record.Record) bool { return c.flaw(r) == nil })
	waiting := len(engines) > 0 && len(usable) > 0 && c.lacksEngine(usable) != nil
	return only(reviews, func(r record.Record) bool {
		askedAgain := slices.ContainsFunc(r.Review.Engines, func(engine string) bool { return slices.Contains(engines, engine) })
		return (r.Result == record.Accept || !blocked) && (!waiting || askedAgain)
	})
}
