package remote

import (
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// lineInfo is what a stored line is about, as far as sharing needs to know.
type lineInfo struct {
	line        string
	wordless    string        // its form without words, if it has one
	record      record.Record // zero unless this version reads the line
	commit      string        // the commit it was recorded on
	filedHere   bool          // it belongs in the note where it was found
	attachments []string
}

// classify reads a line that is filed under object. A newer version's line
// still names its commit, tree and attachments; a remark is about object.
func classify(object, line string) lineInfo {
	if r, err := record.Parse(line); err == nil {
		info := lineInfo{line: line, wordless: r.WordlessLine(), record: r, commit: r.Commit, filedHere: r.FiledUnder(object)}
		if r.Signature != "" {
			info.attachments = append(info.attachments, r.Signature)
		}
		if r.Review != nil && r.Review.Report != "" {
			info.attachments = append(info.attachments, r.Review.Report)
		}
		return info
	}
	info, onTree := lineInfo{line: line, commit: object}, false
	for field := range strings.FieldsSeq(line) {
		key, id, _ := strings.Cut(field, "=")
		switch {
		case len(id) != len(object) || strings.Trim(id, "0123456789abcdef") != "":
		case key == "commit":
			info.commit = id
		case key == "tree":
			onTree = id == object
		case key == "report" || key == "sig":
			info.attachments = append(info.attachments, id)
		}
	}
	info.filedHere = info.commit == object || onTree
	return info
}
