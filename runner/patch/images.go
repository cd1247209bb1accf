package patch

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
)

// WithoutImages returns a notebook with each embedded bitmap replaced by its
// size and digest, so that a diff still shows that it changed. Only base64 that
// decodes to an image is left out, whatever the notebook calls it.
func WithoutImages(notebook []byte) []byte {
	var kept []byte
	for {
		before, rest, found := bytes.Cut(notebook, []byte("image/"))
		if !found {
			return append(kept, notebook...)
		}
		opening := imageOpening(rest)
		kept = append(append(append(kept, before...), "image/"...), opening...)
		notebook = rest[len(opening):]
		if len(opening) == 0 {
			continue
		}
		digits, length := readBase64(notebook, bytes.Contains(opening, []byte("[")))
		image, err := base64.RawStdEncoding.AppendDecode(nil, digits)
		description := describeBitmap(image)
		if err == nil && description != "" {
			kept = append(kept, description...)
		} else {
			kept = append(kept, notebook[:length]...)
		}
		notebook = notebook[length:]
	}
}

// imageOpening returns what stands between "image/" and the data: `png": "` in
// an output or attachment, `png;base64,` in a link. It is empty for anything else.
func imageOpening(text []byte) []byte {
	rest := bytes.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz")
	data, found := bytes.CutPrefix(rest, []byte(";base64,"))
	value, isKey := bytes.CutPrefix(rest, []byte(`":`))
	if isKey {
		data, found = bytes.CutPrefix(bytes.TrimLeft(value, " \t\r\n["), []byte(`"`))
	}
	if !found {
		return nil
	}
	return text[:len(text)-len(data)]
}

// readBase64 reads base64 from the start of a JSON string. Older notebooks
// break it into lines, and some make each line a string in a list.
func readBase64(text []byte, inList bool) (digits []byte, length int) {
	const lineWidth = 76
	lineStart := 0
	for at := 0; at < len(text); {
		c, rest := text[at], text[at:]
		switch {
		case 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '+' || c == '/':
			digits = append(digits, c)
			at++
			length = at
		case c == '=':
			return digits, len(text) - len(bytes.TrimLeft(rest, "="))
		case at-lineStart == lineWidth && bytes.HasPrefix(rest, []byte(`\n`)):
			at += len(`\n`)
			if inList {
				at += nextString(text[at:])
			}
			lineStart = at
		default:
			return digits, length
		}
	}
	return digits, length
}

// nextString returns the length of the `", "` between two strings of a list, or 0.
func nextString(text []byte) int {
	rest, ok := bytes.CutPrefix(text, []byte(`",`))
	if !ok {
		return 0
	}
	rest, ok = bytes.CutPrefix(bytes.TrimLeft(rest, " \t\r\n"), []byte(`"`))
	if !ok {
		return 0
	}
	return len(text) - len(rest)
}

// describeBitmap returns what stands for an image in a notebook, or "" if data is none.
func describeBitmap(data []byte) string {
	const name = "image.png"
	if !startsWithAny(data, []string{"\x89PNG\r\n\x1a\n", "\xff\xd8\xff", "GIF87a", "GIF89a", "RIFF", "BM"}) {
		return ""
	}
	digest := sha256.Sum256(data)
	summary := fmt.Sprintf("image left out: %d bytes, sha256 %x", len(data), digest[:8])
	switch code := CodeIn(name, data); {
	case code != "":
		return fmt.Sprintf("<%s, but for this text in it: %q>", summary, code)
	case IsBinary(name, data):
		return "<" + summary + ">"
	}
	return ""
}

// sampleBytes is how much of a file IsBinary looks at.
const sampleBytes = 64 << 10

// IsBinary reports whether a file that starts with these bytes has no text to show there.
func IsBinary(path string, start []byte) bool {
	file := readAsAdded(path, start[:min(len(start), sampleBytes)])
	shown := file.view(&file.added)
	return shown.binary && shown.size == 0
}
