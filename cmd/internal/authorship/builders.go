// Package authorship says who built a commit.
package authorship

import (
	"context"
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Given is what the caller knows of the builder.
type Given struct {
	Builder string // from a flag or variable
	HookOf  string // the agent whose hook asks
}

// Builders says who wrote the commits (rule 6), with record.UnknownBuilder for
// any that left no trace.
func Builders(ctx context.Context, g *gate.Gate, c *verdict.Case, opts Given, messages []git.Message) ([]string, error) {
	if opts.Builder != "" {
		return parseBuilders(g, opts.Builder)
	}
	traces, err := tracesOf(ctx, g, c, messages)
	if err != nil {
		return nil, err
	}
	var builders []string
	traceless := len(messages) == 0
	for _, t := range traces {
		builders, traceless = append(builders, t.builders...), traceless || t.partial
	}
	if traceless {
		var fallback []string
		if opts.HookOf == "" {
			fallback = engine.Calling(os.Getenv)
		} else {
			builders = append(builders, opts.HookOf)
		}
		if configured := settings.Get(g.Repo().Config, "", "builder"); len(fallback) == 0 && configured != "" {
			if fallback, err = parseBuilders(g, configured); err != nil {
				return nil, err
			}
		} else if len(fallback) == 0 {
			fallback = []string{record.UnknownBuilder}
		}
		builders = append(builders, fallback...)
	}
	return settings.Set(builders), nil
}

// signatories lists the engines among a commit's author and co-authors. It goes
// by address: Claude is also a person's name.
func signatories(message git.Message) []string {
	var engines []string
	identities := []string{message.Author}
	// Not only git's trailers: a squash leaves earlier ones mid-message, or indented.
	for line := range strings.Lines(message.Text) {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(strings.TrimSpace(key), "Co-authored-by") {
			identities = append(identities, value)
		}
	}
	for _, identity := range identities {
		name, found := engine.ByAddress(strings.TrimSuffix(record.Email(strings.TrimSpace(identity)), ">"))
		if found {
			engines = append(engines, name)
		}
	}
	return engines
}

// parseBuilders refuses a name it does not know: a misspelt builder could be reviewed by itself.
func parseBuilders(g *gate.Gate, list string) ([]string, error) {
	names := settings.Names(list)
	for _, name := range names {
		if name != record.Human && !settings.IsEngine(g.Repo().Config, name) {
			return nil, hint.Errorf("the builder %q is not known", name).
				Next("Name %s, human, or an engine set up with git config twoengines.engine.<name>.command", engine.Listed())
		}
	}
	if len(names) == 0 {
		return nil, hint.Errorf("the builder is blank").Next("Name %s or human", engine.Listed())
	}
	return settings.Set(names), nil
}

// Ask settles an unknown builder with the user, if there is one to ask.
func Ask(ctx context.Context, g *gate.Gate, builders []string) ([]string, error) {
	if !g.Console().Interactive {
		return nil, hint.Errorf("nothing says which engine wrote this, and the reviewer must be another").
			Next("Add --builder <name> (%s or human), or set it once: git config twoengines.builder <name>", engine.Listed())
	}
	answer, err := g.Console().Ask(ctx, "Who wrote this: "+engine.Listed()+" or human?", "")
	if err != nil {
		return nil, err
	}
	named, err := parseBuilders(g, answer)
	if err != nil {
		return nil, err
	}
	remember, err := g.Console().Confirm(ctx, "Remember that for this repository?", false)
	if remember {
		err = g.Repo().SetConfig(ctx, "twoengines.builder", answer)
	}
	return inPlaceOfUnknown(builders, named), err
}

func inPlaceOfUnknown(builders, named []string) []string {
	return settings.Set(append(slices.DeleteFunc(builders, func(name string) bool { return name == record.UnknownBuilder }), named...))
}
