package junit

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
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
	entries, _ := os.ReadDir(filepath.Join(w.Dir, folder)) // what cannot be listed holds no report of ours
	for _, entry := range entries {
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

func mayHoldModules(folder string) bool {
	return folder[0] != '.' && !slices.Contains([]string{"node_modules", "vendor", "venv", "testdata", "fixtures"}, folder)
}
