package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// geminiEvent is a line of Gemini CLI's stream-json output, which leaves thoughts out.
type geminiEvent struct {
	Type    string `json:"type"`
	Role    string `json:"role"` // message
	Content string `json:"content"`

	Tool       string `json:"tool_name"` // tool_use
	Parameters struct {
		FilePath string `json:"file_path"`
		Pattern  string `json:"pattern"`
	} `json:"parameters"`

	Message string `json:"message"` // error

	Status string `json:"status"` // result
	Error  struct {
		Message string `json:"message"`
	} `json:"error"`
	Stats struct {
		Input  int `json:"input_tokens"`
		Cached int `json:"cached"`
		Output int `json:"output_tokens"`
		Models map[string]struct {
			Output int `json:"output_tokens"`
		} `json:"models"`
	} `json:"stats"`
}

type geminiTranscript struct {
	*callState
	text    strings.Builder // since the last use of a tool
	stopped bool            // the CLI ended the model's turn, as it does in a loop
	status  string
}

func (t *geminiTranscript) event(line []byte) error {
	var e geminiEvent
	if !decodeEvent(line, &e) {
		return nil
	}
	switch {
	case e.Type == "message" && e.Role == "assistant":
		t.text.WriteString(e.Content)
		said := t.text.String()
		t.heard(said[max(0, len(said)-len(e.Content)-32):]) // a verdict can span two pieces
	case e.Type == "tool_use":
		t.text.Reset() // what was said before using a tool is not the conclusion
		t.req.reportTool(e.Parameters.FilePath, e.Parameters.Pattern)
	case e.Type == "error":
		t.stopped, t.trouble = true, e.Message
	case e.Type == "result":
		t.finish(e)
	}
	return nil
}

func (t *geminiTranscript) finish(e geminiEvent) {
	t.status, t.trouble = e.Status, cmp.Or(e.Error.Message, t.trouble)
	t.usage.InputTokens, t.usage.CachedTokens, t.usage.OutputTokens = e.Stats.Input, e.Stats.Cached, e.Stats.Output
	most := 0 // a router model is listed too, but says little
	for _, model := range slices.Sorted(maps.Keys(e.Stats.Models)) {
		output := e.Stats.Models[model].Output
		if output > most {
			t.usage.Model, most = model, output
		}
	}
}

func (t *geminiTranscript) answer() (string, error) {
	text := strings.TrimSpace(t.text.String())
	switch {
	case t.status == "":
		return "", errCut
	case t.status != "success" || t.stopped:
		return "", errFailed
	case text == "":
		// It reports an empty answer as an error, but a full window by silence alone.
		return "", &TooLongError{}
	}
	return text, nil
}
