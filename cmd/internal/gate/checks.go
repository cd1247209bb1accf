package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/diagnostic"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/report"
)

const checksAtOnce = 8

// runChecks runs the checks side by side and records them together.
func (g *Gate) runChecks(ctx context.Context, c *verdict.Case, checks []policy.Check, w *workspace) ([]report.Job, error) {
	release, err := g.holdWorkTree(ctx, w)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := g.prepare(ctx, w, c.Policy.Test); err != nil {
		return nil, err
	}
	jobs, err := g.executeChecks(ctx, c, checks, w.dir)
	if err != nil {
		return nil, err
	}
	for i := range jobs {
		jobs[i].Run.Isolated = w.private
		jobs[i].Replaces = c.Replaced(jobs[i].Record)
	}
	if err := g.conclude(ctx, w, jobs); err != nil {
		return nil, err
	}
	return jobs, nil
}

func (g *Gate) executeChecks(ctx context.Context, c *verdict.Case, checks []policy.Check, dir string) ([]report.Job, error) {
	jobs := make([]report.Job, len(checks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(checksAtOnce)
	for i, check := range checks {
		r := record.Record{Kind: record.KindCheck, Run: &record.Run{Name: check.Name, Command: check.Command}}
		group.Go(func() (err error) {
			if check.Name == policy.CommitsCheck {
				jobs[i], err = g.checkCommits(ctx, c, r)
				return err
			}
			var summary diagnostic.Summary
			jobs[i], err = g.execute(ctx, r, dir, check.Timeout, &summary)
			for _, file := range summary.Files() {
				jobs[i].Files = append(jobs[i].Files, report.FileTally(file))
			}
			return err
		})
	}
	return jobs, group.Wait()
}

// checkCommits runs the built-in checks on the range's messages and files.
func (g *Gate) checkCommits(ctx context.Context, c *verdict.Case, r record.Record) (report.Job, error) {
	began, rules := time.Now(), c.Policy.Commits
	messages, err := g.Repo.Messages(ctx, git.Between(c.Commit, c.Tip)...)
	if err != nil {
		return report.Job{}, err
	}
	var faults []string
	for _, message := range messages {
		for _, fault := range rules.MessageFaults(message.Text, message.Merge) {
			faults = append(faults, record.Short(message.Commit)+": "+fault)
		}
	}
	if rules.MaxFileLines > 0 {
		long, err := g.longFiles(ctx, c)
		if err != nil {
			return report.Job{}, err
		}
		faults = append(faults, long...)
	}
	r.Result, r.Base, r.Run.Took = record.Pass, c.MergeBase(), time.Since(began)
	if len(faults) > 0 {
		r.Result, r.Run.Why = record.Fail, clip(faults[0], maxTitle)
	}
	return report.Job{Record: r, Tail: strings.Join(faults[min(1, len(faults)):], "\n")}, nil
}

// longFiles names the changed text files above the limit. What the policy
// excludes from review, such as a lock file, is not judged.
func (g *Gate) longFiles(ctx context.Context, c *verdict.Case) ([]string, error) {
	paths, err := g.Repo.Changed(ctx, c.MergeBase(), c.Commit)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = c.Commit + ":" + path
	}
	blobs, err := g.Repo.Lookup(names...)
	if err != nil {
		return nil, err
	}
	limit, excluded := c.Policy.Commits.MaxFileLines, c.Policy.Review.Exclude.Matcher()
	var faults []string
	for i, blob := range blobs {
		if blob.Kind != "blob" || blob.Size <= int64(limit) || excluded(paths[i]) {
			continue
		}
		var count lineCount
		if err := g.Repo.CopyBlob(ctx, &count, blob); err != nil {
			return nil, err
		}
		const binaryShare = 1000 // compressed data has one NUL in 256 bytes
		if count.lines() > limit && int64(count.nuls) <= 1+blob.Size/binaryShare {
			faults = append(faults, fmt.Sprintf("%s has %d lines, above max-file-lines = %d", paths[i], count.lines(), limit))
		}
	}
	return faults, nil
}

type lineCount struct {
	breaks, nuls int
	unfinished   bool
}

func (c *lineCount) Write(p []byte) (int, error) {
	c.breaks += bytes.Count(p, []byte{'\n'})
	c.nuls += bytes.Count(p, []byte{0})
	c.unfinished = !bytes.HasSuffix(p, []byte{'\n'})
	return len(p), nil
}

func (c *lineCount) lines() int {
	if c.unfinished {
		return c.breaks + 1
	}
	return c.breaks
}

// ErrFixed means that fix commands changed files, which the user must commit.
var ErrFixed = errors.New("the fix commands changed files")

// fix runs the checks' fix commands in the user's work tree, one after another.
func (g *Gate) fix(ctx context.Context, checks []policy.Check) error {
	for _, check := range checks {
		if check.Fix == "" {
			continue
		}
		if err := g.chore(ctx, "the fix of "+check.Name, check.Fix, g.Repo.Root, check.Timeout); err != nil {
			return err
		}
	}
	return nil
}

// fixCommit runs the fix commands on a clean work tree, so that git diff shows just their work.
func (g *Gate) fixCommit(ctx context.Context, checks []policy.Check) error {
	if !g.inPlace() {
		return errors.New("--fix rewrites your files, so it needs the commit checked out\nRun it without --isolated or another rev")
	}
	if _, problem := inspect(ctx, g.Repo); problem != nil {
		return problem
	}
	if err := g.fix(ctx, checks); err != nil {
		return err
	}
	after, err := g.Repo.Inspect(ctx)
	if err == nil && len(after.Dirt) > 0 {
		err = fmt.Errorf("%w (%s)\nLook at git diff, commit, and run again", ErrFixed, describeDirt(after.Dirt))
	}
	return err
}
