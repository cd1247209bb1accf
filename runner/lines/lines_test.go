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
