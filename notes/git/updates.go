package git

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"example.com/git-twoengines/verdict/hint"
)

// Update is one change of a ref that git tells a hook of; an empty id stands for no object.
type Update struct {
	Ref      string // in a push, its name on the remote
	Old, New string
	Source   string // in a push, the local ref or whatever else the user named
}

func newUpdate(ref, before, after string) Update {
	id := func(field string) string {
		if strings.Trim(field, "0") == "" {
			return ""
		}
		return field
	}
	return Update{Ref: ref, Old: id(before), New: id(after)}
}

// ReadPrePush reads the input of a pre-push hook.
func ReadPrePush(input io.Reader) ([]Update, error) {
	return readUpdates(input, func(line string) (Update, error) {
		// The local name comes first, as the user typed it, and may hold spaces.
		fields := strings.Fields(line)
		switch {
		case len(fields) >= 4:
			last := fields[len(fields)-3:]
			update := newUpdate(last[1], last[2], last[0])
			update.Source = strings.Join(fields[:len(fields)-3], " ")
			return update, nil
		case len(fields) > 0:
			return Update{}, fmt.Errorf("%q is not a line that git gives a pre-push hook", line)
		}
		return Update{}, nil
	})
}

// ReadPreReceive reads the input of a pre-receive hook.
func ReadPreReceive(input io.Reader) ([]Update, error) {
	return readUpdates(input, func(line string) (Update, error) {
		fields := strings.SplitN(line, " ", 3)
		if len(fields) != 3 || strings.Trim(fields[0]+fields[1], "0123456789abcdef") != "" {
			return Update{}, hint.Errorf("cannot read %q as an update of a ref", line).
				Next("This command is for a pre-receive hook: git twoengines init --server")
		}
		return newUpdate(fields[2], fields[0], fields[1]), nil
	})
}

// ReadTransaction reads the input of a reference-transaction hook. It passes
// over what it does not know, since an error would abort the user's command.
func ReadTransaction(input io.Reader) []Update {
	updates, _ := readUpdates(input, func(line string) (Update, error) {
		fields := strings.Fields(line)
		if len(fields) == 3 {
			return newUpdate(fields[2], fields[0], fields[1]), nil
		}
		return Update{}, nil
	})
	return updates
}

// readUpdates leaves out the lines for which parse gives the zero Update.
func readUpdates(input io.Reader, parse func(line string) (Update, error)) ([]Update, error) {
	var updates []Update
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		update, err := parse(lines.Text())
		if err != nil {
			return nil, err
		}
		if update != (Update{}) {
			updates = append(updates, update)
		}
	}
	return updates, lines.Err()
}
