// Package repair makes evidence readable again after git objects were lost or corrupted.
//
// What a remote has is fetched again. Any other damaged note goes back to its
// last state that can be read. What is gone may have been a FAIL, so the commit
// gets a line that refuses it until it is tested and reviewed again.
package repair

import (
	"context"
	"maps"
	"slices"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/hint"
)

// Options tune Run.
type Options struct {
	Offline bool
	// Landed returns the landed tip, or "". It is asked only if damage hides which notes changed.
	Landed func() (string, error)
}

// Result is what a repair found and did.
type Result struct {
	Damaged   []string `json:"damaged"`   // objects
	Refetched int      `json:"refetched"` // how many of them a remote had
	Rebuilt   []string `json:"rebuilt"`   // refs
	Emptied   []string `json:"emptied"`   // those of them of which nothing could be read
	Redo      []string `json:"redo"`      // commits that may have lost a record
	// CorruptPack means that damage remains in a pack, where it hides any copy that is fetched.
	CorruptPack bool `json:"corrupt_pack"`
}

// Run repairs the local evidence and every fetched copy.
func Run(ctx context.Context, repo *git.Repo, opts Options) (Result, error) {
	dropped, err := dropDamagedSummaries(ctx, repo)
	if err != nil {
		return Result{}, err
	}
	result, err := repairEvidence(ctx, repo, opts)
	if dropped {
		result.Rebuilt = append(result.Rebuilt, notes.SummaryRef)
	}
	if err == nil && slices.Contains(repo.Config, notes.ShowSummaries()) {
		_ = notes.RefreshSummaries(ctx, repo) // the next write tries again
	}
	return result, err
}

func repairEvidence(ctx context.Context, repo *git.Repo, opts Options) (Result, error) {
	result := Result{Damaged: []string{}, Rebuilt: []string{}, Emptied: []string{}, Redo: []string{}}
	for _, name := range []string{"sync", "notes"} {
		unlock, err := notes.Lock(ctx, repo, name)
		if err != nil {
			return result, err
		}
		defer unlock()
	}
	found, err := examine(ctx, repo, nil)
	defer func() { found.objects.Close() }()
	if err != nil || found.sound() {
		return result, err
	}
	result.Damaged = append(result.Damaged, slices.Sorted(maps.Keys(found.damaged))...)
	if err := repo.SetAside(result.Damaged); err != nil {
		return result, err
	}
	if !opts.Offline {
		tips, err := refetch(ctx, repo)
		if err != nil {
			return result, err
		}
		found.objects.Close()
		if found, err = examine(ctx, repo, tips); err != nil {
			return result, err
		}
		for _, id := range result.Damaged {
			if !found.damaged[id] {
				result.Refetched++
			}
		}
		// What came back may have led to further damage.
		if err := repo.SetAside(slices.Collect(maps.Keys(found.damaged))); err != nil {
			return result, err
		}
	}
	if err := remote.ForgetProgress(repo); err != nil || found.sound() {
		return result, err
	}
	result.CorruptPack = slices.ContainsFunc(result.Damaged, func(id string) bool { return found.damaged[id] && repo.Holds(ctx, id) })
	err = found.rebuild(ctx, repo, opts, &result)
	return result, err
}

// findings is the state of every ref that holds evidence.
type findings struct {
	*survey
	copies []evidenceCopy
}

type evidenceCopy struct {
	git.Ref
	history
}

func (c evidenceCopy) sound() bool { return c.ID != "" && c.whole }

func (f findings) sound() bool {
	return !slices.ContainsFunc(f.copies, func(c evidenceCopy) bool { return !c.sound() })
}

// examine takes remoteTips, by tracking ref, for the values of those that are broken.
func examine(ctx context.Context, repo *git.Repo, remoteTips map[string]string) (findings, error) {
	f := findings{survey: newSurvey(ctx, repo)}
	refs, err := repo.RefsEvenBroken(ctx, notes.RefPatterns()...)
	if err != nil {
		return f, err
	}
	for _, ref := range refs {
		if len(notes.Tips([]git.Ref{ref})) == 0 {
			continue
		}
		tips := []string{ref.ID}
		if ref.ID == "" {
			tips = []string{remoteTips[ref.Name]}
		}
		tips = slices.DeleteFunc(append(tips, repo.Logged(ctx, ref.Name)...), func(id string) bool { return id == "" })
		f.copies = append(f.copies, evidenceCopy{ref, f.walk(tips)})
	}
	return f, f.err
}

// refetch returns the notes commit of each remote, by its tracking ref.
func refetch(ctx context.Context, repo *git.Repo) (map[string]string, error) {
	tips := map[string]string{}
	for _, name := range repo.Config.Remotes() {
		advertised, err := repo.RemoteRefs(ctx, name)
		if err != nil {
			return nil, hint.Errorf("%s may have what is damaged, and cannot be reached: %w", name, err).
				Next("Try again when it can, or do without it: git twoengines repair --offline")
		}
		tips[notes.TrackingRef(name)] = advertised[notes.Ref]
		if advertised[notes.Ref] != "" {
			// Git may trip over a damaged ref after it has stored the objects. The next survey tells.
			_ = repo.Refetch(ctx, name, notes.Ref)
		}
	}
	return tips, context.Cause(ctx)
}
