package git

import (
	"strings"

	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
)

// Refspec maps refs of one repository to refs of another.
type Refspec string

// FetchRefspecs lists the refspecs by which a remote's refs are stored here.
func (c Config) FetchRefspecs(remote string) []Refspec {
	var specs []Refspec
	for _, value := range c.All("remote." + remote + ".fetch") {
		specs = append(specs, Refspec(value))
	}
	return specs
}

// Takes reports whether the refspec reads the ref source.
func (s Refspec) Takes(source string) bool {
	spec := config.RefSpec(s)
	if !strings.Contains(string(s), ":") {
		spec += ":" + config.RefSpec(strings.TrimPrefix(string(s), "+")) // as git push reads it
	}
	return spec.Validate() == nil && spec.Match(plumbing.ReferenceName(source))
}

// Source returns the ref that the refspec stores as destination, if any.
func (s Refspec) Source(destination string) (string, bool) {
	spec := config.RefSpec(s)
	if spec.Validate() != nil {
		return "", false // a negative refspec, or one that stores nothing
	}
	if spec.IsForceUpdate() {
		spec = spec[1:]
	}
	name, reversed := plumbing.ReferenceName(destination), spec.Reverse()
	if !reversed.Match(name) {
		return "", false
	}
	return reversed.Dst(name).String(), true
}
