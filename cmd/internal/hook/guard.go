package hook

import (
	"slices"
	"strings"

	"example.com/git-twoengines/runner/engine"
)

const (
	deniedDecision = "That decision is the person's alone. Fix the finding, answer it with git twoengines reply, or tell the person why you disagree with it."
	deniedEvidence = "Only git twoengines writes its evidence. Use git twoengines run to get it, and git twoengines sync to share it."
	deniedSettings = "Only the person changes how this session is reviewed. Tell them what you need."
)

// forbidden says why the builder may not use a tool this way, in any session.
func (c *call) forbidden() string {
	if isDirective(c.Input.Prompt) || isDirective(c.Input.Message) {
		return deniedDecision
	}
	if slices.ContainsFunc(c.script.written, namesEvidence) {
		return deniedEvidence
	}
	for _, words := range c.script.commands {
		git := parseGit(words)
		agentArgs, _ := after(words, engine.Names()...)
		switch {
		case git.is("twoengines", "waive"), git.is("twoengines", "hook"), git.is("twoengines", "memory", "accept"),
			slices.ContainsFunc(agentArgs, isDirective):
			return deniedDecision
		case writesEvidence(words, git):
			return deniedEvidence
		}
	}
	return ""
}

func namesEvidence(word string) bool {
	return strings.Contains(word, "refs/notes/twoengines") || strings.Contains(word, "refs/twoengines/")
}

func writesEvidence(words []string, git gitCall) bool {
	switch git.command {
	case "notes":
		ours := slices.ContainsFunc(words, func(word string) bool {
			_, value, _ := strings.Cut(word, "=")
			return namesEvidence(word) || slices.ContainsFunc([]string{word, value}, func(ref string) bool {
				return strings.TrimPrefix(ref, "notes/") == "twoengines"
			})
		})
		return ours && hasAny(git.args, "add", "append", "copy", "edit", "merge", "remove", "prune")
	case "update-ref", "symbolic-ref", "push", "fetch":
		return slices.ContainsFunc(git.args, namesEvidence)
	}
	args, _ := after(words, "rm", "mv", "cp", "tee", "ln", "truncate", "unlink")
	return slices.ContainsFunc(args, namesEvidence)
}

// changesReview reports whether the script sets who reviews, or whether anyone does.
func (s script) changesReview() bool {
	return slices.ContainsFunc(s.commands, func(words []string) bool {
		git := parseGit(words)
		key := slices.IndexFunc(git.args, func(arg string) bool {
			section, _, _ := strings.Cut(strings.ToLower(arg), ".")
			return section == "twoengines"
		})
		return git.is("config") && key >= 0 && !hasAny(git.args, "get", "--get", "--get-all", "--get-regexp") &&
			(key < len(git.args)-1 || hasAny(git.args, "unset", "--unset", "--unset-all", "remove-section", "--remove-section"))
	})
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
