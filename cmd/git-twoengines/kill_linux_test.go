package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	killRounds = flag.Int("rounds", 0, "how often TestKilled kills a command (default: each scenario once)")
	killSeed   = flag.Uint64("seed", 1, "picks the moments at which TestKilled kills")
)

// A scenario is a command to kill. Its scripts run in a clone with a new commit on topic.
type scenario struct {
	name   string
	before string
	args   string
	holds  string // whenever the command was killed
	status int    // of a run that is left alone
	after  string // holds after such a run
}

const (
	yes     = "git twoengines check topic --isolated"
	no      = "! " + yes
	objects = `printf 'Verdict: CHANGES REQUIRED\n- blocker, work.txt:1: wrong %s\n' $(git rev-parse HEAD) >../fake.answer; `
	began   = "test -e ../began"
	ended   = "test -e ../ended"
	landed  = "test $(git rev-parse main) = $(git rev-parse topic)"
	stayed  = "test $(git rev-parse main) = $(cat ../main)"
)

// shared leaves a teammate's FAIL on the remote and fetched, and our own PASS and ACCEPT unsent.
// The remote's git is outside the world, as it is on another machine.
const shared = `test -d ../remote || {
		git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main; git clone -q ../remote ../bob
		git config remote.origin.receivepack 'setsid env -u WORK git receive-pack'; git -C ../bob config user.email bob@example.com; }
	git push -qf origin topic; git twoengines run
	(cd ../bob; git fetch -q; git switch -q --detach origin/topic; GATE_CMD=false git twoengines test || git twoengines sync)
	git fetch -q origin +refs/notes/twoengines:refs/twoengines/remotes/origin/notes
	(cd ../bob; git twoengines review; git twoengines sync)`

func scenarios() []scenario {
	const fails = `export GATE_CMD='touch "$WORK/began"; false'; `
	return []scenario{
		{"test", "git twoengines review", "test", ended + " || " + no, 0, yes},
		{"test-again", "git twoengines run", fails + "test", "! " + began + " || " + no, 1, no},
		{"test-isolated", "git twoengines run", fails + "test --isolated", "! " + began + " || " + no, 1, no},
		{"review", "git twoengines test", "review", "test -e ../fake.calls || " + no, 0, yes},
		{"review-again", "git twoengines run; " + objects, "review --isolated", "! test -e ../fake.calls || " + no, 2, no},
		{"run-isolated", "rm -rf ~/.cache; git worktree prune", "run --isolated", ended + " && test -e ../fake.calls || " + no, 0, yes},
		{"waive", objects + "git twoengines test; ! git twoengines review", "waive review --all --reason known",
			`test "$(git notes --ref=twoengines show | grep -c WAIVED)" = 2 || ` + no, 0, yes},
		{"merge", "git twoengines run", "merge --ff-only", stayed + " || " + landed, 0, landed},
		{"merge-files", "git twoengines run; git switch -q main", "merge --ff-only topic", stayed + " || " + landed, 0, landed + ` && test -z "$(git status -s)"`},
		{"merge-refused", "git twoengines test", "merge --ff-only", stayed, 1, stayed},
		{"sync", shared, "sync", no, 0, no + ` && test "$(git notes --ref=twoengines show | sort)" = "$(git -C ../remote notes --ref=twoengines show topic | sort)"`},
	}
}

// TestKilled kills commands at random moments: our process alone, or with all
// that it started, as the kernel does when memory runs out.
func TestKilled(t *testing.T) {
	t.Parallel()
	all := scenarios()
	for i, s := range all {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			random := rand.New(rand.NewPCG(*killSeed, uint64(i)))
			w.prepare(s)
			span := w.finish(s)
			rounds, cut := max(1, (*killRounds+i)/len(all)), 0
			for round := range rounds {
				w.prepare(s)
				// The writes come last, so the moments lean that way.
				moment, family := max(random.Float64(), random.Float64()), (round+i)%2 == 0
				w.round = fmt.Sprintf("seed %d, round %d, killed at %.0f%%, with descendants: %t", *killSeed, round, 100*moment, family)
				if w.kill(s, time.Duration(moment*float64(span)), family) {
					cut++
				} else {
					span = span * 3 / 4
				}
				w.must(s.holds)
				w.finish(s)
			}
			t.Logf("%d rounds, %d cut short, %d recoveries", rounds, cut, w.recoveries)
		})
	}
}

// world is a clone, its remote, and the environment that the scripts have.
type world struct {
	t          *testing.T
	work       string
	env        []string
	round      string
	recoveries int
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, work: t.TempDir()}
	env, err := scriptEnv(w.work)
	if err != nil {
		t.Fatal(err)
	}
	w.env = append(env, "WORK="+w.work, "TMPDIR="+w.work, `GATE_CMD=echo fine; touch "$WORK/ended"`)
	if err := os.Mkdir(filepath.Join(w.work, "repo"), 0o700); err != nil {
		t.Fatal(err)
	}
	w.must("new-repo .")
	return w
}

func (w *world) command(script string) *exec.Cmd {
	cmd := exec.CommandContext(w.t.Context(), "bash", "-ec", script)
	cmd.Dir, cmd.Env = filepath.Join(w.work, "repo"), w.env
	return cmd
}

func (w *world) must(script string) {
	w.t.Helper()
	if out, err := w.command(script).CombinedOutput(); err != nil {
		w.t.Fatalf("%s\n$ %s\n%s%v", w.round, script, out, err)
	}
}

func (w *world) prepare(s scenario) {
	w.t.Helper()
	w.must(`rm -f ../fake.answer; git switch -qC topic main; for n in $(seq 20); do echo $RANDOM >>file$n; done; commit work.txt $RANDOM$RANDOM
		` + s.before + `
		rm -f ../began ../ended ../fake.calls; git rev-parse main >../main`)
	w.must("exec sound")
}

// ours is the scenario's command line, with our binary in place of the shell.
func (s scenario) ours() string {
	at := strings.LastIndex(s.args, "; ") + 1
	return s.args[:at] + " exec git-twoengines " + s.args[at:]
}

// kill reports whether the command was still running.
func (w *world) kill(s scenario, after time.Duration, family bool) bool {
	w.t.Helper()
	cmd := w.command(s.ours())
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	time.Sleep(after)
	if family {
		// Stopped first, so that none of them sees another one die.
		var stopped []int
		for count := -1; count < len(stopped); {
			count = len(stopped)
			for _, pid := range w.processes() {
				if !slices.Contains(stopped, pid) && syscall.Kill(pid, syscall.SIGSTOP) == nil {
					stopped = append(stopped, pid)
				}
			}
		}
		for _, pid := range stopped {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	for deadline := time.Now().Add(time.Minute); len(w.processes()) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("%s: still running: %v", w.round, w.processes())
		}
	}
	return !cmd.ProcessState.Exited()
}

// processes lists what runs in this world, by the folder that only its environment names.
func (w *world) processes() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if env, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(env, []byte("\x00WORK="+w.work+"\x00")) {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// finish runs the command to its end, doing as it says if it is refused, and returns how long that took.
func (w *world) finish(s scenario) time.Duration {
	w.t.Helper()
	const mostHints = 5 // a killed git may leave several locks
	for hints := 0; ; hints++ {
		cmd, start := w.command(s.ours()), time.Now()
		out, _ := cmd.CombinedOutput()
		took := time.Since(start)
		follow := w.command("follow-hint")
		follow.Stdin = bytes.NewReader(out)
		if follow.Run() == nil && hints < mostHints {
			w.recoveries++
			continue
		}
		if status := cmd.ProcessState.ExitCode(); status != s.status {
			w.t.Fatalf("%s: the next run exits %d, not %d, and its advice does not help:\n%s", w.round, status, s.status, out)
		}
		w.must(s.after)
		w.must("exec sound")
		// A lock that is in the way of none of our commands is git's to explain, at the next commit.
		w.must("find .git -name '*.lock' -delete")
		return took
	}
}
