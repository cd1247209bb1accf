//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/engine"
)

// A client is a program that talks to the mock, told apart by where it posts.
type client struct {
	name, path string
	play       func(stream, reply)
	// read, write and shell are a tool's name, a space, and its input with %s for the argument.
	read, write, shell string
}

func clients() []client {
	const inShell = "exec text(await tools.exec_command({cmd:%s}))"
	return []client{
		{engine.Claude, "/v1/messages", playAnthropic,
			`Read {"file_path":%s}`, `Write {"file_path":%s,"content":"x"}`, `Bash {"command":%s}`},
		{engine.Codex, "/v1/responses", playOpenAI,
			fmt.Sprintf(inShell, `"cat "+%s`), fmt.Sprintf(inShell, `"touch "+%s`), inShell},
		{engine.Gemini, "/v1beta/models/", playGemini,
			`read_file {"file_path":%s}`, `write_file {"file_path":%s,"content":"x"}`, `run_shell_command {"command":%s}`},
		{engine.Copilot, "/v1/chat/completions", playChat,
			`view {"path":%s}`, `create {"path":%s,"file_text":"x"}`, `bash {"command":%s,"description":"x"}`},
		{"custom", "/custom/v1/chat/completions", playChat,
			`read {"filePath":%s}`, `write {"filePath":%s,"content":"x"}`, `bash {"command":%s,"description":"x"}`},
	}
}

// inOwnTerms turns the parts that read, write or run into calls of the client's
// own tools. They start from the checkout that the request names.
func (c client) inOwnTerms(parts []part, request string) []part {
	checkout := ""
	for _, pattern := range []string{`checked out at (/\S+)`, `(?m)(?:working directory: |Directories:\*\*\s+- )(/\S+)`} {
		match := regexp.MustCompile(pattern).FindStringSubmatch(request)
		if match != nil && checkout == "" {
			checkout = match[1]
		}
	}
	parts = slices.Clone(parts)
	for i, p := range parts {
		form, isTool := map[string]string{"read": c.read, "write": c.write, "shell": c.shell}[p.kind]
		if !isTool {
			continue
		}
		argument := strings.ReplaceAll(p.text, "{checkout}", checkout)
		if p.kind != "shell" && !filepath.IsAbs(argument) {
			argument = filepath.Join(checkout, argument)
		}
		tool, input, _ := strings.Cut(form, " ")
		parts[i] = part{kind: "tool", tool: tool, text: fmt.Sprintf(input, quoted(argument))}
	}
	return parts
}
