package land

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/verdict/hint"
)

// maxRaces is how often the target may move under a batch before it gives up.
const maxRaces = 5

// errTargetMoved means that somebody else got in first.
var errTargetMoved = errors.New("the target moved on")

// batch is the tickets that are being served together.
type batch struct {
	route
	gate    *gate.Gate
	tickets []*ticket
	tip     string // the landed tip
	base    string // what the stack stands on

	testedBase string
}

// serve ends every branch of the tickets. If it is interrupted, it leaves them for the next to take over.
func serve(ctx context.Context, g *gate.Gate, tickets []*ticket) error {
	if len(tickets) == 0 {
		return nil
	}
	b := &batch{route: tickets[0].Route, gate: g, tickets: tickets}
	err := b.landAll(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		for _, e := range b.pending() {
			e.fail(err)
		}
	}
	return b.save()
}

func (b *batch) landAll(ctx context.Context) error {
	for races := 0; len(b.pending()) > 0; {
		err := b.landStack(ctx)
		if errors.Is(err, errTargetMoved) {
			races++
			if races == maxRaces {
				return hint.Errorf("%s moved on %d times while this was tested", b.Target, races).
					Next("Run git twoengines land again; on a target this busy, use your forge's merge queue")
			}
			b.gate.Console().Notef("land: %s moved on, so the stack is built again", b.Target)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// landStack makes one attempt. It lands a stack, or leaves out one branch that is at fault.
func (b *batch) landStack(ctx context.Context) error {
	if err := b.mark(b.pending(), Stacking); err != nil {
		return err
	}
	if err := b.findBase(ctx); err != nil {
		return err
	}
	stack, err := buildStack(ctx, b.gate.Repo(), b.base, b.pending())
	if err != nil || len(stack) == 0 {
		return err
	}
	if err := errors.Join(b.mark(b.pending(), Waiting), b.mark(stack.entries(), Gating)); err != nil {
		return err
	}
	top := b.run(ctx, stack, pipeline.Options{})
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(top.err, errTargetMoved):
		return top.err
	case top.err != nil || !top.Decision.Mergeable:
		return b.leaveOutFault(ctx, stack, top)
	case b.anyAbandoned(stack):
		return nil // whoever stopped their call does not want it landed
	}
	if err := b.mark(stack.entries(), Publishing); err != nil {
		return err
	}
	return b.publish(ctx, stack)
}

// pending lists the branches that still wait, in the order they came.
func (b *batch) pending() (entries []*entry) {
	for _, t := range b.tickets {
		if !t.abandoned() {
			entries = append(entries, t.Entries...)
		}
	}
	return slices.DeleteFunc(entries, (*entry).done)
}

func (b *batch) anyAbandoned(s stack) bool {
	pending := b.pending()
	return slices.ContainsFunc(s, func(l layer) bool { return !slices.Contains(pending, l.entry) })
}

// mark tells the entries' owners how far they are.
func (b *batch) mark(entries []*entry, state State) error {
	for _, e := range entries {
		e.State = state
	}
	return b.save()
}

func (b *batch) save() (err error) {
	for _, t := range b.tickets {
		if !t.abandoned() {
			err = errors.Join(err, t.save())
		}
	}
	return err
}

// outcome is what a run on a stack gave.
type outcome struct {
	pipeline.Result
	err error
}

// run makes the evidence that the top of the stack lacks, but for the steps that opts skips.
func (b *batch) run(ctx context.Context, s stack, opts pipeline.Options) outcome {
	g, err := b.open(ctx, b.gate, s.top())
	if err != nil {
		return outcome{err: err}
	}
	defer g.Close()
	if g.Target().Tip() != b.tip {
		return outcome{err: errTargetMoved}
	}
	if err := restateWaivers(ctx, g, b.base, s[0].entry); err != nil {
		return outcome{err: err}
	}
	opts.Test, opts.Review, opts.SkipRemotes = b.Test, b.Review, true
	var builders []string
	for _, l := range s {
		builders = append(builders, l.entry.Builders...)
		opts.Review.Accepted = append(opts.Review.Accepted, l.entry.Commit)
	}
	opts.Review.Builder = strings.Join(settings.Set(builders), ",")
	result, err := pipeline.Run(ctx, g, opts)
	return outcome{result, err}
}
