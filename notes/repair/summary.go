package repair

import (
	"context"
	"maps"
	"slices"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
)

// dropDamagedSummaries removes the summaries for git log if any part of them is damaged, since git fetch
// and git gc fail on such a ref. They are derived, so nothing is lost.
func dropDamagedSummaries(ctx context.Context, repo *git.Repo) (dropped bool, _ error) {
	refs, err := repo.RefsEvenBroken(ctx, notes.SummaryRef)
	if len(refs) == 0 || err != nil {
		return false, err
	}
	if refs[0].ID != "" {
		s := newSurvey(ctx, repo)
		defer s.objects.Close()
		if s.walk([]string{refs[0].ID}).whole || s.err != nil {
			return false, s.err
		}
		if err := repo.SetAside(slices.Collect(maps.Keys(s.damaged))); err != nil {
			return false, err
		}
	}
	return true, repo.DeleteRef(ctx, notes.SummaryRef)
}
