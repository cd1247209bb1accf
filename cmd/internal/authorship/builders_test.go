package authorship

import (
	"slices"
	"testing"

	"example.com/git-twoengines/verdict/record"
)

func TestANamedBuilderReplacesOnlyTheUnknownOne(t *testing.T) {
	got := inPlaceOfUnknown([]string{"codex", record.UnknownBuilder}, []string{record.Human, "codex"})
	if want := []string{"codex", record.Human}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
