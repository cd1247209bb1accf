// Package advice words the next step after a refusal. A decision names an
// Action and what it is about; it becomes a command line only when it is printed.
package advice

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/verdict/display"
)

// Subject is the commit and target that a step is about.
type Subject struct {
	Target string
	Remote string
	Rev    string // how to name the commit; empty if it is checked out
	Into   string // how to name the target; empty if it is the usual one
	Base   string // stands in for the landed tip of a target that no remote has

	TargetRef string // how to name the landed tip, such as origin/main
	Late      string // the range of a late run, which is the only way to make evidence on such a commit
}

// Command is the command line that runs verb on the subject.
func (s Subject) Command(verb string) string {
	line := "git twoengines " + verb
	switch {
	case s.Late != "" && (verb == "run" || verb == "test" || verb == "review"):
		line = "git twoengines run --late " + display.ShellWord(s.Late)
	case s.Rev == "":
	case strings.HasPrefix(verb, "waive"), strings.HasPrefix(verb, "reply"): // their arguments are ids
		line += " --rev " + display.ShellWord(s.Rev)
	default:
		line += " " + display.ShellWord(s.Rev)
	}
	if s.Into != "" {
		line += " --into " + display.ShellWord(s.Into)
	}
	if s.Base != "" {
		line += " --base " + display.ShellWord(s.Base)
	}
	return line
}

// Step is what to do next. In JSON it is its words.
type Step struct {
	action  Action
	subject Subject
	text    string
}

// On applies the action to a subject.
func (a Action) On(subject Subject) Step { return Step{action: a, subject: subject} }

// Textf is a step that is already in words.
func Textf(format string, args ...any) Step { return Step{text: fmt.Sprintf(format, args...)} }

func (s Step) String() string {
	return s.text + expand(string(s.action), func(name string) string {
		switch name {
		case "target":
			return display.ShellWord(s.subject.Target)
		case "tip":
			return display.ShellWord(s.subject.TargetRef)
		case "remote":
			return display.ShellWord(s.subject.Remote)
		}
		return s.subject.Command(name)
	})
}

// expand replaces each {name} in the template.
func expand(template string, value func(name string) string) string {
	before, rest, found := strings.Cut(template, "{")
	if !found {
		return template
	}
	name, after, _ := strings.Cut(rest, "}")
	return before + value(name) + expand(after, value)
}

// MarshalText implements encoding.TextMarshaler.
func (s Step) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Step) UnmarshalText(text []byte) error {
	*s = Step{text: string(text)}
	return nil
}
