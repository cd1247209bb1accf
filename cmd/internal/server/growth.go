package server

import (
	"context"
	"slices"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/record"
)

const syncFirst = "Run git twoengines sync, which adds yours to what is there. " +
	"Only an administrator on the server can remove evidence"

// onlyGrows refuses an update of the notes ref after which a reader would miss
// a line, a report or a signature. How the notes are laid out may change.
func onlyGrows(ctx context.Context, repo *git.Repo, update git.Update) error {
	if update.New == "" {
		return refuse(syncFirst, "%s holds the evidence and may not be deleted", notes.Ref)
	}
	ends, err := repo.Lookup(update.New, update.Old)
	switch {
	case err != nil:
		return err
	case ends[0].Kind != "commit":
		return refuse(syncFirst, "%s must point to a notes commit", notes.Ref)
	case update.Old != "" && ends[1].ID == "":
		return refuse(syncFirst, "the remote has evidence that this clone has not fetched")
	}
	paths, err := repo.Changed(ctx, update.Old, update.New)
	if err != nil {
		return err
	}
	var objects []string
	for _, path := range paths {
		object := notes.ObjectAt(path)
		if len(object) == repo.IDLength() {
			objects = append(objects, object)
		}
	}
	slices.Sort(objects)
	before, after := notes.At(repo, update.Old), notes.At(repo, update.New)
	const atOnce = 256 // bounds the memory that long reports take
	for some := range slices.Chunk(slices.Compact(objects), atOnce) {
		if err := keepsLines(before, after, some); err != nil {
			return err
		}
		if err := keepsAttachments(before, after, some); err != nil {
			return err
		}
	}
	return nil
}

func keepsLines(before, after *notes.Store, objects []string) error {
	had, err := before.Texts(objects...)
	if err != nil {
		return err
	}
	has, err := after.Texts(objects...)
	if err != nil {
		return err
	}
	for _, object := range objects {
		kept := record.NewLineSet(has[object])
		for line := range record.Lines(had[object]) {
			if !kept.Has(line) {
				return refuse(syncFirst, "this push drops evidence on %s: %.80s", record.Short(object), line)
			}
		}
	}
	return nil
}

// keepsAttachments asks for more than their lines: a record names one by the id of its exact bytes.
func keepsAttachments(before, after *notes.Store, objects []string) error {
	had, err := before.Attachments(objects...)
	if err != nil || len(had) == 0 {
		return err
	}
	has, err := after.Attachments(objects...)
	if err != nil {
		return err
	}
	for _, id := range objects {
		if had[id] != nil && has[id] == nil {
			return refuse(syncFirst, "this push drops the report or signature %s", record.Short(id))
		}
	}
	return nil
}
