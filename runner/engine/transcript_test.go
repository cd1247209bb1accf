package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/verdict/record"
)

const accept = `{"verdict":"ACCEPT"}`

// recording returns what a real CLI printed when it ran against the mock of cmd/internal/e2e.
func recording(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".jsonl"))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

type outcome struct {
	text, failure, kind string
	usage               record.Usage
	activity            []string
}

// kindOf says what a caller may do about an error.
func kindOf(err error) string {
	_, tooLong := errors.AsType[*TooLongError](err)
	quota, isQuota := errors.AsType[*QuotaError](err)
	_, isUnavailable := errors.AsType[*UnavailableError](err)
	switch {
	case tooLong:
		return "too long"
	case !isUnavailable:
		return "final"
	case isQuota && quota.Resets.IsZero():
		return "quota"
	case isQuota:
		return fmt.Sprint("quota until ", quota.Resets.Year())
	}
	return "unavailable"
}

// replay feeds output to an engine's transcript in chunks, as if it then exited 0.
func replay(name, output, stderr string, chunk int) (o outcome) {
	state := &callState{usage: record.Usage{Engine: name, Calls: 1}, req: Request{
		Schema: "{}", Dir: "/repo", Activity: func(doing string) { o.activity = append(o.activity, doing) },
	}}
	forCodex := &codexTranscript{callState: state}
	t := map[string]transcript{
		Claude: &claudeTranscript{callState: state}, Codex: forCodex,
		Gemini: &geminiTranscript{callState: state}, Copilot: &copilotTranscript{callState: state, home: "testdata"},
	}[name]
	events, log := &lineWriter{each: t.event}, &lineWriter{each: forCodex.log}
	_, err := log.Write([]byte(stderr + "\n"))
	for part := range slices.Chunk([]byte(output+"\n"), chunk) {
		if err == nil {
			_, err = events.Write(part)
		}
	}
	if err == nil {
		o.text, err = t.answer()
	}
	if err != nil {
		err = state.classify(context.Background(), failure(name, err, state.trouble))
		o.failure, o.kind = err.Error(), kindOf(err)
	}
	o.usage = state.usage
	return o
}

func TestRecordedAnswers(t *testing.T) {
	for name, want := range map[string]outcome{
		Claude: {text: accept, activity: []string{"reading sum.sh"}, usage: record.Usage{
			Engine: Claude, Model: "claude-opus-5-6", Calls: 1, InputTokens: 200, CachedTokens: 80, OutputTokens: 14, CostUSD: 0.000776,
		}},
		Codex: {text: accept, activity: []string{"running cat sum.sh"}, usage: record.Usage{
			Engine: Codex, Calls: 1, InputTokens: 200, CachedTokens: 80, OutputTokens: 14,
		}},
		Gemini: {text: accept, activity: []string{"reading sum.sh"}, usage: record.Usage{
			Engine: Gemini, Model: "gemini-3.1-pro-preview-customtools", Calls: 1, InputTokens: 200, CachedTokens: 80, OutputTokens: 14,
		}},
		Copilot: {text: accept, activity: []string{"reading sum.sh", "thinking"}, usage: record.Usage{
			Engine: Copilot, Model: "gpt-5.4", Calls: 1, InputTokens: 200, CachedTokens: 80, OutputTokens: 14,
		}},
	} {
		clean := recording(t, name+"-answer")
		noisy := "Update available\n{not json\n" + `{"type":"novel","message":7,"item":[]}` + "\n" + clean
		for _, output := range []string{clean, noisy, strings.ReplaceAll(clean, "\n", "\r\n")} {
			if got := replay(name, output, "", 7); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %+v, want %+v", name, got, want)
			}
		}
	}
}

func TestRecordedFailures(t *testing.T) {
	for file, want := range map[string]string{
		"claude-401":      "401 bad key",
		"claude-429":      "slow down",
		"claude-budget":   "Reached maximum budget",
		"claude-cut":      "malformed response",
		"claude-empty":    "empty answer",
		"claude-overflow": "Prompt is too long",
		"claude-prose":    "Looks fine to me.",
		"codex-401":       "401 Unauthorized: bad key",
		"codex-429":       "429 Too Many Requests",
		"codex-aside":     "empty answer",
		"codex-cut":       "stream disconnected",
		"codex-empty":     "empty answer",
		"codex-overflow":  "ran out of room",
		"codex-prose":     "Looks fine to me.",
	} {
		name, _, _ := strings.Cut(file, "-")
		if got := replay(name, recording(t, file), "", 4096); got.text != "" || !strings.Contains(got.failure, want) {
			t.Errorf("%s: got %+v, want a failure with %q", file, got, want)
		}
	}
}

func TestKindsOfFailure(t *testing.T) {
	for want, files := range map[string]string{
		"unavailable":      "claude-401 claude-429 claude-empty codex-401 codex-429 codex-empty",
		"quota until 2100": "claude-quota codex-quota",
		"too long":         "claude-overflow codex-overflow",
		"final":            "claude-budget claude-prose codex-cut codex-prose copilot-length",
	} {
		for file := range strings.FieldsSeq(files) {
			name, _, _ := strings.Cut(file, "-")
			if got := replay(name, recording(t, file), "", 4096); got.kind != want {
				t.Errorf("%s: got %+v, want %s", file, got, want)
			}
		}
	}
}

func TestFailedCallHasUsage(t *testing.T) {
	got := replay(Claude, recording(t, "claude-budget"), "", 4096).usage
	if got.InputTokens != 100 || got.OutputTokens != 7 || got.CostUSD != 0.000388 {
		t.Errorf("got %+v", got)
	}
}

func TestSpoiledAnswers(t *testing.T) {
	const tools = `"tools":["Glob","Grep","Read","StructuredOutput"]`
	const final = `{"type":"item.completed","item":{"type":"agent_message","text":"{}","phase":"final_answer"}}` + "\n"
	const turnEnd = `{"type":"turn.completed"`
	for _, c := range []struct{ name, old, new, stderr, want string }{
		{name: Claude, old: `"Grep",`, new: `"Bash",`, want: "the tool Bash"},
		{name: Claude, old: tools, new: `"tools":[{"name":"Bash"}]`, want: "cannot be read"},
		{name: Claude, old: tools, new: `"other":0`, want: "did not list its tools"},
		{name: Claude, old: `"subtype":"init"`, new: `"subtype":"other"`, want: "did not list its tools"},
		{name: Claude, old: `"is_error":false,"num_turns"`, new: `"num_turns"`, want: "failed"},
		{name: Claude, old: `"name":"Read"`, new: `"name":"StructuredOutput"`, want: "more than one"},
		{name: Codex, old: `"type":"agent_message"`, new: `"type":"agent_message","phase":"commentary"`, want: "empty"},
		{name: Codex, old: turnEnd, new: final + final + turnEnd, want: "more than one"},
		{name: Codex, old: turnEnd, new: `{"type":"item.completed","item":{"type":"novel_tool"}}` + "\n" + turnEnd, want: "empty"},
		{name: Codex, old: turnEnd, new: `{"type":"turn.failed"}` + "\n" + turnEnd, want: "failed"},
		{name: Codex, want: "empty", stderr: "12:00 DEBUG " + codexItemLog + `: Output item item_type="message" item_id="msg_2"` +
			"\n12:01 INFO " + codexItemLog + ": ToolCall: exec"},
		{name: Codex, want: "summary", stderr: "12:00 TRACE run_auto_compact{reason=ContextLimit phase=MidTurn}: building"},
		{name: Codex, old: `"status":"completed"`, new: `"status":"failed","aggregated_output":"bwrap: execvp codex"`, want: "no command"},
		{name: Claude, old: `{"duration_api_ms"`, new: `{"type":"system","subtype":"compact_boundary"}` + "\n{\"x\"", want: "summary"},
		{name: Gemini, old: `{"type":"result"`, new: `{"type":"error","message":"Loop detected"}` + "\n" + `{"type":"result"`, want: "Loop"},
		{name: Gemini, old: `{"type":"result"`, new: `{"type":"tool_use"}` + "\n" + `{"type":"result"`, want: "context window"},
		{name: Copilot, old: `"sessionId":"plain"`, new: `"sessionId":"compacted"`, want: "summary"},
		{name: Copilot, old: `"sessionId":"plain"`, new: `"sessionId":"other"`, want: "kept no log"},
		{name: Copilot, old: `"toolRequests":[]`, new: `"toolRequests":[{}]`, want: "empty"},
		{name: Copilot, old: `"exitCode":0`, new: `"other":0`, want: "failed"},
	} {
		got := replay(c.name, strings.Replace(recording(t, c.name+"-answer"), c.old, c.new, 1), c.stderr, 4096)
		if got.text != "" || !strings.Contains(got.failure, c.want) || strings.Contains(got.failure, codexItemLog) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestOutputCutAnywhereIsNoAnswer(t *testing.T) {
	for _, name := range Names() {
		output := strings.TrimSpace(recording(t, name+"-answer"))
		for end := len(output) - 1; end >= 0; end -= 37 {
			if got := replay(name, output[:end], "", 4096); got.text != "" {
				t.Fatalf("%s cut at byte %d answered %s", name, end, got.text)
			}
		}
	}
}

func FuzzTranscript(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.jsonl")
	for _, file := range files {
		f.Add([]byte(recording(f, strings.TrimSuffix(filepath.Base(file), ".jsonl"))), uint8(3))
	}
	f.Fuzz(func(t *testing.T, output []byte, chunk uint8) {
		for name, end := range map[string]string{Claude: "result", Codex: "turn.completed", Gemini: "result", Copilot: "result"} {
			whole := replay(name, string(output), "", len(output)+1)
			if parts := replay(name, string(output), "", int(chunk)+1); !reflect.DeepEqual(whole, parts) {
				t.Errorf("%s: chunks gave %+v, the whole gave %+v", name, parts, whole)
			}
			if (whole.text == "") == (whole.failure == "") {
				t.Errorf("%s: want either an answer or a failure, got %+v", name, whole)
			}
			if whole.text != "" && !bytes.Contains(output, []byte(end)) && !bytes.Contains(output, []byte(`\u`)) {
				t.Errorf("%s answered without a %s event", name, end)
			}
		}
	})
}
