package audit

import (
	"testing"

	"example.com/git-twoengines/cmd/internal/session"
)

func TestATimelineLeavesOutOtherBranches(t *testing.T) {
	events := []session.Event{
		{Kind: session.Plan, Subject: "a"},
		{Kind: session.Commit, Branch: "topic", Commit: "amended", Subject: "b"},
		{Kind: session.Stop, Subject: "c"},
		{Kind: session.Plan, Subject: "X"},
		{Kind: session.Commit, Branch: "private", Commit: "secret", Subject: "X"},
		{Kind: session.Waiver, Subject: "X"},
		{Kind: session.Commit, Branch: "topic", Commit: "wanted", Subject: "d"},
		{Kind: session.Waiver, Subject: "e"},
		{Kind: session.Summary, Subject: "X"},
		{Kind: session.Plan, Subject: "X"},
	}
	got := ""
	for _, event := range eventsAbout(events, map[string]bool{"wanted": true}) {
		got += event.Subject
	}
	if got != "abcde" {
		t.Errorf("kept %q", got)
	}
}
