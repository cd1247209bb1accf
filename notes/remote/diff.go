package remote

import (
	"slices"
	"strings"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/record"
)

// noteDiff is what one side has on an object and the other lacks: lines, or a whole attachment.
type noteDiff struct {
	object     string
	lines      []string
	attachment bool
	taking     *record.LineSet // what the other side has
	redacted   map[string]bool // blob ids of lines that either side marks as removed on purpose
	note       *record.Note    // the lines as read; nil until needed
}

// redactedPrefix starts the line that stands in for one that was removed on purpose.
const redactedPrefix = "redacted "

func (d *noteDiff) isRedacted(repo *git.Repo, line string) bool {
	return len(d.redacted) > 0 && d.redacted[repo.HashObject("blob", []byte(line+"\n"))]
}

func (d *noteDiff) text() string { return strings.Join(d.lines, "\n") }

// damaged reports whether the lines include an unreadable one that none of the others replaces.
func (d *noteDiff) damaged() bool {
	if d.note == nil {
		d.note = new(record.ParseNote(d.object, d.text()))
	}
	return slices.ContainsFunc(d.note.Unreadable, func(line record.Unreadable) bool {
		return !slices.ContainsFunc(d.note.Records, func(r record.Record) bool { return slices.Contains(r.Replaces, line.ID) })
	})
}

// diffNotes compares the notes on objects in two notes commits, and hands over
// what `to` lacks in batches of bounded size. It returns the objects whose
// notes are too large to join.
func diffNotes(repo *git.Repo, from, to string, objects []string,
	visit func([]noteDiff) error,
) (oversized []string, _ error) {
	const objectsAtOnce, bytesAtOnce = 20_000, 2 * git.MaxObject
	if from == "" || from == to {
		return nil, nil
	}
	for chunk := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(objects))), objectsAtOnce) {
		pairs, err := differing(repo, from, to, chunk)
		if err != nil {
			return nil, err
		}
		for len(pairs) > 0 {
			var batch []notePair
			for size := int64(0); len(pairs) > 0 && size < bytesAtOnce; pairs = pairs[1:] {
				if pairs[0].tooLarge() {
					oversized = append(oversized, pairs[0].object)
					continue
				}
				batch, size = append(batch, pairs[0]), size+pairs[0].sizes[0]+pairs[0].sizes[1]
			}
			diffs, overfull, err := readDiffs(repo, batch)
			if err == nil && len(diffs) > 0 {
				err = visit(diffs)
			}
			if err != nil {
				return nil, err
			}
			oversized = append(oversized, overfull...)
		}
	}
	return oversized, nil
}

// notePair is the blobs of one object's notes on the giving and the taking side.
type notePair struct {
	object string
	blobs  [2][]string
	sizes  [2]int64
}

func (n notePair) tooLarge() bool { return max(n.sizes[0], n.sizes[1]) > git.MaxObject }

func (n notePair) isAttachment(side int) bool { return slices.Contains(n.blobs[side], n.object) }

func differing(repo *git.Repo, from, to string, objects []string) ([]notePair, error) {
	giving, err := notes.At(repo, from).Blobs(objects...)
	if err != nil {
		return nil, err
	}
	objects = slices.DeleteFunc(objects, func(object string) bool { return giving[object] == nil })
	taking, err := notes.At(repo, to).Blobs(objects...)
	if err != nil {
		return nil, err
	}
	var pairs []notePair
	var ids []string
	for _, object := range objects {
		pair := notePair{object: object, blobs: [2][]string{giving[object], taking[object]}}
		// An attachment is never joined with other text, nor put back over the text that redacts it.
		if slices.Equal(pair.blobs[0], pair.blobs[1]) || pair.isAttachment(1) || pair.isAttachment(0) && len(pair.blobs[1]) > 0 {
			continue
		}
		pairs, ids = append(pairs, pair), append(append(ids, pair.blobs[0]...), pair.blobs[1]...)
	}
	found, err := repo.Lookup(ids...)
	if err != nil {
		return nil, err
	}
	for i := range pairs {
		for side, blobs := range pairs[i].blobs {
			for range blobs {
				pairs[i].sizes[side], found = pairs[i].sizes[side]+found[0].Size, found[1:]
			}
		}
	}
	return pairs, nil
}

func readDiffs(repo *git.Repo, pairs []notePair) (diffs []noteDiff, overfull []string, _ error) {
	var ids []string
	for _, pair := range pairs {
		if !pair.isAttachment(0) {
			ids = append(append(ids, pair.blobs[0]...), pair.blobs[1]...)
		}
	}
	blobs, err := repo.Read(ids...)
	if err != nil {
		return nil, nil, err
	}
	for _, pair := range pairs {
		if pair.isAttachment(0) {
			diffs = append(diffs, noteDiff{object: pair.object, attachment: true})
			continue
		}
		var texts [2]string
		for side := range texts {
			for range pair.blobs[side] {
				texts[side], blobs = texts[side]+string(blobs[0].Data)+"\n", blobs[1:]
			}
		}
		diff, joinedSize := subtract(pair.object, texts[0], texts[1])
		switch {
		case len(diff.lines) == 0:
		case joinedSize > git.MaxObject:
			overfull = append(overfull, pair.object)
		default:
			diffs = append(diffs, diff)
		}
	}
	return diffs, overfull, nil
}

func subtract(object, giving, taking string) (diff noteDiff, joinedSize int) {
	diff = noteDiff{object: object, taking: record.NewLineSet(taking), redacted: map[string]bool{}}
	for line := range record.Lines(taking + giving) {
		joinedSize += len(line) + 1
		if id, ok := strings.CutPrefix(line, redactedPrefix); ok {
			diff.redacted[id] = true
		}
		if !diff.taking.Has(line) {
			diff.lines = append(diff.lines, line)
		}
	}
	return diff, joinedSize
}

// attach reads attachments into an addition.
func attach(repo *git.Repo, addition *notes.Addition, ids []string) error {
	blobs, err := repo.Read(ids...)
	for _, blob := range blobs {
		addition.Attach(repo, blob.Data)
	}
	return err
}
