package job

import (
	"bytes"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/lines"
	"example.com/git-twoengines/runner/proc"
)

// maxHeld bounds how many unfinished Go tests have their output held.
const maxHeld = 256

// tail keeps the end of the output, to show why a command failed. We make go test
// list every test, so the tail leaves out those that did not fail, as go itself would.
type tail struct {
	splitter lines.Splitter
	kept     proc.Tail
	// printing names the Go test whose output comes next, and held has the output of those that have not ended.
	printing string
	held     []*heldOutput
}

type heldOutput struct {
	test string
	proc.Tail
}

func newTail() *tail { return &tail{kept: proc.Tail{Max: tailBytes}} }

func (t *tail) write(chunk []byte) { t.splitter.Split(chunk, t.read) }

func (t *tail) read(line []byte) {
	const nameAt = len("--- PASS: ")
	text := bytes.TrimLeft(line, " ")
	mark := string(text[:min(len(text), nameAt)])
	switch {
	case mark == "=== RUN   ", mark == "=== CONT  ", mark == "=== NAME  ", mark == "=== PAUSE ":
		t.printing = string(text[nameAt:])
	case mark == "--- PASS: ", mark == "--- SKIP: ":
		t.end(text[nameAt:])
	case mark == "--- FAIL: ":
		writeLine(&t.kept, line)
		_, _ = t.kept.Write([]byte(t.end(text[nameAt:])))
	case bytes.HasPrefix(line, []byte("ok  \t")):
		t.held, t.printing = nil, ""
		writeLine(&t.kept, line)
	case bytes.HasPrefix(line, []byte("FAIL\t")):
		t.release()
		writeLine(&t.kept, line)
	case t.printing != "":
		writeLine(t.output(), line)
	default:
		writeLine(&t.kept, line)
	}
}

// output returns the place for what the current test prints.
func (t *tail) output() *proc.Tail {
	for _, held := range slices.Backward(t.held) {
		if held.test == t.printing {
			return &held.Tail
		}
	}
	if len(t.held) == maxHeld {
		t.held = slices.Delete(t.held, 0, 1)
	}
	t.held = append(t.held, &heldOutput{t.printing, proc.Tail{Max: tailBytes}})
	return &t.held[len(t.held)-1].Tail
}

// end reads "TestName (0.00s)" and returns what that test printed.
func (t *tail) end(result []byte) string {
	t.printing = ""
	name, _, _ := bytes.Cut(result, []byte(" "))
	at := slices.IndexFunc(t.held, func(held *heldOutput) bool { return held.test == string(name) })
	if at < 0 {
		return ""
	}
	output := t.held[at].String()
	t.held = slices.Delete(t.held, at, at+1)
	return output
}

// release keeps the output of the tests that never ended, as after a crash or a timeout.
func (t *tail) release() {
	for _, held := range t.held {
		_, _ = t.kept.Write([]byte(held.String()))
	}
	t.held, t.printing = nil, ""
}

// finish ends the output and returns its last lines.
func (t *tail) finish() string {
	t.splitter.Flush(t.read)
	t.release()
	all := strings.Split(strings.TrimRight(t.kept.String(), "\n"), "\n")
	return strings.Join(all[max(0, len(all)-tailLines):], "\n")
}

func writeLine(to *proc.Tail, line []byte) {
	_, _ = to.Write(line)
	_, _ = to.Write([]byte{'\n'})
}
