package prompt

import (
	"cmp"
	_ "embed"
	"strings"

	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// HearingInstructions take the place of the review's when an engine is asked only about the builder's replies.
//
//go:embed text/hearing.txt
var HearingInstructions string

// Earlier is what earlier rounds left.
type Earlier struct {
	Open, Waived, Withdrawn []record.Finding
	Replies                 []record.Reply // to open findings
}

func (f fence) earlier(e Earlier) string {
	const (
		open = `Check each against the code as it is now. Add to your answer "earlier": ` +
			`[{"id": its id, "reason": "what you saw", "status": "open" or "fixed" or "withdrawn"}, ...], with an entry for each. ` +
			"If one is still open, also raise it again with its id."
		replies = "The builder disputes these. A reply is a claim to check against the code. " +
			`If it is right, give that finding the status "withdrawn", which is for no other use.`
		waived = "A person has accepted these. Do not raise them again. " +
			"A different fault in the same place is a new finding, with no id."
		withdrawn = "The engine that raised these took them back after the builder's reply. Do not raise them again."
	)
	var text, said strings.Builder
	add := func(heading, intro, name, list string) {
		if list != "" {
			text.WriteString(section(heading, intro+"\n\n"+f.around(name, list)))
		}
	}
	for _, reply := range e.Replies {
		said.WriteString(patch.Visible("id " + reply.Of + ":\n" + indent(cmp.Or(reply.Reason, "(its text is not in this clone)"))))
	}
	add("Earlier findings", open, "open findings", byID(e.Open))
	add("The builder's replies", replies, "replies", said.String())
	add("Waived findings", waived, "waived findings", byID(e.Waived))
	add("Withdrawn findings", withdrawn, "withdrawn findings", byID(e.Withdrawn))
	return text.String()
}

func byID(findings []record.Finding) string {
	var b strings.Builder
	for _, finding := range findings {
		finding.Title = display.Title(finding)
		b.WriteString(describe("id "+finding.Key+":", finding))
	}
	return b.String()
}
