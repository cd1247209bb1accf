package record

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ErrNewer means that a later version of git twoengines wrote the line.
var ErrNewer = errors.New("written by a newer git twoengines")

// Parse reads one stored line. It is strict: a field it does not know could
// change what the record means.
func Parse(line string) (Record, error) {
	if len(line) > MaxLine {
		return Record{}, fmt.Errorf("longer than %d bytes", MaxLine)
	}
	rest, lineVersion, ok := cutLast(line, "v")
	if !ok {
		return Record{}, errors.New("no version at its end")
	}
	if lineVersion != version && lineVersion != firstVersion {
		if n, err := strconv.Atoi(lineVersion); err == nil && n > 2 {
			return Record{}, ErrNewer
		}
		return Record{}, errors.New("unreadable version")
	}

	r := Record{version: lineVersion}
	rest, r.Signature, ok = cutLast(rest, "sig")
	if ok && !isObjectID(r.Signature) {
		return Record{}, errors.New("unreadable signature id")
	}
	var id string
	r.body, id, _ = cutLast(rest, "id")
	if err := r.decode(); err != nil {
		return Record{}, err
	}
	if r.ID != id {
		return Record{}, errors.New("its text does not match its id")
	}
	return r, r.validate()
}

// decode fills in the record from its body, and works out its id.
func (r *Record) decode() error {
	rest, err := r.parseHead(r.body)
	if err != nil {
		return err
	}
	d := decoder{rest: rest}
	d.public.Grow(len(r.body) + 2*idLength)
	d.public.WriteString(r.body[:len(r.body)-len(rest)])
	d.advance()
	r.fields(&d)
	if d.err == nil && d.key != "" {
		d.err = fmt.Errorf("unexpected field %q", d.key)
	}
	if d.err != nil {
		return d.err
	}
	r.signed, r.hasWords, r.Wordless = d.public.String(), d.private.Len() > 0, d.wordless
	if r.version == firstVersion {
		r.signed = r.body
	}
	r.ID = digest(r.signed)
	f := r.Finding
	if f != nil {
		f.Severity = Severity(r.Result)
		if f.File == "" && f.FileID() == DigestOf(MessageFile) {
			f.File, f.fileID = MessageFile, storedDigest{}
		}
	}
	return nil
}

// cutLast removes a final " key=value".
func cutLast(line, key string) (rest, value string, found bool) {
	space := strings.LastIndexByte(line, ' ')
	name, value, _ := strings.Cut(line[space+1:], "=")
	if space < 0 || name != key {
		return line, "", false
	}
	return line[:space], value, true
}

func (r *Record) parseHead(body string) (rest string, err error) {
	stamp, rest, _ := strings.Cut(body, " ")
	if r.Time, err = time.Parse(time.RFC3339, stamp); err != nil {
		return "", errors.New("unreadable time")
	}
	kind, rest, _ := strings.Cut(rest, " ")
	r.Kind = Kind(kind)
	for _, result := range kinds[r.Kind].results {
		after, ok := strings.CutPrefix(rest, string(result))
		if ok {
			r.Result = result
			return after, nil
		}
	}
	return "", errors.New("unknown kind or result")
}

// validate vouches for the ids, which go on to git's command line.
func (r *Record) validate() error {
	optional := append([]string{r.Base, r.Tip, r.UsualTip, r.Tree, ""}, r.WordsFrom...)
	if r.Review != nil {
		optional[3] = r.Review.Report
	}
	if !isObjectID(r.Commit) || slices.ContainsFunc(optional, func(id string) bool { return id != "" && !isObjectID(id) }) {
		return errors.New("unreadable object id")
	}
	if r.Link != nil && !r.Link.valid() {
		return errors.New("unreadable key")
	}
	if r.Finding != nil && r.Finding.Key == "" || (r.Waiver != nil || r.Reply != nil || r.Ruling != nil) && r.About() == "" {
		return errors.New("names no finding")
	}
	return nil
}

var hexDigits = [256]byte{'0': 1, '1': 1, '2': 1, '3': 1, '4': 1, '5': 1, '6': 1, '7': 1, '8': 1, '9': 1, 'a': 1, 'b': 1, 'c': 1, 'd': 1, 'e': 1, 'f': 1}

// isObjectID counts rather than compares: a branch on random digits is mostly mispredicted.
func isObjectID(id string) bool {
	digits := 0
	for i := range len(id) {
		digits += int(hexDigits[id[i]])
	}
	return digits == len(id) && (digits == 40 || digits == 64)
}
