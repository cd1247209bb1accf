package review

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/verdict/answer"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// report gives the merged findings, then every answer as it came. Engines'
// words go in code blocks, so that they stay text wherever Markdown is rendered.
func (r *run) report(result Result, failure error) string {
	var b strings.Builder
	switch {
	case failure != nil:
		b.WriteString("# Review: no verdict\n" + codeBlock(failure.Error()))
	case answer.Blocks(result.Findings):
		fmt.Fprintf(&b, "# Review: %s\n", record.ChangesRequired)
	default:
		fmt.Fprintf(&b, "# Review: %s\n", record.Accept)
	}
	b.WriteString(codeBlock(result.Summary))
	if len(result.Findings) > 0 {
		b.WriteString("\n## Findings\n")
	}
	for _, f := range result.Findings {
		b.WriteString(codeBlock(describe(f, len(r.Reviewers) > 1)))
	}
	for i := range r.Reviewers {
		for _, exchanges := range r.parts {
			for _, c := range []call{exchanges[i].first, exchanges[i].cross} {
				if c.reply.Text != "" {
					fmt.Fprintf(&b, "\n## Answer from %s\n%s", c.label, codeBlock(c.reply.Text))
				}
			}
		}
	}
	return b.String()
}

func describe(f record.Finding, dual bool) string {
	lines := []string{display.Tag(f, dual) + answer.Headline(f)}
	if f.Scenario != "" {
		lines = append(lines, f.Scenario)
	}
	if f.ConfirmedBy != "" {
		lines = append(lines, "Confirmed by "+f.ConfirmedBy+".")
	}
	if f.DisputedBy != "" {
		lines = append(lines, "Disputed by "+f.DisputedBy+": "+f.Dispute)
	}
	if !f.Blocks {
		lines = append(lines, "Does not block.")
	}
	return strings.Join(lines, "\n")
}

// codeBlock indents text, which unlike a fence no content can close.
func codeBlock(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	text = patch.Visible(strings.ReplaceAll(text, "\r\n", "\n"))
	return "\n    " + strings.ReplaceAll(text, "\n", "\n    ") + "\n"
}
