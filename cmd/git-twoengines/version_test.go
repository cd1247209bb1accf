package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionClaimsOnlyWhatWasRecorded(t *testing.T) {
	byGo := []debug.BuildSetting{{Key: "vcs.revision", Value: "aaaaaaaaaaaaaaaa"}, {Key: "vcs.modified", Value: "true"}}
	for _, c := range []struct {
		stamp    string
		recorded []debug.BuildSetting
		want     string
	}{
		{"", nil, "from an unrecorded commit"},
		{"", byGo, "from commit aaaaaaaaaaaa with uncommitted changes"},
		{"vcs.revision=bbbbbbbbbbbbbbbb vcs.modified= tag=", byGo, "from commit bbbbbbbbbbbb"},
		{"vcs.revision=bbbbbbbbbbbbbbbb vcs.modified=true tag=v1.2.0", nil, "v1.2.0 from commit bbbbbbbbbbbb with uncommitted changes"},
	} {
		if got := describeBuild(c.stamp, c.recorded).source(); got != c.want {
			t.Errorf("stamp %q: got %q, want %q", c.stamp, got, c.want)
		}
	}
}
