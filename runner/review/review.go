// Package review gets a verdict on a set of prompts from one engine, or from
// two that check each other.
package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict/answer"
	"example.com/git-twoengines/verdict/record"
)

// partsAtOnce keeps a large review under providers' rate limits.
const partsAtOnce = 3

// Reviewer is an engine and its relation to the work.
type Reviewer struct {
	Name   string
	Engine engine.Engine
	Wrote  bool // it wrote some of the range
	// PromptBytes is the largest prompt that suits its model; zero if that is not known.
	PromptBytes int
}

// Request is one review to run.
type Request struct {
	Prompts   prompt.Set
	Reviewers []Reviewer   // one or two
	Open      []string     // the ids of the open findings that the prompts show
	Hearing   bool         // the prompts ask about nothing but the builder's replies to those
	Dir       string       // the checkout that the engines may read
	Progress  func(string) // may be nil; never called twice at once
}

// Result is what the reviewers found. Changes are required if any finding blocks.
type Result struct {
	Summary  string
	Findings []record.Finding
	Earlier  []answer.Earlier // what each reviewer said of earlier findings
	Usage    []record.Usage   // one for each reviewer that was called
	Report   string           // Markdown
}

// Calls returns the least and the most engine calls that req can take.
func Calls(req Request) (least, most int) {
	least = len(req.Prompts) * len(req.Reviewers)
	return least, least * len(req.Reviewers)
}

// Run asks every reviewer about every part. If any call fails, the rest are
// cancelled and there is no verdict; the Result then still has the usage, the
// answers so far and their blocking findings, so that a failure is no re-roll.
func Run(ctx context.Context, req Request) (Result, error) {
	if len(req.Prompts) == 0 || len(req.Reviewers) < 1 || len(req.Reviewers) > 2 {
		return Result{}, errors.New("a review takes at least one prompt and one or two reviewers")
	}
	r := run{Request: req}
	pieces := make([][][]exchange, len(req.Prompts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(partsAtOnce)
	for i, part := range req.Prompts {
		group.Go(func() (err error) { pieces[i], err = r.reviewInPieces(ctx, part); return err })
	}
	err := group.Wait()
	r.parts = slices.Concat(pieces...)

	result := Result{Summary: r.summary(), Findings: r.findings(), Earlier: r.earlier(), Usage: r.usage()}
	if err != nil {
		result.Findings = slices.DeleteFunc(result.Findings, func(f record.Finding) bool { return !f.Blocks })
	}
	result.Report = r.report(result, err)
	return result, err
}

type run struct {
	Request
	parts    [][]exchange // by part, then by reviewer
	progress sync.Mutex
}

// exchange is what one reviewer said about one part.
type exchange struct{ first, cross call }

func (r *run) reviewPart(ctx context.Context, part prompt.Part, exchanges []exchange) error {
	text := part.Text()
	err := r.eachReviewer(ctx, func(ctx context.Context, i int) error {
		q := question{step(part), text, answer.Schema, r.parse}
		return r.ask(ctx, r.Reviewers[i], q, &exchanges[i].first)
	})
	if err != nil || len(r.Reviewers) == 1 {
		return err
	}
	return r.eachReviewer(ctx, func(ctx context.Context, i int) error {
		own, others := exchanges[i].first.answer.Findings, exchanges[1-i].first.answer.Findings
		if len(others) == 0 {
			return nil // it would be shown nothing that it has not seen
		}
		text, err := part.CrossCheck(own, others)
		if err != nil {
			return err
		}
		q := question{step(part) + " (cross-check)", text, answer.CrossCheckSchema, func(text string) (answer.Answer, error) {
			cross, err := answer.ParseCrossCheck(text, len(own), len(others))
			if err == nil && r.Reviewers[1-i].Wrote && !r.Reviewers[i].Wrote {
				err = cross.Decides(others)
			}
			return cross, err
		}}
		return r.ask(ctx, r.Reviewers[i], q, &exchanges[i].cross)
	})
}

func (r *run) eachReviewer(ctx context.Context, do func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for i := range r.Reviewers {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

func step(part prompt.Part) string {
	if part.Place() == "" {
		return ""
	}
	return " (" + part.Place() + ")"
}

func (r *run) findings() []record.Finding {
	lists := make([][]record.Finding, len(r.parts))
	for part, exchanges := range r.parts {
		opinion := func(i int) answer.Opinion {
			return answer.Opinion{
				Engine: r.Reviewers[i].Name, Wrote: r.Reviewers[i].Wrote,
				First: exchanges[i].first.answer, Cross: exchanges[i].cross.answer,
			}
		}
		if len(exchanges) == 1 {
			lists[part] = answer.Alone(opinion(0))
		} else {
			lists[part] = answer.Merge(opinion(0), opinion(1))
		}
	}
	return answer.Combine(lists...)
}

// summary puts the answers that ask for changes first, since views show its start.
func (r *run) summary() string {
	var blocking, clean, seen []string
	for _, exchanges := range r.parts {
		for _, e := range exchanges {
			text := e.first.answer.Summary
			if text == "" || slices.Contains(seen, text) {
				continue
			}
			seen = append(seen, text)
			if len(r.parts) > 1 || len(exchanges) > 1 {
				text = e.first.label + ": " + text
			}
			if answer.Blocks(e.first.answer.Findings) {
				blocking = append(blocking, text)
			} else {
				clean = append(clean, text)
			}
		}
	}
	return strings.Join(append(blocking, clean...), "\n")
}

func (r *run) usage() []record.Usage {
	var all []record.Usage
	for i, reviewer := range r.Reviewers {
		for _, exchanges := range r.parts {
			for _, c := range []call{exchanges[i].first, exchanges[i].cross} {
				if c.label == "" {
					continue
				}
				spent := c.reply.Usage
				spent.Engine, spent.Calls = reviewer.Name, 1
				all = record.AddUsage(all, spent)
				total := &all[len(all)-1]
				total.Model = cmp.Or(total.Model, spent.Model)
			}
		}
	}
	return all
}
