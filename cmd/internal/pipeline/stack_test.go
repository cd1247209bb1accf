package pipeline_test

import (
	"slices"
	"testing"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/reviewing"
)

func TestAStackOfAcceptedBranchesCostsOneCallAnEngine(t *testing.T) {
	dir, shell := newRepo(t)
	t.Setenv("PROMPTS", t.TempDir())
	shell(`for name in a b; do git config twoengines.engine.$name.command "cat >\$PROMPTS/$name; echo Verdict: ACCEPT"; done
		add() { git switch -qC $1 $2; seq -f "$1 %g" 50 >$1; git add .; git commit -qm $1; }
		add one main; add two main; add onTwo two; add unread main; add moved main; git branch -f main
		git switch -qc stack; git cherry-pick one two onTwo unread`)
	review := func(branch string, opts reviewing.Options) pipeline.Result {
		t.Helper()
		run, err := pipeline.Run(t.Context(), open(t, gate.Request{Dir: dir, Rev: branch}), pipeline.Options{Review: opts, SkipTests: true})
		if err != nil || run.Review == nil {
			t.Fatalf("%s: %v, %+v", branch, err, run.Decision)
		}
		return run
	}
	one := review("one", reviewing.Options{Builder: "a", Reviewer: "b"}).Review.Commit
	two := review("two", reviewing.Options{Builder: "b", Reviewer: "a"}).Review.Commit
	onTwo := review("onTwo", reviewing.Options{Builder: "b", Reviewer: "a"}).Review.Commit
	unread, gone := open(t, gate.Request{Dir: dir, Rev: "unread"}).Commit(), one[1:]+"0"

	got := review("stack", reviewing.Options{Builder: "a,b", Reviewer: "a,b", Accepted: []string{one, gone, two, onTwo, unread}}).Review.Details
	if !slices.Equal(got.FromCommits, []string{one, two, onTwo}) || len(got.Usage) != 2 || got.Usage[0].Calls+got.Usage[1].Calls != 2 {
		t.Errorf("got %+v", got)
	}
	shell(`cmp $PROMPTS/a $PROMPTS/b; test "$(grep '^diff --git' $PROMPTS/a)" = 'diff --git a/unread b/unread'; grep -x '+unread 50' $PROMPTS/a`)
}
