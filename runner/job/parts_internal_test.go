package job

import "testing"

// The notes must never turn a command that bash can read into one that it cannot.
func TestNotesKeepTheSyntax(t *testing.T) {
	for _, command := range []string{
		"a; b & c\nd", "a <<E &\nx\nE\nwait", "for x in 1; do (a) done", "for x in 1; { a; }", "for x in 1; do (a) >';' done",
		"[ x ] && a | b; c", "case x in x) a; b;; esac; c", "while read x; do a; done <f; >g; b", "time a; ! b & wait",
	} {
		parts, insertions := findParts(command, true)
		script := withInsertions(command, insertions)
		if _, err := parse(script); len(parts) == 0 || err != nil {
			t.Errorf("%q became %q: %v", command, script, err)
		}
	}
}
