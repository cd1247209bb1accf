package junit

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// These runners write reports unasked, each to a place of its own.
const (
	Maven  = "Maven"
	Gradle = "Gradle"
	Bazel  = "Bazel"
)

// place is a pattern for reports. Runner is empty if any runner may write there.
type place struct{ pattern, runner string }

// gradleResults is Gradle's own record of a test task, which it writes even if there is no test to report.
const gradleResults = "binary/results*.bin"

// placesIn lists the usual places within a folder of the given name.
func placesIn(folder string) []place {
	switch folder {
	case "target":
		return []place{{"{surefire,failsafe}-reports/TEST-*.xml", Maven}, {"{nextest/*,test-reports}/*.xml", ""}}
	case "build":
		return []place{{"test-results/*/{*.xml," + gradleResults + "}", Gradle}, {"logs/junit.xml", ""}}
	case "bazel-testlogs":
		return []place{{"**/test.xml", Bazel}}
	case "_build":
		return []place{{"test/lib/*/test-junit-report.xml", ""}}
	case "test-results", "test-reports", "TestResults", "reports":
		return []place{{"{*,*/*}.xml", ""}}
	}
	return nil
}

func isUsualName(file string) bool {
	name, isXML := strings.CutSuffix(file, ".xml")
	return isXML && (strings.Contains(name, "junit") ||
		slices.Contains([]string{"report", "results", "test-results", "test_detail"}, name))
}

// moduleDepth is how many folders down a module with reports of its own may lie.
const moduleDepth = 3

// findUsual visits the reports in the usual places of the module at folder, and of those below it.
func (w *Watch) findUsual(folder string, depth int, visit func(file, runner string)) {
	for _, entry := range w.list(folder) {
		name := entry.Name()
		places := placesIn(name)
		for _, place := range places {
			w.glob(path.Join(folder, name), place.pattern, func(file string) { visit(file, place.runner) })
		}
		switch {
		case !entry.IsDir() && isUsualName(name):
			visit(path.Join(folder, name), "")
		case entry.IsDir() && depth < moduleDepth && mayHoldModules(name) && (places == nil || name == "reports"):
			w.findUsual(path.Join(folder, name), depth+1, visit)
		}
	}
}

// listing is the entries of a folder that may lead to a report, and the time at which the folder last changed.
type listing struct {
	entries []fs.DirEntry
	changed time.Time
}

// list reads a folder, unless it has not changed since it was last read.
func (w *Watch) list(folder string) []fs.DirEntry {
	// Times are coarse. A folder that has just changed may change again and keep its time.
	const settled = 2 * time.Second
	name := filepath.Join(w.Dir, folder)
	info, err := os.Stat(name)
	if err != nil {
		return nil // what cannot be listed holds no report of ours
	}
	known, ok := w.listings[folder]
	if ok && known.changed.Equal(info.ModTime()) {
		return known.entries
	}
	isSettled := time.Since(info.ModTime()) > settled
	dir, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer dir.Close()
	all, _ := dir.ReadDir(-1) // unlike os.ReadDir, it does not sort
	var entries []fs.DirEntry
	for _, entry := range all {
		if entry.IsDir() || isUsualName(entry.Name()) || placesIn(entry.Name()) != nil {
			entries = append(entries, entry)
		}
	}
	if isSettled {
		w.listings[folder] = listing{entries, info.ModTime()}
	}
	return entries
}

func mayHoldModules(folder string) bool {
	return folder[0] != '.' && !slices.Contains([]string{"node_modules", "vendor", "venv", "testdata", "fixtures"}, folder)
}
