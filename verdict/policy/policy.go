// Package policy reads .twoengines.toml, the rules a project commits.
package policy

import (
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"example.com/git-twoengines/verdict/record"
)

// FileName is where the policy lives, at the top of the repository.
const FileName = ".twoengines.toml"

// AgentRules lists the files that every reviewer gets as project rules.
func AgentRules() []string { return []string{"AGENTS.md", "CLAUDE.md"} }

// File is what a commit holds at FileName.
type File struct {
	Policy
	Found bool
	Err   error // what is wrong with it; only Signing is then meaningful
}

// Policy is a project's rules. The zero Policy asks for any passing test
// command and one accepting engine.
type Policy struct {
	Test    Test    `toml:"test"`
	Suites  []Suite `toml:"-"` // decoded apart, since [test] may give them defaults
	Checks  []Check `toml:"check"`
	Commits Commits `toml:"commits"`
	Review  Review  `toml:"review"`
	Audit   Audit   `toml:"audit"`
	Signing Signing `toml:"signing"`
}

// Test says how the tests run.
type Test struct {
	Command  string   `toml:"command"`
	CountRE  string   `toml:"count-re"`
	MinTests *int     `toml:"min-tests"`
	Timeout  Duration `toml:"timeout"`
	Isolate  bool     `toml:"isolate"`
	Setup    string   `toml:"setup"`
	Ratchet  bool     `toml:"ratchet"`
	Results  []string `toml:"results"` // globs of the JUnit XML files that a run must write
	Retries  int      `toml:"retries"`
	Cache    bool     `toml:"cache"` // a tool may replay the results of an earlier run
	Skip     Patterns `toml:"skip"`  // only under [test]
}

// Minimum is the fewest tests a run must report.
func (t Test) Minimum() int {
	if t.MinTests == nil {
		return 1
	}
	return *t.MinTests
}

// Departure says how a run differs from what the policy asks, or "" if it does not.
func (t Test) Departure(run record.Run) string {
	counts := t.Command != "" || t.CountRE != "" || t.MinTests != nil
	switch {
	case t.Command != "" && run.CommandID() != record.DigestOf(t.Command):
		return Difference("command", run.Command, run.CommandID(), t.Command)
	case counts && run.CountREID() != record.DigestOf(t.CountRE):
		return Difference("count-re", run.CountRE, run.CountREID(), t.CountRE)
	case counts && run.MinTests != t.Minimum():
		return fmt.Sprintf("its min-tests is %d and the policy's is %d", run.MinTests, t.Minimum())
	case run.Flaky && t.Retries == 0:
		return "it passed only on a retry, and the policy allows none"
	case t.Isolate && !run.Isolated:
		return "it ran in place and the policy asks for a private checkout"
	case run.Isolated && run.SetupID() != record.DigestOf(t.Setup):
		return Difference("setup", run.Setup, run.SetupID(), t.Setup)
	}
	return ""
}

// Difference says that a setting of a run is not the policy's. A record may give only the setting's digest.
func Difference(key, shown string, id record.Digest, wanted string) string {
	if shown == "" && id != "" {
		return fmt.Sprintf("its %s is not the policy's, which is %q", key, wanted)
	}
	return fmt.Sprintf("its %s is %q and the policy's is %q", key, shown, wanted)
}

// Check is a cheap command that must pass before any model is asked.
type Check struct {
	Name    string   `toml:"name"`
	Command string   `toml:"command"`
	Paths   Patterns `toml:"paths"`
	Fix     string   `toml:"fix"`
	Timeout Duration `toml:"timeout"`
}

// CheckCommand is the command of the named check, or "" if there is none.
func (p Policy) CheckCommand(name string) string {
	builtIn, _ := p.Commits.Check()
	for _, check := range append([]Check{builtIn}, p.Checks...) {
		if check.Name == name {
			return check.Command
		}
	}
	return ""
}

// Review says what counts as a review.
type Review struct {
	Exclude      Patterns `toml:"exclude"`
	Dual         bool     `toml:"dual"`
	Engines      []string `toml:"engines"`
	Rules        Text     `toml:"rules"`
	MaxDiffBytes int      `toml:"max-diff-bytes"` // zero means the default
	Replies      *bool    `toml:"replies"`
}

// AllowsReplies reports whether a builder may answer a finding.
func (r Review) AllowsReplies() bool { return r.Replies == nil || *r.Replies }

// Audit says what covers a commit that has landed.
type Audit struct {
	Squash bool `toml:"squash"`
}

// Signing names the OpenSSH allowed_signers file, if evidence must be signed.
type Signing struct {
	Signers string `toml:"signers"`
}

// Patterns are gitignore-style path patterns.
type Patterns []string

// Matcher returns a function that reports whether the patterns select a path.
func (p Patterns) Matcher() func(path string) bool {
	parsed := make([]gitignore.Pattern, len(p))
	for i, pattern := range p {
		parsed[i] = gitignore.ParsePattern(pattern, nil)
	}
	matcher := gitignore.NewMatcher(parsed)
	return func(path string) bool { return matcher.Match(strings.Split(path, "/"), false) }
}

// validate refuses patterns that can match nothing: a check on them would never run.
func (p Patterns) validate(where string) error {
	for _, pattern := range p {
		if !isGlob(pattern) || strings.HasPrefix(pattern, "./") {
			return fmt.Errorf("%s: %q is not a pattern as in .gitignore, such as \"*.go\" or \"/src/\"", where, pattern)
		}
	}
	return nil
}

func isGlob(pattern string) bool {
	_, err := path.Match(pattern, "")
	return err == nil && strings.TrimSpace(pattern) != "" && !strings.Contains(pattern, "{")
}

// Duration is a time with its unit, such as "20m".
type Duration time.Duration

// UnmarshalText refuses a bare number, whose unit would be a guess.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not a time; write one such as \"90s\" or \"20m\"", text)
	}
	*d = Duration(parsed)
	return nil
}

// Text is a string or a list of strings.
type Text []string

// UnmarshalTOML takes either form.
func (t *Text) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			return fmt.Errorf("%v is not text; put it in quotes", item)
		}
		*t = append(*t, text)
	}
	return nil
}
