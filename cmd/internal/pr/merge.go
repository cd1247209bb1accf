package pr

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

func (s *submission) merge(ctx context.Context) error {
	commit := s.Decision.Commit
	// gh can fail after GitHub has merged, and succeed by only queueing, so GitHub is asked either way.
	mergeErr := s.base.merge(ctx, s.Number, s.opts.Method, commit)
	pull, err := s.base.get(ctx, s.Number)
	switch {
	case err != nil:
		err = fmt.Errorf("whether pull request #%d was merged is not known, and no tree was verified: %w", s.Number, err)
		return errors.Join(err, mergeErr)
	case pull.Merged:
		s.MergeCommit = pull.MergeCommit
		return s.verify(ctx)
	case pull.Head.Commit != commit:
		return hint.Errorf("not merged: the head of pull request #%d is %s, and the checked commit is %s",
			s.Number, record.Short(pull.Head.Commit), record.Short(commit)).Next("Run: %s", s.catchUpCommand())
	case mergeErr != nil:
		return fmt.Errorf("not merged: %w", mergeErr)
	}
	return hint.Errorf("pull request #%d is waiting to be merged, so no tree was verified", s.Number).
		Next("Once it has merged, run git fetch and git twoengines audit")
}

// verify goes by the commit that git fetched, not by what the API says of it.
func (s *submission) verify(ctx context.Context) error {
	h, target := s.gate.History(), s.gate.Target().Branch
	tip, err := s.fetchTarget(ctx)
	if err == nil && !h.IsAncestor(s.MergeCommit, tip) {
		err = cmp.Or(h.Err(), fmt.Errorf("%s does not contain %s", target, record.Short(s.MergeCommit)))
	}
	if err != nil {
		return hint.Errorf("pull request #%d was merged, but its tree was NOT verified: %w", s.Number, err).
			Next("Run git fetch and git twoengines audit")
	}
	s.Verified = h.Commit(s.MergeCommit).Tree == h.Commit(s.Decision.Commit).Tree
	s.SquashCounts = h.Policy(tip).Audit.Squash
	if err := h.Err(); err != nil || s.Verified {
		s.Verified = err == nil
		return err
	}
	merged, late := record.Short(s.MergeCommit), s.gate.Question().AsLate(s.MergeCommit, s.Decision.Tip)
	return hint.Errorf("THE MERGED TREE IS NOT THE TESTED TREE: %s now holds %s, which nobody tested", target, merged).
		Next("See the difference with git diff %s %s, then test and review it: %s",
			record.Short(s.Decision.Commit), merged, late.Command("run"))
}
