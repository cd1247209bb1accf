package record

import (
	"slices"
	"strings"
)

// Link leads from work to a commit whose note says something about it. It is filed
// under each of its keys, which are digests from package work.
type Link struct {
	Keys     []string `json:"keys"`
	Builders []string `json:"builders,omitempty"`

	// LineKeys stand for lines near the finding Of. They are words, since a guess can be checked against one.
	Of       string   `json:"of,omitempty"`
	LineKeys []string `json:"-"`
}

// What a link leads to.
const (
	ToFindings Result = "FINDINGS" // findings on that content, or waivers, replies and rulings of them
	ToRounds   Result = "ROUNDS"   // a round of that work
	ToBuilders Result = "BUILDERS" // a review or hook record that names the link's builders for that work
)

const keyLength, lineKeyLength = 16, 12

func (l *Link) fields(c codec) {
	c.list("builder", &l.Builders)
	c.list("key", &l.Keys)
	c.text("of", &l.Of)
	c.words().list("line-key", &l.LineKeys)
}

func (l *Link) valid() bool {
	return !slices.ContainsFunc(l.Keys, func(key string) bool { return !isKey(key, keyLength) })
}

func isKey(text string, length int) bool {
	return len(text) == length && strings.Trim(text, "0123456789abcdef") == ""
}

// KeyObject is the name of the note that holds a key's links, in the repository of the given commit.
func KeyObject(key, commit string) string {
	return key + strings.Repeat("0", max(len(commit)-len(key), 0))
}

// LinksOf is the name of the note that holds the links to a commit.
// They are kept out of the commit's own note, which people read.
func LinksOf(commit string) string { return KeyObject(commit[:keyLength], commit) }

// Places lists the objects in whose notes the record belongs.
func (r Record) Places() []string {
	if r.Link != nil {
		places := []string{LinksOf(r.Commit)}
		for _, key := range r.Link.Keys {
			places = append(places, KeyObject(key, r.Commit))
		}
		for _, key := range r.Link.LineKeys {
			if isKey(key, lineKeyLength) { // like any word, it may have been masked
				places = append(places, KeyObject(key, r.Commit))
			}
		}
		return places
	}
	if r.Tree != "" && r.FollowsTree() {
		return []string{r.Commit, r.Tree}
	}
	return []string{r.Commit}
}
