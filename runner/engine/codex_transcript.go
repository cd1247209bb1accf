package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"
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
		Output  string `json:"aggregated_output"`
		Status  string `json:"status"`
	} `json:"item"`
	Usage struct {
		Input  int `json:"input_tokens"`
		Cached int `json:"cached_input_tokens"`
		Output int `json:"output_tokens"`
	} `json:"usage"` // turn.completed
}

type codexTranscript struct {
	*callState
	message   string // the last one, unless a tool was used after it
	answers   int
	commands  int
	unstarted int // commands that the sandbox failed to start
	completed bool
	failed    bool

	endedOnToolCall bool // from the log, which is read at the same time as the events
}

func (t *codexTranscript) event(line []byte) error {
	var e codexEvent
	if !decodeEvent(line, &e) {
		return nil
	}
	switch e.Type {
	case "item.started", "item.completed":
		if strings.Contains(e.Item.Type, "compaction") {
			return &TooLongError{Compacted: true}
		}
		t.item(e)
	case "error":
		t.trouble = e.Message
		t.req.report("", e.Message)
	case "turn.failed":
		t.failed, t.trouble = true, cmp.Or(e.Error.Message, t.trouble)
		t.resets = codexResetTime(t.trouble, time.Now())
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
			t.final = true
		}
		t.heard(t.message)
	case "reasoning":
		t.req.report("thinking", "")
	case "error", "todo_list": // a warning; a plan, which is closed after the answer
	default:
		// What was said before using a tool is not the conclusion.
		t.message = ""
		if e.Type == "item.started" && e.Item.Command != "" {
			t.req.report("running", withoutShell(e.Item.Command))
		} else if e.Item.Command != "" {
			t.commands++
			if e.Item.Status == "failed" && sandboxFailed(e.Item.Output) {
				t.unstarted++
			}
		}
	}
}

// withoutShell turns `/bin/bash -lc 'git show'` into `git show`.
func withoutShell(command string) string {
	words := strings.SplitN(command, " ", 3)
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") {
		return strings.Trim(words[2], `'"`)
	}
	return command
}

// codexResetTime reads "Try again at 3:01 AM." or "try again at Jan 6th, 2027 2:21 PM.",
// which are in local time. It returns zero for anything else.
func codexResetTime(message string, now time.Time) time.Time {
	_, when, _ := strings.Cut(message, "ry again at ")
	when, _, _ = strings.Cut(when, ".")
	when = strings.NewReplacer("st,", ",", "nd,", ",", "rd,", ",", "th,", ",").Replace(when)
	if !strings.Contains(when, ",") {
		when = now.Format("Jan 2, 2006 ") + when
	}
	resets, _ := time.ParseInLocation("Jan 2, 2006 3:04 PM", when, now.Location())
	return resets
}

// Codex's JSON events tell neither of compaction nor of every tool call, such
// as one that the sandbox refused. Its log does.
const (
	codexItemLog    = "codex_core::stream_events_utils"
	codexCompaction = "run_auto_compact"
	codexLogFilter  = "error," + codexItemLog + "=debug,[" + codexCompaction + "]=trace"
)

// log takes a line of stderr: the time, the level, the source, then the text.
func (t *codexTranscript) log(line []byte) error {
	words := strings.Fields(string(line))
	if len(words) < 4 {
		return nil
	}
	source, text := words[2], words[3:]
	switch {
	case strings.Contains(source, codexCompaction):
		return &TooLongError{Compacted: true}
	case source != codexItemLog+":":
	case text[0] == "ToolCall:":
		t.endedOnToolCall = true
	case slices.Contains(text, `item_type="message"`):
		t.endedOnToolCall = false
	}
	return nil
}

func (t *codexTranscript) answer() (string, error) {
	switch {
	case t.failed:
		return "", errFailed
	case !t.completed:
		return "", errCut
	case t.commands > 0 && t.unstarted == t.commands:
		return "", errNoCommand
	case t.answers > 1:
		return "", errTwice
	case t.message == "" || t.endedOnToolCall:
		return "", errEmpty
	case t.req.Schema != "" && strings.IndexAny(t.message, "{`<") != 0:
		return "", proseError(t.message) // Codex never checks the answer: an object, a fence or a thinking block
	}
	return t.message, nil
}
