package verdict

import (
	"maps"
	"path"
	"slices"

	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// newName returns the other name under which the work brings the content that a finding
// was raised on, or "". Content that the base has already, under any name, belongs to no work.
func (t *tracker) newName(f record.Finding) string {
	then := work.Parse(f.Change)
	if then.Content == "" || t.changeTo(f).Same(then) {
		return ""
	}
	for _, file := range t.pathsByContent()[then.Content] {
		wasThere := work.Outline(f.Files).Has(t.work().File(work.Untouched(file).Path))
		if !wasThere && !t.baseBlobs().has(t.blobs()[file]) {
			return file
		}
	}
	return ""
}

func (t *tracker) findPathsByContent() map[string][]string {
	paths := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(t.blobs())) {
		content := t.work().File(work.Untouched(file).Path).Content
		paths[content] = append(paths[content], file)
	}
	return paths
}

// followCopies finds the rounds whose flagged file the work brings under another name, or in an
// edited form. It returns their commits, and adds the findings that only lines lead to.
func (m *Memory) followCopies(clues Clues, known set) []string {
	t, c := m.tracker, m.tracker.c
	if !c.followsWork() {
		return nil
	}
	isNew := func(commit string) bool {
		return !known[commit] && !inRange(c, commit) && !isLaterWork(c, commit) && !hasLanded(c, commit) &&
			len(RoundsIn(c.history.Notes(commit)[commit])) > 0
	}
	commits := set{}
	for _, r := range t.raised {
		if t.newName(*r.Finding) != "" && isNew(r.Commit) {
			commits[r.Commit] = true
		}
	}
	added := map[string][]work.Line{}
	for _, line := range m.addedLines {
		key := line.Key()
		added[key] = append(added[key], line)
	}
	var likely []sharedLines
	var texts []string
	for _, link := range linksUnder(c, record.ToFindings, slices.Sorted(maps.Keys(added))) {
		shared, found := t.sharedWith(link, added)
		if found && shared.showCopy(nil) && isNew(link.Commit) && t.since(shared.finding) == ItsFile {
			likely, texts = append(likely, shared), append(texts, shared.texts()...)
		}
	}
	if len(likely) == 0 {
		return commits.sorted()
	}
	inBase, before := setOf(clues.BaseHas(sortedSet(texts))), len(t.raised)
	for _, shared := range likely {
		if shared.showCopy(inBase) {
			commits[shared.finding.Commit], t.raised = true, append(t.raised, shared.finding)
		}
	}
	t.followFindings(t.raised[before:])
	return commits.sorted()
}

// sharedLines is what the work adds of the lines that a finding is filed under.
type sharedLines struct {
	finding raised
	filed   int // how many there are in all
	added   []work.Line
}

func (t *tracker) sharedWith(link record.Record, added map[string][]work.Line) (shared sharedLines, found bool) {
	stored := t.c.history.Notes(link.Commit)[link.Commit].Records
	finding := latest(only(stored, func(r record.Record) bool {
		return r.Finding != nil && r.Finding.Blocks && r.Finding.Key == link.Link.Of
	}))
	if finding == nil {
		return shared, false
	}
	shared = sharedLines{finding: raised{*finding, link.Commit}, filed: len(link.Link.LineKeys)}
	for _, key := range link.Link.LineKeys {
		shared.added = append(shared.added, added[key]...)
	}
	return shared, true
}

func (s sharedLines) texts() []string {
	texts := make([]string, len(s.added))
	for i, line := range s.added {
		texts[i] = line.Text
	}
	return sortedSet(texts)
}

// showCopy reports whether the lines are more than unrelated work would share: most of them, or the flagged
// one if that is long or in the same file. Those that the base has anywhere count neither way.
func (s sharedLines) showCopy(inBase set) bool {
	const longLine = 30
	f, texts := s.finding.Finding, s.texts()
	own := slices.DeleteFunc(slices.Clone(texts), inBase.has)
	missing := s.filed - len(texts)
	if len(own) > missing && work.IsDistinctive(own) {
		return true
	}
	return slices.ContainsFunc(s.added, func(line work.Line) bool {
		sameFile := work.Untouched(line.Path).Path == work.Parse(f.Change).Path
		return pointsAt(*f, line) && !inBase[line.Text] && (sameFile || len(line.Text) >= longLine)
	})
}

func pointsAt(f record.Finding, line work.Line) bool {
	return f.Anchor != "" && f.Anchor == Anchor([]byte(line.Text), 1)
}

// fileThatAdds returns a file to which the work adds the line that the finding points at, or "".
func (m Memory) fileThatAdds(f record.Finding) string {
	at := slices.IndexFunc(m.addedLines, func(line work.Line) bool { return pointsAt(f, line) })
	if at < 0 {
		return ""
	}
	return m.addedLines[at].Path
}

// copyLinks returns the links by which a renamed or edited copy of the work, or one that lands meanwhile, reaches the findings.
func (m Memory) copyLinks(findings []record.Finding) []record.Record {
	t := m.tracker
	findings = slices.DeleteFunc(slices.Clone(findings), func(f record.Finding) bool {
		return !f.Blocks || f.File == record.MessageFile || work.IsLicence(f.File)
	})
	if len(findings) == 0 || !t.c.followsWork() {
		return nil
	}
	byPath := map[string][]work.Line{}
	for _, line := range m.addedLines {
		byPath[line.Path] = append(byPath[line.Path], line)
	}
	// These stand for the work where a finding has no changed file. As in roundLink, they are about this commit.
	var newest []work.Line
	for _, file := range pathsOf(t.c.history, t.c.Head) {
		if !work.IsLicence(file) {
			newest = append(newest, byPath[file]...)
		}
	}
	var links []record.Record
	keys := []string{work.TipKey(t.c.Tip)}
	for _, f := range findings {
		file := path.Clean(f.File)
		lines, blob := byPath[file], t.blobs()[file]
		if blob == "" {
			lines = newest
		} else if work.Parse(f.Change).Content != "" {
			keys = append(keys, work.BlobKey(blob))
		}
		links = append(links, lineLink(f, lines)...)
	}
	return append(links, newLink(record.ToFindings, keys, nil)...)
}

func lineLink(f record.Finding, lines []work.Line) []record.Record {
	if len(lines) == 0 {
		return nil
	}
	keys := work.Sample(lines)
	at := slices.IndexFunc(lines, func(line work.Line) bool { return pointsAt(f, line) })
	if at >= 0 {
		keys = append(keys, lines[at].Key())
	}
	link := &record.Link{Of: f.Key, LineKeys: sortedSet(keys)}
	return []record.Record{{Kind: record.KindLink, Result: record.ToFindings, Link: link}}
}
