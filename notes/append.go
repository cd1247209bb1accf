package notes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict/record"
)

// Addition is evidence to add in one step.
type Addition struct {
	Lines       map[string][]string // by commit or tree
	Attachments map[string][]byte   // reports and signatures, by blob id
}

// Add files a sealed record in all its places.
func (a *Addition) Add(r record.Record) {
	for _, object := range r.Places() {
		a.AddLine(object, r.Line())
	}
}

// AddLine files a stored line under object.
func (a *Addition) AddLine(object, line string) {
	if a.Lines == nil {
		a.Lines = map[string][]string{}
	}
	a.Lines[object] = append(a.Lines[object], line)
}

// Attach adds a long text and returns its id. It is stored as a note on its own
// blob, the one place where gc, push and `git notes merge` all keep it.
func (a *Addition) Attach(repo *git.Repo, content []byte) string {
	if a.Attachments == nil {
		a.Attachments = map[string][]byte{}
	}
	id := repo.HashObject("blob", content)
	a.Attachments[id] = content
	return id
}

// Files returns the files that put the addition on top of the notes commit
// tip, keeping every line that is there, except that the whole form of a record
// replaces its wordless form. It returns none if tip has it all.
func (a *Addition) Files(repo *git.Repo, tip string) ([]git.File, error) {
	store := At(repo, tip)
	objects := slices.Sorted(maps.Keys(a.Lines))
	attachments := slices.Sorted(maps.Keys(a.Attachments))
	found, err := store.find(slices.Concat(objects, attachments))
	if err != nil {
		return nil, unreadable(err)
	}
	places := map[string]noteFile{}
	for _, file := range found {
		places[file.object] = file
	}
	place := func(object string) string {
		return cmp.Or(places[object].path, pathOf(object))
	}
	texts, err := store.Texts(objects...)
	if err != nil {
		return nil, err
	}

	var files []git.File
	for _, object := range objects {
		if !slices.ContainsFunc(a.Lines[object], lacks(texts[object])) {
			continue
		}
		after := record.Joined(texts[object] + "\n" + strings.Join(a.Lines[object], "\n"))
		text := strings.Join(after, "\n") + "\n"
		if len(text) > git.MaxObject {
			return nil, fmt.Errorf("the note on %s would pass %d bytes; amend the commit to start a new one", record.Short(object), git.MaxObject)
		}
		files = append(files, git.File{Path: place(object), Data: []byte(text)})
	}
	for _, id := range attachments {
		if places[id].blob != id {
			files = append(files, git.File{Path: place(id), Data: a.Attachments[id]})
		}
	}
	return files, nil
}

func lacks(text string) func(line string) bool {
	held := record.NewLineSet(text)
	return func(line string) bool { return !held.Has(line) }
}

const (
	// Our own writers queue on a lock, so only other programs make us retry.
	maxTries    = 8
	lockTimeout = 2 * time.Minute
)

// Append adds evidence to the local ref, durably, in one notes commit made by committer.
func Append(ctx context.Context, repo *git.Repo, committer, message string, addition Addition) error {
	unlock, err := Lock(ctx, repo, "notes")
	if err != nil {
		return err
	}
	defer unlock()

	firstTry := true
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval = 15 * time.Millisecond
	_, err = backoff.Retry(ctx, func() (done struct{}, _ error) {
		tip, err := localTip(ctx, repo)
		if err != nil {
			return done, backoff.Permanent(err)
		}
		files, err := addition.Files(repo, tip)
		if err != nil || len(files) == 0 {
			return done, backoff.Permanent(err)
		}
		commit := git.CommitRequest{Ref: Ref, Parent: tip, Committer: committer, Message: message, Files: files}
		if firstTry { // the summaries may be why a try failed
			firstTry = false
			commit.Then = summariesAfter(ctx, repo, tip, addition, files)
		}
		return done, repo.CommitFiles(ctx, commit)
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(maxTries))
	if err != nil {
		return fmt.Errorf("record the evidence: %w", err)
	}
	return nil
}

// Lock waits for its turn among this clone's processes that use the same name.
func Lock(ctx context.Context, repo *git.Repo, name string) (unlock func(), _ error) {
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	return state.LockFile(ctx, state.Path(repo.CommonDir, "locks", name))
}
