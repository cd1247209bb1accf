// Package testenv knows what each tool needs in its environment for a fresh,
// countable run of one checkout, and which variables select tests.
package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/runner/scratch"
)

// Run describes the test command that an environment is for.
type Run struct {
	Command string
	Dir     string
	// Cache lets tools replay earlier results.
	Cache bool
}

// Prepare returns env as the run needs it. Some variables name temporary files,
// which last until remove is called.
func Prepare(env []string, run Run) (prepared []string, remove func(), err error) {
	dir, remove, err := scratch.Dir()
	if err != nil {
		return nil, nil, err
	}
	makefile, _ := os.ReadFile(filepath.Join(run.Dir, "Makefile")) // most projects have none
	e := &environment{vars: env, checkout: run.Dir, scratch: dir, recipes: run.Command + "\n" + string(makefile)}
	for name, tool := range tools() {
		changes := tool.always
		if !run.Cache {
			changes = slices.Concat(changes, tool.fresh)
		}
		for _, apply := range changes {
			if err := apply(e); err != nil {
				remove()
				return nil, nil, fmt.Errorf("prepare the environment for %s: %w", name, err)
			}
		}
	}
	return e.vars, remove, nil
}

type environment struct {
	vars              []string
	checkout, scratch string
	// recipes is the text of the command and of the Makefile.
	recipes string
}

// change makes one adjustment to an environment.
type change func(*environment) error

func (e *environment) get(name string) string { return lookUp(e.vars, name) }

func (e *environment) set(name, value string) {
	e.vars = append(proc.Without(e.vars, name), name+"="+value)
}

// extend adds to a list. It leaves an empty one alone if the project has a
// default for it, as in "NAME ?= x" or "${NAME:-x}", which ours would displace.
func (e *environment) extend(name string, join func(old string) string) {
	old := e.get(name)
	if old == "" && strings.Contains(e.recipes, name) &&
		regexp.MustCompile(`\b`+name+`\s*\?=|\$\{`+name+`:?[-=][^}]`).MatchString(e.recipes) {
		return
	}
	e.set(name, join(old))
}

// write makes a file that lasts as long as the run, and returns its path.
func (e *environment) write(name, text string) (string, error) {
	path := filepath.Join(e.scratch, name)
	return path, os.WriteFile(path, []byte(text), 0o600)
}

func lookUp(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		value, ok := strings.CutPrefix(entry, name+"=")
		if ok {
			return value
		}
	}
	return ""
}

func set(name, value string) change {
	return func(e *environment) error {
		e.set(name, value)
		return nil
	}
}

func addWord(name, word string) change {
	return func(e *environment) error {
		e.extend(name, func(old string) string { return strings.TrimSpace(old + " " + word) })
		return nil
	}
}

// bazelOption adds a line to Bazel's settings. Bazel reads BAZELRC from version 9.
func bazelOption(line string) change {
	return func(e *environment) error {
		path, err := e.write("bazelrc", line+"\n")
		e.extend("BAZELRC", func(old string) string { return strings.TrimPrefix(old+","+path, ",") })
		return err
	}
}
