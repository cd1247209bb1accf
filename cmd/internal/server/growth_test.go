package server

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
)

func TestEvidenceMayBeRearrangedButNotLost(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	if out, err := exec.CommandContext(t.Context(), "git", "init", "--bare", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repo, err := git.Open(t.Context(), dir, git.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	type files = map[string]string
	commit := func(content files) string {
		request := git.CommitRequest{Ref: "refs/scratch", Committer: "Ann <ann@example.com>"}
		for path, text := range content {
			request.Files = append(request.Files, git.File{Path: path, Data: []byte(text)})
		}
		id, err := repo.BuildCommit(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		return id
	}
	const text = "one\ntwo\n"
	note, report := strings.Repeat("a", repo.IDLength()), repo.HashObject("blob", []byte(text))
	fannedOut := strings.ToUpper(note[:2] + "/" + note[2:])
	old := commit(files{note: "pass\nfail\n", report: text})

	for name, tc := range map[string]struct {
		after files
		taken bool
	}{
		"a line more":         {files{note: "pass\nfail\nmore\n", report: text}, true},
		"sorted, with CRLF":   {files{note: "fail\r\n\r\npass\r\n", report: text}, true},
		"another fanout":      {files{fannedOut: "pass\nfail\n", report: text}, true},
		"split in two":        {files{note: "pass\n", fannedOut: "fail\n", report: text}, true},
		"a line less":         {files{note: "pass\n", report: text}, false},
		"where git sees none": {files{note[:3] + "/" + note[3:]: "pass\nfail\n", report: text}, false},
		"no report":           {files{note: "pass\nfail\n"}, false},
		"a reordered report":  {files{note: "pass\nfail\n", report: "two\none\n"}, false},
	} {
		err := onlyGrows(t.Context(), repo, git.Update{Ref: notes.Ref, Old: old, New: commit(tc.after)})
		if refused(err) == tc.taken || tc.taken && err != nil {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for name, id := range map[string]string{"deleted": "", "a blob": report} {
		if err := onlyGrows(t.Context(), repo, git.Update{Ref: notes.Ref, Old: old, New: id}); !refused(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
