// Package notes keeps evidence in git notes. Readers see the union of the
// local ref and every fetched copy; writers only ever add lines to the local
// ref, by compare-and-swap.
package notes

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

const (
	// Ref holds this clone's evidence.
	Ref = "refs/notes/twoengines"
	// trackingRoot holds what was fetched. It lies outside refs/notes, where
	// git would copy notes on amend, and outside refs/remotes, which is pruned.
	trackingRoot = "refs/twoengines/remotes/"
)

// TrackingRef holds the evidence last seen on a remote.
func TrackingRef(remote string) string { return trackingRoot + remote + "/notes" }

// IsTrackingRef reports whether name holds the evidence of some remote.
func IsTrackingRef(name string) bool {
	return strings.HasPrefix(name, trackingRoot) && strings.HasSuffix(name, "/notes")
}

// RefPatterns selects the refs that At needs from git.Refs.
func RefPatterns() []string { return []string{Ref, trackingRoot} }

// Store is the evidence as it stood at one moment. It is safe for concurrent use.
type Store struct {
	repo *git.Repo
	tips []string

	mu    sync.Mutex // guards trees
	trees treeCache
}

// Open reads the evidence as it stands now.
func Open(ctx context.Context, repo *git.Repo) (*Store, error) {
	refs, err := repo.Refs(ctx, RefPatterns()...)
	if err != nil {
		return nil, unreadable(err)
	}
	return At(repo, Tips(refs)...), nil
}

// localTip is where Ref points now, or "". Only when the running reader does
// not find it is another process needed, to tell absent from broken.
func localTip(ctx context.Context, repo *git.Repo) (string, error) {
	if tip, err := repo.ResolveCommit(Ref); err != nil || tip != "" {
		return tip, err
	}
	refs, err := repo.Refs(ctx, Ref)
	if err != nil {
		return "", unreadable(err)
	}
	return git.FindRef(refs, Ref).ID, nil
}

// WithOwnWrites returns the store with what this clone has recorded since.
func (s *Store) WithOwnWrites(ctx context.Context) (*Store, error) {
	tip, err := localTip(ctx, s.repo)
	if slices.Contains(s.tips, tip) {
		return s, err
	}
	return At(s.repo, append([]string{tip}, s.tips...)...), err
}

// Tips picks the notes commits out of refs.
func Tips(refs []git.Ref) []string {
	var tips []string
	for _, ref := range refs {
		if ref.Name == Ref || IsTrackingRef(ref.Name) {
			tips = append(tips, ref.ID)
		}
	}
	return tips
}

// At is the union of the given notes commits; an empty id stands for none.
func At(repo *git.Repo, tips ...string) *Store {
	tips = slices.DeleteFunc(slices.Clone(tips), func(tip string) bool { return tip == "" })
	return &Store{repo: repo, tips: tips, trees: treeCache{}}
}

// IsEmpty reports whether no evidence was ever recorded or fetched.
func (s *Store) IsEmpty() bool { return len(s.tips) == 0 }

// Texts returns the stored text of the notes on each object that has any.
func (s *Store) Texts(objects ...string) (map[string]string, error) {
	texts, oversized, err := s.texts(objects)
	if len(oversized) > 0 {
		return nil, hint.Errorf("%s", tooLarge(oversized[0])).
			Next("Remove it: git notes --ref=twoengines remove %s", oversized[0])
	}
	return texts, err
}

func (s *Store) texts(objects []string) (texts map[string]string, oversized []string, _ error) {
	found, err := s.find(objects)
	if err != nil {
		return nil, nil, unreadable(err)
	}
	ids := make([]string, len(found))
	for i, file := range found {
		ids[i] = file.blob
	}
	blobs, err := s.repo.ReadSmall(ids...)
	if err != nil {
		return nil, nil, unreadable(err)
	}
	texts = make(map[string]string, len(found))
	for i, file := range found {
		if blobs[i].Data == nil {
			oversized = append(oversized, file.object)
		} else if earlier, ok := texts[file.object]; ok {
			texts[file.object] = earlier + "\n" + string(blobs[i].Data)
		} else {
			texts[file.object] = string(blobs[i].Data)
		}
	}
	return texts, oversized, nil
}

func tooLarge(object string) string {
	return fmt.Sprintf("the note on %s is above the limit of %d MiB", record.Short(object), git.MaxObject>>20)
}

// Read returns the notes on each of the commits and trees that has any.
func (s *Store) Read(objects ...string) (map[string]record.Note, error) {
	texts, oversized, err := s.texts(objects)
	notes := make(map[string]record.Note, len(texts))
	for object, text := range texts {
		notes[object] = record.ParseNote(object, text)
	}
	for _, object := range oversized {
		note := notes[object]
		note.Unreadable = append(note.Unreadable, record.Unreadable{ID: record.Short(object), Why: tooLarge(object), Oversized: true})
		notes[object] = note
	}
	return notes, err
}

// Attachment returns a report or signature by its blob id, or nil if the
// evidence does not hold it.
func (s *Store) Attachment(id string) ([]byte, error) {
	held, err := s.Attachments(id)
	return held[id], err
}

// Attachments returns those of the reports and signatures that the evidence holds.
func (s *Store) Attachments(ids ...string) (map[string][]byte, error) {
	found, err := s.find(ids)
	if err != nil {
		return nil, unreadable(err)
	}
	var present []string
	for _, file := range found {
		if file.blob == file.object {
			present = append(present, file.blob)
		}
	}
	blobs, err := s.repo.Read(present...)
	if err != nil {
		return nil, unreadable(err)
	}
	held := make(map[string][]byte, len(blobs))
	for _, blob := range blobs {
		held[blob.ID] = blob.Data
	}
	return held, nil
}

// RepairHint says what to do about evidence that cannot be read.
const RepairHint = "To fetch or rebuild what is damaged: git twoengines repair"

func unreadable(err error) error {
	return hint.Errorf("the evidence cannot be read: %w", err).Next("%s", RepairHint)
}
