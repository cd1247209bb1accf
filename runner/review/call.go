package review

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/verdict/answer"
	"example.com/git-twoengines/verdict/display"
)

// question is one call to make.
type question struct {
	step           string // follows the engine's name: " (part 2 of 3)"
	prompt, schema string
	parse          func(string) (answer.Answer, error)
}

// call is a question's outcome. It is zero if the question was never asked.
type call struct {
	label  string
	reply  engine.Reply
	answer answer.Answer
}

func (r *run) ask(ctx context.Context, reviewer Reviewer, q question, c *call) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	c.label = reviewer.Name + q.step
	tell := func(activity string) {
		if r.Progress != nil {
			r.progress.Lock()
			defer r.progress.Unlock()
			r.Progress(c.label + ": " + activity)
		}
	}
	tell("reviewing")
	var err error
	c.reply, err = reviewer.Engine.Ask(ctx, engine.Request{Prompt: q.prompt, Schema: q.schema, Dir: r.Dir, Activity: tell})
	if err != nil && strings.HasPrefix(err.Error(), reviewer.Name+": ") {
		return fmt.Errorf("%w%s", err, q.step)
	} else if err != nil {
		return fmt.Errorf("%s: %w", c.label, err)
	}
	c.answer, err = q.parse(c.reply.Text)
	if c.reply.Unmeasured { // what a CLI measured beats what a model claims
		c.answer.Usage.Model = cmp.Or(c.answer.Usage.Model, c.reply.Usage.Model)
		c.reply.Usage = c.answer.Usage
	}
	if err != nil {
		return fmt.Errorf("%s: %w%s", c.label, err, ownWords(c.reply.Text))
	}
	tell("answered")
	return nil
}

// ownWords quotes the start of an answer that could not be used. The report has it all.
func ownWords(text string) string {
	const most = 2000
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	text = display.Clip(text, most, " [...]")
	return ". It said:\n  " + strings.ReplaceAll(patch.Visible(text), "\n", "\n  ")
}
