//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// answerTool is the tool through which Claude gives a structured answer.
const answerTool = "StructuredOutput"

// stream writes the server-sent events of one reply. Every reply reports 7
// output tokens, and that 40 of its input tokens were cached.
type stream struct {
	w        http.ResponseWriter
	id       int
	model    string
	streamed bool
}

// quotaResets is 2100-01-05T15:04:00Z.
const quotaResets = "4102844640"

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
	writeJSON(w, status, fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%s}}`, kind, quoted(message)))
}

func writeJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}

func playAnthropic(s stream, r reply) {
	if r.kind == "overflow" {
		writeError(s.w, http.StatusBadRequest, "prompt is too long: 2000000 tokens > 200000 maximum")
		return
	}
	if r.kind == "quota" {
		for name, value := range map[string]string{"status": "rejected", "reset": quotaResets, "representative-claim": "seven_day"} {
			s.w.Header().Set("anthropic-ratelimit-unified-"+name, value)
		}
		writeError(s.w, http.StatusTooManyRequests, "over the limit")
		return
	}
	s.send("message_start", `,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%q,"content":[],`+
		`"usage":{"input_tokens":%d,"cache_read_input_tokens":40,"output_tokens":0}}`, s.id, s.model, r.tokens-40)
	stop := "end_turn"
	for i, p := range r.parts {
		if p.kind == "answer" {
			p.tool = answerTool
		}
		block, delta := `{"type":"text","text":""}`, `{"type":"text_delta","text":%s}`
		if p.kind == "think" {
			block, delta = `{"type":"thinking","thinking":"","signature":"x"}`, `{"type":"thinking_delta","thinking":%s}`
		} else if p.tool != "" {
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
	if r.kind == "quota" {
		writeJSON(s.w, http.StatusTooManyRequests, `{"error":{"type":"usage_limit_reached","resets_at":`+quotaResets+`}}`)
		return
	}
	s.send("response.created", `,"response":{"id":"resp_%d"}`, s.id)
	for i, p := range r.parts {
		s.send("response.output_item.done", `,"item":%s`, openAIItem(fmt.Sprintf("%d_%d", s.id, i), p))
	}
	switch r.kind {
	case "cut":
	case "overflow":
		s.send("response.failed", `,"response":{"id":"resp_%d","error":{"code":"context_length_exceeded","message":"too long"}}`, s.id)
	default:
		s.send("response.completed", `,"response":{"id":"resp_%d","usage":{"input_tokens":%d,`+
			`"input_tokens_details":{"cached_tokens":40},"output_tokens":7,"total_tokens":%d}}`, s.id, r.tokens, r.tokens+7)
	}
}

func openAIItem(id string, p part) string {
	phase := "null"
	switch p.kind {
	case "answer":
		phase = `"final_answer"`
	case "think":
		return fmt.Sprintf(`{"type":"reasoning","id":"rs_%s","summary":[{"type":"summary_text","text":%s}]}`, id, quoted(p.text))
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
