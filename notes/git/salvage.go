package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/proc"
)

// Salvager reads objects of which some may be damaged. It is not safe for concurrent use.
type Salvager struct {
	repo   *Repo
	reader *objectReader
}

// Salvager returns a reader of its own. Call Close when done.
func (r *Repo) Salvager() *Salvager { return &Salvager{repo: r} }

// Close ends the reader's git process.
func (s *Salvager) Close() {
	if s.reader != nil {
		s.reader.close()
	}
	s.reader = nil
}

// Read returns the zero Object for one that is missing or corrupt.
func (s *Salvager) Read(ctx context.Context, id string) (_ Object, err error) {
	if s.reader == nil {
		if s.reader, err = s.repo.startObjectReader(ctx); err != nil {
			return Object{}, err
		}
	}
	objects, err := s.reader.ask("contents", []string{id})
	if err != nil {
		s.Close()
		// Git dies of a corrupt object. If it was killed, nothing is known.
		if status := proc.Status(err); status != statusFatal && !errors.Is(err, errStalled) {
			return Object{}, err
		}
		return Object{}, nil
	}
	if !s.repo.intact(objects[0]) {
		return Object{}, nil
	}
	return objects[0], nil
}

const statusFatal = 128

// Entries lists a tree that Read returned; ok is false for anything else.
func (s *Salvager) Entries(object Object) (entries []Entry, ok bool) {
	tree := Tree{data: object.Data, idBytes: s.repo.IDLength() / 2}
	if object.Kind != "tree" || !tree.index() {
		return nil, false
	}
	return tree.Entries(), true
}

// SetAside moves the files of damaged objects to a folder of ours: while one
// is in place, git neither fetches nor writes that object again.
func (r *Repo) SetAside(ids []string) error {
	dir, err := state.Dir(r.CommonDir, "damaged")
	if err != nil {
		return err
	}
	for _, id := range ids {
		err := os.Rename(filepath.Join(r.CommonDir, "objects", id[:2], id[2:]), filepath.Join(dir, id))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return state.NotWritable(err)
		}
	}
	return nil
}

// Holds reports whether git has a place for the object, however unreadable.
func (r *Repo) Holds(ctx context.Context, id string) bool {
	_, err := r.ask(ctx, "cat-file", "-e", id)
	return err == nil
}

// Refetch fetches every object of a remote's ref, also those that this clone seems to have. It moves no ref.
func (r *Repo) Refetch(ctx context.Context, remote, ref string) error {
	_, err := r.talk(ctx, nil, append(bareFetch[:], "--refetch", "--", remote, ref)...)
	return err
}

// RefsEvenBroken is Refs, with an empty ID for a reference whose file cannot be read.
func (r *Repo) RefsEvenBroken(ctx context.Context, patterns ...string) ([]Ref, error) {
	var warnings strings.Builder
	out, err := r.run(ctx, call{
		args: append([]string{"for-each-ref", "--format=%(refname) %(objectname)", "--"}, patterns...),
		env:  []string{"GIT_REF_PARANOIA=1"}, mode: proc.Brief, stderr: &warnings,
	})
	var refs []Ref
	for _, line := range split(out, "\n") {
		name, id, _ := strings.Cut(line, " ")
		refs = append(refs, Ref{Name: name, ID: id})
	}
	for _, line := range split(warnings.String(), "\n") {
		if name, ok := strings.CutPrefix(line, "warning: ignoring broken ref "); ok {
			refs = append(refs, Ref{Name: name})
		}
	}
	return refs, err
}

// Logged lists the values in a ref's log, newest first, even if their objects or the ref are lost.
func (r *Repo) Logged(ctx context.Context, ref string) (ids []string) {
	if log, err := os.ReadFile(filepath.Join(r.CommonDir, "logs", ref)); err == nil {
		for _, line := range slices.Backward(split(string(log), "\n")) {
			if fields := strings.Fields(line); len(fields) > 1 && len(fields[1]) == r.IDLength() {
				ids = append(ids, fields[1])
			}
		}
		return ids
	}
	const most = 50 // a reftable's log can only be asked an entry at a time
	for n := range most {
		id, err := r.ask(ctx, "rev-parse", "--verify", "--quiet", fmt.Sprintf("%s@{%d}", ref, n))
		if err != nil {
			break
		}
		ids = append(ids, strings.TrimSpace(id))
	}
	return ids
}

// ReplaceRef moves a damaged ref to id and forgets its log, which would keep the damage reachable.
func (r *Repo) ReplaceRef(ctx context.Context, ref Ref, id string) error {
	if ref.ID == "" {
		if err := os.Remove(filepath.Join(r.CommonDir, ref.Name)); err != nil {
			return state.NotWritable(err)
		}
		// A packed value may show now.
		refs, err := r.RefsEvenBroken(ctx, ref.Name)
		ref.ID = FindRef(refs, ref.Name).ID
		if err != nil {
			return err
		}
	}
	// Our own hook would wait for the lock that a repair holds.
	move := call{args: []string{"update-ref", ref.Name, id, ref.ID}, config: append(durable[:], noHooks), mode: proc.Brief}
	if _, err := r.run(ctx, move); err != nil {
		return err
	}
	if _, err := r.ask(ctx, "reflog", "exists", ref.Name); err != nil {
		return nil //nolint:nilerr // it has no log
	}
	_, err := r.ask(ctx, "reflog", "expire", "--expire=all", "--expire-unreachable=all", ref.Name)
	return err
}
