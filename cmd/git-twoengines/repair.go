package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/repair"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

type repairCmd struct {
	Offline bool `help:"Do not ask the remotes for what is damaged."`
	jsonFlag
}

func (c *repairCmd) Run(ctx context.Context, ui *console.Console) error {
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	result, err := repair.Run(ctx, repo, repair.Options{
		Offline: c.Offline, Landed: func() (string, error) {
			target, err := gate.UsualTarget(ctx, repo)
			return target.Tip(), err
		},
	})
	if err != nil {
		return err
	}
	return c.print(ui, result, func() {
		if len(result.Damaged)+len(result.Rebuilt) == 0 {
			ui.Out.Printf("The evidence is not damaged; git fsck checks the rest of the repository.")
			return
		}
		if len(result.Damaged) > 0 {
			ui.Out.Printf("%s; %d fetched again", display.Count(len(result.Damaged), "damaged object"), result.Refetched)
		}
		for _, ref := range result.Rebuilt {
			ui.Out.Printf("rebuilt %s from what can be read", display.Line(ref))
		}
		for _, ref := range result.Emptied {
			ui.Out.Printf("nothing of %s could be read; git twoengines sync brings back what a remote has", display.Line(ref))
		}
		if result.CorruptPack {
			ui.Out.Printf("a pack file is corrupt; to drop what nothing refers to and fetch sound copies: git gc --prune=now && git twoengines sync")
		}
		for _, commit := range result.Redo {
			ui.Out.Printf("%s may have lost a record; before it merges: git twoengines run %[1]s", record.Short(commit))
		}
	})
}
