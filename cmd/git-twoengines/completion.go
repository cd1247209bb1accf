package main

import (
	"context"
	"io"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/manual"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict/record"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCmd) Run(ui *console.Console) error {
	script, err := manual.Script(c.Shell)
	if err == nil {
		_, err = ui.Out.W.Write(script)
	}
	return err
}

// completeCmd is what the completion scripts call.
type completeCmd struct {
	Words []string `arg:"" optional:"" sep:"none" help:"The words after 'git twoengines', up to the cursor."`
}

// Run knows the values of the predictor tag. A source that fails has nothing
// to offer: TAB is no place for an error.
func (c *completeCmd) Run(ctx context.Context, ui *console.Console, parser *kong.Kong) error {
	lines := manual.Complete(parser.Model.Node, map[string]manual.Source{
		"branch":  func(string) manual.Choices { return refChoices(ctx, "", "refs/heads/") },
		"rev":     func(typed string) manual.Choices { return revChoices(ctx, typed) },
		"remote":  func(string) manual.Choices { return remoteChoices(ctx) },
		"finding": func(string) manual.Choices { return findingChoices(ctx) },
		"engine":  func(string) manual.Choices { return engineChoices() },
		"builder": func(string) manual.Choices { return engineChoices(record.Human) },
		"command": func(string) manual.Choices { return manual.Subcommands(parser.Model.Node) },
	}, c.Words)
	for _, line := range lines {
		ui.Out.Printf("%s", line)
	}
	return nil
}

func engineChoices(others ...string) manual.Choices {
	choices := manual.Choices{}
	for _, name := range append(engine.Names(), others...) {
		choices[name] = ""
	}
	return choices
}

// revChoices also completes the far end of a range.
func revChoices(ctx context.Context, typed string) manual.Choices {
	start := ""
	if i := strings.LastIndex(typed, ".."); i >= 0 {
		start = typed[:i+len("..")]
	}
	choices := refChoices(ctx, start, "refs/heads/", "refs/remotes/", "refs/tags/")
	choices[start+"HEAD"] = ""
	return choices
}

func refChoices(ctx context.Context, start string, folders ...string) manual.Choices {
	choices := manual.Choices{}
	refs, _ := git.RefsIn(ctx, "", folders...)
	for _, ref := range refs {
		choices[start+ref.Short()] = ""
	}
	return choices
}

func remoteChoices(ctx context.Context) manual.Choices {
	choices := manual.Choices{}
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return choices
	}
	defer repo.Close()
	for _, name := range repo.Config.Remotes() {
		choices[name] = ""
	}
	return choices
}

func findingChoices(ctx context.Context) manual.Choices {
	choices := manual.Choices{
		record.WaivePolicy: "Let the commit's own policy apply",
		record.WaiveReview: "Go on without a review",
	}
	g, err := gate.Open(ctx, console.Plain(io.Discard, io.Discard), gate.Request{Isolated: true})
	if err != nil {
		return choices
	}
	defer g.Close()
	open, _ := reviewing.OpenFindings(ctx, g)
	for _, finding := range open {
		choices[finding.Key] = finding.Title
	}
	return choices
}
