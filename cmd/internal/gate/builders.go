package gate

import (
	"context"
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// builders says who wrote the commits (rule 6), with record.UnknownBuilder for
// any that left no trace.
func (g *Gate) builders(ctx context.Context, c *verdict.Case, opts ReviewOptions, messages []git.Message) ([]string, error) {
	if opts.Builder != "" {
		return g.parseBuilders(opts.Builder)
	}
	traces, err := g.traces(ctx, c, messages)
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
		if opts.hookOf == "" {
			fallback = engine.Calling(os.Getenv)
		} else {
			builders = append(builders, opts.hookOf)
		}
		if configured := g.setting("", "builder"); len(fallback) == 0 && configured != "" {
			if fallback, err = g.parseBuilders(configured); err != nil {
				return nil, err
			}
		} else if len(fallback) == 0 {
			fallback = []string{record.UnknownBuilder}
		}
		builders = append(builders, fallback...)
	}
	return sortedSet(builders), nil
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
		address := strings.ToLower(strings.TrimSuffix(email(strings.TrimSpace(identity)), ">"))
		switch {
		case address == "noreply@anthropic.com" || strings.HasSuffix(address, "claude[bot]@users.noreply.github.com"):
			engines = append(engines, engine.Claude)
		case address == "noreply@openai.com" || address == "codex@openai.com" ||
			strings.HasSuffix(address, "codex-connector[bot]@users.noreply.github.com"):
			engines = append(engines, engine.Codex)
		}
	}
	return engines
}

// parseBuilders refuses a name it does not know: a misspelt builder could be reviewed by itself.
func (g *Gate) parseBuilders(list string) ([]string, error) {
	names := splitNames(list)
	for _, name := range names {
		if name != record.Human && !g.isEngine(name) {
			return nil, hint.Errorf("the builder %q is not known", name).
				Next("Name claude, codex, human, or an engine set up with git config twoengines.engine.<name>.command")
		}
	}
	if len(names) == 0 {
		return nil, hint.Errorf("the builder is blank").Next("Name claude, codex or human")
	}
	return sortedSet(names), nil
}

// askBuilder settles an unknown builder with the user, if there is one to ask.
func (g *Gate) askBuilder(ctx context.Context, builders []string) ([]string, error) {
	if !g.console.Interactive {
		return nil, hint.Errorf("nothing says which engine wrote this, and the reviewer must be another").
			Next("Add --builder claude (or codex, or human), or set it once: git config twoengines.builder claude")
	}
	answer, err := g.console.Ask(ctx, "Who wrote this: claude, codex or human?", "")
	if err != nil {
		return nil, err
	}
	named, err := g.parseBuilders(answer)
	if err != nil {
		return nil, err
	}
	remember, err := g.console.Confirm(ctx, "Remember that for this repository?", false)
	if remember {
		err = g.Repo.SetConfig(ctx, "twoengines.builder", answer)
	}
	return inPlaceOfUnknown(builders, named), err
}

func inPlaceOfUnknown(builders, named []string) []string {
	return sortedSet(append(slices.DeleteFunc(builders, func(name string) bool { return name == record.UnknownBuilder }), named...))
}

func splitNames(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
