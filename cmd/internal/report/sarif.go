package report

import (
	"io"
	"io/fs"
	"net/url"
	"strings"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// The parts of SARIF 2.1.0 that we write.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations [1]struct {
			Successful    bool                `json:"executionSuccessful"`
			Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
		} `json:"invocations"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID          record.Severity `json:"id"`
		Description sarifText       `json:"shortDescription"`
		Full        sarifText       `json:"fullDescription"`
		Help        sarifText       `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		Rule         record.Severity  `json:"ruleId"`
		Level        string           `json:"level"`
		Message      sarifText        `json:"message"`
		Locations    [1]sarifLocation `json:"locations"`
		Fingerprints struct {
			Key string `json:"twoengines/v1"`
			// The only one by which GitHub knows an alert again.
			LineHash string `json:"primaryLocationLineHash"`
		} `json:"partialFingerprints"`
		Suppressions []sarifSuppression `json:"suppressions"`
		Properties   struct {
			Commit   string              `json:"commit"`
			Status   audit.FindingStatus `json:"status"`
			RaisedBy []string            `json:"raisedBy"`
		} `json:"properties"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Status        string `json:"status"`
		Justification string `json:"justification"`
	}
)

// SARIF writes the findings that are neither fixed nor withdrawn, for code-scanning viewers.
// A waived finding is suppressed, and an uncovered commit is a notification.
func SARIF(w io.Writer, d audit.RangeReport) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "git-twoengines"
	const fixOrWaive = "Fix the code, commit, and run git twoengines run. " +
		"If it is acceptable, a person can run git twoengines waive."
	rule := func(id record.Severity, summary, help string) sarifRule {
		full := summary + " A coding agent raised it while it reviewed the commit."
		return sarifRule{ID: id, Description: sarifText{summary}, Full: sarifText{full}, Help: sarifText{help}}
	}
	run.Tool.Driver.Rules = []sarifRule{
		rule(record.Blocker, "A reviewer's finding of the highest severity.", fixOrWaive),
		rule(record.ShouldFix, "A reviewer's finding that should be fixed before merging.", fixOrWaive),
		rule(record.Nit, "A reviewer's remark that does not block.", "Nothing needs to be done."),
	}
	invocation := &run.Invocations[0]
	invocation.Successful = true
	for _, c := range d.Commits {
		for _, problem := range c.Problems {
			invocation.Notifications = append(invocation.Notifications,
				sarifNotification{"warning", sarifMessage(record.Short(c.Commit) + " is uncovered: " + problem.What)})
		}
	}
	for _, f := range d.Findings() {
		if f.Status != audit.Fixed && f.Status != audit.Withdrawn {
			run.Results = append(run.Results, sarifFinding(f))
		}
	}
	return JSON(w, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0", Runs: []sarifRun{run},
	})
}

func sarifFinding(f audit.Located) sarifResult {
	r := sarifResult{Rule: f.Severity, Level: "error", Suppressions: []sarifSuppression{}}
	if f.Severity == record.Nit {
		r.Level = "note"
	} else if !f.Blocks {
		r.Level = "warning"
	}
	text := display.Title(f.Finding)
	if f.Scenario != "" && f.Scenario != f.Title {
		text += "\n\n" + f.Scenario
	}
	if f.DisputedBy != "" {
		text += "\n\nDisputed by " + f.DisputedBy + ": " + f.Dispute
	}
	for _, s := range sides(f.Reply, f.Rulings) {
		text += "\n\n" + s.String()
	}
	// A model may name any path, or none; those that are no file of the repository go to its top.
	place := &r.Locations[0].Physical
	place.Artifact.URI, place.Region.StartLine = ".", 1 // GitHub takes no result without a line
	if fs.ValidPath(f.File) && f.File != record.MessageFile {
		place.Artifact.URI = strings.ReplaceAll((&url.URL{Path: f.File}).EscapedPath(), ":", "%3A")
		place.Region.StartLine = max(f.Line, 1)
	} else if f.File != "" {
		text += "\n\nAt " + display.Place(f.Finding)
	}
	if f.Waiver != nil {
		waived := "Waived by " + f.Waiver.Who + ": " + f.Waiver.Reason
		r.Suppressions = append(r.Suppressions, sarifSuppression{"external", "accepted", display.Block(waived)})
		// GitHub ignores suppressions, and would fail its check on an error.
		r.Level, text = "note", waived+"\n\n"+text
	}
	r.Message = sarifMessage(text)
	r.Fingerprints.Key, r.Fingerprints.LineHash = f.Key, f.Key+":1"
	r.Properties.Commit, r.Properties.Status, r.Properties.RaisedBy = f.Commit, f.Status, f.RaisedBy
	return r
}

// sarifMessage escapes what has meaning even in SARIF's plain text: links and placeholders.
func sarifMessage(text string) sarifText {
	return sarifText{strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(display.Block(text))}
}
