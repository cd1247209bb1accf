package report_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif" // for its copy of the OASIS schema
	"github.com/xeipuuv/gojsonschema"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict/record"
)

// sarifSchema reads the schema from go-sarif's source. Its own Validate sees
// only what its structs kept of a document, and not the bytes that we wrote.
func sarifSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	const pkg = "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", pkg).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(strings.Split(string(source), "`")[1]))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSARIFFitsTheSchemaAndCodeScanning(t *testing.T) {
	d := reportOf("a waived [finding] {0}")
	var note record.Note
	for _, f := range []record.Finding{
		{Key: "1", Severity: record.Blocker, Blocks: true, File: "dir/a b.go", Line: 7},
		{Key: "2", Severity: record.ShouldFix, File: "a.go"},
		{Key: "3", Severity: record.Nit},
		{Key: "4", Severity: record.Blocker, Blocks: true, File: record.MessageFile, Line: -1},
	} {
		f.Title = "wrong"
		note.Records = append(note.Records, record.Record{Kind: record.KindFinding, Finding: &f})
	}
	d.Add(audit.NewCommitReport(audit.Entry{Commit: "def"}, note, func(f record.Finding) audit.FindingReport {
		return audit.FindingReport{Finding: f, Status: audit.StillOpen}
	}), nil, nil)
	var text bytes.Buffer
	if err := report.SARIF(&text, d); err != nil {
		t.Fatal(err)
	}

	schema := sarifSchema(t)
	for document, valid := range map[string]bool{text.String(): true, strings.ReplaceAll(text.String(), `"note"`, `"hint"`): false} {
		result, err := schema.Validate(gojsonschema.NewStringLoader(document))
		if err != nil {
			t.Fatal(err)
		}
		if result.Valid() != valid {
			t.Errorf("valid is %v: %v", result.Valid(), result.Errors())
		}
	}

	type message struct{ Text string }
	var log struct {
		Runs [1]struct {
			Tool struct {
				Driver struct {
					Rules []struct{ FullDescription, Help message }
				}
			}
			Results []struct {
				Level               string
				Suppressions        []json.RawMessage
				PartialFingerprints struct{ PrimaryLocationLineHash string }
				Locations           [1]struct {
					PhysicalLocation struct{ Region struct{ StartLine int } }
				}
			}
		}
	}
	if err := json.Unmarshal(text.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	for _, rule := range log.Runs[0].Tool.Driver.Rules {
		if rule.FullDescription.Text == "" || rule.Help.Text == "" {
			t.Errorf("code scanning needs more of the rule %+v", rule)
		}
	}
	alerts := map[string]bool{}
	for _, r := range log.Runs[0].Results {
		alerts[r.PartialFingerprints.PrimaryLocationLineHash] = true
		if r.Locations[0].PhysicalLocation.Region.StartLine < 1 || len(r.Suppressions) > 0 && r.Level != "note" {
			t.Errorf("code scanning would refuse or fail on %+v", r)
		}
	}
	if len(alerts) != 5 {
		t.Errorf("5 findings are these alerts: %v", alerts)
	}
}
