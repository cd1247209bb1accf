// Package mask takes secrets out of text before it is stored as evidence.
package mask

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Secrets masks the values of an environment's secret variables, and text that
// has the shape of a key. It is safe for concurrent use.
type Secrets struct {
	values *strings.Replacer
	short  []string // those of the values that could be guessed
}

// New takes an environment as os.Environ gives it.
func New(environ []string) Secrets {
	const shortest = 6 // anything shorter is a switch or a number, and is in any text by chance
	type variable struct{ name, value string }
	var found []variable
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if !IsSecretName(name) {
			continue
		}
		// Line by line, because a report indents what it quotes.
		for line := range strings.Lines(value) {
			line = strings.TrimSpace(line)
			if len(line) >= shortest {
				found = append(found, variable{name, line})
			}
		}
	}
	// One value may begin with another.
	slices.SortFunc(found, func(a, b variable) int {
		return cmp.Or(cmp.Compare(len(b.value), len(a.value)), cmp.Compare(a.name, b.name))
	})
	var pairs, short []string
	for _, v := range found {
		pairs = append(pairs, v.value, "[masked $"+v.name+"]")
		if len(v.value) < unguessable {
			short = append(short, v.value)
		}
	}
	return Secrets{values: strings.NewReplacer(pairs...), short: short}
}

// IsSecretName goes by the last word of a name, so that TOKEN_FILE and SSH_AUTH_SOCK are none.
func IsSecretName(name string) bool {
	name = strings.TrimRight(strings.ToUpper(name), "_0123456789")
	if name == "GIT_CONFIG_KEY" {
		return false
	}
	last := name[strings.LastIndexByte(name, '_')+1:]
	endsWith := func(suffix string) bool { return strings.HasSuffix(last, suffix) }
	contains := func(word string) bool { return strings.Contains("_"+name+"_", "_"+word+"_") }
	switch {
	case slices.Contains([]string{"FILE", "PATH", "DIR", "NAME", "TYPE", "URL", "HELPER"}, last):
		return false
	case slices.Contains([]string{"KEY", "PASS", "PAT", "AUTH", "CREDENTIAL", "CREDENTIALS", "CREDS"}, last):
		return true
	}
	return slices.ContainsFunc([]string{"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY"}, endsWith) ||
		slices.ContainsFunc([]string{"TOKEN", "SECRET", "PASSWORD", "API_KEY"}, contains) ||
		strings.HasSuffix(name, "_PWD")
}

// Mask returns text with a mark in the place of each secret.
func (s Secrets) Mask(text string) string {
	text = s.values.Replace(text)
	if !couldHoldKey(text) {
		return text
	}
	lower := strings.ToLower(text)
	for _, r := range rules() {
		if slices.ContainsFunc(r.Keywords, func(keyword string) bool { return strings.Contains(lower, keyword) }) {
			text = r.mask(text)
		}
	}
	return text
}

// HasGuessable reports whether text holds a secret that is short enough to find by trying.
func (s Secrets) HasGuessable(text string) bool {
	holds := func(value string) bool { return strings.Contains(text, value) }
	return slices.ContainsFunc(s.short, holds) || strings.Contains(s.Mask(text), markFor(""))
}

// couldHoldKey spares a command such as "go test ./..." the loading of the rules.
func couldHoldKey(text string) bool {
	const shortest = 10
	for field := range strings.FieldsSeq(text) {
		if len(field) >= shortest {
			return true
		}
	}
	return false
}

const (
	markStart   = "[masked"
	unguessable = 20 // characters
)

// markFor tells one long secret from another, so that findings about two keys stay two findings.
// For a short one even a few bits of a digest would help to guess it.
func markFor(secret string) string {
	if len(secret) < unguessable {
		return markStart + "]"
	}
	return fmt.Sprintf("%s %.2x]", markStart, sha256.Sum256([]byte(secret)))
}

// HasMark reports whether Mask has taken something out of text.
func HasMark(text string) bool { return strings.Contains(text, markStart) }
