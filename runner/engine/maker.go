package engine

import (
	"cmp"
	"path"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// Maker names who made the model that reviews, or is record.UnknownMaker.
// reported is the model that the engine named in its reply, if it has replied.
func (c Config) Maker(reported string) string {
	said, set := makerOf(reported), makerOf(c.model())
	// A custom engine's report may be the model's own claim, which the diff can steer.
	if c.Command != "" && said != "" && set != "" && said != set {
		return record.UnknownMaker
	}
	return cmp.Or(said, set, strings.ToLower(c.DeclaredMaker), UsualMaker(c.Name))
}

// BuilderMaker names who made the model that the engine writes with.
func (c Config) BuilderMaker() string {
	if c.Command == "" {
		// These describe the reviewer. A person picks another model in the CLI itself.
		c.Model, c.DeclaredMaker = "", ""
	}
	usual := UsualMaker(c.Name)
	switch {
	case c.BuilderModel != "":
		return cmp.Or(makerOf(c.BuilderModel), usual)
	case usual == record.UnknownMaker:
		return usual
	}
	return c.Maker("")
}

// UsualMaker is an engine's maker when nothing names its model. A custom
// engine is then a maker of its own, on the word of the user who set it up.
func UsualMaker(name string) string {
	cli, known := lookUp(name)
	if !known {
		return name
	}
	return cli.maker
}

// model is the one that the engine will use, as far as can be told before it starts.
func (c Config) model() string {
	cli, known := lookUp(c.Name)
	if !known || c.Command != "" {
		return c.Model
	}
	return cli.model(c.Model)
}

// makerOf goes by the first family that a model's name holds, or returns "".
// What comes before a slash is the host, which may serve anybody's models.
func makerOf(model string) string {
	name := path.Base(strings.ToLower(model))
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "claude", "opus", "sonnet", "haiku":
			return "anthropic"
		case "gpt", "chatgpt", "codex":
			return "openai"
		case "gemini", "gemma", "codegemma":
			return "google"
		case "qwen", "qwq":
			return "alibaba"
		case "deepseek", "minimax":
			return word
		case "llama", "codellama":
			return "meta"
		case "mistral", "mixtral", "codestral", "devstral", "magistral":
			return "mistral"
		case "grok":
			return "xai"
		case "glm":
			return "zhipu"
		case "kimi":
			return "moonshot"
		}
	}
	if len(name) > 1 && name[0] == 'o' && name[1] >= '1' && name[1] <= '9' {
		return "openai" // o3, o4-mini
	}
	return ""
}
