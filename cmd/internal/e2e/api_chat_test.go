//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
)

// data sends an event that has no name.
func (s stream) data(format string, args ...any) {
	s.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(s.w, "data: "+format+"\n\n", args...)
}

func playGemini(s stream, r reply) {
	switch r.kind {
	case "overflow":
		writeJSON(s.w, http.StatusBadRequest, `{"error":{"code":400,"status":"INVALID_ARGUMENT",`+
			`"message":"The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."}}`)
		return
	case "quota":
		writeJSON(s.w, http.StatusTooManyRequests, `{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"Quota exceeded",`+
			`"details":[{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"RequestsPerDay"}]}]}}`)
		return
	}
	var parts []string
	for _, p := range r.parts {
		switch {
		case p.tool != "":
			parts = append(parts, fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, p.tool, p.text))
		case p.kind == "think":
			parts = append(parts, `{"thought":true,"text":`+quoted(p.text)+`}`)
		default:
			parts = append(parts, `{"text":`+quoted(p.text)+`}`)
		}
	}
	s.data(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":%d,"cachedContentTokenCount":40,"candidatesTokenCount":7}}`,
		strings.Join(parts, ","), r.tokens)
}

// playChat speaks OpenAI's chat completions, which Copilot, opencode and local servers share.
func playChat(s stream, r reply) {
	switch r.kind {
	case "overflow":
		writeError(s.w, http.StatusBadRequest, "This model's maximum context length is 128000 tokens")
		return
	case "quota":
		writeError(s.w, http.StatusPaymentRequired, "You have no quota left")
		return
	}
	usage := fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":7,"total_tokens":%d,`+
		`"prompt_tokens_details":{"cached_tokens":40}}`, r.tokens, r.tokens+7)
	finish := "stop"
	var fields []string
	for i, p := range r.parts {
		switch {
		case p.tool != "":
			finish = "tool_calls"
			fields = append(fields, fmt.Sprintf(`"tool_calls":[{"index":%d,"id":"call_%d_%[1]d","type":"function",`+
				`"function":{"name":%[3]q,"arguments":%[4]s}}]`, i, s.id, p.tool, quoted(p.text)))
		case p.kind == "think":
			fields = append(fields, `"reasoning_content":`+quoted(p.text))
		default:
			fields = append(fields, `"content":`+quoted(p.text))
		}
	}
	if r.kind == "cut" {
		finish = "length"
	}
	const envelope = `{"id":"chat_%d","model":%q,"choices":[{"index":0,%q:{%s},"finish_reason":%s}]%s}`
	if !s.streamed {
		message := strings.Join(append(fields, `"role":"assistant"`), ",")
		writeJSON(s.w, http.StatusOK, fmt.Sprintf(envelope, s.id, s.model, "message", message, quoted(finish), ","+usage))
		return
	}
	for _, field := range fields {
		s.data(envelope, s.id, s.model, "delta", `"role":"assistant",`+field, "null", "")
	}
	s.data(envelope, s.id, s.model, "delta", "", quoted(finish), ","+usage)
	s.data("[DONE]")
}
