package record

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	version      = "2"
	firstVersion = "1"
	timeLayout   = "2006-01-02T15:04:05Z"
	idLength     = 20

	// MaxLine is the longest line that is written or read as a record.
	MaxLine = 1 << 20
)

// Seal fixes the record's stored bytes and gives it its ID. It returns the
// record as a reader will see it, and fails if a reader could not.
func Seal(r Record) (Record, error) {
	return SealMasked(r, func(word string) string { return word })
}

// SealMasked is Seal with each of the record's words passed through mask.
// Words that decisions compare keep the digests they had.
func SealMasked(r Record, mask func(string) string) (Record, error) {
	e := encoder{mask: mask}
	fmt.Fprintf(&e, "%s %s %s", r.Time.UTC().Format(timeLayout), r.Kind, r.Result)
	r.fields(&e)
	sealed := Record{version: version, body: e.String(), Signature: r.Signature}
	err := sealed.decode()
	if err == nil {
		sealed, err = Parse(sealed.Line())
	}
	if err != nil {
		return Record{}, fmt.Errorf("encode a %s record: %w", r.Kind, err)
	}
	return sealed, nil
}

// Line is a sealed or parsed record as it is stored, without a line break.
func (r Record) Line() string { return r.line(r.body, r.Signature) }

// SignedBytes is what a signature covers: the wordless line without its sig field.
// In format 1 it is the whole line without that field.
func (r Record) SignedBytes() string { return r.line(r.signed, "") }

func (r Record) line(body, signature string) string {
	if signature != "" {
		signature = " sig=" + signature
	}
	return body + " id=" + r.ID + signature + " v=" + r.version
}

func digest(text string) string {
	sum := sha256.Sum256(append(make([]byte, 0, 1024), text...)) // most lines fit on the stack
	return hex.EncodeToString(sum[:idLength/2])
}

type encoder struct {
	strings.Builder
	mask func(string) string
}

func (e *encoder) words() wordCodec { return wordEncoder{e} }

type wordEncoder struct{ *encoder }

func (e wordEncoder) text(key string, v *string) {
	masked := e.mask(*v)
	e.encoder.text(key, &masked)
}

func (e wordEncoder) list(key string, v *[]string) {
	masked := e.maskEach(*v)
	e.encoder.list(key, &masked)
}

func (e *encoder) maskEach(words []string) []string {
	masked := make([]string, len(words))
	for i, word := range words {
		masked[i] = e.mask(word)
	}
	return masked
}

func (e *encoder) compared(key string, v *string, id *storedDigest) {
	masked := e.mask(*v)
	e.text(key, &masked)
	e.putDigest(key, id.of(*v), DigestOf(masked))
}

func (e *encoder) comparedList(key string, v *[]string, id *storedDigest) {
	masked := e.maskEach(*v)
	e.list(key, &masked)
	e.putDigest(key, id.of(*v...), DigestOf(masked...))
}

// putDigest leaves out a digest that a reader can work out.
func (e *encoder) putDigest(key string, actual, shown Digest) {
	if actual != shown {
		e.put(key+idSuffix, string(actual))
	}
}

func (e *encoder) nonce(v *string) { e.text("nonce", v) }

func (e *encoder) put(key, value string) {
	if value == "" || strings.ContainsFunc(value, needsQuotes) {
		value = strconv.Quote(value)
	}
	e.WriteString(" " + key + "=" + value)
}

func needsQuotes(r rune) bool {
	return r <= ' ' || r > '~' || r == '"' || r == '\\' || r == '='
}

func (e *encoder) text(key string, v *string) {
	if *v != "" {
		e.put(key, *v)
	}
}

func (e *encoder) list(key string, v *[]string) {
	for _, item := range *v {
		e.put(key, item)
	}
}

func (e *encoder) number(key string, v *int) {
	if *v != 0 {
		e.put(key, strconv.Itoa(*v))
	}
}

func (e *encoder) amount(key string, v *float64) {
	if *v != 0 {
		e.put(key, strconv.FormatFloat(*v, 'f', 4, 64))
	}
}

func (e *encoder) flag(key string, v *bool) {
	if *v {
		e.put(key, "yes")
	}
}

func (e *encoder) duration(key string, v *time.Duration) {
	rounded := v.Round(time.Millisecond)
	if rounded != 0 {
		e.put(key, rounded.String())
	}
}
