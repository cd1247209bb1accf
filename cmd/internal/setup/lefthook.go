package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/disk"
)

// Every hook that lefthook writes first sources the file that its rc setting
// names. We name one beside the hook. A lefthook command would not do: it is
// skipped when lefthook sees no changed files, and can be skipped by tag.
const (
	sourcedSuffix = ".twoengines"
	ourRC         = `"$0` + sourcedSuffix + `"`
	sourceLine    = `[ ! -f ` + ourRC + ` ] || . ` + ourRC
)

func isLefthookScript(file hookFile) bool { return file.mentions("call_lefthook run") }

// lefthookConfig finds lefthook's configuration, or with the suffix "-local" the personal one.
func lefthookConfig(repo *git.Repo, suffix string) string {
	for _, name := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
		for _, extension := range []string{".yml", ".yaml", ".toml", ".json", ".jsonc"} {
			path := filepath.Join(repo.Root, name+suffix+extension)
			if repo.Root != "" && disk.Exists(path) {
				return path
			}
		}
	}
	return ""
}

// sourcedBy returns the shell word for the rc file in a hook that lefthook wrote, if it has one.
func sourcedBy(script hookFile) string {
	for line := range strings.Lines(script.text) {
		test, word, _ := strings.Cut(strings.TrimSpace(line), " ] && . ")
		if test == "[ -f "+word && isLefthookScript(script) {
			return word
		}
	}
	return ""
}

// rcFile reads the user's own rc file. It finds nothing if only a shell can tell the path.
func rcFile(repo *git.Repo, word string) hookFile {
	if rest, inHome := strings.CutPrefix(word, "~/"); inHome {
		word = "$HOME/" + rest
	}
	path := os.ExpandEnv(strings.ReplaceAll(word, `"`, ""))
	if !filepath.IsAbs(path) {
		path = filepath.Join(repo.Root, path)
	}
	file, _ := readHook(path, sourced)
	return file
}

func sourcesOurs(repo *git.Repo, script hookFile) bool {
	word := sourcedBy(script)
	return word == ourRC || word != "" && rcFile(repo, word).mentions(ourRC)
}

// setsRC reports whether a configuration file, in any of lefthook's formats, has that key.
func setsRC(config hookFile) bool {
	words := strings.FieldsFunc(config.text, func(r rune) bool { return strings.ContainsRune("\n{,\ufeff", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		key, _, _ := strings.Cut(strings.Replace(word, "=", ":", 1), ":")
		return strings.Trim(key, " \t\"'") == "rc"
	})
}

// linkLefthook makes the hooks that lefthook writes from now on source ours, and reports whether they will.
func (p installer) linkLefthook(ctx context.Context, live hookFile) (bool, error) {
	main, _ := readHook(lefthookConfig(p.repo, ""), sourced) // lefthook reports a file that it cannot read
	local, _ := readHook(lefthookConfig(p.repo, "-local"), sourced)
	const ours = "$0" + sourcedSuffix
	// The team has set an rc since, which ours would hide.
	at := slices.IndexFunc(p.done.Lines, func(e linesEdit) bool { return e.Path == local.path })
	if at >= 0 && setsRC(main) && local.mentions(ours) && !slices.Contains(p.edited, local.path) {
		p.edited = append(p.edited, local.path)
		return main.mentions(ours), p.removeLines(p.done.Lines[at : at+1])
	}
	if main.mentions(ours) || local.mentions(ours) {
		return true, nil
	}
	word := sourcedBy(live)
	if word != "" && word != ourRC {
		rc := rcFile(p.repo, word)
		if rc.info == nil || rc.mentions(ourRC) {
			return rc.info != nil, nil
		}
		return p.addLines(ctx, rc, sourceLine+"\n", false)
	}
	if main.info == nil || setsRC(main) || setsRC(local) {
		return false, nil
	}
	if local.info == nil {
		extension := filepath.Ext(main.path)
		local.path = strings.TrimSuffix(main.path, extension) + "-local" + extension
	}
	const comment = "# Added by git twoengines init, so that its hooks outlast lefthook install.\n"
	switch filepath.Ext(local.path) {
	case ".yml", ".yaml":
		return p.addLines(ctx, local, comment+"rc: '"+ourRC+"'\n", false)
	case ".toml": // a key after a table would belong to it
		return p.addLines(ctx, local, comment+"rc = '"+ourRC+"'\n", true)
	}
	if local.info != nil {
		return false, nil
	}
	return p.addLines(ctx, local, `{"rc": "\"$0`+sourcedSuffix+`\""}`+"\n", false)
}

// linesEdit is text that init added to a hook manager's file.
type linesEdit struct {
	Path, Text string
	Created    bool
}

func (p installer) addLines(ctx context.Context, file hookFile, lines string, first bool) (added bool, _ error) {
	if slices.Contains(p.edited, file.path) { // for the other hook
		return true, nil
	}
	if allowed, err := p.mayEdit(ctx, file.path); !allowed {
		return false, err
	}
	p.edited = append(p.edited, file.path)
	if !first && file.text != "" && !strings.HasSuffix(file.text, "\n") {
		lines = "\n" + lines
	}
	text := file.text + lines
	if first {
		text = lines + file.text
	}
	p.add(func(_ context.Context, m *manifest) error {
		m.Lines = slices.DeleteFunc(m.Lines, func(e linesEdit) bool { return e.Path == file.path })
		m.Lines = append(m.Lines, linesEdit{Path: file.path, Text: lines, Created: file.info == nil})
		if file.info == nil {
			return os.WriteFile(file.path, []byte(text), 0o666)
		}
		return replaceFile(file.path, text)
	}, "tell lefthook of our hooks in %s", shown(p.repo, file.path))
	if file.info == nil {
		return true, p.addExclude(ctx, file.path)
	}
	return true, nil
}

func (p *Plan) removeLines(edits []linesEdit) error {
	for _, edit := range edits {
		data, err := os.ReadFile(edit.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		before, after, found := strings.Cut(string(data), edit.Text)
		if !found {
			continue
		}
		if strings.HasPrefix(edit.Text, "\n") && after != "" {
			before += "\n"
		}
		p.add(func(_ context.Context, m *manifest) error {
			m.Lines = slices.DeleteFunc(m.Lines, func(e linesEdit) bool { return e == edit })
			if edit.Created && before+after == "" {
				return os.Remove(edit.Path)
			}
			return replaceFile(edit.Path, before+after)
		}, "remove our lines from %s", shown(p.repo, edit.Path))
	}
	return nil
}
