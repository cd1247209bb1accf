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
	flatObject, earlier           *regexp.Regexp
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
		flatObject:   regexp.MustCompile(`\{\s*"(?:[^"\\\n]|\\.)*"(?:[^{}"]|"(?:[^"\\\n]|\\.)*")*\}`),
		earlier:      regexp.MustCompile(`(?i)^(?:[-*] )?[*_]*(fixed|withdrawn|(?:still )?open)[*_]*:[*_]*((?:[ ,\x60]*\b[0-9a-f]{8}\b\x60?)+)(.*)$`),
	}
})

func readText(text string) (statement, error) {
	s, err := scan(text)
	switch {
	case err != nil:
		return statement{}, err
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
	lines := strings.Split(text, "\n")
	for i, line := range lines {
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
		earlier := parseEarlier(line)
		switch {
		case err != nil && !headsNothing(lines[i:]):
			return statement{}, err
		case earlier != nil && !inFence:
			s.Earlier, inFinding = append(s.Earlier, earlier...), false
		case found:
			s.Findings, scenarios, inFinding = append(s.Findings, f), append(scenarios, []string{f.Scenario}), true
		case inFinding && isIndented(line):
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

func isIndented(line string) bool {
	return strings.TrimSpace(line) != "" && strings.ContainsAny(line[:1], " \t")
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
	if patterns().suspect.MatchString(line) && !saysNone(line) {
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
