//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// answerTool is the tool through which Claude gives a structured answer.
const answerTool = "StructuredOutput"

// stream writes the server-sent events of one reply. Every reply reports 100
// input tokens, 40 of them cached, and 7 output tokens.
type stream struct {
	w     http.ResponseWriter
	id    int
	model string
}

func (s stream) send(event, fields string, args ...any) {
	s.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(s.w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event, fmt.Sprintf(fields, args...))
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

// writeError writes a body that both APIs' clients understand.
func writeError(w http.ResponseWriter, status int, message string) {
	kind := "invalid_request_error"
	switch status {
	case http.StatusUnauthorized:
		kind = "authentication_error"
	case http.StatusTooManyRequests:
		kind = "rate_limit_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"type":"error","error":{"type":%q,"message":%s}}`, kind, quoted(message))
}

func playAnthropic(s stream, r reply) {
	if r.kind == "overflow" {
		writeError(s.w, http.StatusBadRequest, "prompt is too long: 2000000 tokens > 200000 maximum")
		return
	}
	s.send("message_start", `,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%q,"content":[],`+
		`"usage":{"input_tokens":60,"cache_read_input_tokens":40,"output_tokens":0}}`, s.id, s.model)
	stop := "end_turn"
	for i, p := range r.parts {
		switch p.kind {
		case "answer":
			p.tool = answerTool
		case "shell":
			p.tool, p.text = "Bash", `{"command":`+quoted(p.text)+`}`
		}
		block, delta := `{"type":"text","text":""}`, `{"type":"text_delta","text":%s}`
		if p.tool != "" {
			block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d_%d","name":%q,"input":{}}`, s.id, i, p.tool)
			delta, stop = `{"type":"input_json_delta","partial_json":%s}`, "tool_use"
		}
		s.send("content_block_start", `,"index":%d,"content_block":%s`, i, block)
		s.send("content_block_delta", `,"index":%d,"delta":`+delta, i, quoted(p.text))
		if r.kind == "cut" {
			return
		}
		s.send("content_block_stop", `,"index":%d`, i)
	}
	s.send("message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":7}`, stop)
	s.send("message_stop", "")
}

func playOpenAI(s stream, r reply) {
	s.send("response.created", `,"response":{"id":"resp_%d"}`, s.id)
	for i, p := range r.parts {
		s.send("response.output_item.done", `,"item":%s`, openAIItem(fmt.Sprintf("%d_%d", s.id, i), p))
	}
	switch r.kind {
	case "cut":
	case "overflow":
		s.send("response.failed", `,"response":{"id":"resp_%d","error":{"code":"context_length_exceeded","message":"too long"}}`, s.id)
	default:
		s.send("response.completed", `,"response":{"id":"resp_%d","usage":{"input_tokens":100,`+
			`"input_tokens_details":{"cached_tokens":40},"output_tokens":7,"total_tokens":107}}`, s.id)
	}
}

func openAIItem(id string, p part) string {
	phase := "null"
	switch p.kind {
	case "answer":
		phase = `"final_answer"`
	case "shell":
		p.tool, p.text = "exec", "text(await tools.exec_command({cmd:"+quoted(p.text)+"}))"
	}
	switch p.tool {
	case "":
		return fmt.Sprintf(`{"type":"message","role":"assistant","id":"msg_%s","phase":%s,"content":[{"type":"output_text","text":%s}]}`,
			id, phase, quoted(p.text))
	case "exec":
		return fmt.Sprintf(`{"type":"custom_tool_call","call_id":"call_%s","name":"exec","input":%s}`, id, quoted(p.text))
	}
	return fmt.Sprintf(`{"type":"function_call","call_id":"call_%s","name":%q,"arguments":%s}`, id, p.tool, quoted(p.text))
}
