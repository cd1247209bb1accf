package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
)

// Target is the branch that work lands on.
type Target struct {
	Branch   string
	Remote   string // empty if the repository has none
	Local    string // the commit of the local branch, if there is one
	Tracking string // the commit of its remote-tracking branch, if there is one
}

// Tip is the landed tip, or "" if the target does not exist yet.
func (t Target) Tip() string { return cmp.Or(t.Tracking, t.Local) }

// Name is how a command names the landed tip.
func (t Target) Name() string {
	if t.Tracking == "" {
		return t.Branch
	}
	return t.Remote + "/" + t.Branch
}

// TargetPatterns lists the values of twoengines.target that stand for many branches, such as release/*.
func TargetPatterns(config git.Config) []string {
	return slices.DeleteFunc(config.All("twoengines.target"), func(value string) bool { return !strings.Contains(value, "*") })
}

// patternTarget returns the branch, or the one it follows, if a target pattern matches that.
func patternTarget(config git.Config, branch string) string {
	for _, name := range []string{branch, upstreamOf(config, branch)} {
		if git.MatchesBranch(TargetPatterns(config), name) {
			return name
		}
	}
	return ""
}

// configuredTarget is the last twoengines.target that names one branch.
func configuredTarget(config git.Config) string {
	for _, value := range slices.Backward(config.All("twoengines.target")) {
		if !strings.Contains(value, "*") {
			return value
		}
	}
	return ""
}

// usualTargets selects the refs that settle the target in most repositories,
// so that they can be read before the configuration is known.
func usualTargets() []string {
	return []string{"refs/heads/main", "refs/heads/master", "refs/remotes/**/HEAD", "refs/remotes/**/main", "refs/remotes/**/master"}
}

// leftOut reports whether the clone fetches only other branches of the
// target's remote, as a single-branch clone does.
func (t Target) leftOut(config git.Config) bool {
	branches := slices.DeleteFunc(config.FetchRefspecs(t.Remote), func(spec git.Refspec) bool {
		return !strings.Contains(string(spec), git.BranchRef(""))
	})
	return len(branches) > 0 && !slices.ContainsFunc(branches, func(spec git.Refspec) bool { return spec.Takes(git.BranchRef(t.Branch)) })
}

// findTarget takes the named branch, else twoengines.target, else the remote's
// default branch, else main, else master. refs holds the usualTargets.
func findTarget(ctx context.Context, repo *git.Repo, refs []git.Ref, named string) (Target, error) {
	config := repo.Config
	describe := func(remote, branch string) Target {
		return Target{
			Branch: branch, Remote: remote,
			Local: git.FindRef(refs, git.BranchRef(branch)).ID, Tracking: git.FindRef(refs, git.TrackingRef(remote, branch)).ID,
		}
	}
	named = cmp.Or(named, configuredTarget(config))
	if named == "" {
		remote := config.RemoteOf("main")
		head := git.FindRef(refs, git.TrackingRef(remote, "HEAD"))
		switch {
		case head.Target != "":
			named = strings.TrimPrefix(head.Target, git.TrackingRef(remote, ""))
		case describe(remote, "main").Tip() == "" && describe(config.RemoteOf("master"), "master").Tip() != "":
			named = "master"
		default:
			named = "main"
		}
	}
	branch := strings.TrimPrefix(named, git.BranchRef(""))
	remote := config.RemoteOf(branch)
	// "origin/main" means main, as that remote has it.
	if first, rest, ok := strings.Cut(named, "/"); ok && slices.Contains(config.Remotes(), first) {
		remote, branch = first, rest
	}
	if err := git.ValidateBranch(branch); err != nil {
		return Target{}, err
	}
	if branch != "main" && branch != "master" {
		var err error
		if refs, err = repo.Refs(ctx, git.BranchRef(branch), git.TrackingRef(cmp.Or(remote, "origin"), branch)); err != nil {
			return Target{}, err
		}
	}
	return describe(remote, branch), nil
}

// UsualTarget is the target when no flag names one.
func UsualTarget(ctx context.Context, repo *git.Repo) (Target, error) {
	return NamedTarget(ctx, repo, "")
}

// NamedTarget reads a target as it is now; "" names the usual one.
func NamedTarget(ctx context.Context, repo *git.Repo, name string) (Target, error) {
	refs, err := repo.Refs(ctx, usualTargets()...)
	if err != nil {
		return Target{}, err
	}
	return findTarget(ctx, repo, refs, name)
}
