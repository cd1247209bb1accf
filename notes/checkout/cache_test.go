package checkout

import "testing"

func TestXDGCacheHomeBeatsTheSystemsFolder(t *testing.T) {
	const library = "/Users/ann/Library/Caches"
	chosen := t.TempDir()
	for set, want := range map[string]string{chosen: chosen, "": library, "relative": library} {
		t.Setenv("XDG_CACHE_HOME", set)
		got, err := cacheHome(func() (string, error) { return library, nil })
		if err != nil || got != want {
			t.Errorf("with %q it is %q (%v), want %q", set, got, err, want)
		}
	}
}
