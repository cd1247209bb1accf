package fix

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// newTask says what stands against the commit.
func newTask(c *verdict.Case, d verdict.Decision, p *progress) prompt.Fix {
	task := prompt.Fix{Scope: display.Span(c.MergeBase(), c.Commit), Replies: c.Policy.Review.AllowsReplies()}
	for _, finding := range verdict.OpenOnly(d.Findings) {
		task.Findings = append(task.Findings, finding.Finding)
		if finding.Upheld {
			task.Problems = append(task.Problems, "The reviewer upheld "+finding.Key+" against a reply. Only a change of the code ends it.")
		}
	}
	for _, job := range p.Failures {
		// The tests had the user's keys, and the builder must not.
		output := gate.MaskSecrets(outputOf(job))
		task.Failures = append(task.Failures, prompt.Failure{Command: job.Run.Command, Why: job.Run.Why, Output: output})
	}
	for _, problem := range d.Problems {
		unsaid := problem.Code != verdict.OpenFindings && len(p.Failures) == 0
		if problem.Code.NeedsChange() && unsaid {
			task.Problems = append(task.Problems, problem.What)
		}
	}
	if p.Discarded != "" {
		task.Problems = append(task.Problems, "Your last attempt was thrown away, and the files are as before it: "+p.Discarded)
	}
	return task
}

// outputOf gives more of the log than a terminal is shown.
func outputOf(job pipeline.Job) string {
	const most = 16 << 10
	log, err := os.Open(job.Log)
	if err != nil {
		return job.Tail
	}
	defer log.Close()
	_, _ = log.Seek(-most, io.SeekEnd) // a shorter one is read from its start
	text, _ := io.ReadAll(log)
	return display.Block(string(text))
}

// commitMessage has only our own words and ids: a commit is pushed, and a finding may quote a secret.
func commitMessage(task prompt.Fix) string {
	switch {
	case len(task.Findings) == 0:
		return "Fix the failing tests and checks"
	case len(task.Findings) == 1:
		return "Fix review finding " + task.Findings[0].Key
	}
	var ids []string
	for _, finding := range task.Findings {
		ids = append(ids, finding.Key)
	}
	return fmt.Sprintf("Fix %d review findings\n\n%s", len(ids), strings.Join(ids, "\n"))
}

// reply is the builder's argument against a finding.
type reply struct{ ID, Reason string }

// parseReplies reads lines like "Reply <id>: <why>", in any list or emphasis. A reason runs to a blank line.
func parseReplies(text string, findings []record.Finding) (replies []reply) {
	const marks, longest = " \t\r\n-*>#`_<[]", 3000
	continues := false
	for line := range strings.Lines(text) {
		head, reason, _ := strings.Cut(line, ":")
		words := strings.FieldsFunc(head, func(r rune) bool { return strings.ContainsRune(marks, r) })
		isReply := len(words) >= 2 && len(words) <= 3 && strings.EqualFold(words[0], "reply")
		switch {
		case isReply:
			id := words[len(words)-1]
			continues = slices.ContainsFunc(findings, func(f record.Finding) bool { return f.Key == id }) &&
				!slices.ContainsFunc(replies, func(r reply) bool { return r.ID == id })
			if continues {
				replies = append(replies, reply{ID: id, Reason: strings.TrimLeft(reason, " *_")})
			}
		case continues && strings.TrimSpace(line) != "" && len(replies[len(replies)-1].Reason) < longest:
			replies[len(replies)-1].Reason += line
		default:
			continues = false
		}
	}
	for i := range replies {
		replies[i].Reason = display.Clip(strings.TrimSpace(replies[i].Reason), longest, " [cut]")
	}
	return slices.DeleteFunc(replies, func(r reply) bool { return r.Reason == "" })
}
