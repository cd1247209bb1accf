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
	Waivers     []record.Record `json:"waivers"` // those that the landings rest on
	Notices     []string        `json:"notices"` // about the landings
	Shallow     bool            `json:"shallow"`
}

// Audit says whether landings cover every commit of the range. It refuses where
// a yes would only mean that it saw too little.
func (s *Range) Audit() (Result, error) {
	target := s.gate.Target()
	if target.Tip() == "" {
		return Result{}, hint.Errorf("this clone has no branch %s, so nothing says what has landed or whose rules apply", target.Branch).
			Next("Fetch it: git fetch origin %s:refs/remotes/origin/%s, or name the target with --into", target.Branch, target.Branch)
	}
	a := Result{
		Range: s.name, Target: target.Branch, Tip: target.Tip(), Shallow: s.gate.Repo().Shallow,
		Uncovered: []Entry{}, ForgeMerges: []Entry{}, Waivers: []record.Record{}, Notices: []string{},
	}
	landings := map[string]bool{}
	err := s.walk(true, func(commit git.Listed, j verdict.Judgement) error {
		if err := s.checkEdge(commit); err != nil {
			return err
		}
		a.Commits++
		switch j.Cover {
		case verdict.Uncovered:
			a.Uncovered = append(a.Uncovered, NewEntry(commit.ID, commit.Subject, j))
		case verdict.ForgeMerge:
			a.ForgeMerges = append(a.ForgeMerges, NewEntry(commit.ID, commit.Subject, j))
		}
		if j.By != nil && !landings[j.By.Commit] {
			landings[j.By.Commit] = true
			a.Waivers = append(a.Waivers, j.By.Waivers...)
			for _, notice := range j.By.Notices {
				a.Notices = append(a.Notices, record.Short(j.By.Commit)+": "+notice)
			}
		}
		return nil
	})
	if err == nil && a.Commits == 0 {
		err = s.emptyRange()
	}
	a.Landings, a.OK = len(landings), err == nil && len(a.Uncovered) == 0
	return a, err
}

func (s *Range) emptyRange() error {
	return hint.Errorf("the range %s holds no commit", s.name).
		Next("Name one as <old>..<new>: origin/%s..HEAD for a branch, or <a landed commit>..%s for what landed since", s.gate.Target().Branch, s.gate.Target().Branch)
}

func (s *Range) checkEdge(commit git.Listed) error {
	if !s.gate.History().AtEdge(commit.Commit) {
		return nil
	}
	return hint.Errorf("this shallow clone cuts %s off at %s", s.name, record.Short(commit.ID)).
		Next("Run git fetch --unshallow; in CI, check out the full history (fetch-depth: 0, GIT_DEPTH: 0)")
}
