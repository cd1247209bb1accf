package remote

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/record"
)

// BenchmarkSyncOneRecord reports the time of a sync over that of one fetch and
// one push of the ref, among 100,000 shared notes and 20,000 that stay behind.
func BenchmarkSyncOneRecord(b *testing.B) {
	const shared, private = 100_000, 20_000
	times := make([]int64, shared)
	for i := range times {
		times[i] = 1_700_000_000 + int64(i)
	}
	dir, commits := newClone(b, times)
	addNotes := func(objects []string, from string) {
		var stream strings.Builder
		fmt.Fprintf(&stream, "commit %s\ncommitter %s 1 +0000\ndata 0\n%s", notes.Ref, ann, from)
		for _, id := range objects {
			fmt.Fprintf(&stream, "M 100644 inline %s/%s\ndata <<END\non %s\nEND\n", id[:2], id[2:], id)
		}
		runGit(b, dir, stream.String(), "fast-import", "--quiet")
	}
	addNotes(commits, "")
	runGit(b, dir, "", "push", "-q", "origin", notes.Ref, notes.Ref+":refs/notes/baseline")
	baseline := runGit(b, dir, "", "rev-parse", notes.Ref)
	runGit(b, dir, "", "update-ref", "refs/notes/baseline", baseline)
	in(b, dir, func(repo *git.Repo) {
		var gone []string
		for i := range private {
			gone = append(gone, repo.HashObject("commit", []byte(strconv.Itoa(i))))
		}
		addNotes(gone, "from "+baseline+"\n")
		syncOrigin(b, repo)
	})

	var ours, theirs time.Duration
	for i := 0; b.Loop(); i++ {
		commit := commits[shared-1-i%10]
		in(b, dir, func(repo *git.Repo) {
			r := store(b, repo, run(commit, record.Pass, strconv.Itoa(i)))
			must(b, repo.CommitFiles(b.Context(), git.CommitRequest{
				Ref: "refs/notes/baseline", Parent: runGit(b, dir, "", "rev-parse", "refs/notes/baseline"), Committer: ann,
				Files: []git.File{{Path: commit[:2] + "/" + commit[2:], Data: []byte(r.Line())}},
			}))
		})
		start := time.Now()
		runGit(b, dir, "", "fetch", "-q", "origin", "+refs/notes/baseline:refs/baseline")
		runGit(b, dir, "", "push", "-q", "origin", "refs/notes/baseline")
		theirs += time.Since(start)
		start = time.Now()
		in(b, dir, func(repo *git.Repo) {
			if result := syncOrigin(b, repo); result.Sent != 1 {
				b.Fatalf("sent %d records, want 1", result.Sent)
			}
		})
		ours += time.Since(start)
	}
	b.ReportMetric(float64(ours)/float64(theirs), "x-fetch+push")
}
