package answer

import (
	"errors"
	"strings"
)

type marks struct{ open, close string }

// thinkingMarks are what reasoning models, and the programs that run them, put around their thinking.
var thinkingMarks = []marks{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"[THINK]", "[/THINK]"},
	{"Thinking...", "...done thinking."},
	{"<|channel|>analysis<|message|>", "<|channel|>final<|message|>"},
}

var (
	errStillThinking = errors.New("the answer ends inside the model's thinking")
	errThinkingEnd   = errors.New("the answer does not show where the model's thinking ends")
)

// withoutThinking removes the model's thinking, where it tries out verdicts that it may not mean.
func withoutThinking(text string) (string, error) {
	var kept strings.Builder
	cut := false
	for rest := text; rest != ""; {
		after, thought, err := cutThinking(rest)
		if err != nil {
			return "", err
		}
		if thought {
			rest, cut = strings.TrimLeft(after, " \t\n"), true
			continue
		}
		line, after, _ := strings.Cut(rest, "\n")
		kept.WriteString(line + "\n")
		rest = after
	}
	return afterLoneClose(strings.TrimSpace(kept.String()), cut)
}

// cutThinking removes the block of thinking that text starts with, if it does.
func cutThinking(text string) (after string, found bool, err error) {
	for _, marks := range thinkingMarks {
		if !strings.HasPrefix(text, marks.open) {
			continue
		}
		_, after, closed := strings.Cut(text, marks.close)
		if !closed {
			return "", false, errStillThinking
		}
		return after, true, nil
	}
	return "", false, nil
}

// afterLoneClose handles a closing mark that nothing opened. Some servers send the opening mark as part of
// the prompt. But after a block was cut, it means that the thinking only quoted the mark that ended that block.
func afterLoneClose(text string, cut bool) (string, error) {
	if strings.HasPrefix(text, "{") {
		return text, nil // the JSON reader lets nothing follow the object
	}
	for _, marks := range thinkingMarks {
		before, after, alone := strings.Cut("\n"+text+"\n", "\n"+marks.close+"\n")
		endsLine := strings.Contains(text+"\n", marks.close+"\n")
		switch {
		case cut && endsLine, alone && strings.Contains(after, marks.close+"\n"):
			return "", errThinkingEnd
		case !alone:
		case patterns().refusal.MatchString(before) || len(salvage(before)) > 0:
			return "", errThinkingEnd // this may be an answer that asks for changes
		default:
			return strings.TrimSpace(after), nil
		}
	}
	return text, nil
}
