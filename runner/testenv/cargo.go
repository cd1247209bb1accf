package testenv

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
)

// ownCargoFolder gives the checkout a part of its own in a build folder that
// lies outside it. Cargo tells old from new by relative paths and file times,
// so in a shared folder it would run what another work tree built.
func ownCargoFolder(key string, variables ...string) change {
	return func(e *environment) error {
		var folder string
		for _, name := range variables {
			folder = cmp.Or(folder, e.get(name))
		}
		folder = cmp.Or(folder, e.cargoSetting(key))
		if folder == "" && key == "target-dir" {
			folder = "target" // which may be a link
		}
		if folder == "" || strings.Contains(folder, "{workspace-") {
			return nil
		}
		if !filepath.IsAbs(folder) && !strings.HasPrefix(folder, "{") {
			folder = filepath.Join(e.checkout, folder)
		}
		if inside(e.checkout, folder) {
			return nil
		}
		sum := sha256.Sum256([]byte(e.checkout))
		e.set(variables[0], filepath.Join(folder, fmt.Sprintf("twoengines-%x", sum[:6])))
		return nil
	}
}

// cargoSetting returns a folder from the [build] table of the nearest of cargo's settings files.
func (e *environment) cargoSetting(key string) string {
	var homes []string
	for dir, last := e.checkout, ""; dir != last; dir, last = filepath.Dir(dir), dir {
		homes = append(homes, filepath.Join(dir, ".cargo"))
	}
	user, _ := os.UserHomeDir()
	homes = append(homes, cmp.Or(e.get("CARGO_HOME"), filepath.Join(user, ".cargo")))
	for _, home := range homes {
		for _, name := range []string{"config", "config.toml"} {
			var config struct {
				Build struct {
					Target string `toml:"target-dir"`
					Build  string `toml:"build-dir"`
				}
			}
			_, _ = toml.DecodeFile(filepath.Join(home, name), &config) // cargo reports a bad one
			folder := config.Build.Target
			if key == "build-dir" {
				folder = config.Build.Build
			}
			switch {
			case folder == "":
			case filepath.IsAbs(folder), strings.HasPrefix(folder, "{"):
				return folder
			default:
				return filepath.Join(filepath.Dir(home), folder)
			}
		}
	}
	return ""
}

// inside reports whether path lies in dir, once links are followed.
func inside(dir, path string) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
		dir, _ = filepath.EvalSymlinks(dir)
	}
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
