package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// leakSteps are what a person does to one branch. Secrets have no shape that a
// scanner knows, and the reviewer repeats every one that it is shown.
const leakSteps = `
set -u
cd "$WORK/ann"
review() { git twoengines review; [ $? != 1 ]; }
secrets() { grep -aoE 'planted[0-9]+x' "$@" | sort -u; }
case $1 in
plant) echo "key=planted$2x" >>conf && git add -A && git commit -qm "step $2" && review ;;
plant-by-amend) echo "key=planted$2x" >>conf && git commit -qa --amend --no-edit && review ;;
plant-in-message) git commit -q --allow-empty --amend -m "uses planted$2x" && review ;;
remove) echo "clean $2" >conf && git commit -qam "step $2" && review ;;
remove-by-amend) echo "clean $2" >conf && git commit -qa --amend --allow-empty -m "step $2" && review ;;
squash) git reset -q --soft main && git commit -qm "step $2" ;;
review) review ;;
waive) git twoengines waive --all --reason "fine: $(git twoengines show | secrets | xargs)" || true ;;
push) git push -qf origin topic ;;
rejected-push) touch "$WORK/reject" && { git push -qf origin topic; rm "$WORK/reject"; } ;;
sync) git twoengines sync ;;
esac || exit

# The remote keeps all that it was ever sent. Its reflog names the commits that it took.
cd "$WORK/origin.git"
git log --walk-reflogs --format=%H topic 2>/dev/null | sort -u | xargs git log -p main | secrets >"$WORK/held"
all-objects . | secrets | grep -vxFf "$WORK/held" && echo 'leaked' && exit 1
exit 0
`

const leakReviewer = `
found=$(grep -aoE 'planted[0-9]+x' "$at.prompt" | sort -u | xargs)
{
	echo "I was shown: $found"
	for secret in $(grep -aoE 'planted[0-9]+x' conf); do echo "- blocker, conf:1: $secret is committed, as are $found"; done
	if grep -q planted conf; then echo 'Verdict: CHANGES REQUIRED'; else echo 'Verdict: ACCEPT'; fi
} >"$at.answer"
`

// The gate turns a push down before git stores its objects.
const leakGate = `#!/bin/sh
! { grep -q ' refs/heads/' && [ -e "$WORK/reject" ]; }
`

func leakScript(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(steps ...string) string { return steps[random.IntN(len(steps))] }
	var script strings.Builder
	script.WriteString(`exec new-team ann
exec git -C origin.git config core.logAllRefUpdates true
cp gate origin.git/hooks/pre-receive
chmod 755 origin.git/hooks/pre-receive
cd ann
exec git switch -qc topic
exec commit conf clean
`)
	const rounds = 3
	for round := range rounds {
		for i, step := range []string{
			pick("plant", "plant-by-amend", "plant-by-amend", "plant-in-message"),
			pick("waive", "waive", "rejected-push", "sync", "push"),
			pick("remove", "remove-by-amend", "remove-by-amend", "squash"),
			pick("waive", "squash", "review", "rejected-push"),
			pick("push", "push", "push", "sync"),
		} {
			fmt.Fprintf(&script, "exec bash ../steps %s %d%d\n", step, round, i)
		}
	}
	script.WriteString("exec bash ../steps review 0\nexec bash ../steps push 0\nexec git -C ../origin.git grep -q 'I was shown' refs/notes/twoengines\n")
	fmt.Fprintf(&script, "-- steps --%s-- fake.does --%s-- gate --\n%s", leakSteps, leakReviewer, leakGate)
	return script.String()
}

// TestNoSecretLeavesWithoutItsCommit runs a few seeds; LEAK_SEEDS asks for more.
func TestNoSecretLeavesWithoutItsCommit(t *testing.T) {
	seeds, err := strconv.ParseUint(os.Getenv("LEAK_SEEDS"), 10, 64)
	if err != nil {
		seeds = 4
	}
	dir := t.TempDir()
	for seed := range seeds {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint("seed-", seed, ".txtar")), []byte(leakScript(seed)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{Dir: dir, Setup: func(env *testscript.Env) error {
		vars, err := scriptEnv(env.WorkDir)
		env.Vars = append(env.Vars, vars...)
		return err
	}})
}
