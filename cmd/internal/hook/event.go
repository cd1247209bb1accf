package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxEvent is far above what either CLI sends; a command's output is part of it.
const maxEvent = 32 << 20

// The events that the plugin passes on.
const (
	sessionStart = "SessionStart"
	promptSubmit = "UserPromptSubmit"
	preTool      = "PreToolUse"
	postTool     = "PostToolUse"
	toolFailure  = "PostToolUseFailure"
	stop         = "Stop"
	sessionEnd   = "SessionEnd"
)

// event is what Claude Code and Codex both send.
type event struct {
	Name       string          `json:"hook_event_name"`
	Session    string          `json:"session_id"`
	Subagent   string          `json:"agent_id"`
	Dir        string          `json:"cwd"`
	Transcript string          `json:"transcript_path"`
	Source     string          `json:"source"`
	Prompt     string          `json:"prompt"`
	Turn       string          `json:"turn_id"`
	Tool       string          `json:"tool_name"`
	ToolUse    string          `json:"tool_use_id"`
	Input      toolInput       `json:"tool_input"`
	Response   json.RawMessage `json:"tool_response"`
}

type toolInput struct {
	Command    string `json:"command"`
	Background bool   `json:"run_in_background"`
	Plan       string `json:"plan"`
	Prompt     string `json:"prompt"`  // of tools that schedule a prompt or start an agent
	Message    string `json:"message"` // of tools that write to an agent
}

func readEvent(r io.Reader) (event, error) {
	const maxID = 200
	var e event
	data, err := io.ReadAll(io.LimitReader(r, maxEvent))
	if err != nil {
		return e, err
	}
	// A field of a type we do not expect belongs to a tool we do not watch.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &e)
	if _, foreign := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !foreign {
		return e, fmt.Errorf("the input is not an agent's hook event: %w", err)
	}
	if e.Name == "" || e.Session == "" || len(e.Session) > maxID || len(e.ToolUse) > maxID {
		return e, errors.New("the input is not an agent's hook event: it needs a hook_event_name and a session_id")
	}
	return e, nil
}

// reply is what a hook has to say.
type reply struct {
	refuse  bool     // deny the tool, send the builder back, or keep the prompt from it
	builder []string // the reason, or context
	person  []string
}

func (r *reply) tell(text string)   { r.builder = append(r.builder, text) }
func (r *reply) notify(text string) { r.person = append(r.person, "twoengines: "+text) }

func (r *reply) refuseWith(reason string) {
	r.refuse = true
	r.tell(reason)
}

func (r *reply) write(w io.Writer, name string) error {
	type specific struct {
		Event    string `json:"hookEventName"`
		Context  string `json:"additionalContext,omitempty"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
	}
	out := struct {
		Decision string   `json:"decision,omitempty"`
		Reason   string   `json:"reason,omitempty"`
		Notice   string   `json:"systemMessage,omitempty"`
		Specific specific `json:"hookSpecificOutput,omitzero"`
	}{Notice: strings.Join(r.person, "\n")}
	switch text := strings.Join(r.builder, "\n\n"); {
	case r.refuse && name == preTool:
		out.Specific = specific{Event: name, Decision: "deny", Reason: text}
	case r.refuse && name != toolFailure: // which takes only context
		out.Decision, out.Reason = "block", text
	case text != "" && name != stop: // which takes none
		out.Specific = specific{Event: name, Context: text}
	case out.Notice == "":
		return nil
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}
