package answer

import (
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// salvage finds the blocking findings that can be read in an answer that cannot.
// Dropping them would make a slip of the pen a free second roll.
func salvage(text string) []record.Finding {
	var found []record.Finding
	for _, object := range patterns().flatObject.FindAllString(text, -1) {
		f, err := decodeFinding([]byte(object))
		if err == nil && f.Title != noDescription {
			found = append(found, f)
		}
	}
	inFinding := false
	for line := range strings.SplitSeq(text, "\n") {
		f, isFinding, _ := parseFinding(line)
		switch {
		case isFinding:
			found, inFinding = append(found, f), true
		case inFinding && isIndented(line):
			last := &found[len(found)-1]
			last.Scenario = strings.TrimSpace(last.Scenario + "\n" + strings.TrimSpace(line))
			inFinding = len(last.Scenario) < maxSalvagedScenario
		default:
			inFinding = false
		}
	}
	return fold(slices.DeleteFunc(found, func(f record.Finding) bool { return !f.Blocks }))
}

const maxSalvagedScenario = 4000
