package verdict

import (
	"maps"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// BuilderLinks returns the links by which a rewritten form of the reviewed commits, or of the
// case's whole range, finds who built it.
func BuilderLinks(c *Case, commits, builders []string) []record.Record {
	if !c.followsWork() {
		return nil
	}
	own := AuthorsOf(c, commits...).byCommit
	// Only if the commits' own traces explain every builder is each commit filed under its own.
	traced := setOf(slices.Concat(slices.Collect(maps.Values(own))...))
	explained := !slices.ContainsFunc(builders, func(name string) bool { return !traced[name] })
	keys := map[string][]string{}
	file := func(key string, names []string) {
		group := strings.Join(sortedSet(names), " ")
		keys[group] = append(keys[group], key)
	}
	for _, id := range commits[:min(len(commits), maxCommitKeys)] {
		names := own[id]
		if names == nil || !explained {
			names = builders
		}
		file(commitKey(c.history, c.history.Commit(id)), names)
	}
	file(rangeBuilders(c, commits, builders))

	var links []record.Record
	for _, group := range slices.Sorted(maps.Keys(keys)) {
		if group != record.UnknownBuilder {
			links = append(links, newLink(record.ToBuilders, keys[group], strings.Fields(group))...)
		}
	}
	return links
}

// RangeLink returns the link by which a squash of the case's range finds who built it, given the builders of some commits.
func RangeLink(c *Case, commits, builders []string) []record.Record {
	key, all := rangeBuilders(c, commits, builders)
	return newLink(record.ToBuilders, []string{key}, all)
}

func rangeBuilders(c *Case, commits, builders []string) (key string, all []string) {
	rest := slices.DeleteFunc(CommitIDs(c.Commits), setOf(commits).has)
	others := AuthorsOf(c, rest...)
	all = slices.Concat(others.Names, builders)
	if len(rest) > 0 && !others.Complete {
		all = append(all, record.UnknownBuilder)
	}
	return c.history.Work(c.MergeBase(), c.Commit).Whole.Lines, sortedSet(all)
}

// CommitLink returns the link by which a rewritten form of one commit finds who built it.
func CommitLink(h History, commit string, builders []string) []record.Record {
	return newLink(record.ToBuilders, []string{commitKey(h, h.Commit(commit)), h.Messages(commit)[0].Stamp}, builders)
}
