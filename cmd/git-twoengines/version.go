package main

import (
	"runtime"
	"runtime/debug"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
)

// stamp is set by the Makefile, as "vcs.revision=… vcs.modified=… tag=…". Go's own record
// can be switched off, and in a linked worktree it names the checkout around it.
var stamp string

type versionCmd struct{ jsonFlag }

// build is what this binary was made from. What nobody recorded stays empty.
type build struct {
	Tag      string `json:"tag,omitempty"`
	Commit   string `json:"commit,omitempty"`
	Modified *bool  `json:"modified,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (c *versionCmd) Run(ui *console.Console) error {
	var recorded []debug.BuildSetting
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Settings
	}
	b := describeBuild(stamp, recorded)
	return c.print(ui, b, func() { ui.Out.Printf("git twoengines %s (%s, %s)", b.source(), b.Go, b.Platform) })
}

func describeBuild(stamp string, recorded []debug.BuildSetting) build {
	if stamp != "" {
		recorded = nil
		for field := range strings.FieldsSeq(stamp) {
			key, value, _ := strings.Cut(field, "=")
			recorded = append(recorded, debug.BuildSetting{Key: key, Value: value})
		}
	}
	b := build{Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	for _, setting := range recorded {
		switch setting.Key {
		case "vcs.revision":
			b.Commit = setting.Value
		case "vcs.modified":
			b.Modified = new(setting.Value == "true")
		case "tag":
			b.Tag = setting.Value
		}
	}
	return b
}

func (b build) source() string {
	if b.Commit == "" {
		return "from an unrecorded commit"
	}
	source := strings.TrimSpace(b.Tag + " from commit " + b.Commit[:min(len(b.Commit), 12)])
	if b.Modified != nil && *b.Modified {
		source += " with uncommitted changes"
	}
	return source
}
