package authorship

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"hash/fnv"
	"io"
	"unicode"

	"example.com/git-twoengines/cmd/internal/gate"
)

// edits is the set of lines that a commit adds and removes, each hashed with its file.
type edits map[uint64]bool

func (e edits) shared(other edits) (n int) {
	if len(other) < len(e) {
		e, other = other, e
	}
	for line := range e {
		if other[line] {
			n++
		}
	}
	return n
}

// takesOver reports whether e holds half of the source's work, or nothing else.
func (e edits) takesOver(source edits) bool {
	n := e.shared(source)
	return n > 0 && (2*n >= len(source) || n == len(e))
}

func readEdits(ctx context.Context, g *gate.Gate, commits []string) (map[string]edits, error) {
	r, w := io.Pipe()
	defer r.Close()
	go func() { w.CloseWithError(g.Repo().Edits(ctx, w, commits)) }()
	return parseEdits(r, commits)
}

// parseEdits leaves out lines of punctuation alone, which any two commits share.
func parseEdits(r io.Reader, commits []string) (map[string]edits, error) {
	all := make(map[string]edits, len(commits))
	for _, commit := range commits {
		all[commit] = edits{}
	}
	current, inHunk, file := edits{}, false, uint64(0)
	for patch := bufio.NewReader(r); ; {
		line, err := patch.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		line = bytes.TrimRight(line, " \t\r\n")
		switch next, isCommit := all[string(line)]; {
		case isCommit:
			current = next
		case bytes.HasPrefix(line, []byte("diff ")):
			inHunk, file = false, hashLine(line)
		case bytes.HasPrefix(line, []byte("@@")):
			inHunk = true
		case inHunk && bytes.ContainsFunc(line, inWord) && (line[0] == '+' || line[0] == '-'):
			current[file^hashLine(line)] = true
		}
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hashLine(line []byte) uint64 {
	hash := fnv.New64a()
	hash.Write(line)
	return hash.Sum64()
}
