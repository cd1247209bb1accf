package material

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/notes/git"
)

// lineSet holds lines by their digests, without the white space around them.
type lineSet map[lineDigest]struct{}

type lineDigest [16]byte

func digestOf(line []byte) lineDigest {
	sum := sha256.Sum256(bytes.TrimSpace(line))
	return lineDigest(sum[:])
}

func (s lineSet) add(text []byte) {
	for line := range bytes.Lines(text) {
		s[digestOf(line)] = struct{}{}
	}
}

// addFile adds nothing of a file that is too large to read.
func (s lineSet) addFile(repo *git.Repo, file git.Content) error {
	if file.ID == "" || file.Mode == filemode.Submodule {
		return nil
	}
	blobs, err := repo.ReadSmall(file.ID)
	if err == nil {
		s.add(blobs[0].Data)
	}
	return err
}

// linesNotIn returns the lines of text that are not blank and are in none of the sets.
func linesNotIn(text []byte, sets ...lineSet) []byte {
	var lines []byte
	for line := range bytes.Lines(text) {
		digest := digestOf(line)
		known := slices.ContainsFunc(sets, func(s lineSet) bool {
			_, found := s[digest]
			return found
		})
		if !known && len(bytes.TrimSpace(line)) > 0 {
			lines = append(append(lines, bytes.TrimSuffix(line, []byte("\n"))...), '\n')
		}
	}
	return lines
}
