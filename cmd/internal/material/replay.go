package material

import (
	"bytes"
	"context"
	"path"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/record"
)

// replay applies accepted changes to a new base, file by file. The result holds
// nothing but the base and what a reviewer accepted, so its diff against the new
// commit is all that is left to review. Git's own merge is not used, because
// attributes and merge drivers have a say in that.
type replay struct {
	*Reader
	base, commit string
	files        *files

	result     map[string]git.Content // where it differs from the base
	notApplied []string
}

func (p *replay) current(path string) git.Content {
	version, changed := p.result[path]
	if changed {
		return version
	}
	return p.files.at(p.base, path)
}

// shown says how much an earlier reviewer saw of the files in its diff.
type shown struct {
	// nameOnly files count as accepted only while they stay exactly as they were:
	// a small edit or a new name can turn bytes that nobody read into code.
	nameOnly map[string]bool
	// missing files were not in the clone then, and may be now.
	missing map[string]bool
}

func newShown(unseen record.Unseen) shown {
	return shown{
		nameOnly: withFolders(slices.Concat(unseen.Binary, unseen.Excluded)),
		missing:  withFolders(slices.Concat(unseen.Submodules, unseen.LFS)),
	}
}

// withFolders adds the folders above each path, since one of them may be a submodule.
func withFolders(paths []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range paths {
		for ; name != "." && !set[name]; name = path.Dir(name) {
			set[name] = true
		}
	}
	return set
}

// apply replays one accepted change. from is where its file is now, if the base
// renamed it. It returns how that file was changed by others meanwhile, if it was.
func (p *replay) apply(ctx context.Context, c git.Change, from string, seen shown) (meanwhile *git.Change, err error) {
	to := c.Path
	if c.OldPath == c.Path {
		to = from
	}
	if p.current(c.Path) == c.New && (c.OldPath == c.Path || p.current(c.OldPath).ID == "") && from == c.OldPath {
		return nil, nil // the base has it already
	}
	now := p.current(from)
	untouched := now == c.Old && from == c.OldPath
	if !untouched {
		meanwhile = &git.Change{OldPath: c.OldPath, Path: from, Old: c.Old, New: now}
	}

	merged, ok := c.New, true
	switch {
	case seen.missing[c.Path], from != to && p.current(to).ID != "":
		ok = false
	case seen.nameOnly[c.Path]:
		ok = untouched && p.files.at(p.commit, to) == c.New
	case now != c.Old:
		if merged, ok, err = p.merge(ctx, now, c.Old, c.New); err != nil {
			return nil, err
		}
	}
	if !ok {
		p.notApplied = append(p.notApplied, c.OldPath, c.Path)
		return meanwhile, nil
	}
	p.result[from] = git.Content{}
	p.result[to] = merged
	return meanwhile, nil
}

// merge joins the two changes to old. It is not ok for anything but text that both sides keep.
func (p *replay) merge(ctx context.Context, now, old, accepted git.Content) (merged git.Content, ok bool, err error) {
	if !now.IsFile() || !old.IsFile() || !accepted.IsFile() {
		return merged, false, nil
	}
	merged.Mode = accepted.Mode
	if accepted.Mode == old.Mode {
		merged.Mode = now.Mode
	}
	switch old.ID {
	case accepted.ID:
		merged.ID = now.ID
		return merged, true, nil
	case now.ID:
		merged.ID = accepted.ID
		return merged, true, nil
	}
	blobs, err := p.repo.ReadSmall(now.ID, old.ID, accepted.ID)
	if err != nil || slices.ContainsFunc(blobs, notText) {
		return merged, false, err
	}
	// No commit can contain its own id, so every conflict shows in the diff, however it was resolved.
	id := record.Short(p.commit)
	labels := [2]string{"the base of " + id, "accepted before " + id}
	text, err := p.repo.MergeText(ctx, blobs[0].Data, blobs[1].Data, blobs[2].Data, labels)
	if err != nil {
		return merged, false, err
	}
	merged.ID, err = p.repo.WriteBlob(text)
	return merged, true, err
}

func notText(blob git.Object) bool {
	return blob.Data == nil || bytes.IndexByte(blob.Data, 0) >= 0 || lfsDigest(blob.Data) != ""
}

// remaining returns two trees whose diff leads from the result to the new commit.
func (p *replay) remaining(ctx context.Context) (from, to string, err error) {
	whole, err := p.repo.Changes(ctx, p.base, p.commit)
	if err != nil {
		return "", "", err
	}
	var changes []git.Change
	compare := func(path string) {
		before, after := p.current(path), p.files.at(p.commit, path)
		if before != after {
			changes = append(changes, git.Change{OldPath: path, Path: path, Old: before, New: after})
		}
	}
	for _, c := range whole {
		compare(c.OldPath)
		compare(c.Path)
	}
	for path := range p.result {
		compare(path)
	}
	if p.files.err != nil {
		return "", "", p.files.err
	}
	return p.trees(changes)
}
