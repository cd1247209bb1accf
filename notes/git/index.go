package git

import (
	"bytes"
	"iter"
	"strings"
)

const gitlinkMode = "160000"

// indexListing takes the output of `git ls-files -z -v --stage`. It keeps the
// pieces as they come: joining megabytes would cost more than reading them.
type indexListing struct {
	pieces     []string // of whole entries
	unfinished string
}

func (l *indexListing) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, 0) + 1
	if end > 0 {
		l.pieces = append(l.pieces, l.unfinished+string(p[:end]))
		l.unfinished = ""
	}
	l.unfinished += string(p[end:])
	return len(p), nil
}

type indexEntry struct {
	tag       byte
	submodule bool
	name      string
}

func (l *indexListing) entries() iter.Seq[indexEntry] {
	return func(yield func(indexEntry) bool) {
		for _, piece := range l.pieces {
			for line := range strings.SplitSeq(piece, "\x00") {
				head, name, ok := strings.Cut(line, "\t")
				if ok && !yield(indexEntry{tag: head[0], submodule: strings.HasPrefix(head[2:], gitlinkMode), name: name}) {
					return
				}
			}
		}
	}
}
