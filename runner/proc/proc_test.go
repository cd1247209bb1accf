//go:build unix

package proc_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/git-twoengines/runner/proc"
)

// timeout only ends a test that has failed already.
const timeout = time.Minute

// witness is the output of a family of processes. It ends when all are gone,
// which asking for a pid cannot tell where zombies linger.
type witness struct {
	t      *testing.T
	output *bufio.Reader
}

func watch(ctx context.Context, t *testing.T, cmd proc.Cmd) (*proc.Child, witness) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	defer w.Close()
	cmd.Stderr = w
	child, err := proc.Start(ctx, cmd)
	if err := errors.Join(err, r.SetReadDeadline(time.Now().Add(timeout))); err != nil {
		t.Fatal(err)
	}
	return child, witness{t, bufio.NewReader(r)}
}

func (w witness) awaitLine() {
	w.t.Helper()
	if _, err := w.output.ReadString('\n'); err != nil {
		w.t.Fatalf("the child never got ready: %v", err)
	}
}

func (w witness) awaitEnd() string {
	w.t.Helper()
	rest, err := io.ReadAll(w.output)
	if err != nil {
		w.t.Fatalf("a process is still running: %v", err)
	}
	return string(rest)
}

func TestStatus(t *testing.T) {
	for script, want := range map[string]int{"true": 0, "exit 7": 7, "false | cat": 1, "kill -9 $$": 137} {
		if err := proc.Run(t.Context(), proc.Shell(script, "", timeout)); proc.Status(err) != want {
			t.Errorf("%s: got %v, want status %d", script, err, want)
		}
	}
}

func TestMissingProgram(t *testing.T) {
	err := proc.Run(t.Context(), proc.Cmd{Name: "no-such-program", Timeout: timeout})
	if !errors.Is(err, proc.ErrNotFound) || proc.Status(err) != -1 || proc.Installed("no-such-program") {
		t.Errorf("got %v", err)
	}
}

// Under the race detector, this fails if output is still being copied when Run returns.
func TestFailedStartLetsGoOfOutput(t *testing.T) {
	var output bytes.Buffer
	err := proc.Run(t.Context(), proc.Cmd{Name: "/no/such/program", Stdout: &output, Timeout: timeout, Mode: proc.Brief})
	if err == nil || output.String() != "" {
		t.Errorf("got %v and %q, want an error and no output", err, output.String())
	}
}

func TestTimeout(t *testing.T) {
	t.Parallel()
	for _, mode := range []proc.Mode{proc.Guarded, proc.Brief} {
		cmd := proc.Shell("trap 'exit 0' TERM; sleep 300 & wait", "", 300*time.Millisecond)
		cmd.Mode = mode
		child, family := watch(t.Context(), t, cmd)
		err := child.Wait()
		if late, ok := errors.AsType[*proc.TimeoutError](err); !ok || late.After != cmd.Timeout {
			t.Errorf("mode %d: got %v, want a timeout", mode, err)
		}
		family.awaitEnd()
	}
}

func TestCancel(t *testing.T) {
	t.Parallel()
	const polite = "trap 'echo cleaned up >&2; exit 0' TERM; echo >&2; while :; do sleep 0.05; done"
	for name, c := range map[string]struct {
		mode         proc.Mode
		script, said string
	}{
		"TERM comes first":         {proc.Guarded, polite, "cleaned up"},
		"foreground":               {proc.Foreground, polite, "cleaned up"},
		"TERM ignored":             {proc.Guarded, "trap '' TERM; sleep 300 & echo >&2; wait", ""},
		"TERM ignored, brief":      {proc.Brief, "trap '' TERM; sleep 300 & echo >&2; wait", ""},
		"grandchild ignores TERM":  {proc.Guarded, "(trap '' TERM; echo >&2; sleep 300) & wait", ""},
		"child stopped by SIGSTOP": {proc.Guarded, "echo >&2; kill -STOP $$", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancelCause(t.Context())
			cmd := proc.Shell(c.script, "", timeout)
			cmd.Mode = c.mode
			child, family := watch(ctx, t, cmd)
			family.awaitLine()
			cause := errors.New("interrupted")
			cancel(cause)
			if err := child.Wait(); !errors.Is(err, cause) {
				t.Errorf("got %v, want the cause", err)
			}
			if said := family.awaitEnd(); !strings.Contains(said, c.said) {
				t.Errorf("the child said %q, want %q", said, c.said)
			}
		})
	}
}

func TestBackgroundChildHoldsOutput(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]int{
		"sleep 300 & echo done; exit 3":                3,
		"echo done; while sleep 0.01; do echo; done &": 0,
	} {
		var out strings.Builder
		cmd := proc.Shell(script, "", timeout)
		cmd.Stdout = &out
		child, family := watch(t.Context(), t, cmd)
		if err := child.Wait(); proc.Status(err) != want || !strings.HasPrefix(out.String(), "done\n") {
			t.Errorf("%s: got %q, %v", script, &out, err)
		}
		family.awaitEnd()
	}
}

// slowWriter takes longer over its first write than proc waits for leftovers.
type slowWriter struct{ written int }

func (w *slowWriter) Write(p []byte) (int, error) {
	if w.written == 0 {
		time.Sleep(3 * time.Second)
	}
	w.written += len(p)
	return len(p), nil
}

func TestSlowReaderLosesNothing(t *testing.T) {
	t.Parallel()
	out := &slowWriter{}
	cmd := proc.Shell("printf x; sleep 0.2; printf 'last words'", "", timeout)
	cmd.Stdout = out
	if err := proc.Run(t.Context(), cmd); err != nil || out.written != len("xlast words") {
		t.Errorf("got %d bytes, %v", out.written, err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestFailedWriteIsAnError(t *testing.T) {
	cmd := proc.Shell("echo lost", "", timeout)
	cmd.Stdout = fullDisk{}
	if err := proc.Run(t.Context(), cmd); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}

func TestSharedWriterKeepsOrder(t *testing.T) {
	var out strings.Builder
	cmd := proc.Shell("for i in {1..500}; do printf a; printf b >&2; done", "", timeout)
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := proc.Run(t.Context(), cmd); err != nil || out.String() != strings.Repeat("ab", 500) {
		t.Errorf("got %q, %v", &out, err)
	}
}

func TestStdinNeverRead(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"true", "sleep 300 <&0 &"} {
		cmd := proc.Shell(script, "", timeout)
		cmd.Stdin = strings.NewReader(strings.Repeat("x", 4<<20))
		if err := proc.Run(t.Context(), cmd); err != nil {
			t.Errorf("%s: %v", script, err)
		}
	}
}

func TestKilledParentLeavesNoProcess(t *testing.T) {
	if script := os.Getenv("BE_THE_PARENT"); script != "" {
		cmd := proc.Shell(script, "", 5*timeout)
		cmd.Stderr = os.Stderr
		t.Fatalf("the parent survived: %v", proc.Run(t.Context(), cmd))
	}
	t.Parallel()
	child, family := watch(t.Context(), t, proc.Cmd{
		Name: os.Args[0], Args: []string{"-test.run=^" + t.Name() + "$"}, Timeout: timeout, Mode: proc.Brief,
		Env: append(os.Environ(), "BE_THE_PARENT=trap '' TERM HUP; sleep 300 & kill -9 $PPID; wait"),
	})
	if err := child.Wait(); proc.Status(err) != 137 {
		t.Errorf("got %v, want a killed parent", err)
	}
	family.awaitEnd()
}

func TestKilledParentLeavesNoForegroundChild(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		cmd := proc.Shell("trap '' TERM HUP; exec sleep 300", "", 5*timeout)
		cmd.Stderr, cmd.Mode = os.Stderr, proc.Foreground
		if _, err := proc.Start(t.Context(), cmd); err != nil {
			t.Fatal(err)
		}
		t.Fatalf("the parent survived: %v", syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}
	t.Parallel()
	child, family := watch(t.Context(), t, proc.Cmd{
		Name: os.Args[0], Args: []string{"-test.run=^" + t.Name() + "$"}, Timeout: timeout, Mode: proc.Brief,
		Env: append(os.Environ(), "BE_THE_PARENT=1"),
	})
	if err := child.Wait(); proc.Status(err) != 137 {
		t.Errorf("got %v, want a killed parent", err)
	}
	family.awaitEnd()
}

func TestEnvironDropsRepository(t *testing.T) {
	t.Setenv("GIT_DIR", "/elsewhere")
	t.Setenv("GIT_DIRECTION", "kept")
	var out strings.Builder
	cmd := proc.Shell(`echo "${GIT_DIR-unset} $GIT_DIRECTION"`, "", timeout)
	cmd.Stdout = &out
	if err := proc.Run(t.Context(), cmd); err != nil || out.String() != "unset kept\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}

func TestTail(t *testing.T) {
	text := []byte("the quick brown fox jumps over the lazy dog")
	for size := 1; size <= len(text); size++ {
		tail := &proc.Tail{Max: 8}
		for chunk := range slices.Chunk(text, size) {
			if n, err := tail.Write(chunk); n != len(chunk) || err != nil {
				t.Fatalf("wrote %d of %d: %v", n, len(chunk), err)
			}
		}
		if tail.String() != "lazy dog" {
			t.Errorf("in chunks of %d: got %q", size, tail)
		}
	}
}
