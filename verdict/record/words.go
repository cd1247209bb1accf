package record

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// A record's words are the fields that can quote content. In format 2 a record
// has two forms with one id and one signature: whole, and wordless. The wordless
// form has a digest of the words, salted with the nonce, in the nonce's place.
const (
	wordsKey = "words"
	idSuffix = "-id" // ends the key of a compared word's digest
)

// Digest stands for a word that decisions compare, in both forms of a record.
type Digest string

// DigestOf returns the digest of a text or a list of texts. That of nothing is empty.
func DigestOf(texts ...string) Digest {
	const size = 16
	text := strings.Join(texts, "\x00")
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return Digest(hex.EncodeToString(sum[:size]))
}

// storedDigest is kept where a line does not give a compared word as it was:
// the word is masked or left out.
type storedDigest struct {
	digest Digest
	shown  Digest // of what the line gave instead; the digest is void once the field changes
}

func (s storedDigest) of(texts ...string) Digest {
	shown := DigestOf(texts...)
	if s.digest != "" && s.shown == shown {
		return s.digest
	}
	return shown
}

// CommandID identifies the command, even if it is masked or left out.
func (r Run) CommandID() Digest { return r.commandID.of(r.Command) }

// SetCommandID makes id stand for the command, in place of a digest that anybody could check a guess against.
func (r *Run) SetCommandID(id Digest) {
	r.commandID = storedDigest{digest: id, shown: DigestOf(r.Command)}
}

// CountREID does the same for CountRE.
func (r Run) CountREID() Digest { return r.countREID.of(r.CountRE) }

// SetupID does the same for Setup.
func (r Run) SetupID() Digest { return r.setupID.of(r.Setup) }

// ExcludeRulesID does the same for ExcludeRules.
func (r Review) ExcludeRulesID() Digest { return r.excludeRulesID.of(r.ExcludeRules...) }

// FileID does the same for File.
func (f Finding) FileID() Digest { return f.fileID.of(f.File) }

// WordlessLine is the record as it is stored without its words. It is empty for
// a record of format 1 that has words, whose id covers the words themselves.
func (r Record) WordlessLine() string {
	if r.version == firstVersion && r.hasWords {
		return ""
	}
	return r.line(r.signed, r.Signature)
}

// Words returns the record's words, each on a line.
func (r Record) Words() string {
	var words strings.Builder
	r.fields(&encoder{mask: func(word string) string {
		words.WriteString(word + "\n")
		return ""
	}})
	return words.String()
}

// WordsSource is the WordsFrom of a later record that repeats this one's words.
func (r Record) WordsSource() []string {
	if len(r.WordsFrom) > 0 {
		return r.WordsFrom
	}
	return []string{r.Commit}
}

// LineSet is the lines of a note.
type LineSet struct {
	lines    map[string]bool
	wordless map[string]bool // the wordless forms of its whole records; nil until needed
}

// NewLineSet reads the text of a note.
func NewLineSet(text string) *LineSet {
	s := &LineSet{lines: map[string]bool{}}
	for line := range Lines(text) {
		s.lines[line] = true
	}
	return s
}

// Has reports whether the note holds the line, or the whole form of it.
func (s *LineSet) Has(line string) bool { return s.lines[line] || s.hasWhole(line) }

func (s *LineSet) hasWhole(line string) bool {
	if !strings.Contains(line, " "+wordsKey+"=") {
		return false
	}
	if s.wordless == nil {
		s.wordless = map[string]bool{}
		for held := range s.lines {
			if r, err := Parse(held); err == nil && r.hasWords {
				s.wordless[r.WordlessLine()] = true
			}
		}
	}
	return s.wordless[line]
}

// Joined returns the distinct lines of a note, without the wordless form of a record that is there whole.
func Joined(text string) []string {
	return slices.DeleteFunc(slices.Collect(Lines(text)), NewLineSet(text).hasWhole)
}

// preferWhole does for records what Joined does for lines.
func preferWhole(records []Record) []Record {
	if !slices.ContainsFunc(records, func(r Record) bool { return r.Wordless }) {
		return records
	}
	whole := map[string]bool{}
	for _, r := range records {
		if r.hasWords {
			whole[r.WordlessLine()] = true
		}
	}
	return slices.DeleteFunc(records, func(r Record) bool { return r.Wordless && whole[r.Line()] })
}
