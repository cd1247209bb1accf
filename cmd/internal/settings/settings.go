// Package settings reads a user's own settings, which are in git's configuration.
package settings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
)

// Get returns what a flag or variable gave, else twoengines.<key>.
func Get(config git.Config, given, key string) string {
	return cmp.Or(given, config.Get("twoengines."+key))
}

// Engine returns twoengines.engine.<name>.<key>.
func Engine(config git.Config, name, key string) string {
	return config.Get("twoengines.engine." + name + "." + key)
}

// EngineConfig returns the settings that say what an engine is, and whose model it runs.
func EngineConfig(config git.Config, name string) engine.Config {
	get := func(key string) string { return strings.TrimSpace(Engine(config, name, key)) }
	return engine.Config{
		Name: name, Command: Engine(config, name, "command"), Sandbox: get("sandbox"),
		Model: get("model"), DeclaredMaker: get("maker"), BuilderModel: get("builder-model"),
	}
}

// IsEngine reports whether name is a built-in engine or one that the user set up.
func IsEngine(config git.Config, name string) bool {
	return engine.IsBuiltIn(name) || Engine(config, name, "command") != ""
}

// IsBuilder reports whether name is an engine, or one that the user set up only to fix code.
func IsBuilder(config git.Config, name string) bool {
	return IsEngine(config, name) || Engine(config, name, "fix-command") != ""
}

// ParseBudget reads an amount of US dollars. No text means no budget, which is zero.
func ParseBudget(text string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	dollars, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if err != nil || !(dollars > 0) || math.IsInf(dollars, 0) {
		return 0, fmt.Errorf("the budget is %q; give US dollars, such as 2.50", text)
	}
	return dollars, nil
}

// Names splits a list of names at commas and spaces.
func Names(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

// Set sorts names and drops the repeats.
func Set(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
