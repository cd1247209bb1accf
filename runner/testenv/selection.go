package testenv

import (
	"regexp"
	"slices"
	"strings"
)

const (
	anything = `.+`
	argument = `(?:'[^']*'|"[^"]*"|\S+)`
)

// selector is a variable, and a pattern for the whole words in it that choose tests.
type selector struct{ name, words string }

// Selection lists the variables in env that choose which tests run, as sorted
// "NAME=value" entries. A value holds only the words that choose: the others
// make no run weaker, and may be secret.
func Selection(env []string) []string {
	var selection []string
	for _, tool := range tools() {
		for _, s := range tool.selectors {
			value := lookUp(env, s.name)
			if value == "" && s.name == "GOFLAGS" {
				value = goFlagsIn(goSettings(env))
			}
			words := s.find(value)
			if len(words) > 0 {
				selection = append(selection, s.name+"="+strings.Join(words, " "))
			}
		}
	}
	slices.Sort(selection)
	return selection
}

func (s selector) find(value string) []string {
	if value == "" {
		return nil
	}
	// Each blank is doubled, since a match uses up one at either end.
	spaced := strings.Join(strings.Fields(value), "  ")
	pattern := regexp.MustCompile(`(?:^| )(` + strings.ReplaceAll(s.words, "[= ]", "(?:=| +)") + `)(?: |$)`)
	var words []string
	for _, match := range pattern.FindAllStringSubmatch(spaced, -1) {
		words = append(words, strings.Fields(match[1])...)
	}
	return words
}
