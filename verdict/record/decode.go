package record

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// decoder walks " key=value" pairs. key is empty at the end and after an error.
// On the way it builds the wordless form of the line.
type decoder struct {
	key, value string
	pair       string // key and value as they are stored
	rest       string
	err        error

	public, private strings.Builder // the wordless form so far, and the words left out of it
	inWords         bool
	wordless        bool // the line is in that form already
}

// advance moves to the next pair. Keys that start with "x-" are remarks that a
// later version may add without changing what the record means.
func (d *decoder) advance() {
	if d.inWords {
		d.private.WriteString(d.pair)
	} else {
		d.public.WriteString(d.pair)
	}
	d.next()
	for strings.HasPrefix(d.key, "x-") && !strings.Contains(d.key, ".") {
		d.public.WriteString(d.pair)
		d.next()
	}
}

func (d *decoder) next() {
	d.key, d.pair = "", ""
	if d.rest == "" || d.err != nil {
		return
	}
	before := d.rest
	d.readPair()
	d.pair = before[:len(before)-len(d.rest)]
}

func (d *decoder) readPair() {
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

func (d *decoder) words() wordCodec { return wordDecoder{d} }

type wordDecoder struct{ *decoder }

func (d wordDecoder) text(key string, v *string) {
	d.inWords = true
	d.decoder.text(key, v)
	d.inWords = false
}

func (d wordDecoder) list(key string, v *[]string) {
	d.inWords = true
	d.decoder.list(key, v)
	d.inWords = false
}

func (d *decoder) compared(key string, v *string, id *storedDigest) {
	d.words().text(key, v)
	d.digest(key, id, DigestOf(*v))
}

func (d *decoder) comparedList(key string, v *[]string, id *storedDigest) {
	d.words().list(key, v)
	d.digest(key, id, DigestOf(*v...))
}

// digest reads the digest of a compared word, or gives the wordless form that of the word as shown.
func (d *decoder) digest(key string, id *storedDigest, shown Digest) {
	switch stem, isDigest := strings.CutSuffix(d.key, idSuffix); {
	case isDigest && stem == key:
		*id = storedDigest{digest: Digest(d.value), shown: shown}
		d.advance()
	case shown != "":
		d.public.WriteString(" " + key + idSuffix + "=" + string(shown))
	}
}

func (d *decoder) nonce(v *string) {
	switch {
	case d.private.Len() > 0:
		d.words().text("nonce", v)
		d.public.WriteString(" " + wordsKey + "=" + string(DigestOf(d.private.String())))
	case d.key == wordsKey:
		d.wordless = true
		d.advance()
	default:
		d.text("nonce", v)
	}
}
