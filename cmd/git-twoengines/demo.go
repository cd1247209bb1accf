package main

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/demo"
	"example.com/git-twoengines/runner/engine"
)

// The switches have no env tag: kong reads those for every command, so
// somebody else's KEEP=daily would stop them all.
type demoCmd struct {
	Builder string `placeholder:"NAME" predictor:"engine" env:"BUILDER" help:"Who plays the builder: claude (the default) or codex."`
	Real    bool   `help:"Call the other engine's real CLI in place of the stand-in (DEMO_REAL=1)."`
	Keep    bool   `help:"Keep the repository (KEEP=1)."`
}

func (c *demoCmd) Run(ctx context.Context, ui *console.Console) error {
	// A reader that goes away, as head does, must not end us before the folder is removed.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGPIPE)
	defer stop()
	return demo.Run(ctx, ui, demo.Options{
		Builder: cmp.Or(c.Builder, engine.Claude),
		Real:    c.Real || os.Getenv("DEMO_REAL") == "1",
		Keep:    c.Keep || os.Getenv("KEEP") == "1",
	})
}
