package junit

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"

	"github.com/jstemmer/go-junit-report/v2/junit"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Counts is what one report says.
type Counts struct {
	// Ran includes the tests that failed.
	Ran, Skipped int
	Failed       bool
	// Recovered is the number of failures, if a pass of the same name follows each and no failure follows that.
	Recovered int
}

// nodeClass is the class that node --test gives to a test outside any suite.
const nodeClass = "test"

// ErrNotJUnit means that a file holds something else.
var ErrNotJUnit = errors.New("it has no <testsuite> element")

// Read counts the test cases in a report, one at a time and however deeply they
// are nested. With an error, it returns what it had read by then.
//
// Node lists a file in which no test ran as a test that passed. isEmptyFile, if set, tells one by its name.
func Read(report io.Reader, isEmptyFile func(name []byte) bool) (Counts, error) {
	// Runners copy whatever a test printed into the file, and XML forbids most control characters.
	printable := runes.Map(func(c rune) rune {
		if c < ' ' && c != '\n' || c == 0xFFFE || c == 0xFFFF {
			return ' '
		}
		return c
	})
	text := transform.Chain(unicode.BOMOverride(unicode.UTF8.NewDecoder()), printable)
	decoder := xml.NewDecoder(transform.NewReader(report, text))
	// Names do not matter here, so the text may be in any encoding.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	r := reader{isEmptyFile: isEmptyFile, passed: map[testName]bool{}, recovered: map[testName]bool{}}
	for {
		token, err := decoder.Token()
		start, ok := token.(xml.StartElement)
		if ok {
			err = r.element(decoder, start)
		}
		switch {
		case errors.Is(err, io.EOF) && !r.isJUnit:
			return Counts{}, ErrNotJUnit
		case errors.Is(err, io.EOF):
			return r.counts(), nil
		case err != nil:
			return r.counts(), err
		}
	}
}

type reader struct {
	isEmptyFile func(name []byte) bool
	isJUnit     bool
	// fromGo means that gotestsum wrote the report. It lists every attempt of a test that it ran again.
	fromGo bool
	// broken means that a suite failed outside its test cases.
	broken, claimsFailures bool
	ran, skipped           int
	passed                 map[testName]bool
	failed                 []testName
	// recovered has each name that failed, and says if it has passed since. relapsed means that one then failed again.
	recovered map[testName]bool
	relapsed  bool
}

type testName struct{ class, name string }

func (r *reader) element(decoder *xml.Decoder, start xml.StartElement) error {
	switch start.Name.Local {
	case "testsuites", "testsuite":
		r.isJUnit = true
		r.claimsFailures = r.claimsFailures || slices.ContainsFunc(start.Attr, func(a xml.Attr) bool {
			return (a.Name.Local == "failures" || a.Name.Local == "errors") && a.Value != "0" && a.Value != ""
		})
	case "property":
		r.fromGo = r.fromGo || slices.Contains(start.Attr, xml.Attr{Name: xml.Name{Local: "name"}, Value: "go.version"})
	case "failure", "error":
		r.broken = r.isJUnit
	case "testcase":
		var test junit.Testcase
		if err := decoder.DecodeElement(&test, &start); err != nil {
			return err
		}
		r.add(test)
	}
	return nil
}

func (r *reader) add(test junit.Testcase) {
	name := testName{test.Classname, test.Name}
	skipped := test.Skipped != nil && test.Skipped.Type != "pytest.xfail" ||
		slices.Contains([]string{"notrun", "disabled", "skipped"}, test.Status)
	switch {
	case (test.Failure != nil || test.Error != nil) && (test.Skipped == nil || test.Skipped.Type != "todo"):
		r.failed = append(r.failed, name)
		r.relapsed = r.relapsed || r.recovered[name]
		r.recovered[name] = false
	case skipped:
		r.skipped++
	case test.Classname == nodeClass && r.isEmptyFile != nil && r.isEmptyFile([]byte(test.Name)):
	default:
		r.ran++
		_, failed := r.recovered[name]
		if failed {
			r.recovered[name] = true
		}
		if r.fromGo {
			r.passed[name] = true
		}
	}
}

func (r *reader) counts() Counts {
	failed := slices.DeleteFunc(r.failed, func(name testName) bool { return r.passed[name] })
	ran := r.ran + len(failed)
	counts := Counts{Ran: ran, Skipped: r.skipped, Failed: len(failed) > 0 || r.broken || r.claimsFailures && ran == 0}
	stands := func(name testName) bool { return !r.recovered[name] || name.name == "" }
	if !r.broken && !r.relapsed && !slices.ContainsFunc(failed, stands) {
		counts.Recovered = len(failed)
	}
	return counts
}
