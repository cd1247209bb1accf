package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// codexEvent is a line of the output of codex exec --json.
type codexEvent struct {
	Type    string `json:"type"`
	Message string `json:"message"` // error, which may yet be retried
	Error   struct {
		Message string `json:"message"`
	} `json:"error"` // turn.failed
	Item struct {
		Type    string `json:"type"`
		Text    string `json:"text"`
		Phase   string `json:"phase"`
		Command string `json:"command"`
	} `json:"item"`
	Usage struct {
		Input  int `json:"input_tokens"`
		Cached int `json:"cached_input_tokens"`
		Output int `json:"output_tokens"`
	} `json:"usage"` // turn.completed
}

type codexTranscript struct {
	req       Request
	usage     record.Usage
	message   string // the last one, unless a tool was used after it
	answers   int
	trouble   string
	completed bool
	failed    bool
}

func (t *codexTranscript) event(line []byte) error {
	var e codexEvent
	// Events we do not know may give a field another type; the rest is still filled in.
	_ = json.Unmarshal(line, &e)
	switch e.Type {
	case "item.started", "item.completed":
		t.item(e)
	case "error":
		t.trouble = e.Message
		t.req.report("", e.Message)
	case "turn.failed":
		t.failed, t.trouble = true, cmp.Or(e.Error.Message, t.trouble)
	case "turn.completed":
		t.completed = true
		t.usage.InputTokens, t.usage.CachedTokens, t.usage.OutputTokens = e.Usage.Input, e.Usage.Cached, e.Usage.Output
		if !t.failed {
			t.trouble = ""
		}
	}
	return nil
}

func (t *codexTranscript) item(e codexEvent) {
	switch e.Item.Type {
	case "agent_message":
		if e.Type != "item.completed" {
			return
		}
		t.message, t.completed = strings.TrimSpace(e.Item.Text), false
		switch e.Item.Phase { // not every provider gives one
		case "commentary": // said along the way, though in the schema's shape
			t.message = ""
		case "final_answer":
			t.answers++
		}
	case "reasoning":
		t.req.report("thinking", "")
	case "error", "todo_list": // a warning; a plan, which is closed after the answer
	default:
		// What was said before using a tool is not the conclusion.
		t.message = ""
		if e.Type == "item.started" && e.Item.Command != "" {
			t.req.report("running", withoutShell(e.Item.Command))
		}
	}
}

// withoutShell turns `/bin/bash -lc 'git show'` into `git show`.
func withoutShell(command string) string {
	if _, script, ok := strings.Cut(command, " -lc "); ok {
		return strings.Trim(script, `'"`)
	}
	return command
}

// codexItemLog is the part of Codex that logs each item of the model's output.
// The JSON events leave some tool calls out, such as one the sandbox refused.
const codexItemLog = "codex_core::stream_events_utils"

func endedOnToolCall(stderr string) bool {
	return strings.LastIndex(stderr, codexItemLog+": ToolCall") > strings.LastIndex(stderr, `item_type="message"`)
}

func (t *codexTranscript) complaint(stderr string) string {
	said := slices.DeleteFunc(strings.Split(stderr, "\n"), func(line string) bool {
		return strings.Contains(line, codexItemLog)
	})
	return cmp.Or(t.trouble, strings.Join(said, "\n"))
}

func (t *codexTranscript) answer(stderr string) (string, error) {
	switch {
	case t.failed:
		return "", errors.New("failed")
	case !t.completed:
		return "", errCut
	case t.answers > 1:
		return "", errTwice
	case t.message == "" || endedOnToolCall(stderr):
		return "", errEmpty
	case t.req.Schema != "" && !strings.HasPrefix(t.message, "{") && !strings.HasPrefix(t.message, "```"):
		return "", proseError(t.message) // Codex passes the schema on but never checks the answer
	}
	return t.message, nil
}
