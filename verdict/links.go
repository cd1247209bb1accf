package verdict

import (
	"maps"
	"slices"

	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

type set map[string]bool

func setOf(items []string) set {
	s := make(set, len(items))
	for _, item := range items {
		s[item] = true
	}
	return s
}

func (s set) has(item string) bool { return s[item] }

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

func sortedSet(items []string) []string { return setOf(items).sorted() }

// filedUnder returns the notes that are filed under any of the keys, in the repository of the commit.
func filedUnder(h History, commit string, keys []string) []record.Note {
	if len(keys) == 0 {
		return nil
	}
	objects := make([]string, len(keys))
	for i, key := range keys {
		objects[i] = record.KeyObject(key, commit)
	}
	all := h.Notes(objects...)
	var notes []record.Note
	for _, object := range objects {
		if len(all[object].Records) > 0 {
			notes = append(notes, all[object])
		}
	}
	return notes
}

// linksUnder returns the links of one sort that are filed under any of the keys, each once.
func linksUnder(c *Case, to record.Result, keys []string) []record.Record {
	return linksIn(filedUnder(c.history, c.Commit, keys), to)
}

func linksIn(notes []record.Note, to record.Result) []record.Record {
	var links []record.Record
	seen := set{}
	for _, note := range notes {
		for _, r := range note.Records {
			if r.Result == to && !seen[r.ID] {
				seen[r.ID] = true
				links = append(links, r)
			}
		}
	}
	return links
}

// linkedCommits lists the commits outside the range to which the links lead.
func linkedCommits(c *Case, links []record.Record) []string {
	commits := set{}
	for _, link := range links {
		if !inRange(c, link.Commit) {
			commits[link.Commit] = true
		}
	}
	return commits.sorted()
}

func inRange(c *Case, commit string) bool {
	_, found := c.inRange[commit]
	return found
}

// flagged is the change that a finding is filed under: its file's, or the whole work's if it has no changed file.
func flagged(f record.Finding) work.Change {
	own := work.Parse(f.Change)
	if own.Lines == "" || f.File == record.MessageFile {
		return work.Parse(f.Work)
	}
	return own
}

func contentKeys(f record.Finding) []string { return flagged(f).Keys() }

// changesFlaggedFile reports whether a file that differs between two commits has ever had a finding,
// by its path or by its exact bytes. It reads no file.
func changesFlaggedFile(h History, from, to string) bool {
	var keys []string
	for _, path := range h.Changed(from, to) {
		keys = append(keys, work.Untouched(path).Path)
	}
	for _, blob := range h.Blobs(from, to) {
		keys = append(keys, work.BlobKey(blob))
	}
	return len(filedUnder(h, to, keys)) > 0
}

// linkedToContent lists the commits that say something of findings on what base..commit brings,
// and the keys of that work.
func linkedToContent(h History, base, commit string) (commits []string, brought set) {
	keys := h.Work(base, commit).Keys()
	for _, link := range linksIn(filedUnder(h, commit, keys), record.ToFindings) {
		commits = append(commits, link.Commit)
	}
	return sortedSet(commits), setOf(keys)
}

// flaggedContent lists the blocking findings, on any commit, that are filed under what base..commit brings.
func flaggedContent(h History, base, commit string) []record.Record {
	commits, brought := linkedToContent(h, base, commit)
	notes := h.Notes(commits...)
	var found []record.Record
	for _, id := range commits {
		found = append(found, only(notes[id].Records, func(r record.Record) bool {
			return r.Finding != nil && r.Finding.Blocks && slices.ContainsFunc(contentKeys(*r.Finding), brought.has)
		})...)
	}
	return found
}

// FlaggedOn lists the commits that hold findings on what base..commit brings, or decisions about those.
// For each it says whether a finding there was raised on the very same work.
func FlaggedOn(h History, base, commit string) map[string]bool {
	if !changesFlaggedFile(h, base, commit) {
		return nil
	}
	commits, _ := linkedToContent(h, base, commit)
	sameWork := map[string]bool{}
	notes := h.Notes(commits...)
	for _, id := range commits {
		sameWork[id] = slices.ContainsFunc(notes[id].Records, func(r record.Record) bool {
			return r.Finding != nil && r.Tree != "" && work.Parse(r.Finding.Work).Same(h.Work(base, commit).Whole)
		})
	}
	return sameWork
}

func newLink(to record.Result, keys, builders []string) []record.Record {
	keys = slices.DeleteFunc(sortedSet(keys), func(key string) bool { return key == "" })
	if len(keys) == 0 {
		return nil
	}
	return []record.Record{{Kind: record.KindLink, Result: to, Link: &record.Link{Keys: keys, Builders: builders}}}
}

// LinkTo returns the record, if one is needed, by which other ranges with the findings' content
// reach what is recorded about them on this commit.
func LinkTo(findings ...record.Finding) []record.Record {
	var keys []string
	for _, f := range findings {
		if f.Blocks {
			// The path tells a decision that the file is worth reading.
			keys = append(append(keys, flagged(f).Path), contentKeys(f)...)
		}
	}
	return newLink(record.ToFindings, keys, nil)
}

// maxCommitKeys is how many of a range's commits, from the newest, are known by their own work.
const maxCommitKeys = 200

// commitKey identifies what one commit changes; "" for a merge or an empty commit.
func commitKey(h History, commit Commit) string { return ownWork(h, commit).Whole.Lines }

// ownWork is what one commit changes. A merge has none.
func ownWork(h History, commit Commit) work.Work {
	switch len(commit.Parents) {
	case 0:
		return h.Work("", commit.ID)
	case 1:
		return h.Work(commit.Parents[0], commit.ID)
	}
	return work.Work{}
}

// pathsOf lists what a commit changes against its first parent.
func pathsOf(h History, commit Commit) []string {
	if len(commit.Parents) == 0 {
		return h.Changed("", commit.ID)
	}
	return h.Changed(commit.Parents[0], commit.ID)
}
