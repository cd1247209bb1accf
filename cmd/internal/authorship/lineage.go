package authorship

import (
	"context"
	"maps"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// trace is who is known to have written a commit.
type trace struct {
	builders []string
	partial  bool // some or all of it is the work of somebody who left no trace
}

// tracesOf says who wrote each commit: those its built records name and those who
// signed it, and without a record, whoever wrote the commits it was made from.
func tracesOf(ctx context.Context, g *gate.Gate, c *verdict.Case, messages []git.Message) ([]trace, error) {
	traces := make([]trace, len(messages))
	var sources []git.Message
	var changes map[string]edits
	for i, message := range messages {
		recorded := c.RecordedBuilders(message.Commit)
		t := trace{builders: slices.Concat(recorded, signatories(message))}
		if len(recorded) == 0 {
			if changes == nil {
				var err error
				if sources, changes, err = possibleSources(ctx, g, c.Commit, messages); err != nil {
					return nil, err
				}
			}
			inherited := inherit(g, message, sources, changes)
			t = trace{builders: slices.Concat(t.builders, inherited.builders), partial: len(t.builders) == 0 && inherited.partial}
		}
		// A record that lacks a needed signature can add a builder, but not stand in for one.
		t.builders = append(t.builders, namedBuilders(g.History().Notes(message.Commit)[message.Commit])...)
		traces[i] = t
	}
	return traces, g.History().Err()
}

// possibleSources lists the recent commits outside head's history that name a
// builder, with what they and the given commits change.
func possibleSources(ctx context.Context, g *gate.Gate, head string, messages []git.Message) ([]git.Message, map[string]edits, error) {
	const mostListed, mostCompared = 5000, 200
	nearby, err := g.Repo().RecentCommits(ctx, mostListed, head, g.Question().Tip)
	if err != nil {
		return nil, nil, err
	}
	notes := g.History().Notes(commitsOf(nearby)...)
	stamps := map[string]bool{}
	for _, message := range messages {
		stamps[message.Stamp()] = true
	}
	var sources []git.Message
	for _, m := range nearby {
		if (len(sources) < mostCompared || stamps[m.Stamp()]) && (hasBuilt(notes[m.Commit]) || len(signatories(m)) > 0) {
			sources = append(sources, m)
		}
	}
	if len(sources) == 0 {
		return nil, map[string]edits{}, nil
	}
	changes, err := readEdits(ctx, g, commitsOf(slices.Concat(sources, messages)))
	return sources, changes, err
}

// inherit finds the work of others in a commit. It goes by the changed lines,
// since a squash keeps nothing else. What they do not account for is partial:
// an amend that no hook saw may have added anybody's work.
func inherit(g *gate.Gate, message git.Message, sources []git.Message, changes map[string]edits) (t trace) {
	own, accounted := changes[message.Commit], edits{}
	for _, source := range sources {
		theirs := changes[source.Commit]
		// Two commits can be made in one second, so the stamp alone is not enough.
		reworked := source.Stamp() == message.Stamp() && (source.Text == message.Text || own.shared(theirs) > 0)
		if !reworked && !own.takesOver(theirs) || g.History().IsAncestor(message.Commit, source.Commit) {
			continue
		}
		if builders := slices.Concat(caseOf(g, source.Commit).RecordedBuilders(source.Commit), signatories(source)); len(builders) > 0 {
			t.builders = append(t.builders, builders...)
			maps.Copy(accounted, theirs)
		}
	}
	t.partial = len(t.builders) == 0 || own.shared(accounted) < len(own)
	// Unchecked, these can add a builder but never stand in for a missing one.
	t.builders = append(t.builders, g.History().Notes(message.Commit)[message.Commit].CopiedBuilders...)
	return t
}

func caseOf(g *gate.Gate, commit string) *verdict.Case {
	q := g.Question()
	q.Commit = commit
	return verdict.Open(g.History(), q)
}

// namedBuilders lists the engines in a note's built records, signed or not.
func namedBuilders(note record.Note) (builders []string) {
	for _, r := range note.Records {
		if r.Kind == record.KindBuilt {
			builders = append(builders, r.Builder)
		}
	}
	return builders
}

func hasBuilt(note record.Note) bool { return len(namedBuilders(note)) > 0 }

func commitsOf(messages []git.Message) []string {
	ids := make([]string, len(messages))
	for i, message := range messages {
		ids[i] = message.Commit
	}
	return ids
}
