package answer

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"example.com/git-twoengines/verdict/record"
)

var errTwoFaced = errors.New("the answer gives more than one verdict")

type grammar struct {
	verdict, finding, id, suspect *regexp.Regexp
	refusal, refusalLine          *regexp.Regexp
	fencedObject, answerKey       *regexp.Regexp
}

var patterns = sync.OnceValue(func() grammar {
	const grave = `(?:blockers?|blocking|should[-_ ]fix|critical|major|high|medium|p[0-2])`
	return grammar{
		verdict: regexp.MustCompile(`(?i)^([^\pL\pN]*)verdict[*_\s]*:(.*)$`),
		finding: regexp.MustCompile(`^\s*[-*]\s+([*\[\]\w-]+|(?i:should fix))\s*,\s*(?:(.+?):(\d+)(?:[-:]\d+)?:\s*|([^:]*):\s+)(\S.*)$`),
		id:      regexp.MustCompile(`\s*\[id:? *(\w+)\]`),
		suspect: regexp.MustCompile(`(?i)^[^\pL]*` + grave + `[*_\x60]*(?:\s*(?:[,:;|\])(–—]|$)|\s+-|\s+\S+:\d)` +
			`|^[^\pL]*(?:blocker|should-fix)\b|[\[(]` + grave + `[\])]|(?:severity|priority)\W+` + grave + `\b` +
			`|^[^\pL]*(?-i:CRITICAL|HIGH|MEDIUM|P[0-2])\s|:\d+\W+` + grave + `[*_]*\s*[,:|]`),
		refusal:      regexp.MustCompile(`CHANGES[ _]REQUIRED|(?i:verdict\W+(?:is\W+)?(?:changes|reject))`),
		refusalLine:  regexp.MustCompile(`(?im)^\W*verdict\W+changes`),
		fencedObject: regexp.MustCompile("(?m)^[ \t]*```+\\w*\\s*\\{"),
		answerKey:    regexp.MustCompile(`(?i)"(?:verdict|findings|checks|severity)"\s*:`),
	}
})

func readText(text string) (statement, error) {
	s, err := scan(text)
	switch {
	case err != nil:
		return statement{}, err
	case s.verdict == "":
		return statement{}, errors.New(`the answer is not a JSON object and has no line starting "Verdict:"`)
	case s.verdict == record.Accept && !Blocks(s.Findings) &&
		(patterns().refusal.MatchString(text) || patterns().answerKey.MatchString(s.Summary)):
		return statement{}, errTwoFaced
	}
	return s, nil
}

// scan sorts lines into the verdict, findings and, as the summary, the rest.
func scan(text string) (statement, error) {
	var s statement
	var summary []string
	var scenarios [][]string // the indented lines under each finding
	inFinding, inFence := false, false
	for line := range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(line)
		if m := patterns().verdict.FindStringSubmatch(line); m != nil {
			if s.verdict != "" {
				return statement{}, errTwoFaced
			}
			if inFence || strings.Trim(m[1], "*_# \t") != "" {
				return statement{}, fmt.Errorf("the answer only quotes a verdict: %.80q", line)
			}
			var err error
			if s.verdict, err = parseVerdict(m[2]); err != nil {
				return statement{}, err
			}
			inFinding = false
			continue
		}
		f, found, err := parseFinding(line)
		switch {
		case err != nil:
			return statement{}, err
		case found:
			s.Findings, scenarios, inFinding = append(s.Findings, f), append(scenarios, []string{f.Scenario}), true
		case inFinding && trimmed != "" && strings.ContainsAny(line[:1], " \t"):
			scenarios[len(scenarios)-1] = append(scenarios[len(scenarios)-1], trimmed)
		default:
			inFence = inFence != strings.HasPrefix(trimmed, "```")
			summary, inFinding = append(summary, line), false
		}
	}
	for i, lines := range scenarios {
		s.Findings[i].Scenario = strings.TrimSpace(strings.Join(lines, "\n"))
	}
	s.Summary = strings.TrimSpace(strings.Join(summary, "\n"))
	return s, nil
}

// parseFinding reads "- blocker, sum.sh:3: text". A line that may be a
// blocking finding in some other form is an error: skipping it would accept.
func parseFinding(line string) (f record.Finding, found bool, err error) {
	if m := patterns().finding.FindStringSubmatch(line); m != nil {
		severity, err := parseSeverity(m[1])
		if err == nil {
			file, title := strings.Trim(m[2]+m[4], "` "), m[5]
			f = newFinding(severity, file, lineNumber(m[3]), patterns().id.ReplaceAllString(title, ""), "")
			if id := patterns().id.FindStringSubmatch(title); id != nil {
				f.Key = id[1]
			}
			return f, true, nil
		}
		if m[3] != "" || strings.ContainsAny(m[4], "./") && !strings.Contains(m[4], " ") {
			return f, false, err
		}
	}
	_, rest, _ := strings.Cut(line, ":")
	if patterns().suspect.MatchString(line) && normalize(rest) != "NONE" {
		return f, false, fmt.Errorf(`cannot read the finding %.120q: want "- blocker, file:line: text"`, line)
	}
	return f, false, nil
}

// lineNumber gives 0, for no line in particular, rather than lose a finding.
func lineNumber(digits string) int {
	line, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return 0
	}
	return int(line)
}
