package engine

import "strings"

// PromptBytes returns the largest prompt that suits the engine's model, or zero
// if its context window is not known. The prompt takes half of the window, at
// three bytes a token, and leaves the rest for reading files and thinking.
func (c Config) PromptBytes() int { return c.window() * 3 / 2 }

func (c Config) window() int {
	switch {
	case c.Command != "":
		return 0
	case c.Name == Codex:
		return 272_000
	case strings.HasSuffix(c.Model, "[1m]"):
		return 1_000_000
	case c.Model != "":
		return 200_000
	}
	return 0
}
