// Package contrib holds what ships beside the program: the agent plugin and the installer.
package contrib

import (
	_ "embed"
	"strings"
)

//go:embed plugin/skills/gate/SKILL.md
var gateSkill string

// AgentInstructions is the plugin's skill without its front matter, as a
// section for CLAUDE.md and AGENTS.md.
func AgentInstructions() string {
	_, body, _ := strings.Cut(strings.ReplaceAll(gateSkill, "\r\n", "\n"), "\n---\n")
	return strings.TrimSpace(body) + "\n"
}
