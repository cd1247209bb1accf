package notes

import (
	"context"
	"errors"
	"maps"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/summary"
)

const (
	// SummaryRef holds a few sentences on each commit, for git log. It is derived
	// from Ref, and nothing else reads or sends it. It lies outside refs/notes, the
	// only place where git copies notes to a rewritten commit.
	SummaryRef = "refs/twoengines/summary"
	// sourceEntry is a gitlink in its tree, to the commit of Ref that it was derived from.
	sourceEntry = "source"
)

// ShowSummaries is the setting under which git log shows the summaries, and Append
// keeps them. A pattern keeps git log quiet while there are none.
func ShowSummaries() git.Setting {
	return git.Setting{Key: "notes.displayref", Value: SummaryRef + "*"}
}

// RefreshSummaries brings the summaries up to date after Ref changed other than by Append.
func RefreshSummaries(ctx context.Context, repo *git.Repo) error {
	unlock, err := Lock(ctx, repo, "notes")
	if err != nil {
		return err
	}
	defer unlock()
	tip, err := localTip(ctx, repo)
	if err != nil {
		return err
	}
	commit, err := summaryCommit(ctx, repo, tip, nil)
	if commit == nil {
		return err
	}
	commit.Files = append(commit.Files, git.File{Path: sourceEntry, Gitlink: tip})
	return repo.CommitFiles(ctx, *commit)
}

// summariesAfter returns the commit that follows one which puts files on tip, or nil if none is due.
// Evidence is stored without it if need be; the next write catches up.
func summariesAfter(ctx context.Context, repo *git.Repo, tip string, addition Addition, files []git.File) *git.CommitRequest {
	if !slices.Contains(repo.Config, ShowSummaries()) {
		return nil
	}
	written := map[string]record.Note{}
	for _, file := range files {
		object := ObjectAt(file.Path)
		if len(addition.Lines[object]) > 0 {
			written[object] = record.ParseNote(object, string(file.Data))
		}
	}
	commit, _ := summaryCommit(ctx, repo, tip, written)
	if commit != nil {
		commit.Files = append(commit.Files, git.File{Path: sourceEntry, Gitlink: git.PrecedingCommit})
	}
	return commit
}

// summaryCommit updates the summaries to tip with the written notes on top, or starts
// them afresh if either they or the evidence that they came from cannot be read.
func summaryCommit(ctx context.Context, repo *git.Repo, tip string, written map[string]record.Note) (*git.CommitRequest, error) {
	parent, err := repo.ResolveCommit(SummaryRef)
	if parent != "" && tip != "" {
		if commit, err := updateSummaries(repo, parent, tip, written); err == nil {
			return commit, nil
		}
	}
	if parent != "" || err != nil {
		if err := repo.DeleteRef(ctx, SummaryRef); err != nil {
			return nil, err
		}
	}
	return updateSummaries(repo, "", tip, written)
}

func updateSummaries(repo *git.Repo, parent, tip string, written map[string]record.Note) (*git.CommitRequest, error) {
	source, err := summarySource(repo, parent)
	if err != nil {
		return nil, err
	}
	changed, err := Changed(repo, source, tip)
	if err != nil {
		return nil, err
	}
	objects := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(changed, maps.Keys(written)))))
	commit := &git.CommitRequest{Ref: SummaryRef, Parent: parent, Committer: "git twoengines <>", Message: "Summarise the evidence"}
	evidence, summaries := At(repo, tip), At(repo, parent)
	const notesAtOnce = 1000
	for batch := range slices.Chunk(objects, notesAtOnce) {
		notes, readErr := evidence.Read(batch...)
		shown, err := summaries.Texts(batch...)
		if err := errors.Join(readErr, err); err != nil {
			return nil, err
		}
		maps.Copy(notes, written)
		for _, object := range batch {
			text := summary.Of(object, notes[object])
			if text != shown[object] {
				commit.Files = append(commit.Files, git.File{Path: pathOf(object), Data: []byte(text), Delete: text == ""})
			}
		}
	}
	// A write that changes no summary, such as an agent hook's, pays nothing until many have piled up.
	const mostBehind = 32
	if len(commit.Files) == 0 && len(changed) < mostBehind {
		return nil, nil
	}
	return commit, nil
}

func summarySource(repo *git.Repo, summaries string) (string, error) {
	if summaries == "" {
		return "", nil
	}
	trees, err := repo.Trees(summaries + "^{tree}")
	if err != nil {
		return "", err
	}
	for _, entry := range trees[0].Caseless().Find(sourceEntry) {
		return entry.ID, nil
	}
	return "", errors.New("the summaries do not name their source")
}
