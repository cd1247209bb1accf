package mask

import (
	_ "embed"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// The rules of gitleaks are used as data: its packages would add 3 MB and a
// millisecond to every start. make gitleaks-rules updates the file.
//
//go:embed gitleaks/gitleaks.toml
var gitleaksRules string

// rule finds one kind of key. Its patterns are compiled when a text has one of its keywords.
type rule struct {
	ID          string
	Regex       string
	Path        string
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []allowlist

	compile sync.Once
	pattern *regexp.Regexp
	// applies, if set, is asked about each match.
	applies func(match string) bool
}

// allowlist describes what looks like a key and is none.
type allowlist struct {
	Paths       []string
	RegexTarget string
	Regexes     []string
	Stopwords   []string

	patterns []*regexp.Regexp
}

var rules = sync.OnceValue(func() []*rule {
	var file struct{ Rules []*rule }
	if _, err := toml.Decode(gitleaksRules, &file); err != nil {
		panic(err) // the file is part of the program, and a test reads it
	}
	forAnyText := slices.DeleteFunc(file.Rules, func(r *rule) bool { return r.Path != "" })
	return append(forAnyText, commandRules()...)
})

// commandRules find passwords of any shape by their place in a command.
func commandRules() []*rule {
	namesSecret := func(match string) bool {
		name, _, _ := strings.Cut(match, "=")
		return IsSecretName(name)
	}
	return []*rule{
		{Keywords: []string{"://"}, Regex: `://[^\s/:@]*:([^\s/@$<{][^\s/@]*)@`},
		{Keywords: []string{"="}, applies: namesSecret,
			Regex: `\b[A-Z][A-Z0-9_]*=(?:'([^'\n]{6,})'|"([^"\n$][^"\n]{5,})"|([^\s'"$;&|\x60(][^\s'";&|\x60]{5,}))`},
	}
}

func (r *rule) mask(text string) string {
	r.compile.Do(r.compilePatterns)
	var masked strings.Builder
	done := 0
	for _, at := range r.pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := r.secretIn(at)
		if r.isSecret(text[at[0]:at[1]], text[start:end]) {
			masked.WriteString(text[done:start] + markFor(text[start:end]))
			done = end
		}
	}
	return masked.String() + text[done:]
}

func (r *rule) compilePatterns() {
	// The rules are written for code. In a sentence a key may also end at punctuation.
	const codeEnd, sentenceEnd = `(?:[\x60'"\s;]|\\[nr]|$)`, `(?:[\x60'"\s;,.:!?)\]}>*]|\\[nr]|$)`
	r.pattern = regexp.MustCompile(strings.ReplaceAll(r.Regex, codeEnd, sentenceEnd))
	r.Allowlists = slices.DeleteFunc(r.Allowlists, func(a allowlist) bool {
		return len(a.Paths) > 0 || a.RegexTarget == "line"
	})
	for i := range r.Allowlists {
		for _, expression := range r.Allowlists[i].Regexes {
			r.Allowlists[i].patterns = append(r.Allowlists[i].patterns, regexp.MustCompile(expression))
		}
	}
}

// secretIn picks the rule's group, else the first group that matched, else the whole match.
func (r *rule) secretIn(at []int) (start, end int) {
	// Some rules use groups only to choose between prefixes.
	const shortest = 6
	for group := max(r.SecretGroup, 1); 2*group < len(at); group++ {
		start, end = at[2*group], at[2*group+1]
		if end-start >= shortest || start >= 0 && r.ID == "" {
			return start, end
		}
	}
	return at[0], at[1]
}

func (r *rule) isSecret(match, secret string) bool {
	switch {
	case strings.HasPrefix(secret, markStart), r.applies != nil && !r.applies(match):
		return false
	// A scanner asks every key to look random. We ask that only where the shape says little.
	case strings.HasPrefix(r.ID, "generic") && entropy(secret) <= r.Entropy:
		return false
	}
	return !slices.ContainsFunc(r.Allowlists, func(a allowlist) bool { return a.allows(match, secret) })
}

func (a allowlist) allows(match, secret string) bool {
	target, lower := secret, strings.ToLower(secret)
	if a.RegexTarget == "match" {
		target = match
	}
	return slices.ContainsFunc(a.patterns, func(p *regexp.Regexp) bool { return p.MatchString(target) }) ||
		slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(lower, word) })
}

// entropy is in bits a byte.
func entropy(text string) float64 {
	var counts [256]float64
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := count / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
