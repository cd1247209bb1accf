package material

import (
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict/record"
)

// Accepted is work whose ACCEPT counts: the commits Base..Commit.
type Accepted struct {
	Base, Commit string
	Unseen       record.Unseen // as its reviews recorded it
}

// Delta returns how base..commit differs from the accepted works, applied to
// base in the given order. Whatever they do not account for is shown in full.
func (r *Reader) Delta(ctx context.Context, base, commit string, works []Accepted) (Material, error) {
	d := delta{
		replay:   replay{Reader: r, base: base, commit: commit, files: newFiles(r.repo.Repo), result: map[string]git.Content{}},
		messages: map[string]bool{}, removed: map[record.Digest]bool{},
		renames: map[string]map[string]string{}, overlaps: map[string]map[string]git.Change{},
	}
	for _, work := range works {
		if err := d.add(ctx, work); err != nil {
			return Material{}, err
		}
	}
	from, to, err := d.remaining(ctx)
	if err != nil {
		return Material{}, err
	}
	m := Material{Delta: &d.context}
	if m.Patch, err = r.Compare(ctx, from, to); err != nil {
		return Material{}, err
	}
	now, err := r.commits(ctx, base, commit)
	if err != nil {
		return Material{}, err
	}
	m.Messages = slices.DeleteFunc(now.messages, func(message prompt.Message) bool { return d.messages[message.Text] })
	removed := slices.DeleteFunc(now.removed, func(t removedText) bool { return d.removed[t.digest] })
	if err := r.addRemoved(ctx, &m.Patch, removed); err != nil {
		return Material{}, err
	}
	m.Unseen = d.stillUnseen(m.Patch.Unseen)
	return m, d.finishContext(ctx)
}

// delta is a replay, and what its reviewer is told beside the diff.
type delta struct {
	replay
	context prompt.Delta
	unseen  record.Unseen

	// What the accepted commits brought besides their diff.
	messages map[string]bool
	removed  map[record.Digest]bool

	// By old base, then by path: what others did since.
	renames  map[string]map[string]string
	overlaps map[string]map[string]git.Change
}

func (d *delta) add(ctx context.Context, work Accepted) error {
	changes, err := d.repo.Changes(ctx, work.Base, work.Commit)
	if err != nil {
		return err
	}
	// A record names only the first hundred unseen files, so the diff is read again.
	diff, err := d.read(ctx, changes, d.maxBytes)
	if err != nil {
		return err
	}
	diff.Add(work.Unseen)
	d.unseen.Add(diff.Unseen)
	d.context.AcceptedBytes += diff.Size()
	d.context.Works++
	if err := d.addCommits(ctx, work); err != nil {
		return err
	}
	if err := d.addBase(ctx, work.Base); err != nil {
		return err
	}
	seen := newShown(diff.Unseen)
	for _, c := range changes {
		d.context.AcceptedFiles = append(d.context.AcceptedFiles, c.Path)
		from := c.OldPath
		// Only an edit follows a file that the base has renamed. Anything else is a conflict.
		edited := c.Path == from && c.Old.IsFile() && c.New.IsFile()
		renamed, ok := d.renames[work.Base][from]
		if ok && (edited || renamed == c.Path) && d.current(from).ID == "" {
			from = renamed
		}
		meanwhile, err := d.apply(ctx, c, from, seen)
		if err != nil {
			return err
		}
		if meanwhile != nil {
			d.overlaps[work.Base][c.OldPath] = *meanwhile
		}
	}
	return nil
}

func (d *delta) addCommits(ctx context.Context, work Accepted) error {
	then, err := d.commits(ctx, work.Base, work.Commit)
	for _, message := range then.messages {
		d.messages[message.Text] = true
		d.context.Accepted = append(d.context.Accepted, subject(message.Text))
	}
	for _, t := range then.removed {
		d.removed[t.digest] = true
	}
	return err
}

// addBase notes what the base gained since oldBase.
func (d *delta) addBase(ctx context.Context, oldBase string) error {
	if d.renames[oldBase] != nil {
		return nil
	}
	d.renames[oldBase], d.overlaps[oldBase] = map[string]string{}, map[string]git.Change{}
	if oldBase == d.base || d.base == "" {
		return nil
	}
	changes, err := d.repo.Changes(ctx, oldBase, d.base)
	if err != nil {
		return err
	}
	for _, c := range changes {
		d.context.GainedFiles = append(d.context.GainedFiles, c.Path)
		if c.OldPath != c.Path {
			d.renames[oldBase][c.OldPath] = c.Path
		}
	}
	messages, err := d.repo.Messages(ctx, git.Between(d.base, oldBase)...)
	for _, message := range messages {
		d.context.Gained = append(d.context.Gained, record.Short(message.Commit)+" "+subject(message.Text))
	}
	return err
}

func (d *delta) finishContext(ctx context.Context) error {
	d.context.NotApplied = d.notApplied
	for _, oldBase := range slices.Sorted(maps.Keys(d.overlaps)) {
		diff, err := d.read(ctx, slices.Collect(maps.Values(d.overlaps[oldBase])), d.maxBytes)
		if err != nil {
			return err
		}
		d.context.Overlap.Files = append(d.context.Overlap.Files, diff.Files...)
	}
	return nil
}

// stillUnseen adds to the delta's own unseen files those of the accepted work that it builds on.
func (d *delta) stillUnseen(own record.Unseen) record.Unseen {
	resent := withFolders(d.notApplied)
	for _, list := range d.unseen.Lists() {
		*list.Paths = slices.DeleteFunc(*list.Paths, func(path string) bool { return resent[path] })
	}
	d.unseen.Add(own)
	d.unseen.Sort()
	return d.unseen
}

func subject(message string) string {
	first, _, _ := strings.Cut(message, "\n")
	return first
}
