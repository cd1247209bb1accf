package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// RunTestsTo runs only the checks and tests, and writes their records to a file. With
// RunTestsFrom it lets CI keep the commit's code and the keys on different machines.
func RunTestsTo(ctx context.Context, g *gate.Gate, opts Options, file string) (Result, error) {
	opts.SkipReview = true
	run, err := Run(ctx, g, opts)
	var lines strings.Builder
	for _, job := range run.Jobs {
		lines.WriteString(job.Line() + "\n")
	}
	return run, errors.Join(err, os.WriteFile(file, []byte(lines.String()), 0o666))
}

// RunTestsFrom records the results in a file as this user's own, then has the commit
// reviewed if they are all that it needs. It runs no command of the commit or the policy.
func RunTestsFrom(ctx context.Context, g *gate.Gate, opts Options, file string) (Result, error) {
	results, err := readResults(file, g.Commit())
	if err != nil {
		return Result{}, hint.Errorf("--tests-from: %w", err).
			Next("Give the file that git twoengines run --tests-to wrote for %s", record.Short(g.Commit()))
	}
	jobs, err := adopt(ctx, g, results)
	if err != nil {
		return Result{}, err
	}
	d, err := verdict.Decide(g.History(), g.Question())
	if err != nil {
		return Result{}, err
	}
	adopted := Result{Jobs: []Job{}}
	(&steps{opts: opts, result: &adopted}).finish(jobs)
	opts.SkipChecks, opts.SkipTests = true, true
	opts.SkipReview = d.NeedsChange() || d.Has(verdict.NoTests, verdict.NoCheck)
	run, err := Run(ctx, g, opts)
	run.Jobs = adopted.Jobs
	return run, err
}

// readResults takes nothing but results on this commit: its tests could have written the file.
func readResults(file, commit string) ([]record.Record, error) {
	opened, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	text, err := io.ReadAll(io.LimitReader(opened, git.MaxObject+1))
	if err != nil {
		return nil, err
	}
	if len(text) > git.MaxObject {
		return nil, fmt.Errorf("%s is above the limit of %d MiB", file, git.MaxObject>>20)
	}
	var results []record.Record
	for line := range record.Lines(string(text)) {
		r, err := record.Parse(line)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s has a line that cannot be read: %w", file, err)
		case r.Run == nil || r.Result == record.Withdrawn || r.Wordless:
			return nil, fmt.Errorf("%s has a %s %s, which is no result of a test or check", file, r.Kind, r.Result)
		case r.Commit != commit:
			return nil, fmt.Errorf("%s has a result on another commit, %s", file, record.Short(r.Commit))
		}
		results = append(results, r)
	}
	return results, nil
}

func adopt(ctx context.Context, g *gate.Gate, results []record.Record) ([]Job, error) {
	c, err := g.Case()
	if err != nil || len(results) == 0 || c.Landed() {
		return nil, err
	}
	if err := g.Recorder().CanSign(); err != nil {
		return nil, err
	}
	records := make([]record.Record, len(results))
	for i, r := range results {
		records[i] = record.Record{Kind: r.Kind, Result: r.Result, Run: r.Run, Base: r.Base}
		// It replaces only what that run saw, and only what such a run may replace.
		unseen := func(id string) bool { return !slices.Contains(r.Replaces, id) }
		records[i].Replaces = slices.DeleteFunc(c.Runs().Replaced(r), unseen)
	}
	stored, err := g.Recorder().Record(ctx, records...)
	if err != nil {
		return nil, err
	}
	jobs := make([]Job, len(stored))
	for i, r := range stored {
		jobs[i].Record = r
	}
	return jobs, g.Reload(ctx)
}
