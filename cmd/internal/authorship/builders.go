// Package authorship says who built a commit.
package authorship

import (
	"context"
	"os"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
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

// Builders completes what is known of some work's builders (rule 6). A given builder is added to
// them. The caller's shell and the setting only stand in for somebody who left no trace.
func Builders(g *gate.Gate, given Given, known verdict.Authors) ([]string, error) {
	var more []string
	var err error
	switch {
	case given.Builder != "":
		more, err = parseBuilders(g, given.Builder)
	case known.Complete:
	case given.HookOf != "":
		more, err = configured(g)
		more = append(more, given.HookOf)
	default:
		more = engine.Calling(os.Getenv)
		if len(more) == 0 {
			more, err = configured(g)
		}
	}
	return settings.Set(slices.Concat(known.Names, more)), err
}

// configured returns the builders that the user's setting names, or record.UnknownBuilder.
func configured(g *gate.Gate) ([]string, error) {
	setting := settings.Get(g.Repo().Config, "", "builder")
	if setting == "" {
		return []string{record.UnknownBuilder}, nil
	}
	return parseBuilders(g, setting)
}

// parseBuilders refuses a name it does not know: a misspelt builder could be reviewed by itself.
func parseBuilders(g *gate.Gate, list string) ([]string, error) {
	names := settings.Names(list)
	for _, name := range names {
		if name != record.Human && !settings.IsBuilder(g.Repo().Config, name) {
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
