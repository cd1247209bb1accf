package testenv

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/git-twoengines/verdict/hint"
)

// CheckWorkspaces returns an error if Node takes one of the checkout's own packages
// from another folder. That happens in a work tree that lies inside another or
// shares its node_modules, and no variable can correct it.
func CheckWorkspaces(checkout string) error {
	root := os.DirFS(checkout)
	top := readManifest(root, "package.json")
	own, used := map[string]bool{}, top.used()
	for _, pattern := range top.workspaces() {
		files, _ := doublestar.Glob(root, path.Join(pattern, "package.json"), doublestar.WithNoFollow())
		for _, file := range files {
			if !strings.Contains(file, "node_modules/") {
				member := readManifest(root, file)
				own[member.Name] = true
				used = append(used, member.used()...)
			}
		}
	}
	for _, name := range used {
		if !own[name] {
			continue
		}
		// A copy in node_modules is a published version, which the project may want.
		found := resolve(checkout, name)
		if found != "" && !inside(checkout, found) && !strings.Contains(found, "node_modules") {
			return hint.Errorf("the tests took the package %q from %q, which is outside this checkout", name, found).
				Next("Install the packages here (npm install), in a node_modules folder that is not a link, or use --isolated")
		}
	}
	return nil
}

// resolve returns the real folder of a package, looking upwards as Node does.
func resolve(dir, name string) string {
	for last := ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if found, err := filepath.EvalSymlinks(filepath.Join(dir, "node_modules", name)); err == nil {
			return found
		}
	}
	return ""
}

type manifest struct {
	Name                          string
	Workspaces                    json.RawMessage
	Dependencies, DevDependencies map[string]string
}

func readManifest(root fs.FS, file string) (m manifest) {
	data, _ := fs.ReadFile(root, file) // Node's own tools report a bad one
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\uFEFF")), &m)
	return m
}

func (m manifest) used() []string {
	return slices.Concat(slices.Sorted(maps.Keys(m.Dependencies)), slices.Sorted(maps.Keys(m.DevDependencies)))
}

// workspaces reads the list, which yarn also takes inside an object.
func (m manifest) workspaces() []string {
	var list struct{ Packages []string }
	if json.Unmarshal(m.Workspaces, &list.Packages) != nil {
		_ = json.Unmarshal(m.Workspaces, &list)
	}
	return list.Packages
}
