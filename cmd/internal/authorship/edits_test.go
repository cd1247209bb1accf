package authorship

import (
	"strings"
	"testing"
)

func FuzzEditsAreNotTakenForHeaders(f *testing.F) {
	for _, text := range []string{"two", "++ b/f", "diff --git a/f b/f", "@@ -1 +1 @@", "\x00\r"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		added := "+" + strings.ReplaceAll(text, "\n", "\n+") + "\n+last\n"
		patch := func(commit, file, at string) string {
			return commit + "\ndiff --git a/" + file + " b/" + file + "\n--- a/" + file + "\n+++ b/" + file + "\n@@ " + at + " @@\n" + added
		}
		all, err := parseEdits(strings.NewReader(patch("one", "f", "-1 +1")+patch("two", "f", "-9 +9")+patch("three", "g", "-1 +1")), []string{"one", "two", "three"})
		if err != nil || !all["two"].takesOver(all["one"]) || all["three"].shared(all["one"]) > 0 {
			t.Fatalf("%v, %v", all, err)
		}
	})
}
