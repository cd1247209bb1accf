package verdict

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

const keyLength = 8

// matchRepeats pairs each raised finding with the earlier one it repeats, one
// to one, the surest matches first. A waiver must never reach a different
// finding, so for a waived one the reviewer's word is not enough.
func matchRepeats(earlier []Standing, raised []record.Finding) []*Standing {
	repeats := make([]*Standing, len(raised))
	sameTitle := func(e Standing, f record.Finding) bool { return normal(e.Title) == normal(f.Title) }
	sameStory := func(e Standing, f record.Finding) bool { return normal(e.Scenario) == normal(f.Scenario) }
	sameLine := func(e Standing, f record.Finding) bool { return e.Anchor != "" && e.Anchor == f.Anchor }
	for _, same := range []func(Standing, record.Finding) bool{
		func(e Standing, f record.Finding) bool { return sameTitle(e, f) && sameStory(e, f) && sameLine(e, f) },
		func(e Standing, f record.Finding) bool { return sameTitle(e, f) && sameStory(e, f) },
		// Where this clone lacks the earlier words, the key still says what they were.
		func(e Standing, f record.Finding) bool { return e.Key == newKey(f, map[string]bool{}) },
		// On unchanged content a new text would hide the old one from the person who waives it.
		func(e Standing, f record.Finding) bool {
			return e.Open() && (f.Key == e.Key && !e.Pinned || sameTitle(e, f) && (f.Key == e.Key || sameLine(e, f) || !e.Pinned))
		},
	} {
		for i, f := range raised {
			for j, e := range earlier {
				worse := !e.Open() && f.Severity.Rank() < e.Severity.Rank()
				// Even the builder's engine alone keeps a finding open by raising it again.
				serious := f.Blocks || f.Severity != record.Nit
				alike := !e.Withdrawn && serious && f.FileID() == e.FileID() && !worse
				if repeats[i] == nil && alike && same(e, f) && !slices.Contains(repeats, &earlier[j]) {
					repeats[i] = &earlier[j]
				}
			}
		}
	}
	return repeats
}

func normal(text string) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(text), " ")), ".")
}

// newKey derives a key from what the finding says, not from its line number.
func newKey(f record.Finding, taken map[string]bool) string {
	for n := 0; ; n++ {
		key := shortDigest(fmt.Sprintf("%s\x00%s\x00%s\x00%s\x00%d", f.File, f.Severity, normal(f.Title), normal(f.Scenario), n))
		if !taken[key] {
			taken[key] = true
			return key
		}
	}
}

// Anchor identifies a line of a file by its text, or returns "" if there is none.
func Anchor(file []byte, line int) string {
	for text := range strings.Lines(string(file)) {
		line--
		if line == 0 && strings.TrimSpace(text) != "" {
			return shortDigest(strings.TrimSpace(text))
		}
	}
	return ""
}

func shortDigest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:keyLength/2])
}
