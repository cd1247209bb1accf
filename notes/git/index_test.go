package git

import (
	"slices"
	"testing"
)

func TestIndexListingIsTheSameInAnyPieces(t *testing.T) {
	const output = "H 100644 1234 0\twith\ttab\x00S 160000 5678 0\tsub\x00"
	want := []indexEntry{{tag: 'H', name: "with\ttab"}, {tag: 'S', submodule: true, name: "sub"}}
	for size := 1; size <= len(output); size++ {
		var listing indexListing
		for piece := range slices.Chunk([]byte(output), size) {
			_, _ = listing.Write(piece)
		}
		if got := slices.Collect(listing.entries()); !slices.Equal(got, want) {
			t.Errorf("in pieces of %d: %+v", size, got)
		}
	}
}
