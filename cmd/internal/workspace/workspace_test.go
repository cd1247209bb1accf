package workspace

import (
	"context"
	"errors"
	"testing"

	"example.com/git-twoengines/notes/git"
)

type fakeTree struct {
	head string
	dirt []git.Dirt
	err  error
}

func (f fakeTree) Inspect(context.Context) (git.Inspection, error) {
	return git.Inspection{Dirt: f.dirt}, f.err
}
func (f fakeTree) HeadCommit(context.Context) (string, error) { return f.head, nil }

func TestARunIsVoidUnlessTheFolderIsStillTheCommit(t *testing.T) {
	for name, c := range map[string]struct {
		after fakeTree
		void  bool
	}{
		"unchanged":    {fakeTree{head: "one"}, false},
		"HEAD moved":   {fakeTree{head: "two"}, true},
		"a new file":   {fakeTree{head: "one", dirt: []git.Dirt{{Kind: git.Untracked, Path: "out"}}}, true},
		"status fails": {fakeTree{head: "one", err: errors.New("no index")}, true},
	} {
		w := &Workspace{Private: true, commit: "one", tree: c.after}
		if err := w.Verify(t.Context()); errors.Is(err, ErrVoid) != c.void {
			t.Errorf("%s: %v", name, err)
		}
	}
}
