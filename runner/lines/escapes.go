package lines

import "bytes"

const escape = 0x1b

// Plain returns text without its terminal escape sequences.
func Plain(text string) string { return string(appendPlain(nil, []byte(text))) }

// appendPlain appends text to dst without its terminal escape sequences
// (ECMA-48). It allocates nothing, since it runs on every coloured line.
func appendPlain(dst, text []byte) []byte {
	for {
		start := bytes.IndexByte(text, escape)
		if start < 0 {
			return append(dst, text...)
		}
		dst = append(dst, text[:start]...)
		text = skipSequence(text[start+1:])
	}
}

// skipSequence returns what follows the sequence whose ESC came just before text.
func skipSequence(text []byte) []byte {
	if len(text) == 0 {
		return text
	}
	lastParameter := byte('/')
	switch text[0] {
	case '[':
		text, lastParameter = text[1:], '?'
	case ']', 'P', 'X', '^', '_':
		// A title or link. One left open must not swallow the lines after it.
		end := bytes.IndexAny(text, "\a\x1b\n")
		if end < 0 {
			return nil
		}
		return bytes.TrimPrefix(text[end:], []byte("\a"))
	}
	for len(text) > 0 && text[0] >= ' ' && text[0] <= lastParameter {
		text = text[1:]
	}
	if len(text) > 0 && text[0] > lastParameter && text[0] <= '~' {
		text = text[1:]
	}
	return text
}
