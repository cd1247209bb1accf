package git

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/runner/scratch"
)

// WrittenSince lists the tracked files that were written after the inspection
// began. It catches an edit that was undone again, which git cannot see.
func (in Inspection) WrittenSince() []Dirt {
	var dirt []Dirt
	for _, index := range in.indexes {
		times := changeTimes{root: index.root}
		for entry := range index.listing.entries() {
			at := times.of(entry.name)
			// A time in the future is another machine's clock, not an edit.
			if !entry.submodule && at.After(in.began) && !at.After(time.Now()) {
				dirt = append(dirt, Dirt{Kind: Rewritten, Path: path.Join(index.prefix, entry.name)})
			}
		}
		times.close()
	}
	return dirt
}

// UnseenEdits finds the changes that git status misses. Git compares times by
// the second, so it takes a file for unchanged if an edit in that second kept
// its size and modification time. The index has the nanoseconds all the same.
func (in Inspection) UnseenEdits(ctx context.Context) ([]Dirt, error) {
	var dirt []Dirt
	for _, index := range in.indexes {
		listing, err := index.site.ask(ctx, "ls-files", "-z", "--stage", "--debug", "--full-name", ":/")
		if err != nil {
			return nil, err
		}
		doubtful, err := touchedInTheSameSecond(index.root, listing)
		if err != nil {
			return nil, err
		}
		changed, err := index.site.differing(ctx, doubtful)
		if err != nil {
			return nil, err
		}
		for _, name := range changed {
			dirt = append(dirt, Dirt{Kind: Unseen, Path: path.Join(index.prefix, name)})
		}
	}
	return dirt, nil
}

// touchedInTheSameSecond picks entries from the output of ls-files --stage --debug.
func touchedInTheSameSecond(root, listing string) ([]string, error) {
	times := changeTimes{root: root}
	defer times.close()
	var picked []string
	for listing != "" {
		entry, rest, _ := strings.Cut(listing, "\x00")
		indexed, ok := parseChangeTime(rest)
		if !ok {
			return nil, fmt.Errorf("git ls-files --debug gave a line that we cannot read: %.40q", rest)
		}
		for strings.HasPrefix(rest, " ") {
			_, rest, _ = strings.Cut(rest, "\n")
		}
		listing = rest
		_, name, _ := strings.Cut(entry, "\t")
		at := times.of(name)
		if at.Unix() == indexed.Unix() && !at.Equal(indexed) && !strings.HasPrefix(entry, gitlinkMode) {
			picked = append(picked, entry)
		}
	}
	return picked, nil
}

func parseChangeTime(text string) (time.Time, bool) {
	line, _, _ := strings.Cut(text, "\n")
	whole, part, _ := strings.Cut(strings.TrimPrefix(line, "  ctime: "), ":")
	seconds, secondsErr := strconv.ParseInt(whole, 10, 64)
	nanoseconds, err := strconv.ParseInt(part, 10, 64)
	return time.Unix(seconds, nanoseconds), secondsErr == nil && err == nil
}

// differing has git compare files with index entries by content: a new index has no times to trust.
func (s site) differing(ctx context.Context, entries []string) ([]string, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	dir, remove, err := scratch.Dir()
	if err != nil {
		return nil, err
	}
	defer remove()
	c := call{
		args:   []string{"update-index", "-z", "--index-info"},
		stdin:  strings.NewReader(strings.Join(entries, "\x00") + "\x00"),
		env:    []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")},
		config: []string{"core.splitIndex=false", "core.fsmonitor=false", "core.hooksPath=" + os.DevNull},
		mode:   proc.Brief,
	}
	if _, err := s.run(ctx, c); err != nil {
		return nil, err
	}
	c.args, c.stdin = []string{"ls-files", "-z", "--modified", "--full-name", ":/"}, nil
	out, err := s.run(ctx, c)
	return split(out, "\x00"), err
}

// changeTimes reads the change times of files in sorted order, opening each folder once.
type changeTimes struct {
	root, dir string
	open      *os.File
}

// of gives the zero time for a file that is gone, which git status reports.
func (t *changeTimes) of(file string) time.Time {
	dir, name := path.Split(file)
	if t.open == nil || dir != t.dir {
		t.close()
		t.dir = dir
		t.open, _ = os.Open(filepath.Join(t.root, dir))
	}
	if t.open == nil {
		return time.Time{}
	}
	at, err := changeTime(t.open, name)
	if err != nil {
		return time.Time{}
	}
	return at
}

func (t *changeTimes) close() { _ = t.open.Close() }
