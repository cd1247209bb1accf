package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/hint"
)

// checkVersion refuses a CLI that is older than its minimum. One that prints no
// version number, such as a build from source, passes.
func (p prober) checkVersion(ctx context.Context) error {
	out, stderr, err := p.ask(ctx, "--version")
	if err != nil {
		return hint.For(failure(p.name, err, stderr)).Next("Repair what it names, or reinstall: %s", p.installCommand())
	}
	have := parseVersion(out)
	if slices.Equal(have, []int{0, 0, 0}) || slices.Compare(have, parseVersion(p.minVersion)) >= 0 {
		return nil
	}
	return hint.Errorf("%s: version %d.%d.%d is too old, so upgrade it to %s or later",
		p.name, have[0], have[1], have[2], p.minVersion).Next("%s", p.installCommand())
}

// parseVersion returns the first x.y.z in text, or zeros.
func parseVersion(text string) []int {
	for word := range strings.FieldsSeq(text) {
		var major, minor, patch int
		if _, err := fmt.Sscanf(strings.TrimPrefix(word, "v"), "%d.%d.%d", &major, &minor, &patch); err == nil {
			return []int{major, minor, patch}
		}
	}
	return []int{0, 0, 0}
}
