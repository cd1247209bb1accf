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

// filedUnder returns the notes that are filed under any of the keys.
func filedUnder(c *Case, keys []string) []record.Note {
	if len(keys) == 0 {
		return nil
	}
	objects := make([]string, len(keys))
	for i, key := range keys {
		objects[i] = record.KeyObject(key, c.Commit)
	}
	all := c.history.Notes(objects...)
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
	var links []record.Record
	seen := set{}
	for _, note := range filedUnder(c, keys) {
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
func commitKey(h History, commit Commit) string {
	switch len(commit.Parents) {
	case 0:
		return h.Work("", commit.ID).Whole.Lines
	case 1:
		return h.Work(commit.Parents[0], commit.ID).Whole.Lines
	}
	return ""
}

// pathsOf lists what a commit changes against its first parent.
func pathsOf(h History, commit Commit) []string {
	if len(commit.Parents) == 0 {
		return h.Changed("", commit.ID)
	}
	return h.Changed(commit.Parents[0], commit.ID)
}
