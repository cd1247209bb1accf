// Package answer reads what a reviewing engine said and merges what two of
// them said. It is strict in one direction: an answer that could be read in
// two ways is an error, never an accept.
package answer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// Answer is one engine's reply. It asks for changes if any finding blocks.
type Answer struct {
	Summary  string
	Findings []record.Finding // Key is the engine's unverified claim to repeat an earlier finding
	Checks   []Check          // cross-checks only
	Earlier  []Earlier
	Usage    record.Usage // what a custom engine says it spent
}

// Check is an engine's view of one of the other engine's findings. Findings
// are numbered from 1, as in the prompt.
type Check struct {
	Finding   int
	Confirmed bool // otherwise disputed
	SameAs    int  // the engine's own finding that it duplicates, or 0
	Reason    string
}

// Parse reads the reply to a review prompt that showed the open findings with the given ids.
// With an error, the Answer still has the blocking findings that can be read.
func Parse(text string, open ...string) (Answer, error) {
	return read(text, func(s statement) (Answer, error) {
		if s.verdict == "" {
			return Answer{}, errNoVerdict
		}
		s.Checks = nil
		return s.settle(s.keepsOpen(open)), nil
	})
}

// ParseHearing reads what an engine says to the builder's replies to the findings with the given ids.
// It needs no verdict: a finding that it does not withdraw is upheld.
func ParseHearing(text string, heard ...string) (Answer, error) {
	return read(text, func(s statement) (Answer, error) {
		if s.verdict == "" && len(s.Earlier) == 0 {
			return Answer{}, errNoVerdict
		}
		s.Checks = nil
		return s.settle(slices.ContainsFunc(heard, func(id string) bool { return !s.ends(id) })), nil
	})
}

var errNoVerdict = errors.New(`the answer has no verdict: want a JSON object with one, or a line starting "Verdict:"`)

// ParseCrossCheck reads the reply of an engine that was shown own findings of
// its own and others of the other engine. An ordinary answer is accepted, and
// confirms and disputes nothing.
func ParseCrossCheck(text string, own, others int) (Answer, error) {
	return read(text, func(s statement) (Answer, error) { return s.crossCheck(own, others) })
}

func (s statement) crossCheck(own, others int) (Answer, error) {
	if s.verdict == "" && s.Checks == nil {
		return Answer{}, errors.New("the answer has neither checks nor a verdict")
	}
	seen := map[int]bool{}
	for _, check := range s.Checks {
		switch {
		case check.Finding < 1 || check.Finding > others:
			return Answer{}, fmt.Errorf("the answer checks finding %d, which it was not shown", check.Finding)
		case check.SameAs < 0 || check.SameAs > own:
			return Answer{}, fmt.Errorf("the answer names its own finding %d, which does not exist", check.SameAs)
		case seen[check.Finding]:
			return Answer{}, fmt.Errorf("the answer checks finding %d twice", check.Finding)
		}
		seen[check.Finding] = true
	}
	return s.settle(false), nil
}

// Decides fails if a list of checks leaves out one of the builder's should-fix
// findings, which would then pass without anyone having disputed it.
func (a Answer) Decides(builders []record.Finding) error {
	for i, f := range builders {
		if a.Checks != nil && f.Severity == record.ShouldFix && !slices.ContainsFunc(a.Checks, func(c Check) bool { return c.Finding == i+1 }) {
			return fmt.Errorf("the answer does not check finding %d", i+1)
		}
	}
	return nil
}

// Blocks reports whether any of findings blocks.
func Blocks(findings []record.Finding) bool {
	return slices.ContainsFunc(findings, func(f record.Finding) bool { return f.Blocks })
}

// statement is an answer with the verdict it claims, if any.
type statement struct {
	Answer
	verdict record.Result
}

// read hands what the text states to finish, and salvages what it can if either fails.
func read(text string, finish func(statement) (Answer, error)) (Answer, error) {
	text = strings.ToValidUTF8(strings.TrimPrefix(text, "\uFEFF"), "\uFFFD")
	text, err := withoutThinking(strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
	if err != nil {
		return Answer{}, err
	}
	var a Answer
	s, err := readStatement(text)
	if err == nil {
		a, err = finish(s)
	}
	if err != nil {
		return Answer{Findings: salvage(text), Usage: s.Usage}, err
	}
	return a, nil
}

func readStatement(text string) (statement, error) {
	if text == "" {
		return statement{}, errors.New("the answer is empty")
	}
	if start, ok := findObject(text); ok {
		return readJSON(text[:start], text[start:])
	}
	return readText(text)
}

// settle gives a request for changes something that a person can fix or waive,
// unless an earlier finding explains it.
func (s statement) settle(explained bool) Answer {
	if s.verdict == record.ChangesRequired && !explained && !Blocks(s.Findings) {
		f := newFinding(record.Blocker, "", 0, cmp.Or(s.Summary, "Changes required, with no reason given"), "")
		s.Findings = append(s.Findings, f)
	}
	s.Findings = fold(s.Findings)
	return s.Answer
}

// maxFindings is how many findings of one answer are recorded one by one.
const maxFindings = 100

// fold keeps the worst findings and puts one for the rest, as bad as the worst of those.
func fold(findings []record.Finding) []record.Finding {
	if len(findings) <= maxFindings {
		return findings
	}
	slices.SortStableFunc(findings, func(f, g record.Finding) int { return cmp.Compare(f.Severity.Rank(), g.Severity.Rank()) })
	rest := findings[maxFindings:]
	// The digest keeps a waiver of this finding from reaching any other list.
	digest := sha256.New()
	for _, f := range rest {
		_, _ = fmt.Fprintf(digest, "%q %q %q\n", f.File, f.Title, f.Scenario)
	}
	return append(findings[:maxFindings:maxFindings], newFinding(rest[0].Severity, "", 0,
		fmt.Sprintf("%d more findings", len(rest)), fmt.Sprintf("They are in the full report (digest %.8x).", digest.Sum(nil))))
}

const noDescription = "No description given"

// newFinding keeps a title to one short line and moves the rest to the scenario.
func newFinding(severity record.Severity, file string, line int, title, scenario string) record.Finding {
	const maxTitle = 200
	title, scenario = strings.TrimSpace(title), strings.TrimSpace(scenario)
	if title == "" {
		title, scenario = cmp.Or(scenario, noDescription), ""
	}
	short, _, _ := strings.Cut(title, "\n")
	if runes := []rune(short); len(runes) > maxTitle {
		short = string(runes[:maxTitle]) + "..."
	}
	if short != title {
		scenario = strings.TrimSpace(title + "\n" + scenario)
	}
	return record.Finding{
		Severity: severity, Blocks: severity != record.Nit,
		File: strings.TrimPrefix(file, "./"), Line: max(line, 0),
		Title: strings.TrimSpace(short), Scenario: scenario,
	}
}

func parseSeverity(word string) (record.Severity, error) {
	switch normalize(word) {
	case "BLOCKER", "HIGH", "P0", "P1":
		return record.Blocker, nil
	case "SHOULD FIX", "MEDIUM", "P2":
		return record.ShouldFix, nil
	case "NIT", "LOW", "P3":
		return record.Nit, nil
	}
	return "", fmt.Errorf("unknown severity %.40q: want blocker, should-fix or nit", word)
}

func parseVerdict(words string) (record.Result, error) {
	verdict := record.Result(normalize(words))
	if verdict != record.Accept && verdict != record.ChangesRequired {
		return "", fmt.Errorf("unknown verdict %.80q: want ACCEPT or CHANGES REQUIRED", words)
	}
	return verdict, nil
}

// normalize drops case, spacing and Markdown emphasis.
func normalize(words string) string {
	return strings.Join(strings.FieldsFunc(strings.ToUpper(words), func(r rune) bool {
		return strings.ContainsRune(" \t_-*`.[]", r)
	}), " ")
}
