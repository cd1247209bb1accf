package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/verdict/record"
)

// answerTool is the tool through which Claude gives an answer that has a schema.
const answerTool = "StructuredOutput"

const tooManyRequests = 429

// claudeEvent is a line of Claude Code's stream-json output.
type claudeEvent struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"` // of a result: "success" even after an API error

	Model string   `json:"model"` // system/init
	Tools []string `json:"tools"`

	ErrorStatus int    `json:"error_status"` // system/api_retry
	Status      string `json:"status"`       // system/status

	RateLimit struct { // rate_limit_event
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`

	Message struct { // assistant, user
		Content []claudeBlock `json:"content"`
	} `json:"message"`

	IsError          *bool               `json:"is_error"` // result
	APIErrorStatus   int                 `json:"api_error_status"`
	Errors           []string            `json:"errors"`
	Result           string              `json:"result"`
	StructuredOutput json.RawMessage     `json:"structured_output"`
	CostUSD          float64             `json:"total_cost_usd"`
	ModelUsage       map[string]struct { // "usage" lacks the last request of a run that hit its budget
		Input      int `json:"inputTokens"`
		CacheRead  int `json:"cacheReadInputTokens"`
		CacheWrite int `json:"cacheCreationInputTokens"`
		Output     int `json:"outputTokens"`
	} `json:"modelUsage"`
}

type claudeBlock struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	ID    string `json:"id"`
	Name  string `json:"name"`
	Input struct {
		FilePath string `json:"file_path"`
		Pattern  string `json:"pattern"`
	} `json:"input"`

	ToolUseID string `json:"tool_use_id"` // tool_result
	IsError   bool   `json:"is_error"`
}

type claudeTranscript struct {
	*callState
	confined bool     // the init line listed only tools that read
	prose    string   // the last thing said outside the answer tool
	offered  []string // ids of the calls of the answer tool
	answers  int      // how many of those fitted the schema
	result   *claudeEvent
}

func (t *claudeTranscript) event(line []byte) error {
	var e claudeEvent
	// Events we do not know may give a field another type; the rest is still filled in.
	err := json.Unmarshal(line, &e)
	switch {
	case e.Type == "system" && e.Subtype == "init":
		if err != nil {
			return fmt.Errorf("printed a list of tools that cannot be read: %w", err)
		}
		return t.start(e)
	case e.Type == "system" && e.Subtype == "api_retry":
		t.trouble = "no answer from the API"
		if e.ErrorStatus != 0 {
			t.trouble = fmt.Sprintf("HTTP %d", e.ErrorStatus)
		}
		t.req.report("retrying:", t.trouble)
	case e.Type == "system" && (e.Status == "compacting" || e.Subtype == "compact_boundary"):
		return &TooLongError{Compacted: true}
	case e.Type == "rate_limit_event" && e.RateLimit.Status == "rejected" && e.RateLimit.ResetsAt > 0:
		t.resets = time.Unix(e.RateLimit.ResetsAt, 0)
	case e.Type == "assistant" || e.Type == "user":
		t.trouble = ""
		for _, block := range e.Message.Content {
			t.block(e.Type, block)
		}
	case e.Type == "result":
		t.finish(e)
	}
	return nil
}

func (t *claudeTranscript) start(e claudeEvent) error {
	t.usage.Model = cmp.Or(e.Model, t.usage.Model)
	allowed := append(strings.Split(claudeTools, ","), answerTool)
	for _, tool := range e.Tools {
		if !slices.Contains(allowed, tool) {
			return fmt.Errorf("stopped, because it started with the tool %s although only %s were allowed "+
				"(check for a wrapper script or managed settings that add tools)", tool, claudeTools)
		}
	}
	t.confined = e.Tools != nil
	return nil
}

func (t *claudeTranscript) block(speaker string, b claudeBlock) {
	switch {
	case speaker == "user":
		if !b.IsError && slices.Contains(t.offered, b.ToolUseID) {
			t.answers++
		}
	case b.Name == answerTool:
		t.offered, t.final = append(t.offered, b.ID), true
	case b.Type == "text" && strings.TrimSpace(b.Text) != "":
		t.prose = b.Text
		t.heard(b.Text)
	case b.Type == "thinking":
		t.req.report("thinking", "")
	default:
		t.req.reportTool(b.Input.FilePath, b.Input.Pattern)
	}
}

func (t *claudeTranscript) finish(e claudeEvent) {
	t.result = &e
	t.usage = record.Usage{Engine: t.usage.Engine, Model: t.usage.Model, Calls: 1, CostUSD: e.CostUSD}
	for _, used := range e.ModelUsage {
		t.usage.InputTokens += used.Input + used.CacheRead + used.CacheWrite
		t.usage.CachedTokens += used.CacheRead
		t.usage.OutputTokens += used.Output
	}
	t.trouble = ""
	t.final = t.final || e.Subtype == "error_max_budget_usd"
	if e.APIErrorStatus != tooManyRequests {
		t.resets = time.Time{} // paid extra usage took over
	}
	if e.failed() {
		t.trouble = cmp.Or(strings.TrimSpace(e.Result+"\n"+strings.Join(e.Errors, "\n")), e.Subtype)
		if e.APIErrorStatus != 0 {
			t.trouble += fmt.Sprintf(" (HTTP %d)", e.APIErrorStatus)
		}
	}
}

func (e *claudeEvent) failed() bool { return e.IsError == nil || *e.IsError }

func (t *claudeTranscript) answer() (string, error) {
	switch {
	case t.result == nil:
		return "", errCut
	case t.result.failed():
		return "", errFailed
	case t.answers > 1:
		return "", errTwice
	case !t.confined:
		return "", errors.New("did not list its tools, so it may have had more than read access")
	}
	structured, text := string(t.result.StructuredOutput), strings.TrimSpace(t.result.Result)
	switch {
	case structured != "" && structured != "null":
		return structured, nil
	case t.req.Schema == "" && text != "":
		return text, nil
	case text != "" || t.prose != "":
		return "", proseError(cmp.Or(text, t.prose))
	}
	return "", errEmpty
}
