package audit

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/fix"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/land"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
)

// Status is where the checked-out branch stands.
type Status struct {
	Branch   string           `json:"branch"` // empty when HEAD is detached
	Ahead    int              `json:"ahead"`  // commits that the landed tip lacks
	Decision verdict.Decision `json:"decision"`
	Remote   string           `json:"remote"` // empty if there is none
	// Unshared counts the records on the branch's commits that Remote lacked when it was last seen.
	Unshared int    `json:"unshared"`
	Next     string `json:"next"` // empty when nothing is left to do
	// NeedsInit says that nobody has switched sharing on or off in this clone.
	NeedsInit bool `json:"-"`
	// HooksMissing says that sharing is on, but its hooks are not where git looks in this work tree.
	HooksMissing bool `json:"-"`
	// Background lists the runs going on in this clone, and this commit's last one if it died.
	Background []BackgroundRun `json:"background"`
	// Queue lists the branches that wait to land in this clone.
	Queue []land.Queued `json:"queue"`
}

// BackgroundRun is a run that was started with --detach.
type BackgroundRun struct {
	Commit  string    `json:"commit"`
	Started time.Time `json:"started"`
	State   string    `json:"state"`
	Log     string    `json:"log"`
}

// ReadStatus says where the gate's commit stands and what to do next.
func ReadStatus(ctx context.Context, g *gate.Gate) (Status, error) {
	d, err := g.Check(ctx)
	if err != nil {
		return Status{}, err
	}
	if d.Behind != nil && land.WasRefused(g.Repo().CommonDir, d.Commit) {
		d.Behind.Next = advice.RebaseByHand.On(g.Question().Subject)
	}
	kept, err := fix.Kept(g)
	if err != nil {
		return Status{}, err
	}
	if kept != "" {
		d.Notices = append(d.Notices, "fix has commits for this branch; to take them: git merge --no-overwrite-ignore "+kept)
	}
	s := Status{Branch: g.Repo().Head.Branch, Decision: d, Queue: land.Queue(g.Repo().CommonDir)}
	if !d.Landed {
		s.Ahead = len(d.Covers)
	}
	if name := g.Repo().Config.RemoteOf(s.Branch); name != "" {
		s.Remote, s.NeedsInit = remote.Shown(name), g.Repo().Config.Get(setup.ShareKey) == ""
		if s.HooksMissing, err = setup.HooksMissing(ctx, g.Repo()); err != nil {
			return s, err
		}
		if s.Unshared, err = unshared(ctx, g.Repo(), name, d); err != nil {
			return s, err
		}
	}
	s.Next = next(g, d)
	if d.Landed && s.Unshared > 0 && g.Target().Tracking != "" {
		s.Next = "git twoengines sync"
	}
	if slices.ContainsFunc(s.Queue, func(q land.Queued) bool { return q.Commit == d.Commit }) {
		s.Next = "nothing; it is in the queue"
	}
	return s, errors.Join(addBackground(&s, g.Repo().CommonDir), g.History().Err())
}

func addBackground(s *Status, commonDir string) error {
	runs, err := background.List(commonDir)
	s.Background = []BackgroundRun{}
	newest := true
	for _, run := range runs {
		own := run.Commit == s.Decision.Commit
		if run.State == background.Running || own && newest && run.State == background.Died && !s.Decision.Mergeable {
			s.Background = append(s.Background, BackgroundRun{Commit: run.Commit, Started: run.Started, State: string(run.State), Log: run.Log})
		}
		newest = newest && !own
		if own && run.State == background.Running {
			s.Next = "git twoengines wait"
		}
	}
	return err
}

func unshared(ctx context.Context, repo *git.Repo, name string, d verdict.Decision) (int, error) {
	r, err := remote.Open(ctx, repo, name)
	if err != nil {
		return 0, err
	}
	commits := []string{d.Commit}
	for _, commit := range d.Covers {
		commits = append(commits, commit.ID)
	}
	return r.Unshared(ctx, commits...)
}

func next(g *gate.Gate, d verdict.Decision) string {
	command := g.Question().Command
	target := g.Target()
	if g.Repo().InRebase() {
		return string(advice.FinishRebase)
	}
	// What stands in the way of every run comes first, then what no run can mend.
	for _, pressing := range []func(verdict.Code) bool{
		func(c verdict.Code) bool { return c == verdict.Dirty },
		func(c verdict.Code) bool { return c == verdict.BadRange || c == verdict.BadPolicy },
		verdict.Code.NeedsChange,
	} {
		for _, problem := range d.Problems {
			if (!d.Landed || d.FailedSinceMerge) && pressing(problem.Code) {
				return problem.Next.String()
			}
		}
	}
	switch {
	case d.Landed && g.Repo().Head.Branch == target.Branch && target.Tracking == "":
		return "git switch -c <branch>, commit there, then: " + command("run")
	case d.Landed:
		return "commit your work, then: " + command("run")
	case d.Behind != nil:
		return d.Behind.Next.String()
	case len(d.Problems) == 1:
		return d.Problems[0].Next.String()
	case !d.Mergeable:
		return command("run") + testCommandHint(g)
	case target.Local != d.Commit && target.Tracking != "":
		return command("land")
	case target.Local != d.Commit:
		return command("merge --ff-only")
	case target.Remote != "":
		return "git push " + display.ShellWord(target.Remote) + " " + display.ShellWord(target.Branch)
	}
	return ""
}

func testCommandHint(g *gate.Gate) string {
	c := verdict.Open(g.History(), g.Question())
	if pass, _ := c.Runs().Passed(verdict.Tests()); pass == nil && !c.Policy.NamesTests() && len(c.Runs().Suites()) > 0 && g.Repo().Config.Get("twoengines.command") == "" {
		return " --command '<your test command>'"
	}
	return ""
}
