package record

import (
	"errors"
	"fmt"
	"math"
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
	if rest, r.Signature, ok = cutLast(rest, "sig"); ok && !isObjectID(r.Signature) {
		return Record{}, errors.New("unreadable signature id")
	}
	if r.body, r.ID, _ = cutLast(rest, "id"); r.ID != digest(r.body) {
		return Record{}, errors.New("its text does not match its id")
	}
	rest, err := r.parseHead(r.body)
	if err != nil {
		return Record{}, err
	}
	d := decoder{rest: rest}
	d.advance()
	r.fields(&d)
	if d.err == nil && d.key != "" {
		d.err = fmt.Errorf("unexpected field %q", d.key)
	}
	if d.err != nil {
		return Record{}, d.err
	}
	if r.Finding != nil {
		r.Finding.Severity = Severity(r.Result)
	}
	return r, r.validate()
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
		if after, ok := strings.CutPrefix(rest, string(result)); ok {
			r.Result = result
			return after, nil
		}
	}
	return "", errors.New("unknown kind or result")
}

// validate vouches for the ids, which go on to git's command line.
func (r *Record) validate() error {
	optional := []string{r.Base, r.Tip, r.Tree, ""}
	if r.Review != nil {
		optional[3] = r.Review.Report
	}
	if !isObjectID(r.Commit) || slices.ContainsFunc(optional, func(id string) bool { return id != "" && !isObjectID(id) }) {
		return errors.New("unreadable object id")
	}
	if r.Finding != nil && r.Finding.Key == "" || r.Waiver != nil && r.Waiver.Of == "" {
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

// decoder walks " key=value" pairs. key is empty at the end and after an error.
type decoder struct {
	key, value string
	rest       string
	err        error
}

// advance moves to the next pair. Keys that start with "x-" are remarks that a
// later version may add without changing what the record means.
func (d *decoder) advance() {
	d.next()
	for strings.HasPrefix(d.key, "x-") && !strings.Contains(d.key, ".") {
		d.next()
	}
}

func (d *decoder) next() {
	d.key = ""
	if d.rest == "" || d.err != nil {
		return
	}
	key, rest, ok := strings.Cut(d.rest[1:], "=")
	if d.rest[0] != ' ' || !ok || key == "" {
		d.err = errors.New("unreadable field")
		return
	}
	if strings.HasPrefix(rest, `"`) {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			d.err = fmt.Errorf("unreadable value of %q", key)
			return
		}
		d.value, d.err = strconv.Unquote(quoted)
		d.key, d.rest = key, rest[len(quoted):]
		return
	}
	d.value, _, _ = strings.Cut(rest, " ")
	d.key, d.rest = key, rest[len(d.value):]
}

func take[T any](d *decoder, key string, v *T, parse func(string) (T, error)) {
	if d.key != key {
		return
	}
	var err error
	if *v, err = parse(d.value); err != nil {
		d.err = fmt.Errorf("unreadable value of %q", key)
	}
	d.advance()
}

func (d *decoder) text(key string, v *string) {
	take(d, key, v, func(s string) (string, error) { return s, nil })
}

func (d *decoder) list(key string, v *[]string) {
	for d.key == key {
		*v = append(*v, d.value)
		d.advance()
	}
}

func (d *decoder) number(key string, v *int) { take(d, key, v, strconv.Atoi) }

func (d *decoder) duration(key string, v *time.Duration) { take(d, key, v, time.ParseDuration) }

func (d *decoder) amount(key string, v *float64) {
	take(d, key, v, func(s string) (float64, error) {
		amount, err := strconv.ParseFloat(s, 64)
		if math.IsNaN(amount) || math.IsInf(amount, 0) {
			return 0, strconv.ErrRange
		}
		return amount, err
	})
}

func (d *decoder) flag(key string, v *bool) {
	take(d, key, v, func(s string) (bool, error) {
		if s != "yes" {
			return false, strconv.ErrSyntax
		}
		return true, nil
	})
}
