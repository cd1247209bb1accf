package policy

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// CommitsCheck is the name under which the built-in checks are recorded.
const CommitsCheck = "commits"

// Commits holds the built-in checks on a range's commits.
type Commits struct {
	Conventional    bool `toml:"conventional"`
	ForbidAIMarkers bool `toml:"forbid-ai-markers"`
	MaxFileLines    int  `toml:"max-file-lines"`
}

// Check describes the built-in checks as one, whose command spells out their
// settings. Stored records are compared with that text, so it never changes.
func (c Commits) Check() (check Check, on bool) {
	var settings []string
	if c.Conventional {
		settings = append(settings, "conventional")
	}
	if c.ForbidAIMarkers {
		settings = append(settings, "forbid-ai-markers")
	}
	if c.MaxFileLines > 0 {
		settings = append(settings, fmt.Sprintf("max-file-lines=%d", c.MaxFileLines))
	}
	return Check{Name: CommitsCheck, Command: "built in: " + strings.Join(settings, " ")}, len(settings) > 0
}

var (
	conventionalSubject = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i:build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^()]+\))?!?: \S`)
	})
	aiMarker = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^[ \t]*(co-authored-by|assisted-by):` +
			`.*(noreply@(anthropic|openai)\.com|copilot|cursoragent|gemini-).*$` +
			`|^\W*generated (with|by) \W*(claude|codex|chatgpt|openai|(github )?copilot|cursor|gemini|ai)\b.*$` +
			`|^\x{1F916}.*$`)
	})
)

// MessageFaults lists what the built-in checks hold against a commit message.
// Git writes the subject of a merge, so that is not judged.
func (c Commits) MessageFaults(message string, merge bool) []string {
	var faults []string
	subject, _, _ := strings.Cut(message, "\n")
	if c.Conventional && !merge && !conventionalSubject().MatchString(subject) {
		faults = append(faults,
			fmt.Sprintf("the subject %q is not a Conventional Commit such as \"fix(parser): skip blank lines\"", subject))
	}
	marker := aiMarker().FindString(message)
	if c.ForbidAIMarkers && marker != "" {
		faults = append(faults, fmt.Sprintf("the message carries the AI marker %q", marker))
	}
	return faults
}
