package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"example.com/git-twoengines/verdict/display"
)

// JSON writes v for scripts, escaping also the controls that JSON leaves raw.
func JSON(w io.Writer, v any) error {
	var encoded, safe bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r != '\n' && display.Unsafe(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}

// JSONList writes a JSON array item by item, for lists too long to hold.
type JSONList struct {
	W       io.Writer
	started bool
}

// Add writes one item.
func (l *JSONList) Add(item any) error {
	var text bytes.Buffer
	if err := JSON(&text, item); err != nil {
		return err
	}
	opening := ",\n"
	if !l.started {
		opening, l.started = "[\n", true
	}
	_, err := fmt.Fprintf(l.W, "%s%s", opening, bytes.TrimSpace(text.Bytes()))
	return err
}

// End closes the array.
func (l *JSONList) End() error {
	closing := "\n]\n"
	if !l.started {
		closing = "[]\n"
	}
	_, err := io.WriteString(l.W, closing)
	return err
}
