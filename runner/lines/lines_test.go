package lines

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	half := strings.Repeat("x", keep-1)
	long := "<" + half + strings.Repeat("middle", keep) + half + ">"
	output := []byte("\uFEFFa\r\n\n\x1b[31mb\r\x1b[0m\n" + long + "\nlast")
	want := []string{"a", "", "b", "<" + half + half + ">", "last"}
	for _, size := range []int{1, 2, 7, keep, 3 * keep, len(output)} {
		var splitter Splitter
		var got []string
		visit := func(line []byte) { got = append(got, string(line)) }
		for chunk := range slices.Chunk(output, size) {
			splitter.Split(chunk, visit)
		}
		splitter.Flush(visit)
		if !slices.Equal(got, want) {
			t.Errorf("in chunks of %d: got %.20q", size, got)
		}
	}
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;38:5:2mé\x1b[0m\x1b(B\n":          "é\n",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\a ok": "link ok",
		"\x1b]0;unterminated\nnext":               "\nnext",
		"cut\x1b[3":                               "cut",
		"\x1b\x1b[31mred\x1b":                     "red",
	} {
		if got := Plain(text); got != want {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
}
