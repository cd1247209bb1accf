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
	var e encoder
	fmt.Fprintf(&e, "%s %s %s", r.Time.UTC().Format(timeLayout), r.Kind, r.Result)
	r.fields(&e)
	r.body, r.version = e.String(), version
	r.ID = digest(r.body)
	sealed, err := Parse(r.Line())
	if err != nil {
		return Record{}, fmt.Errorf("encode a %s record: %w", r.Kind, err)
	}
	return sealed, nil
}

// Line is a sealed or parsed record as it is stored, without a line break.
func (r Record) Line() string {
	if r.Signature == "" {
		return r.SignedBytes()
	}
	return r.body + " id=" + r.ID + " sig=" + r.Signature + " v=" + r.version
}

// SignedBytes is what a signature covers: the stored line without its sig field.
func (r Record) SignedBytes() string {
	return r.body + " id=" + r.ID + " v=" + r.version
}

func digest(text string) string {
	sum := sha256.Sum256(append(make([]byte, 0, 1024), text...)) // most lines fit on the stack
	return hex.EncodeToString(sum[:idLength/2])
}

type encoder struct {
	strings.Builder
}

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
	if rounded := v.Round(time.Millisecond); rounded != 0 {
		e.put(key, rounded.String())
	}
}
