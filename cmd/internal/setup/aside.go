package setup

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const asideSuffix = ".before-twoengines"

// asideDir takes in a hook that our lines cannot go into. It lies beside the
// hooks folder and links to what is in there, so that the hook keeps its name
// and every relative path.
func asideDir(hook string) string { return filepath.Dir(hook) + asideSuffix }

func asidePath(hook string) string {
	return filepath.Join(asideDir(hook), filepath.Base(unmoved(hook)))
}

// callAside is the shell text that runs the hook where it now lies.
func callAside(hook string) string {
	return fmt.Sprintf("earlier=$(cd \"$(dirname \"$0\")\" && pwd -P)%s/%s\n[ ! -x \"$earlier\" ] || exec \"$earlier\" \"$@\"\n",
		asideSuffix, filepath.Base(unmoved(hook)))
}

// neighbourLink is what the link to a neighbour of the hook holds.
func neighbourLink(hook, name string) string {
	return filepath.Join("..", filepath.Base(filepath.Dir(hook)), name)
}

func isNeighbourLink(hook, name string) bool {
	target, _ := os.Readlink(filepath.Join(asideDir(hook), name))
	return target == neighbourLink(hook, name)
}

func moveAside(hook string) error {
	neighbours, err := os.ReadDir(filepath.Dir(hook))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(asideDir(hook), 0o777); err != nil { // the umask decides
		return err
	}
	if _, err := os.Lstat(asidePath(hook)); err == nil && !isNeighbourLink(hook, filepath.Base(unmoved(hook))) {
		return fmt.Errorf("%s holds an earlier hook already; delete it if it is no longer wanted", asidePath(hook))
	}
	if err := os.Rename(hook, asidePath(hook)); err != nil {
		return err
	}
	for _, entry := range neighbours {
		// This fails where there is something of that name, or no links; most hooks need none.
		_ = os.Symlink(neighbourLink(hook, entry.Name()), filepath.Join(asideDir(hook), entry.Name()))
	}
	return nil
}

func moveBack(hook string) error {
	if err := os.Rename(asidePath(hook), hook); err != nil {
		return err
	}
	left, err := os.ReadDir(asideDir(hook))
	if err != nil || slices.ContainsFunc(left, func(entry fs.DirEntry) bool { return !isNeighbourLink(hook, entry.Name()) }) {
		return err
	}
	return os.RemoveAll(asideDir(hook))
}
