package server

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// line is a straight history in memory, in which commit n has the id c(n).
type line struct {
	verdict.History
	notes    map[string]record.Note
	commands map[int]string // the policy's test command, where there is one
	listed   int            // commits that Range has handed out
	err      error
}

func c(n int) string { return fmt.Sprintf("%040d", n) }

func number(id string) int {
	n, _ := strconv.Atoi(id)
	return n
}

func newLine() *line { return &line{notes: map[string]record.Note{}, commands: map[int]string{}} }

// gate gives commit n a pass of command and an ACCEPT from base, made when the target was at tip.
func (l *line) gate(n, base, tip int, command string) {
	l.notes[c(n)] = record.Note{Records: []record.Record{
		{ID: "t" + c(n), Kind: record.KindTest, Result: record.Pass, Commit: c(n), Tip: c(tip), Run: &record.Run{Command: command, MinTests: 1}},
		{ID: "r" + c(n), Kind: record.KindReview, Result: record.Accept, Commit: c(n), Tip: c(tip), Base: c(base),
			Review: &record.Review{Engines: []string{"codex"}, Builders: []string{"claude"}}},
	}}
}

func (l *line) Commit(id string) verdict.Commit {
	return verdict.Commit{ID: id, Tree: "tree" + id, Parents: []string{c(number(id) - 1)}}
}

func (l *line) Range(tip, commit string) (r verdict.Range) {
	for n := number(commit); n > number(tip); n-- {
		r.Commits = append(r.Commits, l.Commit(c(n)))
	}
	if tip != "" {
		r.Bases = []string{tip}
	}
	l.listed += len(r.Commits)
	return r
}

func (l *line) Policy(commit string) policy.File {
	var file policy.File
	file.Test.Command, file.Found = l.commands[number(commit)]
	return file
}

func (l *line) IsAncestor(a, b string) bool              { return number(a) <= number(b) }
func (l *line) Notes(...string) map[string]record.Note   { return l.notes }
func (l *line) Changed(string, string) []string          { return []string{"file"} }
func (l *line) Blobs(string, string) map[string]string   { return nil }
func (l *line) Work(string, string) (none work.Work)     { return none }
func (l *line) Messages(ids ...string) []verdict.Message { return make([]verdict.Message, len(ids)) }
func (l *line) Signers(string) string                    { return "" }
func (l *line) Err() error                               { return l.err }

func push(from, to int) landing {
	update := git.Update{Ref: "refs/heads/main", New: c(to)}
	if from > 0 {
		update.Old = c(from)
	}
	return landing{Update: update}
}

func refused(err error) bool {
	_, is := errors.AsType[*Refusal](err)
	return is
}

func TestAPushOfSeveralLandingsIsTakenOnlyIfEachIs(t *testing.T) {
	const last = 3000
	l := newLine()
	l.commands[1] = "test 1"
	for n := 2; n <= last; n++ {
		l.commands[n] = fmt.Sprint("test ", n) // so that no step can be left out
		l.gate(n, n-1, n-1, l.commands[n-1])
	}
	if err := push(1, last).judge(l); err != nil {
		t.Fatal(err)
	}
	l.gate(last/2, last/2-1, last/2-1, "true")
	if err := push(1, last).judge(l); !refused(err) {
		t.Fatalf("one step ran another command, and the answer is %v", err)
	}
}

func TestRefusingAChainIsLinear(t *testing.T) {
	listings := func(length int) int {
		l := newLine()
		for n := 3; n <= length; n++ { // nobody reviewed commit 2
			l.gate(n, n-1, 1, "test")
		}
		if err := push(1, length).judge(l); !refused(err) {
			t.Fatalf("got %v", err)
		}
		return l.listed
	}
	short, long := listings(400), listings(4000)
	if long > 11*short {
		t.Errorf("ten times the commits took %d listings in place of %d", long, short)
	}
}

func TestANewTargetIsJudgedFromTheNewestLandedCommit(t *testing.T) {
	l := newLine()
	l.gate(6, 5, 5, "test")
	for to, wantTaken := range map[int]bool{2: true, 5: true, 6: true, 7: false} {
		cut := push(0, to)
		cut.others = []verdict.Branch{{Name: "old", Tip: c(3)}, {Name: "main", Tip: c(5)}}
		if err := cut.judge(l); (err == nil) != wantTaken {
			t.Errorf("a cut at %d: %v", to, err)
		}
	}
	if err := push(0, 2).judge(l); !refused(err) {
		t.Errorf("with no other target: %v", err)
	}
}

func TestAFailedReadIsNeitherAYesNorARefusal(t *testing.T) {
	l := newLine()
	l.gate(2, 1, 1, "test")
	l.err = errors.New("lost object")
	for _, update := range []landing{push(1, 2), push(2, 1), push(1, 3)} {
		if err := update.judge(l); !errors.Is(err, l.err) {
			t.Errorf("%v: got %v", update.Update, err)
		}
	}
}

func TestWhichUpdatesAreGuarded(t *testing.T) {
	const heads = "refs/heads/"
	refs := []git.Ref{
		{Name: heads + "main", ID: "1"}, {Name: heads + "trunk", ID: "1", Target: heads + "main"}, {Name: heads + "release/1", ID: "2"},
	}
	update := func(branch, old string) git.Update { return git.Update{Ref: heads + branch, Old: old, New: "9"} }
	for name, tc := range map[string]struct {
		updates []git.Update
		want    []string // nil for a refusal
	}{
		"another branch":   {[]git.Update{update("topic", ""), update("releases", "")}, []string{}},
		"a tag":            {[]git.Update{{Ref: "refs/tags/release/1", New: "9"}}, []string{}},
		"by a pattern":     {[]git.Update{update("release/1", "2"), update("release/2/rc", "")}, []string{"release/1", "release/2/rc"}},
		"a symbolic ref":   {[]git.Update{update("trunk", "1")}, []string{"main"}},
		"new, in capitals": {[]git.Update{update("Release/3", "")}, []string{"Release/3"}},
		"twice":            {[]git.Update{update("trunk", "1"), update("main", "1")}, nil},
		"in another case":  {[]git.Update{update("Release/1", "")}, nil},
		"a stale value":    {[]git.Update{update("main", "0")}, nil},
	} {
		moves, err := guardedMoves(tc.updates, refs, targetRefs([]string{"main", "release/*"}, refs, tc.updates))
		var got []string
		for _, move := range moves {
			got = append(got, branchOf(move.Ref))
		}
		if !slices.Equal(got, tc.want) || refused(err) != (tc.want == nil) {
			t.Errorf("%s: got %v and %v, want %v", name, got, err, tc.want)
		}
	}
}

func (l *line) UsualMaker(engine string) string { return engine }
