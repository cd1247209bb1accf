package job

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/git-twoengines/runner/scratch"
	"example.com/git-twoengines/verdict/display"
)

const (
	// noteFunction adds its arguments to a file as one line, and leaves $? as it was.
	noteFunction = "twoengines_note"
	// started follows a part's number in a note of its start. In a note of its end, its statuses do.
	started = "started"
)

// statusWatch learns the exit statuses that a command would drop.
type statusWatch struct {
	// script is the command to run in its place.
	script string
	parts  []part
	file   string
	remove func()
}

func watchStatuses(command string, ofTests bool) (statusWatch, error) {
	parts, insertions := findParts(command, ofTests)
	if len(parts) == 0 {
		return statusWatch{script: command, remove: func() {}}, nil
	}
	dir, remove, err := scratch.Dir()
	if err != nil {
		return statusWatch{}, err
	}
	file := filepath.Join(dir, "statuses")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		remove()
		return statusWatch{}, err
	}
	// The function shares the first line, so that bash's messages give the command's own line numbers.
	quoted := display.ShellWord(filepath.ToSlash(file))
	define := fmt.Sprintf(`%s() { local status=$?; builtin echo "$@" >>%s; return $status; }; `, noteFunction, quoted)
	return statusWatch{script: define + withInsertions(command, insertions), parts: parts, file: file, remove: remove}, nil
}

func withInsertions(command string, insertions []insertion) string {
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var script strings.Builder
	var done uint
	for _, next := range insertions {
		script.WriteString(command[done:next.at] + next.text)
		done = next.at
	}
	return script.String() + command[done:]
}

// refusal says why the command's own exit status is not enough for a pass, or returns "".
func (w statusWatch) refusal() (string, error) {
	if len(w.parts) == 0 {
		return "", nil
	}
	notes, err := os.ReadFile(w.file)
	if err != nil {
		return "", fmt.Errorf("read the exit statuses of the command's parts: %w", err)
	}
	return judgeParts(w.parts, string(notes)), nil
}

func judgeParts(parts []part, notes string) string {
	running, lastTry := make([]int, len(parts)), make([]string, len(parts))
	for line := range strings.Lines(notes) {
		number, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		id, err := strconv.Atoi(number)
		switch {
		case err != nil || id < 0 || id >= len(parts):
		case rest == started:
			running[id]++
		case parts[id].retried:
			lastTry[id] = rest
		case running[id] > 0 || !parts[id].guarded:
			running[id]--
			for status := range strings.FieldsSeq(rest) {
				if status != "0" {
					return parts[id].failure(status)
				}
			}
		}
	}
	for id, p := range parts {
		if lastTry[id] != "" && lastTry[id] != "0" {
			return p.failure(lastTry[id])
		}
		if p.mustEnd && running[id] > 0 {
			return fmt.Sprintf(`"%s" was still running when the command ended: `+
				"add '; wait' if it runs tests, or kill it if it is a server", p.text)
		}
	}
	return ""
}

func (p part) failure(status string) string {
	next := "fix it, or put '|| true' after it if it is no test and may fail"
	if p.excused {
		next = "fix it, and take out the '||'"
	}
	return fmt.Sprintf(`"%s" failed with exit %s, and the rest of the command hid that: %s`, p.text, status, next)
}
