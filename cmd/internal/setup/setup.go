// Package setup makes a clone share evidence through plain git commands, and
// undoes that. Everything is planned first, so that the user sees each change
// before it is made.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict/hint"
)

// Plan is a list of changes that are not made yet.
type Plan struct {
	Changes []Change
	Notes   []string // what is left alone, and what the user can do about it
	Tracked []string // the files among those that Options.EditTracked would allow it to change

	repo         *git.Repo
	opts         Options
	done         manifest
	outcomes     map[string]outcome // by hook name
	edited       []string           // the hook manager's files that are changed
	instructions []string           // the agents' files that are changed
	gitVersion   string
}

func newPlan(repo *git.Repo, opts Options) (*Plan, error) {
	done, err := state.Read[manifest](manifestPath(repo))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	done.followMoves()
	return &Plan{repo: repo, opts: opts, done: done, outcomes: map[string]outcome{}}, err
}

// Change is one step of a plan.
type Change struct {
	What  string
	apply func(context.Context, *manifest) error
}

func (p *Plan) add(apply func(context.Context, *manifest) error, format string, args ...any) {
	p.Changes = append(p.Changes, Change{What: fmt.Sprintf(format, args...), apply: apply})
}

func (p *Plan) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// Apply makes the changes, noting each for uninit as it goes.
func (p *Plan) Apply(ctx context.Context) error {
	for _, change := range p.Changes {
		err := state.Update(ctx, manifestPath(p.repo), func(m *manifest) error {
			m.followMoves()
			return change.apply(ctx, m)
		})
		if err != nil {
			return hint.Errorf("%s: %w", change.What, err).
				Next("The changes before this one are made; run the command again once that is repaired")
		}
	}
	return nil
}

// manifest is what init did to this clone.
type manifest struct {
	Settings []git.Setting `json:"settings"`
	Config   *configEdit   `json:"config"`
	Hooks    []hookEdit    `json:"hooks"`
	Lines    []linesEdit   `json:"lines"`
	Uses     []use         `json:"uses"`
	Excludes []excludeEdit `json:"excludes"`
	Policy   *newFile      `json:"policy"`
	Sections []section     `json:"sections"`
}

func manifestPath(repo *git.Repo) string {
	return state.Path(repo.CommonDir, "init.json")
}

// Options say what Init sets up.
type Options struct {
	Hooks       []Hook
	Settings    []git.Setting
	Policy      bool // write a starter policy if there is none
	Agents      bool // add a section to CLAUDE.md and AGENTS.md
	EditTracked bool // a hook that is committed may be edited

	unasked bool // nobody is shown the plan first
}

// Sharing is what makes evidence follow plain push and fetch.
func Sharing(repo *git.Repo) Options {
	return Options{Hooks: sharingHooks(), Settings: sharingSettings(repo.Config), Policy: true}
}

// Init plans what the clone still lacks.
func Init(ctx context.Context, repo *git.Repo, opts Options) (*Plan, error) {
	p, _ := newPlan(repo, opts) // Apply sets a damaged record aside
	p.addSettings(opts.Settings)
	if len(opts.Settings) > 0 {
		p.dropFullRecords()
		if err := p.noteHazards(ctx); err != nil {
			return nil, err
		}
	}
	for _, hook := range opts.Hooks {
		if err := (installer{p}).addHook(ctx, hook); err != nil {
			return nil, err
		}
	}
	if opts.Agents {
		if err := p.addAgentSections(); err != nil {
			return nil, err
		}
	}
	if opts.Policy {
		return p, p.addPolicy(ctx)
	}
	return p, nil
}

// Uninit plans to take back what Init did. It never touches evidence.
func Uninit(ctx context.Context, repo *git.Repo) (*Plan, error) {
	p, err := newPlan(repo, Options{})
	if err != nil {
		return nil, err
	}
	done := p.done
	p.removeSettings(done)
	// Left behind, they would go out of date.
	tip, _ := repo.ResolveCommit(notes.SummaryRef)
	if tip != "" {
		p.add(func(ctx context.Context, _ *manifest) error { return repo.DeleteRef(ctx, notes.SummaryRef) },
			"remove the summaries for git log, %s", notes.SummaryRef)
	}
	if err := p.removeHooks(done); err != nil {
		return nil, err
	}
	if err := p.removeLines(done.Lines); err != nil {
		return nil, err
	}
	p.removeExcludes(done.Excludes)
	if err := p.removeAgentSections(done.Sections); err != nil {
		return nil, err
	}
	return p, p.removePolicy(ctx, done.Policy)
}

// shown is a path as the user knows it: from the top of the work tree if it lies inside.
func shown(repo *git.Repo, path string) string {
	if relative, err := filepath.Rel(repo.Root, path); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return path
}
