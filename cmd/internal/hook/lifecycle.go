package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/loop"
)

// begin opens a session, or one that is resumed or compacted, with what it must know.
func (c *call) begin(ctx context.Context, p *place) error {
	remembered, err := p.store.Memories()
	var accepted []string
	for _, m := range remembered {
		if m.State == session.Accepted {
			accepted = append(accepted, "- "+display.Line(m.Text))
		}
	}
	if len(accepted) > 0 {
		c.tell("The person asked that sessions in this repository remember:\n" + strings.Join(accepted, "\n"))
	}
	if _, bad := loop.ParseMode(p.Setting); bad != nil {
		err = errors.Join(err, fmt.Errorf("git config %s: %w", modeSetting, bad))
	}
	if !p.mode().On() {
		return err
	}
	c.tell(Briefing(p.mode()))
	if c.Source == "compact" { // in the middle of a turn
		return err
	}
	return errors.Join(err, p.update(ctx, func(w *watch) {
		w.Agent = proc.Starter()
		p.idle(w)
	}), p.note(ctx, func(s *session.Session) { s.Ended = time.Time{} }))
}

// idle forgets the commands that were denied or interrupted: no event ends those.
// Nothing before now is taken for the builder's.
func (p *place) idle(w *watch) {
	for _, t := range w.Trees {
		t.Running, t.Earlier, t.Left, t.Late = nil, headSnapshot{}, true, false
	}
	p.mark(w)
}

// choose sets the mode for this session alone.
func (p *place) choose(ctx context.Context, mode loop.Mode) error {
	wasOn := p.mode().On()
	if err := p.update(ctx, func(w *watch) {
		w.Chosen = mode
		if !wasOn || !mode.On() {
			p.idle(w)
		}
	}); err != nil {
		return err
	}
	return p.note(ctx, func(*session.Session) {})
}

// newTurn takes in an ordinary prompt.
func (c *call) newTurn(ctx context.Context, p *place) error {
	if p.Agent == 0 && !p.mode().On() || c.Subagent != "" {
		return nil
	}
	if err := p.update(ctx, p.idle); err != nil || !p.mode().On() {
		return err
	}
	return errors.Join(p.note(ctx, func(s *session.Session) { s.Ask(c.Prompt) }), reviewPlan(ctx, c, p, approvedInCodex(c)))
}

// end leaves the summary to a detached process: the CLIs wait about a second.
func (c *call) end(ctx context.Context, p *place) error {
	if p.Agent == 0 {
		return nil
	}
	due := false
	if err := errors.Join(p.update(ctx, p.idle), p.note(ctx, func(s *session.Session) {
		s.Ended, due = time.Now(), s.SummaryDue()
	})); err != nil {
		return err
	}
	config, err := p.ReadConfig(ctx)
	if err != nil {
		return err
	}
	wanted, err := config.Bool("twoengines.summary", true)
	if err != nil || !wanted || !due {
		return err
	}
	// The agent may remove its work tree as it ends.
	return background.Detach(ctx, p.CommonDir, nil, "session", "summarise", "--", p.id)
}
