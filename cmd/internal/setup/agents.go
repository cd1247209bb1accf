package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/contrib"
	"example.com/git-twoengines/verdict/hint"
)

// section is text that init put at the end of an agent's instructions.
type section struct {
	Path, Text string
	Created    bool
}

// addAgentSections tells both agents how to get a commit through the gate.
func (p *Plan) addAgentSections() error {
	if p.repo.Root == "" {
		return hint.Errorf("--agents writes files in the work tree, and there is none here").
			Next("Run it in a checkout")
	}
	for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
		path, text := filepath.Join(p.repo.Root, name), contrib.AgentInstructions()
		if target, err := os.Readlink(path); err == nil {
			p.notef("Left %s alone: it is a link to %s.", name, target)
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		old := string(data)
		heading, _, _ := strings.Cut(text, "\n")
		importsAgents := slices.Contains(strings.Fields(strings.TrimPrefix(old, "\ufeff")), "@AGENTS.md")
		if strings.Contains(old, heading) || name == "CLAUDE.md" && importsAgents {
			continue
		}
		if strings.Contains(old, "\x00") {
			p.notef("Left %s alone: it is not UTF-8 text.", name)
			continue
		}
		if strings.HasSuffix(old, "\n") {
			text = "\n" + text
		} else if old != "" {
			text = "\n\n" + text
		}
		if strings.Contains(old, "\r\n") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		p.instructions = append(p.instructions, name)
		added := section{Path: path, Text: text, Created: err != nil}
		p.add(func(_ context.Context, m *manifest) error {
			m.Sections = append(slices.DeleteFunc(m.Sections, func(s section) bool { return s.Path == path }), added)
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
			if err != nil {
				return err
			}
			_, err = file.WriteString(text)
			return errors.Join(err, file.Close())
		}, "add a section on git twoengines to %s", name)
	}
	return nil
}

// removeAgentSections takes back the sections that are neither edited nor committed.
func (p *Plan) removeAgentSections(sections []section) error {
	for _, s := range sections {
		data, err := os.ReadFile(s.Path)
		if err != nil {
			continue // it is gone already
		}
		var committed []byte
		head := p.repo.Head.Commit
		if head != "" {
			if committed, _, err = p.repo.ReadFile(head, filepath.Base(s.Path)); err != nil {
				return err
			}
		}
		heading, _, _ := strings.Cut(contrib.AgentInstructions(), "\n")
		rest, untouched := strings.CutSuffix(string(data), s.Text)
		if !untouched || strings.Contains(string(committed), heading) || filepath.Dir(s.Path) != p.repo.Root {
			p.notef("Kept %s, which was edited or committed since init.", shown(p.repo, s.Path))
			continue
		}
		p.add(func(_ context.Context, m *manifest) error {
			m.Sections = slices.DeleteFunc(m.Sections, func(other section) bool { return other == s })
			if s.Created && rest == "" {
				return os.Remove(s.Path)
			}
			return os.Truncate(s.Path, int64(len(rest)))
		}, "remove the section on git twoengines from %s", shown(p.repo, s.Path))
	}
	return nil
}
