package git

import (
	"slices"
	"strings"
	"testing"
)

func TestReadPrePush(t *testing.T) {
	got, err := ReadPrePush(strings.NewReader("main@{1 day ago} aa refs/heads/x 00\n(delete) 00 refs/heads/y bb\n\n"))
	want := []Update{{Ref: "refs/heads/x", New: "aa", Source: "main@{1 day ago}"}, {Ref: "refs/heads/y", Old: "bb", Source: "(delete)"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
