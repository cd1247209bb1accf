package git

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/proc"
)

// fastImport gives git the stream in a file, not a pipe: if we are killed, git
// still has all of it, so finished work is stored and no crash report is left.
func (r *Repo) fastImport(ctx context.Context, stream io.Reader, config []string) (string, error) {
	file, err := os.CreateTemp(filepath.Join(r.CommonDir, "objects"), "tmp_twoengines_*") // a name that git gc clears away
	if err != nil {
		return "", state.NotWritable(err)
	}
	if os.Remove(file.Name()) != nil { // Windows keeps an open file
		defer os.Remove(file.Name())
	}
	defer file.Close()
	if _, err = io.Copy(file, stream); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return "", state.NotWritable(err)
	}
	out, err := r.run(ctx, call{
		args: []string{"fast-import", "--quiet", "--done"}, config: config, stdin: file, mode: proc.Brief,
	})
	if failed, ok := errors.AsType[*Error](err); ok {
		r.dropCrashReport(failed)
	}
	return out, err
}

// dropCrashReport removes the report that fast-import writes on any fatal error, a full disk included.
func (r *Repo) dropCrashReport(failed *Error) {
	const prefix = "fast_import_crash_"
	var kept []string
	for _, line := range split(failed.Stderr, "\n") {
		if _, pid, found := strings.Cut(line, prefix); found {
			_ = os.Remove(filepath.Join(r.GitDir, prefix+filepath.Base(pid)))
		} else {
			kept = append(kept, line)
		}
	}
	failed.Stderr = strings.Join(kept, "\n")
}
