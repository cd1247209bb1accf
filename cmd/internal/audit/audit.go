package audit

import (
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Result says whether landings cover every commit of a range.
type Result struct {
	OK          bool            `json:"ok"`
	Range       string          `json:"range"`
	Target      string          `json:"target"`
	Tip         string          `json:"tip"`
	Commits     int             `json:"commits"`
	Landings    int             `json:"landings"` // those that vouch for the commits, in the range or after it
	Uncovered   []Entry         `json:"uncovered"`
	ForgeMerges []Entry         `json:"forge_merges"`
	Squashes    []Entry         `json:"squashes"`
	Late        []Entry         `json:"late"`
	Gaps        []Gap           `json:"gaps"`    // the uncovered commits that have landed, newest first
	Waivers     []record.Record `json:"waivers"` // those that the landings rest on
	Notices     []string        `json:"notices"` // about the landings
	Shallow     bool            `json:"shallow"`

	Into string `json:"-"` // how a command names the target; empty for the usual one

	newestLanded string
}

// Audit says whether landings cover every commit of the range. It refuses where
// a yes would only mean that it saw too little.
func (s *Range) Audit() (Result, error) {
	target := s.gate.Target()
	if target.Tip() == "" {
		return Result{}, s.noTarget()
	}
	a := Result{
		Range: s.name, Target: target.Branch, Tip: target.Tip(), Shallow: s.gate.Repo().Shallow,
		Uncovered: []Entry{}, ForgeMerges: []Entry{}, Waivers: []record.Record{}, Notices: []string{},
		Squashes: []Entry{}, Late: []Entry{}, Into: s.gate.Question().Into,
	}
	type vouch struct {
		commit string
		late   bool
	}
	seen := map[vouch]bool{}
	gaps := newGapFinder()
	err := s.walk(true, func(commit git.Listed, j verdict.Judgement) error {
		if err := s.checkEdge(commit); err != nil {
			return err
		}
		a.Commits++
		gaps.add(commit.Commit, j)
		if j.Landed && a.newestLanded == "" {
			a.newestLanded = commit.ID
		}
		switch j.Cover {
		case verdict.Uncovered:
			a.Uncovered = append(a.Uncovered, NewEntry(commit.ID, commit.Subject, j))
		case verdict.ForgeMerge:
			a.ForgeMerges = append(a.ForgeMerges, NewEntry(commit.ID, commit.Subject, j))
		case verdict.Squash:
			a.Squashes = append(a.Squashes, NewEntry(commit.ID, commit.Subject, j))
		case verdict.Late:
			a.Late = append(a.Late, NewEntry(commit.ID, commit.Subject, j))
		}
		if j.By != nil && !seen[vouch{j.By.Commit, j.By.Late}] {
			seen[vouch{j.By.Commit, j.By.Late}] = true
			if !j.By.Late {
				a.Landings++
			}
			a.Waivers = append(a.Waivers, j.By.Waivers...)
			for _, notice := range j.By.Notices {
				a.Notices = append(a.Notices, record.Short(j.By.Commit)+": "+notice)
			}
		}
		return nil
	})
	if err == nil && a.Commits == 0 && !s.sinceAdoption {
		err = s.emptyRange()
	}
	a.Gaps, a.OK = gaps.list(), err == nil && len(a.Uncovered) == 0
	return a, err
}

func (s *Range) noTarget() error {
	branch := s.gate.Target().Branch
	return hint.Errorf("this clone has no branch %s, so nothing says what has landed or whose rules apply", branch).
		Next("Fetch it: git fetch origin %s:refs/remotes/origin/%s, or name the target with --into", branch, branch)
}

func (s *Range) emptyRange() error {
	branch := s.gate.Target().Branch
	return hint.Errorf("the range %s holds no commit", s.name).
		Next("Name one as <old>..<new>: origin/%s..HEAD for a branch, or <a landed commit>..%s for what landed since",
			branch, branch)
}

func (s *Range) checkEdge(commit git.Listed) error {
	if !s.gate.History().AtEdge(commit.Commit) {
		return nil
	}
	return hint.Errorf("this shallow clone cuts %s off at %s", s.name, record.Short(commit.ID)).
		Next(unshallow)
}
