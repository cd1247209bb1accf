package main

import (
	"runtime/debug"

	"example.com/git-twoengines/cmd/internal/console"
)

type versionCmd struct{}

func (*versionCmd) Run(ui *console.Console) error {
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	ui.Out.Printf("git twoengines %s", version)
	return nil
}
