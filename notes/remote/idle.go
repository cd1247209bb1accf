package remote

import (
	"os"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
)

// idleFile names a remote that is owed no evidence. For a push with nothing new, the pre-push
// hook's script then starts no process, as long as the file is newer than the notes ref.
func idleFile(repo *git.Repo) string { return state.Path(repo.CommonDir, stateFolder, "idle") }

func clearIdle(repo *git.Repo) { _ = os.Remove(idleFile(repo)) }

// finish saves the cursor after all that was due has been sent.
func (p peer) finish(cursor syncCursor) {
	p.saveCursor(outward, cursor)
	if len(cursor.Offered) > 0 || len(cursor.Again) > 0 {
		return
	}
	_ = os.WriteFile(idleFile(p.repo), []byte(p.address+" "+p.url+"\n"), 0o600)
	// A record that came in the meantime would be older than the file.
	if tip, err := p.repo.ResolveCommit(notes.Ref); err != nil || tip != cursor.Local {
		clearIdle(p.repo)
	}
}
