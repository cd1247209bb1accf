package reviewing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/material"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/runner/review"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/answer"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Hear puts the builder's replies to the engines that raised those findings, and records what they say.
// It returns nil if no reply needs a call of its own. Afterwards the gate has read the new evidence.
func Hear(ctx context.Context, g *gate.Gate, opts Options) (*Result, error) {
	c, err := g.Case()
	if err != nil || c.RangeProblem() != nil || c.PolicyProblem() != nil {
		return nil, err // the review says what is wrong
	}
	if !slices.ContainsFunc(c.Findings(), verdict.Standing.NeedsHearing) {
		return nil, g.History().Err()
	}
	memory, err := Remember(ctx, g, c)
	if err != nil {
		return nil, err
	}
	engines, requests, err := hearings(ctx, g, c, opts, memory)
	if err != nil || len(requests) == 0 {
		return nil, err
	}
	if err := errors.Join(g.Recorder().CanSign(), g.Recorder().Ready(ctx)); err != nil {
		return nil, err
	}
	w, err := workspace.ForReading(ctx, g.Repo(), c.Commit)
	if err != nil {
		return nil, err
	}
	defer w.Release()

	began := time.Now()
	answered, heard, askErr := askEach(ctx, g, requests, w.Dir)
	if len(heard) == 0 && len(answered.Findings) == 0 {
		return nil, askErr
	}
	// An answer is paid for, and must not be asked for again, even if the other engine failed.
	ctx = context.WithoutCancel(ctx)
	if err := w.Verify(ctx); err != nil {
		return nil, errors.Join(err, askErr)
	}
	result := &Result{
		Verdict: record.Accept, Scope: "the builder's replies", Commit: c.Commit, Base: c.MergeBase(), Hearing: true,
		Round:   settle(g, memory, answered, verdict.Said{Engines: heard, Hearing: true}),
		Details: record.Review{Engines: engines, Took: time.Since(began), Usage: answered.Usage},
	}
	if result.Blocking() > 0 {
		result.Verdict = record.ChangesRequired
	}
	extra := record.Round{Outcome: record.RoundHearing, Engines: engines, Took: result.Details.Took, Usage: answered.Usage}
	if err := storeExtra(ctx, g, memory, result.Round, extra); err != nil {
		return nil, &gate.Unrecorded{Result: *result, Err: err}
	}
	return result, errors.Join(askErr, g.Reload(ctx))
}

// hearings makes a request for each engine that has replies to answer. No other engine may stand in for it.
func hearings(
	ctx context.Context, g *gate.Gate, c *verdict.Case, opts Options, memory verdict.Memory,
) ([]string, []review.Request, error) {
	byEngine := map[string][]verdict.Standing{}
	var engines []string
	for _, f := range memory.Findings {
		if f.NeedsHearing() {
			for _, name := range f.Awaited() {
				byEngine[name], engines = append(byEngine[name], f), append(engines, name)
			}
		}
	}
	engines = settings.Set(engines)
	reader, err := material.Open(ctx, g.Repo(), c.Policy.Review)
	if err != nil {
		return nil, nil, err
	}
	defer reader.Close()
	whole, err := reader.Range(ctx, c.MergeBase(), c.Commit)
	if err != nil {
		return nil, nil, err
	}
	in, err := readRules(g, c, Options{})
	if err != nil {
		return nil, nil, err
	}
	in.Instructions, in.Scope = prompt.HearingInstructions, "the commits "+display.Span(c.MergeBase(), c.Commit)
	in.Messages = whole.Messages
	var requests []review.Request
	for _, name := range engines {
		findings := byEngine[name]
		if !settings.IsEngine(g.Repo().Config, name) {
			return nil, nil, hint.Errorf("only %s can answer the reply, and it is not set up here", name).
				Next("Set git config twoengines.engine.%s.command. "+changeOrWaive, name, findings[0].Key)
		}
		own := opts
		if opts.Reviewer != "" && !slices.Contains(settings.Names(opts.Reviewer), name) {
			own.Model = "" // it was named for another engine
		}
		config, err := engineConfig(g, name, own)
		if err != nil {
			return nil, nil, err
		}
		reviewer, err := newReviewer(config)
		if err != nil {
			return nil, nil, err
		}
		request := review.Request{Reviewers: []review.Reviewer{reviewer}, Open: openKeys(findings), Hearing: true}
		in.Patch, in.Earlier = filesOf(whole.Patch, findings), earlierOf(findings)
		in.MaxBytes = request.Reviewers[0].PromptBytes
		if request.Prompts, err = prompt.Build(in); err != nil {
			return nil, nil, err
		}
		requests = append(requests, request)
	}
	return engines, requests, g.History().Err()
}

// filesOf narrows the diff to the findings' files, if each of them is in it.
func filesOf(diff patch.Patch, findings []verdict.Standing) patch.Patch {
	named := map[string]bool{}
	for _, f := range findings {
		named[f.File] = true
		if !slices.ContainsFunc(diff.Files, func(file patch.File) bool { return file.Path == f.File }) {
			return diff
		}
	}
	files := slices.DeleteFunc(slices.Clone(diff.Files), func(file patch.File) bool { return !named[file.Path] })
	return patch.Patch{Files: files}
}

// askEach runs the hearings side by side, and joins the answers of the engines that gave one.
func askEach(ctx context.Context, g *gate.Gate, requests []review.Request, dir string) (review.Result, []string, error) {
	for _, request := range requests {
		g.Console().Notef("hearing: %s to answer the reply to %s", request.Reviewers[0].Name, strings.Join(request.Open, ", "))
	}
	step := g.Console().Start("hearing", "waiting for the answer")
	defer step.Done()
	results, errs := make([]review.Result, len(requests)), make([]error, len(requests))
	var group errgroup.Group
	for i, request := range requests {
		request.Dir = dir
		group.Go(func() error {
			results[i], errs[i] = review.Run(ctx, request)
			return nil
		})
	}
	_ = group.Wait() // errs has them all
	var all review.Result
	var heard []string
	for i, result := range results {
		all.Findings, all.Usage = answer.Combine(all.Findings, result.Findings), append(all.Usage, result.Usage...)
		if errs[i] != nil {
			errs[i] = fmt.Errorf("no answer to the reply, which still waits: %w", errs[i])
			continue
		}
		all.Earlier, heard = append(all.Earlier, result.Earlier...), append(heard, requests[i].Reviewers[0].Name)
	}
	return all, heard, errors.Join(errs...)
}
