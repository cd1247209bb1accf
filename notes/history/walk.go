package history

import (
	"context"
	"iter"
	"maps"
	"sync"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

const (
	// Pages start small, for the first screen, and double up to a size at which
	// round trips to git no longer matter.
	firstPage, largestPage = 24, 256
	// pagesAhead is how many pages git reads while one is being judged.
	pagesAhead = 3
)

// page is a stretch of a listing. Whoever first asks for a part reads it.
type page struct {
	commits  []git.Listed
	err      error
	next     func() *page // nil at the end
	evidence func() (evidence, error)
	learnt   bool
}

// evidence is what judging the commits of a page will ask for.
type evidence struct {
	notes    map[string]record.Note
	policies map[string]rules
	seals    seals
}

// Walk yields the selected commits, children before parents; Err says if it
// ended early. Meanwhile questions about them need no further process: their
// notes and policies are read ahead in batches, and forgotten once passed.
func (h *History) Walk(s git.Selection) iter.Seq[git.Listed] {
	return func(yield func(git.Listed) bool) {
		ctx, stop := context.WithCancel(h.ctx)
		defer stop()
		listing, err := h.repo.List(ctx, s)
		if h.fail(err) {
			return
		}
		var readers sync.WaitGroup
		start := &page{next: sync.OnceValue(func() *page { return h.readPage(listing, firstPage) })}
		h.graph = &graph{at: map[string]int{}, last: start, shallow: h.repo.Shallow}
		defer func() {
			h.graph = nil
			stop()
			readers.Wait()
			listing.Close()
		}()

		passed := 0
		for p := start.next(); p != nil; p = p.next() {
			if !p.learnt {
				h.learn(p)
			}
			if passed > 0 { // the first page is often all that is wanted
				for n := 1; n <= pagesAhead; n++ {
					readers.Go(func() { p.readAhead(n) })
				}
				h.learn(p.next()) // a landing's range often runs over into the next page
			}
			passed += len(p.commits)
			h.graph.has(passed - 1)
			for _, commit := range p.commits {
				if h.err != nil || !yield(commit) {
					return
				}
			}
			h.forget(p)
		}
	}
}

func (h *History) fail(err error) (failed bool) {
	if h.err == nil {
		h.err = err
	}
	return h.err != nil
}

func (h *History) readPage(listing *git.Listing, size int) *page {
	p := &page{}
	p.commits, p.err = listing.Next(size)
	p.evidence = sync.OnceValues(func() (evidence, error) { return h.readEvidence(p.commits) })
	p.next = sync.OnceValue(func() *page {
		if len(p.commits) < size {
			return nil
		}
		return h.readPage(listing, min(2*size, largestPage))
	})
	return p
}

func (p *page) readAhead(pages int) {
	for ; p != nil && pages > 0; pages-- {
		p = p.next()
	}
	if p != nil {
		_, _ = p.evidence() // learn reports the error
	}
}

// readEvidence runs beside the walk, so it leaves the History's maps alone.
func (h *History) readEvidence(commits []git.Listed) (e evidence, err error) {
	objects := make([]string, 0, 2*len(commits))
	for _, c := range commits {
		objects = append(objects, c.ID, c.Tree)
	}
	if e.notes, err = h.store.Read(objects...); err != nil {
		return e, err
	}
	if len(e.notes) == 0 {
		return e, nil // nothing here to judge, so hardly a policy to ask for
	}
	judged := make([]verdict.Commit, 0, len(commits))
	for _, c := range commits {
		judged = append(judged, c.Commit)
	}
	if e.policies, err = h.parsed.of(judged); err != nil {
		return e, err
	}
	e.seals, err = openSeals(h.store, e.signedRecords())
	return e, err
}

func (h *History) learn(p *page) {
	if p == nil || h.fail(p.err) {
		return
	}
	e, err := p.evidence()
	h.fail(err)
	p.learnt = true
	for _, c := range p.commits {
		h.notes[c.ID], h.notes[c.Tree] = e.notes[c.ID], e.notes[c.Tree]
	}
	maps.Copy(h.policies, e.policies)
	maps.Copy(h.seals, e.seals)
}

func (h *History) forget(p *page) {
	for _, c := range p.commits {
		for _, r := range h.notes[c.ID].Records {
			if r.Signature != "" {
				delete(h.seals, sealKey(r))
			}
		}
		delete(h.notes, c.ID)
		delete(h.notes, c.Tree)
		delete(h.policies, c.ID)
	}
	clear(h.ranges)
	clear(h.changes)
}
