package engine

// PromptBytes returns the largest prompt that suits the engine's model, or zero
// if its context window is not known. The prompt takes half of the window, at
// three bytes a token, and leaves the rest for reading files and thinking.
func (c Config) PromptBytes() int {
	tokens := c.Window
	cli, known := lookUp(c.Name)
	if tokens == 0 && known && c.Command == "" {
		tokens = cli.window(c.model())
	}
	return tokens * 3 / 2
}
