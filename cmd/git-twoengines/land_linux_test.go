package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var landTrees = flag.Int("trees", 2, "how many work trees each clone has in TestLandingUnderKills")

// TestLandingUnderKills has every work tree of three clones land its branch at
// once. Each call is killed a few times at a random moment, and then repeated.
func TestLandingUnderKills(t *testing.T) {
	t.Parallel()
	clones := []string{"ann", "bob", "cy"}
	w := newWorld(t)
	w.env = append(w.env, "GATE_CMD=counted-tests")
	w.must(`cd ..; new-team ` + strings.Join(clones, " ") + `; git -C origin.git twoengines init --server --yes; git -C origin.git tag start main`)

	var good, bad []string
	var calls sync.WaitGroup
	start := make(chan struct{})
	for c, clone := range clones {
		for i := range *landTrees {
			name := fmt.Sprint(clone, i)
			file, status := name+".txt", 0
			if i == 1 && c > 0 {
				file, status, bad = "bad.txt", 2, append(bad, name)
			} else {
				good = append(good, name)
			}
			w.must(fmt.Sprintf(`git -C ../%s worktree add -q -b %s ../%[2]s; cd ../%[2]s; commit %s %[2]s; commit %[3]s %[2]s-more`, clone, name, file))
			random := rand.New(rand.NewPCG(*killSeed, uint64(c*100+i)))
			calls.Go(func() {
				<-start
				w.landDespiteKills(name, status, random)
			})
		}
	}
	close(start)
	calls.Wait()

	w.must(`cd ..; git clone -q origin.git fresh; cd fresh; git twoengines sync --fetch-only; git twoengines audit start..main`)
	for _, name := range good {
		w.must(fmt.Sprintf(`test "$(git -C ../origin.git log --format=%%s main | grep -cE '^add %s(-more)?$')" = 2
			test "$(git -C ../origin.git show main:%[1]s.txt | xargs)" = '%[1]s %[1]s-more'`, name))
	}
	w.must(`! git -C ../origin.git cat-file -e main:bad.txt`)
	for _, name := range slices.Concat(good, bad) {
		w.must(fmt.Sprintf(`test "$(git -C ../%s log --format=%%s | grep -cE '^add %[1]s(-more)?$')" = 2`, name))
	}
}

func (w *world) landDespiteKills(tree string, status int, random *rand.Rand) {
	const kills, mostTries, longestLife = 3, 12, 2500 * time.Millisecond
	var out []byte
	for try := range mostTries {
		cmd := w.command("cd ../" + tree + "; exec git-twoengines land >../" + tree + ".out 2>&1")
		if err := cmd.Start(); err != nil {
			w.t.Error(err)
			return
		}
		if try < kills {
			time.AfterFunc(time.Duration(random.Int64N(int64(longestLife))), func() { _ = cmd.Process.Kill() })
		}
		_ = cmd.Wait()
		out, _ = os.ReadFile(filepath.Join(w.work, tree+".out"))
		switch code := cmd.ProcessState.ExitCode(); {
		case code == status:
			return
		case code >= 0 && !bytes.Contains(out, []byte("moved on 5 times")):
			w.t.Errorf("land in %s exits %d, not %d:\n%s", tree, code, status, out)
			return
		}
	}
	w.t.Errorf("%s did not land in %d tries:\n%s", tree, mostTries, out)
}
