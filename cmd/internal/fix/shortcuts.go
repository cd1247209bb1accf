package fix

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// agentConfiguration lists, in lower case, what steers a builder or a reviewer.
func agentConfiguration() policy.Patterns {
	return policy.Patterns{
		"agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md", ".mcp.json", "opencode.json*",
		".agents", ".claude", ".claude-plugin", ".codex", ".codex-plugin", ".gemini", ".opencode", ".cursor", ".cursorrules",
		"/.github/copilot-instructions.md", "/.github/instructions", "/.github/agents", "/.github/hooks",
	}
}

// forbiddenPaths picks the changed paths that a builder may not touch under any of the policies.
func forbiddenPaths(changed []string, policies ...policy.Policy) []string {
	files := []string{policy.FileName}
	for _, p := range policies {
		files = append(append(files, path.Clean(p.Signing.Signers)), p.Review.Rules...)
	}
	steersAgents := agentConfiguration().Matcher()
	// In lower case, since some file systems do not tell the two apart.
	return slices.DeleteFunc(slices.Clone(changed), func(name string) bool {
		return !steersAgents(strings.ToLower(name)) && !slices.ContainsFunc(files, func(file string) bool { return strings.EqualFold(file, name) })
	})
}

// testFiles lists the usual names of files that hold tests.
func testFiles() policy.Patterns {
	return policy.Patterns{"*_test.*", "test_*.py", "*.test.*", "*_spec.rb", "*.spec.*", "*Test.*", "*Tests.*", "*.bats", "**/tests/*.rs"}
}

// deletedTests names the test files that an attempt on failing code deleted, unless it added as many.
// Counts miss that: a file that does not compile or load runs no test.
func (l *loop) deletedTests(ctx context.Context, from, to string) ([]string, error) {
	if len(l.progress.Failures) == 0 {
		return nil, nil
	}
	changes, err := l.start.Repo().Changes(ctx, from, to)
	holdsTests := testFiles().Matcher()
	var deleted []string
	added := 0
	for _, change := range changes {
		was, is := change.Old.IsFile() && holdsTests(change.OldPath), change.New.IsFile() && holdsTests(change.Path)
		switch {
		case was && !is:
			deleted = append(deleted, change.OldPath)
		case is && !was:
			added++
		}
	}
	if added >= len(deleted) {
		return nil, err
	}
	return deleted, err
}

// fewerTests says so if the attempt ran fewer tests than the commits before it.
func (l *loop) fewerTests(ctx context.Context, commit string) (string, error) {
	g, err := l.open(ctx, commit)
	if err != nil {
		return "", err
	}
	defer g.Close()
	c, err := g.Case()
	if err != nil {
		return "", err
	}
	commits := verdict.CommitIDs(c.Commits)
	if c.MergeBase() != "" {
		commits = append(commits, c.MergeBase())
	}
	notes := g.History().Notes(commits...)
	runs := make([][]record.Record, len(commits))
	for i, id := range commits {
		runs[i] = slices.DeleteFunc(slices.Clone(notes[id].Records), func(r record.Record) bool {
			return r.Kind != record.KindTest || r.Result == record.Withdrawn
		})
	}
	return countFell(runs[0], runs[1:]), g.History().Err()
}

// countFell compares an attempt's test runs with those of the commits before it, newest first.
// A failing run may stop early. So a pass must reach every count back to the last
// pass, and a failure only that of a failure just before it.
func countFell(attempt []record.Record, earlier [][]record.Record) string {
	for _, now := range attempt {
		needed, passed := 0, false
		for i := 0; i < len(earlier) && !passed && (i == 0 || now.Result == record.Pass); i++ {
			for _, before := range earlier[i] {
				counts := now.Result == record.Pass || before.Result == record.Fail && now.Run.Tests > 0
				if counts && before.Run.Name == now.Run.Name && before.Run.CommandID() == now.Run.CommandID() {
					needed, passed = max(needed, before.Run.Tests), passed || before.Result == record.Pass
				}
			}
		}
		// Some runners count tests only when they fail.
		uncounted := now.Run.Tests == 0 && !passedWithCount(earlier, now)
		if now.Run.Tests < needed && !uncounted {
			return fmt.Sprintf("the number of tests that ran fell from %d to %d", needed, now.Run.Tests)
		}
	}
	return ""
}

func passedWithCount(earlier [][]record.Record, like record.Record) bool {
	return slices.ContainsFunc(slices.Concat(earlier...), func(r record.Record) bool {
		return r.Result == record.Pass && r.Run.Tests > 0 && r.Run.CommandID() == like.Run.CommandID()
	})
}
