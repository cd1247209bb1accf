// Package junit finds and reads the JUnit XML reports that a test run wrote.
package junit

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Watch tells the reports of one run from those that were there before it.
type Watch struct {
	Dir string
	// Patterns name the reports, relative to Dir. With none, the usual places are searched.
	Patterns []string
	// Owns, if set, says which of the usual places are this run's, when others run beside it.
	Owns func(path string) bool
	// IsEmptyFile, if set, is passed to Read.
	IsEmptyFile func(name []byte) bool

	before   map[string]file
	listings map[string]listing // by folder
}

// file is the state of a report. It is compared with its earlier state and never
// with a clock, which a network drive does not share with us.
type file struct {
	runner  string
	size    int64
	written time.Time
}

// Report is one file's result.
type Report struct {
	Counts
	Path string
	// Runner is set if the file lies in a place that only that runner writes to.
	Runner string
	// Retried means that Gradle ran the failed tests again and they passed. The counts leave those failures out.
	Retried bool
	Err     error
}

// Start notes what is there before the run. If fresh is set, it also adds a blank
// line to each of Gradle's old reports: Gradle has no setting to run a test task
// that it thinks is up to date, but does run one whose output has changed.
func (w *Watch) Start(fresh bool) {
	w.listings = map[string]listing{}
	w.before = w.find()
	for name := range w.before {
		if !fresh || path.Ext(name) != ".xml" || !w.isGradles(name) {
			continue
		}
		// If this fails, Gradle says UP-TO-DATE, and that is refused.
		if report, err := os.OpenFile(filepath.Join(w.Dir, name), os.O_WRONLY|os.O_APPEND, 0); err == nil {
			_, _ = report.WriteString("\n")
			_ = report.Close()
			w.before[name], _ = w.state(name, w.before[name].runner)
		}
	}
}

// isGradles tells a report that Gradle wrote here from one that a project keeps as test data.
func (w *Watch) isGradles(report string) bool {
	has := func(folder, pattern string) bool {
		found, _ := fs.Glob(os.DirFS(filepath.Join(w.Dir, folder)), pattern)
		return len(found) > 0
	}
	folder := path.Dir(report)
	if !has(folder, gradleResults) {
		return false
	}
	for folder != "." && !has(folder, ".gradle") {
		folder = path.Dir(folder)
	}
	return has(folder, ".gradle")
}

// Reports reads what was written since Start, or with old, all that is there.
func (w *Watch) Reports(old bool) []Report {
	// A record of no test is shorter than this, and one of a single test is longer.
	const emptyGradleResults = 100
	var reports []Report
	files := w.find()
	usesRetry := sync.OnceValue(w.usesGradleRetry)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		now, before := files[name], w.before[name]
		report := Report{Path: name, Runner: now.runner}
		switch {
		case !old && now.size == before.size && now.written.Equal(before.written):
			continue
		case now.runner != Gradle || path.Ext(name) != ".bin":
			report.Counts, report.Err = w.read(name)
		case now.size >= emptyGradleResults:
			continue
		}
		if report.Recovered > 0 && (now.runner == Gradle || w.isGradles(name)) && usesRetry() {
			report.Retried, report.Failed = true, false
			report.Ran -= report.Recovered
		}
		reports = append(reports, report)
	}
	return reports
}

func (w *Watch) read(name string) (Counts, error) {
	report, err := os.Open(filepath.Join(w.Dir, name))
	if err != nil {
		return Counts{}, err
	}
	defer report.Close()
	return Read(report, w.IsEmptyFile)
}

func (w *Watch) find() map[string]file {
	files := map[string]file{}
	add := func(name, runner string) {
		state, ok := w.state(name, runner)
		if ok {
			files[name] = state
		}
	}
	for _, pattern := range w.Patterns {
		// A pattern may also name a folder of reports.
		for _, pattern := range []string{path.Clean(pattern), path.Join(pattern, "**/*.xml")} {
			w.glob(".", pattern, func(name string) { add(name, "") })
		}
	}
	if len(w.Patterns) == 0 {
		w.findUsual(".", 0, func(name, runner string) {
			if w.Owns == nil || w.Owns(name) {
				add(name, runner)
			}
		})
	}
	return files
}

func (w *Watch) state(name, runner string) (file, bool) {
	info, err := os.Stat(filepath.Join(w.Dir, name))
	if err != nil || !info.Mode().IsRegular() {
		return file{}, false
	}
	return file{runner, info.Size(), info.ModTime()}, true
}

// glob visits what matches in folder. A bad pattern matches nothing.
func (w *Watch) glob(folder, pattern string, visit func(name string)) {
	names, _ := doublestar.Glob(os.DirFS(filepath.Join(w.Dir, folder)), pattern, doublestar.WithNoFollow())
	for _, name := range names {
		visit(path.Join(folder, name))
	}
}
