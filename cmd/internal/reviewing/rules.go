package reviewing

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
)

// projectRules gathers the reviewer's rules from history that the commit cannot have written.
func projectRules(g *gate.Gate, c *verdict.Case) ([]prompt.Rule, error) {
	from := c.RulesCommit()
	if from == "" {
		return nil, nil
	}
	var rules []prompt.Rule
	add := func(file string) (found bool, err error) {
		data, found, err := g.Repo().ReadFile(from, file)
		text := strings.TrimPrefix(string(data), "\ufeff")
		// CLAUDE.md is often a link to AGENTS.md.
		if found && !slices.ContainsFunc(rules, func(rule prompt.Rule) bool { return rule.Text == text }) {
			rules = append(rules, prompt.Rule{Name: file, Text: text})
		}
		return found, err
	}
	for _, file := range policy.AgentRules() {
		if _, err := add(file); err != nil {
			return nil, err
		}
	}
	for _, rule := range c.Policy.Review.Rules {
		if isFile, err := add(rule); err != nil {
			return nil, err
		} else if !isFile {
			rules = append(rules, prompt.Rule{Name: policy.FileName, Text: rule})
		}
	}
	return rules, nil
}

// readInstructions reads the user's own prompt file. One that the repository tracks
// is read as it landed, or the commit could instruct its own reviewer.
func readInstructions(g *gate.Gate, c *verdict.Case, file string) (string, error) {
	if file == "" {
		return "", nil
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(g.Request().Dir, file)
	}
	data, err := os.ReadFile(file) // the user names it
	if err != nil {
		return "", fmt.Errorf("--prompt (REVIEW_PROMPT) must name a file of instructions: %w", err)
	}
	for _, inside := range pathsInside(g, file) {
		_, tracked, err := g.Repo().ReadFile(c.Commit, inside)
		if err != nil {
			return "", err
		}
		if !tracked {
			continue
		}
		landed := false
		from := c.RulesCommit()
		if from != "" {
			if data, landed, err = g.Repo().ReadFile(from, inside); err != nil {
				return "", err
			}
		}
		if !landed {
			return "", hint.Errorf("the prompt file %s comes with the commit under review", inside).
				Next("Land it first, or keep it outside the repository")
		}
		break
	}
	if strings.TrimSpace(string(data)) == "" {
		return "", hint.Errorf("the prompt file %s is empty", file).
			Next("Write the instructions in it, or leave --prompt out")
	}
	return strings.TrimPrefix(string(data), "\ufeff"), nil
}

// pathsInside gives a file's paths from the top of the work tree, as named and
// with links followed, where those lie inside it.
func pathsInside(g *gate.Gate, file string) []string {
	absolute, _ := filepath.Abs(file)
	dir, _ := filepath.EvalSymlinks(filepath.Dir(absolute))
	followed, _ := filepath.EvalSymlinks(absolute)
	var paths []string
	for _, candidate := range []string{absolute, filepath.Join(dir, filepath.Base(absolute)), followed} {
		if inside, err := filepath.Rel(g.Repo().Root, candidate); err == nil && filepath.IsLocal(inside) {
			paths = append(paths, filepath.ToSlash(inside))
		}
	}
	return paths
}

// readRules starts a prompt's input with what the reviewer is told besides the change.
func readRules(g *gate.Gate, c *verdict.Case, opts Options) (in prompt.Input, err error) {
	if in.Rules, err = projectRules(g, c); err != nil {
		return in, err
	}
	in.Instructions, err = readInstructions(g, c, settings.Get(g.Repo().Config, opts.Prompt, "prompt"))
	return in, err
}
