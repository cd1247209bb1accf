package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// excludeEdit is text that was added to .git/info/exclude.
type excludeEdit struct {
	Text    string
	Created bool
}

func (p *Plan) excludePath() string { return filepath.Join(p.repo.CommonDir, "info", "exclude") }

// addExclude hides a new file in the work tree, which would otherwise make every run refuse.
func (p *Plan) addExclude(ctx context.Context, path string) error {
	if !inWorkTree(p.repo, path) {
		return nil
	}
	if ignored, err := p.repo.IsIgnored(ctx, path); ignored || err != nil {
		return err
	}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	pattern := "/" + literal.Replace(shown(p.repo, path))
	p.add(func(_ context.Context, m *manifest) error {
		before, err := os.ReadFile(p.excludePath())
		edit := excludeEdit{Text: pattern + "\n", Created: errors.Is(err, fs.ErrNotExist)}
		if edit.Created {
			err = os.MkdirAll(filepath.Dir(p.excludePath()), 0o777) // the umask decides
		}
		if err != nil {
			return err
		}
		if len(before) > 0 && before[len(before)-1] != '\n' {
			edit.Text = "\n" + edit.Text
		}
		m.Excludes = append(m.Excludes, edit)
		return os.WriteFile(p.excludePath(), append(before, edit.Text...), 0o666)
	}, "add %s to %s", pattern, shown(p.repo, p.excludePath()))
	return nil
}

func (p *Plan) removeExcludes(edits []excludeEdit) {
	if len(edits) == 0 {
		return
	}
	p.add(func(_ context.Context, m *manifest) error {
		m.Excludes = nil
		data, err := os.ReadFile(p.excludePath())
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		text := string(data)
		for _, edit := range slices.Backward(edits) {
			var last bool
			text, last = strings.CutSuffix(text, edit.Text)
			if !last {
				text = strings.Replace("\n"+text, "\n"+strings.TrimPrefix(edit.Text, "\n"), "\n", 1)[1:]
			}
		}
		if text == "" && edits[0].Created {
			return os.Remove(p.excludePath())
		}
		return replaceFile(p.excludePath(), text)
	}, "remove our lines from %s", shown(p.repo, p.excludePath()))
}
