package review

import (
	"context"
	"fmt"
	"strings"

	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/verdict/answer"
)

// question is one call to make.
type question struct {
	label          string // "codex, part 2 of 3"
	prompt, schema string
	parse          func(string) (answer.Answer, error)
}

// call is a question's outcome. It is zero if the question was never asked.
type call struct {
	label  string
	reply  engine.Reply
	answer answer.Answer
}

func (r *run) ask(ctx context.Context, e engine.Engine, q question, c *call) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	tell := func(activity string) {
		if r.Progress != nil {
			r.progress.Lock()
			defer r.progress.Unlock()
			r.Progress(q.label + ": " + activity)
		}
	}
	tell("reviewing")
	var err error
	c.label = q.label
	c.reply, err = e.Ask(ctx, engine.Request{Prompt: q.prompt, Schema: q.schema, Dir: r.Dir, Activity: tell})
	if err != nil {
		return fmt.Errorf("%s: %w", q.label, err)
	}
	if c.answer, err = q.parse(c.reply.Text); err != nil {
		return fmt.Errorf("%s: %w%s", q.label, err, ownWords(c.reply.Text))
	}
	tell("answered")
	return nil
}

// ownWords quotes the start of an answer that could not be used. The report has it all.
func ownWords(text string) string {
	const most = 2000
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + " [...]"
	}
	return ". It said:\n  " + strings.ReplaceAll(patch.Visible(text), "\n", "\n  ")
}
