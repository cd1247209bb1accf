package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"

	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/runner/engine"
)

// leftPlanMode reviews the plan that the person approved in Claude Code.
func (c *call) leftPlanMode(ctx context.Context, p *place) error {
	var approved struct{ Plan string }
	_ = json.Unmarshal(c.Response, &approved) // the input has the plan too, as it was before any edit
	return reviewPlan(ctx, c, p, cmp.Or(approved.Plan, c.Input.Plan))
}

// approvedInCodex returns the last plan of Codex's plan mode, if this turn is
// the first outside it. Only the transcript tells of either.
func approvedInCodex(c *call) (plan string) {
	const tail = 4 << 20
	if !engine.PlanInTranscript(c.Engine) {
		return ""
	}
	transcript, err := os.Open(c.Transcript)
	if err != nil {
		return ""
	}
	defer transcript.Close()
	_, _ = transcript.Seek(-tail, io.SeekEnd) // a shorter one is read from its start
	data, _ := io.ReadAll(io.LimitReader(transcript, tail))
	for line := range bytes.Lines(data) {
		var entry struct {
			Payload struct {
				Type string
				Turn string `json:"turn_id"`
				Mode string `json:"collaboration_mode_kind"`
				Item struct{ Type, Text string }
			}
		}
		_ = json.Unmarshal(line, &entry)
		switch e := entry.Payload; {
		case e.Item.Type == "Plan":
			plan = e.Item.Text
		case e.Type != "task_started":
		case e.Turn == c.Turn && e.Mode == "plan", e.Turn != c.Turn && e.Mode != "plan":
			plan = "" // still being planned, or acted on before
		}
	}
	return plan
}

func reviewPlan(ctx context.Context, c *call, p *place, plan string) error {
	if !p.mode().On() || strings.TrimSpace(plan) == "" {
		return nil
	}
	result, noVerdict := advise(ctx, c, p, plan)
	switch {
	case noVerdict != nil:
		c.noVerdict("the plan", noVerdict)
	case len(raised(result)) == 0:
		c.tell("Another engine reviewed the plan and raised nothing.")
	default:
		c.tell("Another engine reviewed the plan." + describe(result) +
			"\n\nThis does not block you. Revise the plan where it is right, and tell the person what you changed and where you disagree.")
	}
	entry := reviewed(session.Plan, result, noVerdict)
	entry.Subject = strings.TrimLeft(firstLine(plan), "# ")
	return p.add(ctx, entry)
}

func advise(ctx context.Context, c *call, p *place, plan string) (pipeline.Standing, error) {
	g, err := c.open(ctx, p.WorktreePaths, "")
	if err != nil {
		return pipeline.Standing{}, err
	}
	defer g.Close()
	opts := c.Review
	opts.Builder = c.Engine
	review, err := reviewing.Advise(ctx, g, opts, reviewing.Scope{Plan: plan})
	result := pipeline.Standing{Review: &review}
	for _, f := range review.Findings {
		if f.Blocks {
			result.Open = append(result.Open, f.Finding)
		}
	}
	return result, err
}
