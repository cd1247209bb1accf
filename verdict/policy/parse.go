package policy

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSize = 256 << 10

// Parse reads a policy file as editors save it.
func Parse(data []byte) File {
	file := File{Found: true}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err == nil {
		// A command in a multi-line string must not depend on the line endings.
		file.Policy, err = parse(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	if err != nil {
		file.Err = fmt.Errorf("%s: %w", FileName, err)
		// A slip in the file must not switch signing off. The policy file
		// lists no keys, so naming it as the signers file trusts nobody.
		if file.Signing.Signers == "" && strings.Contains(strings.ToLower(text), "signers") {
			file.Signing.Signers = FileName
		}
	}
	return file
}

func parse(text string) (Policy, error) {
	if len(text) > maxSize {
		return Policy{}, fmt.Errorf("larger than %d bytes", maxSize)
	}
	p, meta, err := decode(text)
	if err != nil {
		return p, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	unknown := meta.Undecoded()
	for _, key := range meta.Keys() {
		// The decoder ignores case, so "Command" would silently override "command".
		if key.String() != strings.ToLower(key.String()) {
			unknown = append(unknown, key)
		}
	}
	if len(unknown) > 0 {
		return p, fmt.Errorf("line %d: unknown key %q; docs/policy.md lists the keys",
			lineOf(text, unknown[0]), unknown[0].String())
	}
	needText := map[[2]string]string{{"test", "command"}: p.Test.Command, {"signing", "signers"}: p.Signing.Signers}
	for key, value := range needText {
		if meta.IsDefined(key[:]...) && value == "" {
			return p, fmt.Errorf("line %d: %s is empty; fill it in or remove it", lineOf(text, key[:]), toml.Key(key[:]))
		}
	}
	if meta.IsDefined("review", "engines") && len(p.Review.Engines) == 0 {
		return p, errors.New("review.engines is empty, so no review could count; name an engine or remove it")
	}
	return p, p.validate()
}

func decode(text string) (Policy, toml.MetaData, error) {
	var file struct {
		Policy
		Tables []toml.Primitive `toml:"suite"`
	}
	meta, err := toml.Decode(text, &file)
	p := file.Policy
	p.Test.Command = strings.TrimSpace(p.Test.Command)
	if err != nil {
		return p, meta, err
	}
	for _, table := range file.Tables {
		suite := Suite{Test: p.Test.suiteDefaults()}
		if err := meta.PrimitiveDecode(table, &suite); err != nil {
			return p, meta, err
		}
		suite.Command = strings.TrimSpace(suite.Command)
		p.Suites = append(p.Suites, suite)
	}
	return p, meta, nil
}

// lineOf finds the line that defines key. The decoder keeps positions to
// itself, so this looks for the shortest start of the file that has the key.
func lineOf(text string, key toml.Key) int {
	end, number := 0, 0
	for line := range strings.Lines(text) {
		end, number = end+len(line), number+1
		if !strings.Contains(line, key[len(key)-1]) {
			continue
		}
		meta, err := toml.Decode(text[:end], &struct{}{})
		// An error here means the key's value goes on over the next lines.
		if err != nil && strings.HasPrefix(strings.TrimLeft(line, " \t\"'"), key[len(key)-1]) ||
			slices.ContainsFunc(meta.Keys(), func(k toml.Key) bool { return slices.Equal(k, key) }) {
			break
		}
	}
	return number
}

func (p Policy) validate() error {
	if err := p.validateSuites(); err != nil {
		return err
	}
	if p.Commits.MaxFileLines < 0 || p.Review.MaxDiffBytes < 0 {
		return errors.New("max-file-lines and max-diff-bytes cannot be negative")
	}
	if p.Review.Dual && len(p.Review.Engines) == 1 {
		return errors.New("review.dual needs two engines, and review.engines names one")
	}
	if leavesRepository(p.Signing.Signers) {
		return errors.New("signing.signers must be a path inside the repository")
	}
	names := []string{CommitsCheck}
	for i, check := range p.Checks {
		switch {
		case check.Name == "" || strings.TrimSpace(check.Command) == "":
			return fmt.Errorf("[[check]] number %d needs both a name and a command", i+1)
		case slices.Contains(names, check.Name):
			return fmt.Errorf("the check name %q is taken; choose another", check.Name)
		}
		if err := check.Paths.validate("paths of check " + check.Name); err != nil {
			return err
		}
		names = append(names, check.Name)
	}
	return p.Review.Exclude.validate("review.exclude")
}

func leavesRepository(file string) bool {
	return path.IsAbs(file) || strings.HasPrefix(path.Clean(file), "../")
}
