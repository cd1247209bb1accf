package background

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/git-twoengines/notes/state"
)

func TestARunsStateGoesByItsLockAndItsFiles(t *testing.T) {
	commonDir := t.TempDir()
	cases := []struct {
		alive bool
		files []string
		want  State
	}{
		{true, []string{cancelFile}, Running},
		{false, []string{cancelFile, resultFile}, Finished},
		{false, []string{cancelFile}, Cancelled},
		{false, nil, Died},
	}
	for i, c := range cases {
		dir := filepath.Join(runsDir(commonDir), string(c.want))
		unlock, err := state.LockFile(t.Context(), filepath.Join(dir, aliveFile))
		err = errors.Join(err, state.Write(filepath.Join(dir, aboutFile), about{Started: time.Unix(int64(-i), 0)}))
		for _, name := range c.files {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(unlock)
		if !c.alive {
			unlock()
		}
	}
	if err := os.Mkdir(filepath.Join(runsDir(commonDir), "half made"), 0o700); err != nil {
		t.Fatal(err)
	}
	runs, err := List(commonDir)
	if err != nil || len(runs) != len(cases) {
		t.Fatalf("%+v, %v", runs, err)
	}
	for i, c := range cases {
		if runs[i].State != c.want {
			t.Errorf("run %d is %s, want %s", i, runs[i].State, c.want)
		}
	}
}
