package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// copilotEvent is a line of Copilot's JSON output, or of its session's log.
type copilotEvent struct {
	Type string `json:"type"`
	Data struct {
		Model        string     `json:"model"` // assistant.message, which keeps thinking in another field
		Content      string     `json:"content"`
		ToolRequests []struct{} `json:"toolRequests"`

		Delta string `json:"deltaContent"` // assistant.message_delta

		Arguments struct { // tool.execution_start
			Path    string `json:"path"`
			Pattern string `json:"pattern"`
		} `json:"arguments"`

		Message string `json:"message"` // session.error

		Usage struct { // session.usage_record
			Input  int `json:"inputTokens"`
			Cached int `json:"cacheReadTokens"`
			Output int `json:"outputTokens"`
		} `json:"usage"`
	} `json:"data"`
	SessionID string `json:"sessionId"` // result
	ExitCode  *int   `json:"exitCode"`
}

type copilotTranscript struct {
	*callState
	home      string
	wireModel string

	message  string          // the last one, unless it asked for a tool
	streamed strings.Builder // of a message that is not complete yet
	dropped  bool            // a message ran out of tokens, and only what followed it is reported
	failed   bool
	result   *copilotEvent
}

func (t *copilotTranscript) event(line []byte) error {
	var e copilotEvent
	if !decodeEvent(line, &e) {
		return nil
	}
	switch e.Type {
	case "assistant.reasoning":
		t.req.report("thinking", "")
	case "assistant.message_delta":
		t.streamed.WriteString(e.Data.Delta)
	case "assistant.message":
		t.streamed.Reset()
		t.heard(e.Data.Content)
		t.message = strings.TrimSpace(e.Data.Content)
		if len(e.Data.ToolRequests) > 0 {
			t.message = ""
		}
		t.usage.Model = cmp.Or(t.wireModel, e.Data.Model, t.usage.Model)
	case "assistant.turn_end":
		t.heard(t.streamed.String())
		t.dropped = t.dropped || t.streamed.Len() > 0
		t.streamed.Reset()
	case "tool.execution_start":
		t.req.reportTool(e.Data.Arguments.Path, e.Data.Arguments.Pattern)
	case "session.error":
		t.heard(t.streamed.String())
		t.failed, t.trouble = true, e.Data.Message
	case "result":
		t.result = &e
	}
	return nil
}

func (t *copilotTranscript) answer() (string, error) {
	switch {
	case t.result == nil:
		return "", errCut
	case t.failed || t.result.ExitCode == nil || *t.result.ExitCode != 0:
		return "", errFailed
	}
	if err := t.readLog(); err != nil {
		return "", err
	}
	switch {
	case t.dropped:
		return "", errCut
	case t.message == "":
		return "", errEmpty
	}
	return t.message, nil
}

// readLog reads the session's log, which alone tells of tokens and of compaction.
func (t *copilotTranscript) readLog() (err error) {
	log, err := os.ReadFile(filepath.Join(t.home, "session-state", filepath.Base(t.result.SessionID), "events.jsonl"))
	if err != nil {
		return fmt.Errorf("kept no log of its session, so it may have seen only a summary of the change: %w", err)
	}
	for line := range bytes.Lines(log) {
		var e copilotEvent
		decodeEvent(line, &e)
		switch e.Type {
		case "session.usage_record":
			t.usage.InputTokens += e.Data.Usage.Input
			t.usage.CachedTokens += e.Data.Usage.Cached
			t.usage.OutputTokens += e.Data.Usage.Output
		case "session.compaction_start", "session.truncation", "session.context_cleared":
			err = &TooLongError{Compacted: true}
		}
	}
	return err
}
