package policy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

const maxRetries = 10

// Suite is one test command and the files that call for it. That of [test] has no name.
type Suite struct {
	Test
	Name  string   `toml:"name"`
	Paths Patterns `toml:"paths"`
}

// AllSuites lists every suite. There is always one: with none named, [test] stands for any command.
func (p Policy) AllSuites() []Suite {
	if p.Test.Command == "" && len(p.Suites) > 0 {
		return p.Suites
	}
	return append([]Suite{{Test: p.Test}}, p.Suites...)
}

// Suite returns the suite of that name, or false if the policy has none.
func (p Policy) Suite(name string) (Suite, bool) {
	for _, suite := range p.AllSuites() {
		if suite.Name == name {
			return suite, true
		}
	}
	return Suite{Name: name}, false
}

// NamesTests reports whether the policy says which commands are the tests.
func (p Policy) NamesTests() bool { return p.Test.Command != "" || len(p.Suites) > 0 }

// NamesJobs reports whether the policy names any test or check.
func (p Policy) NamesJobs() bool {
	return p.NamesTests() || len(p.Checks) > 0 || p.Commits != Commits{}
}

// Isolates reports whether every suite asks for a private checkout.
func (p Policy) Isolates() bool {
	return !slices.ContainsFunc(p.AllSuites(), func(suite Suite) bool { return !suite.Isolate })
}

// SuitesFor lists the suites that a change needs. It asks which files changed only if that matters.
func (p Policy) SuitesFor(changed func() []string) []Suite {
	all := p.AllSuites()
	if len(p.Test.Skip) == 0 && !slices.ContainsFunc(all, func(s Suite) bool { return len(s.Paths) > 0 }) {
		return all
	}
	files := changed()
	if len(files) == 0 || slices.Contains(files, FileName) {
		return all
	}
	files = slices.DeleteFunc(slices.Clone(files), p.Test.Skip.Matcher())
	if len(files) == 0 {
		return nil
	}
	var needed []Suite
	unclaimed := slices.Clone(files)
	for _, suite := range all {
		claims := suite.Paths.Matcher()
		if len(suite.Paths) == 0 || slices.ContainsFunc(files, claims) {
			needed = append(needed, suite)
		}
		unclaimed = slices.DeleteFunc(unclaimed, claims)
	}
	if len(unclaimed) > 0 {
		return all
	}
	return needed
}

// suiteDefaults is what a [[suite]] starts from: the keys of a [test] that is no suite itself.
func (t Test) suiteDefaults() Test {
	if t.Command != "" {
		return Test{}
	}
	// The decoder writes through pointers and into slices.
	if t.MinTests != nil {
		t.MinTests = new(*t.MinTests)
	}
	t.Results = slices.Clone(t.Results)
	t.Skip = nil
	return t
}

func (p Policy) validateSuites() error {
	if err := p.Test.validate(); err != nil {
		return fmt.Errorf("test.%w", err)
	}
	named := map[string]bool{}
	results := map[string]bool{}
	for _, suite := range p.AllSuites() {
		for _, glob := range slices.Compact(slices.Sorted(slices.Values(suite.Results))) {
			if results[glob] {
				return fmt.Errorf("two suites have the results %q, so each would count the other's tests; "+
					"give each its own", glob)
			}
			results[glob] = true
		}
	}
	for i, suite := range p.Suites {
		switch {
		case suite.Name == "" || suite.Command == "":
			return fmt.Errorf("[[suite]] number %d needs both a name and a command", i+1)
		case named[suite.Name]:
			return fmt.Errorf("the suite name %q is taken; choose another", suite.Name)
		case len(suite.Skip) > 0:
			return fmt.Errorf("suite %q: skip belongs under [test]; paths says which files need a suite", suite.Name)
		}
		if err := errors.Join(suite.validate(), suite.Paths.validate("paths")); err != nil {
			return fmt.Errorf("suite %q: %w", suite.Name, err)
		}
		named[suite.Name] = true
	}
	return nil
}

// validate's errors start with the key.
func (t Test) validate() error {
	if _, err := regexp.Compile(t.CountRE); err != nil {
		return fmt.Errorf("count-re: %w", err)
	}
	if t.Minimum() < 0 {
		return errors.New("min-tests cannot be negative")
	}
	if t.Retries < 0 || t.Retries > maxRetries {
		return fmt.Errorf("retries is %d; give a number from 0 to %d", t.Retries, maxRetries)
	}
	for _, glob := range t.Results {
		if !isGlob(glob) || leavesRepository(glob) {
			return fmt.Errorf("results: %q is not a path inside the repository, such as \"reports/*.xml\"", glob)
		}
	}
	return t.Skip.validate("skip")
}
