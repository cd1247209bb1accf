package audit

import (
	"slices"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Gap is a stretch of the target's first-parent history in which every commit is
// uncovered, or merges one that is.
type Gap struct {
	Base      string `json:"base"` // the commit before it; empty if it starts at the root
	Head      string `json:"head"`
	Uncovered int    `json:"uncovered"`

	// Failed means that Head has a finding or a FAIL, which only a later commit can fix.
	Failed bool `json:"-"`
}

// Name is the gap as a range for git log.
func (g Gap) Name() string {
	if g.Base == "" {
		return record.Short(g.Head)
	}
	return record.Short(g.Base) + ".." + record.Short(g.Head)
}

// gapFinder sorts landed commits, children before parents, under the first-parent commit that brought them.
type gapFinder struct {
	line    []Gap          // one for each first-parent commit, newest first
	next    string         // the first-parent commit still to come
	brought map[string]int // of commits still to come, the oldest place in line that reaches them
}

func newGapFinder() *gapFinder { return &gapFinder{brought: map[string]int{}} }

func (f *gapFinder) add(commit verdict.Commit, j verdict.Judgement) {
	if !j.Landed {
		return
	}
	at, reached := f.brought[commit.ID]
	delete(f.brought, commit.ID)
	if !reached || commit.ID == f.next {
		at, f.next = len(f.line), ""
		if len(commit.Parents) > 0 {
			f.next = commit.Parents[0]
		}
		f.line = append(f.line, Gap{Base: f.next, Head: commit.ID, Failed: j.Own != nil && j.Own.NeedsChange()})
	}
	for _, parent := range commit.Parents {
		f.brought[parent] = max(f.brought[parent], at)
	}
	if j.Cover == verdict.Uncovered {
		f.line[at].Uncovered++
	}
}

// list joins the neighbours that have uncovered commits.
func (f *gapFinder) list() []Gap {
	gaps := []Gap{}
	for _, step := range f.line {
		last := len(gaps) - 1
		switch {
		case step.Uncovered == 0:
		case last >= 0 && gaps[last].Base == step.Head:
			gaps[last].Base = step.Base
			gaps[last].Uncovered += step.Uncovered
		default:
			gaps = append(gaps, step)
		}
	}
	return gaps
}

// Unsettled lists what late runs on the range must cover, oldest first. A gap that
// failed reaches on to the end of the range, where its fix may have landed.
func (s *Range) Unsettled() ([]Gap, error) {
	a, err := s.Audit()
	if err != nil {
		return nil, err
	}
	for _, e := range a.Uncovered {
		if !e.Landed {
			return nil, hint.Errorf("%s has not landed on %s, so it is not too late for the gate",
				record.Short(e.Commit), a.Target).
				Next("Leave out --late, or end the range at %s", s.gate.Target().Name())
		}
	}
	var gaps []Gap
	for _, gap := range slices.Backward(a.Gaps) {
		if gap.Failed && a.newestLanded != gap.Head {
			return append(gaps, Gap{Base: gap.Base, Head: a.newestLanded}), nil
		}
		gaps = append(gaps, gap)
	}
	return gaps, nil
}
