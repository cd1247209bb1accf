package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// checkCommits runs the built-in checks on the range's messages and files.
func checkCommits(ctx context.Context, g *gate.Gate, c *verdict.Case, r record.Record) (Job, error) {
	began, rules := time.Now(), c.Policy.Commits
	messages, err := g.Repo().Messages(ctx, git.Between(c.Commit, c.Tip)...)
	if err != nil {
		return Job{}, err
	}
	var faults []string
	for _, message := range messages {
		for _, fault := range rules.MessageFaults(message.Text, message.Merge) {
			faults = append(faults, record.Short(message.Commit)+": "+fault)
		}
	}
	if rules.MaxFileLines > 0 {
		long, err := longFiles(ctx, g, c)
		if err != nil {
			return Job{}, err
		}
		faults = append(faults, long...)
	}
	r.Result, r.Base, r.Run.Took = record.Pass, c.MergeBase(), time.Since(began)
	if len(faults) > 0 {
		r.Result, r.Run.Why = record.Fail, display.Clip(faults[0], maxWhy, " [cut]")
	}
	return Job{Record: r, Tail: strings.Join(faults[min(1, len(faults)):], "\n")}, nil
}

// longFiles names the changed text files above the limit. What the policy
// excludes from review, such as a lock file, is not judged.
func longFiles(ctx context.Context, g *gate.Gate, c *verdict.Case) ([]string, error) {
	paths, err := g.Repo().Changed(ctx, c.MergeBase(), c.Commit)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = c.Commit + ":" + path
	}
	blobs, err := g.Repo().Lookup(names...)
	if err != nil {
		return nil, err
	}
	limit, excluded := c.Policy.Commits.MaxFileLines, c.Policy.Review.Exclude.Matcher()
	var faults []string
	for i, blob := range blobs {
		// Lookup gives nothing for a deleted file and for a lost object alike.
		if blob.ID == "" && !excluded(paths[i]) {
			if _, _, err := g.Repo().ReadFile(c.Commit, paths[i]); err != nil {
				return nil, err
			}
		}
		if blob.Kind != "blob" || blob.Size <= int64(limit) || excluded(paths[i]) {
			continue
		}
		var count lineCount
		if err := g.Repo().CopyBlob(ctx, &count, blob); err != nil {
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

const maxWhy = 500
