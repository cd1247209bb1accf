package reviewing

import (
	"testing"

	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

func TestWhatCanBeWaived(t *testing.T) {
	findings := []verdict.Standing{
		{Finding: record.Finding{Key: "open"}},
		{Finding: record.Finding{Key: "waived"}, Waiver: &record.Record{}},
	}
	for _, c := range []struct {
		together []string
		allowed  bool
	}{
		{[]string{"open"}, true},
		{[]string{"unknown"}, false},
		{[]string{"tests"}, false},
		{[]string{record.WaivePolicy}, true},
		{[]string{record.WaiveReview}, false},
		{[]string{record.WaiveReview, "open"}, true},
	} {
		if err := refuseWaiver(c.together[0], c.together, findings); (err == nil) != c.allowed {
			t.Errorf("waive %v: %v", c.together, err)
		}
	}
}

func TestAHearingIsShownAllFilesIfAFindingNamesNoneOfThem(t *testing.T) {
	diff := patch.Patch{Files: []patch.File{{Path: "a"}, {Path: "b"}}}
	for file, want := range map[string]int{"a": 1, "elsewhere": 2, "": 2} {
		if got := filesOf(diff, []verdict.Standing{{Finding: record.Finding{File: file}}}); len(got.Files) != want {
			t.Errorf("a finding in %q is heard with %d files, want %d", file, len(got.Files), want)
		}
	}
}
