//go:build unix

package engine

import (
	"os"
	"path/filepath"
	"testing"
)

func TestUntrustedHooks(t *testing.T) {
	// Like the app server, it ends only when its input does.
	const appServer = `#!/bin/sh
echo 'a warning'
echo '{"id":1,"result":{}}'
printf '{"id":2,"result":{"data":[{"hooks":[{"key":"other@x:a","enabled":false},'
printf '{"key":"twoengines@twoengines:a","enabled":true,"trustStatus":"trusted"},'
echo '{"key":"twoengines@twoengines:b","enabled":true,"trustStatus":"modified"}]}]}}'
while read -r _; do :; done
`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, Codex), []byte(appServer), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	if skipped, total, err := untrustedHooks(t.Context()); skipped != 1 || total != 2 || err != nil {
		t.Errorf("got %d of %d, %v; want 1 of 2", skipped, total, err)
	}
}
