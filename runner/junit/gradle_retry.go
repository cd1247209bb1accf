package junit

import (
	"bytes"
	"os"
	"path/filepath"
)

// usesGradleRetry looks for the test-retry plugin, or Develocity's copy of it, in the build's own files.
// Its report cannot tell: a test that ran again looks just like a second test of the same name.
func (w *Watch) usesGradleRetry() bool {
	const buildFiles = "{,*/,*/*/,*/*/*/,{buildSrc,build-logic}/src/main/*/}*.{gradle,gradle.kts,versions.toml}"
	found := false
	w.glob(".", buildFiles, func(name string) {
		text, _ := os.ReadFile(filepath.Join(w.Dir, name))
		found = found || bytes.Contains(text, []byte("test-retry")) || bytes.Contains(text, []byte("testRetry"))
	})
	return found
}
