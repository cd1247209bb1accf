package deps

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// shelf is a folder that holds what one installation put into a checkout.
type shelf string

// label says what is on a shelf. It is written last and removed first, so a
// shelf that a killed run left half full has none.
type label struct {
	Key         string   `json:"key"`
	Fingerprint string   `json:"fingerprint,omitempty"`
	Paths       []string `json:"paths"`
}

func (s shelf) labelFile() string { return filepath.Join(string(s), "label.json") }
func (s shelf) files() string     { return filepath.Join(string(s), "files") }

// take moves the shelf's files into the checkout if they were installed for key
// and no run has changed them. It empties the shelf either way.
func (s shelf) take(checkout, key string) (paths []string) {
	defer os.RemoveAll(string(s))
	var l label
	data, _ := os.ReadFile(s.labelFile()) // without a label, nothing is taken
	if json.Unmarshal(data, &l) != nil || l.Key != key || os.Remove(s.labelFile()) != nil {
		return nil
	}
	if l.Fingerprint != "" {
		if now, err := fingerprint(s.files(), l.Paths); err != nil || now != l.Fingerprint {
			return nil
		}
	}
	for i, path := range l.Paths {
		if move(s.files(), checkout, path) != nil {
			for _, moved := range l.Paths[:i] {
				_ = os.RemoveAll(filepath.Join(checkout, moved))
			}
			return nil
		}
	}
	return l.Paths
}

// put moves files out of the checkout. If it fails, the next run installs them afresh.
func (s shelf) put(checkout string, l label) {
	_ = os.RemoveAll(string(s))
	for _, path := range l.Paths {
		if move(checkout, s.files(), path) != nil {
			return
		}
	}
	if data, err := json.Marshal(l); err == nil && len(l.Paths) > 0 {
		_ = os.WriteFile(s.labelFile(), data, 0o600)
	}
}

// move refuses to replace anything, or to follow a link that a commit has put on the way.
func move(fromDir, toDir, path string) error {
	for _, dir := range []string{fromDir, toDir} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			return err
		}
		err = root.MkdirAll(filepath.Dir(filepath.FromSlash(path)), 0o777)
		_ = root.Close()
		if err != nil {
			return err
		}
	}
	to := filepath.Join(toDir, path)
	if _, err := os.Lstat(to); err == nil {
		return os.ErrExist
	}
	return os.Rename(filepath.Join(fromDir, path), to)
}
