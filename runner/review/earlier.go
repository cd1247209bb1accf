package review

import (
	"slices"

	"example.com/git-twoengines/verdict/answer"
)

func (r *run) parse(text string) (answer.Answer, error) {
	if r.Hearing {
		return answer.ParseHearing(text, r.Open...)
	}
	return answer.Parse(text, r.Open...)
}

// earlier gathers what the reviewers said of earlier findings. Beside an engine that did
// not write the work, the builder's engine cannot call a finding fixed by itself.
func (r *run) earlier() []answer.Earlier {
	independent := slices.ContainsFunc(r.Reviewers, func(reviewer Reviewer) bool { return !reviewer.Wrote })
	var all []answer.Earlier
	for _, exchanges := range r.parts {
		for i, e := range exchanges {
			for _, said := range e.first.answer.Earlier {
				said.Engine = r.Reviewers[i].Name
				if said.Status != answer.Fixed || !r.Reviewers[i].Wrote || !independent {
					all = append(all, said)
				}
			}
		}
	}
	return all
}
