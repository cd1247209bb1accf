package main

import "github.com/alecthomas/kong"

type helpCmd struct {
	Command []string `arg:"" optional:"" help:"The command to explain."`
}

// Run exists because git answers `git twoengines --help` itself, with man.
func (c *helpCmd) Run(parsed *kong.Context) error {
	about, err := kong.Trace(parsed.Kong, c.Command)
	if err != nil {
		return err
	}
	if about.Error != nil {
		return about.Error
	}
	return about.PrintUsage(false)
}
