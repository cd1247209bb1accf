package verdict_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// edits says which version of its own part each file has, and then which name the first one has. Main has 0.
type edits [4]int

const firstName = 3

func (e edits) name(file int) string {
	if file == 0 && e[firstName] > 0 {
		return fmt.Sprint("renamed", e[firstName])
	}
	return fileNames[file]
}

var fileNames = [...]string{"a", "b", "c"}

// snapshot is a commit. Main changes the tops of the files, and branches their ends.
type snapshot struct {
	parent        string
	top, own      edits
	blank         edits // how many blank lines and trailing spaces each file has
	message, tree string
	ending        string // of every file that the branch changes
	onMain, root  bool
}

func (s snapshot) text(file int) string {
	space := strings.Repeat(" ", s.blank[file])
	text := fmt.Sprintf("top %d\nmiddle\nown part of %s: %d%s\n", s.top[file], fileNames[file], s.own[file], space)
	if s.own[file] != 0 {
		text += s.ending
	}
	return text + strings.Repeat("\n", s.blank[file])
}

func (s snapshot) files() map[string]string {
	files := map[string]string{}
	for i := range fileNames {
		files[s.own.name(i)] = s.text(i)
	}
	return files
}

// clone is a repository in memory with files, branches and a reflog.
type clone struct {
	t          *rapid.T
	commits    map[string]snapshot
	lines      map[string][]record.Record
	main, head string
	reflog     []string // newest first
	clock      int64
	compared   map[[2]string]map[string]work.Change
}

func newClone(t *rapid.T) *clone {
	c := &clone{t: t, commits: map[string]snapshot{}, lines: map[string][]record.Record{}}
	c.compared = map[[2]string]map[string]work.Change{}
	c.main = c.commit(snapshot{onMain: true, root: true})
	c.head = c.main
	return c
}

func (c *clone) commit(s snapshot) string {
	id := commitID(len(c.commits))
	s.tree = string(record.DigestOf(s.own.name(0), s.text(0), s.text(1), s.text(2))) + "eeeeeeee"
	c.commits[id] = s
	return id
}

func (c *clone) move(to string) { c.head, c.reflog = to, append([]string{to}, c.reflog...) }

func (c *clone) now() snapshot { return c.commits[c.head] }

// branch lists the commits that head brings, oldest first.
func (c *clone) branch() []string {
	ids := verdict.CommitIDs(c.Range(c.main, c.head).Commits)
	slices.Reverse(ids)
	return ids
}

// replay copies the branch onto main, as a rebase or cherry-pick does.
func (c *clone) replay() string {
	tip := c.main
	for _, id := range c.branch() {
		s := c.commits[id]
		s.parent, s.top = tip, c.commits[c.main].top
		tip = c.commit(s)
	}
	return tip
}

func (c *clone) question() verdict.Question {
	return verdict.Question{Commit: c.head, Tip: c.main, Local: c.main}
}

func (c *clone) remember() verdict.Memory {
	base := c.Range(c.main, c.head).Bases[0]
	clues := verdict.Clues{PreviousTips: c.reflog, ResetSince: func(string) bool { return false }}
	for _, name := range c.Changed(base, c.head) {
		clues.AddedLines = append(clues.AddedLines, work.AddedLines(name, c.version(base, name), c.version(c.head, name))...)
	}
	clues.BaseHas = func(lines []string) []string {
		s := c.commits[base]
		return slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(s.text(0)+s.text(1)+s.text(2), line+"\n") })
	}
	return verdict.Remember(verdict.Open(c, c.question()), clues)
}

func (c *clone) decide() verdict.Decision {
	d, err := verdict.Decide(c, c.question())
	if err != nil {
		c.t.Fatal(err)
	}
	return d
}

func (c *clone) add(r record.Record) (record.Record, error) {
	c.clock++
	r.Time = time.Unix(1_800_000_000-c.clock, 0) // it runs backwards, since no rule may go by it
	r.Commit, r.Tip, r.Nonce = c.head, c.main, "n"
	sealed, err := record.Seal(r)
	if err != nil {
		c.t.Fatal(err)
	}
	for _, place := range sealed.Places() {
		c.lines[place] = append(c.lines[place], sealed)
	}
	return sealed, nil
}

// keepOnly leaves what a fresh clone has after the given commits were pushed.
func (c *clone) keepOnly(pushed map[string]bool) {
	for object, records := range c.lines {
		c.lines[object] = slices.DeleteFunc(records, func(r record.Record) bool { return !pushed[r.Commit] })
	}
	c.reflog = []string{c.head}
}

func (c *clone) Commit(id string) verdict.Commit {
	s := c.commits[id]
	commit := verdict.Commit{ID: id, Tree: s.tree}
	if !s.root {
		commit.Parents = []string{s.parent}
	}
	return commit
}

func (c *clone) Range(_, commit string) (r verdict.Range) {
	for ; !c.commits[commit].onMain; commit = c.commits[commit].parent {
		r.Commits = append(r.Commits, c.Commit(commit))
	}
	r.Bases = []string{commit}
	return r
}

func (c *clone) IsAncestor(ancestor, descendant string) bool {
	for ; descendant != ""; descendant = c.commits[descendant].parent {
		if descendant == ancestor {
			return true
		}
	}
	return false
}

func (c *clone) changes(from, to string) map[string]work.Change {
	changes, known := c.compared[[2]string{from, to}]
	if known {
		return changes
	}
	changes = map[string]work.Change{}
	c.compared[[2]string{from, to}] = changes
	for _, name := range append(fileNames[:], c.commits[from].own.name(0), c.commits[to].own.name(0)) {
		before, after := c.version(from, name), c.version(to, name)
		if string(before.Text) != string(after.Text) {
			changes[name] = work.OfFile(name, before, after)
		}
	}
	return changes
}

func (c *clone) version(commit, name string) work.Version {
	if commit == "" {
		return work.Version{}
	}
	return work.Version{Text: []byte(c.commits[commit].files()[name])}
}

// Blobs takes a file's text for its id.
func (c *clone) Blobs(from, to string) map[string]string {
	blobs := c.commits[to].files()
	maps.DeleteFunc(blobs, func(name, text string) bool { return text == string(c.version(from, name).Text) })
	return blobs
}

func (c *clone) Changed(from, to string) []string {
	return slices.Sorted(maps.Keys(c.changes(from, to)))
}

func (c *clone) Work(from, to string) work.Work {
	return work.Of(slices.Collect(maps.Values(c.changes(from, to))))
}

func (c *clone) Messages(ids ...string) (messages []verdict.Message) {
	for _, id := range ids {
		messages = append(messages, verdict.Message{Text: c.commits[id].message})
	}
	return messages
}

func (c *clone) Notes(objects ...string) map[string]record.Note {
	notes := map[string]record.Note{}
	for _, object := range objects {
		notes[object] = record.Note{Records: slices.Clip(c.lines[object])}
	}
	return notes
}

func (c *clone) Policy(string) policy.File               { return policy.File{} }
func (c *clone) Signed(string, record.Record, bool) bool { return false }
func (c *clone) Signers(string) string                   { return "" }
func (c *clone) Err() error                              { return nil }
