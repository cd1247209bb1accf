package remote

import (
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// lineInfo is what a stored line is about, as far as sharing needs to know.
type lineInfo struct {
	id          string // empty unless the line is a record that this version reads
	commit      string // the commit it was recorded on
	onTree      bool   // it is filed under that commit's tree
	attachments []string
}

// classify reads a line that is filed under object. A newer version's line
// still names its commit, tree and attachments; a remark is about object.
func classify(object, line string) lineInfo {
	if r, err := record.Parse(line); err == nil {
		c := lineInfo{id: r.ID, commit: r.Commit, onTree: r.Tree == object}
		if r.Signature != "" {
			c.attachments = append(c.attachments, r.Signature)
		}
		if r.Review != nil && r.Review.Report != "" {
			c.attachments = append(c.attachments, r.Review.Report)
		}
		return c
	}
	c := lineInfo{commit: object}
	for field := range strings.FieldsSeq(line) {
		switch key, id, _ := strings.Cut(field, "="); {
		case len(id) != len(object) || strings.Trim(id, "0123456789abcdef") != "":
		case key == "commit":
			c.commit = id
		case key == "tree":
			c.onTree = id == object
		case key == "report" || key == "sig":
			c.attachments = append(c.attachments, id)
		}
	}
	return c
}
