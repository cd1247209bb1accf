package testcount_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/git-twoengines/runner/testcount"
)

// sample is a real runner's output and its row in testdata/index.tsv, whose
// labels are model-labelled.
type sample struct {
	file, runner, ran, failed, expect string
	output                            []byte
}

func samples(t testing.TB) []sample {
	t.Helper()
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var all []sample
	for _, row := range strings.Split(strings.TrimSpace(string(read("index.tsv"))), "\n")[1:] {
		cells := strings.Split(row, "\t")
		all = append(all, sample{file: cells[0], runner: cells[1], ran: cells[5], failed: cells[6], expect: cells[7], output: read(cells[0])})
	}
	return all
}

func count(t testing.TB, settings testcount.Settings, chunks ...[]byte) testcount.Result {
	t.Helper()
	counter, err := testcount.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range chunks {
		if n, err := counter.Write(chunk); n != len(chunk) || err != nil {
			t.Fatalf("Write of %d bytes = %d, %v", len(chunk), n, err)
		}
	}
	return counter.Finish()
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.file, func(t *testing.T) {
			got := count(t, testcount.Settings{MinTests: 1, Cache: true}, s.output)
			if (got.Refusal == "") != (s.expect == "pass") {
				t.Errorf("want %s, got %+v", s.expect, got)
			}
			if s.failed != "0" && (!got.Failed || !strings.Contains(got.Refusal, "reported failures")) {
				t.Errorf("want failures named, got %+v", got)
			}
			if s.ran != "some" && s.ran != strconv.Itoa(got.Tests) {
				t.Errorf("want %s tests, got %+v", s.ran, got)
			}
		})
	}
}

func TestOnlyReplayedSamplesNeedTheCache(t *testing.T) {
	for _, s := range samples(t) {
		replayed := bytes.Contains(s.output, []byte("(cached)")) || strings.Contains(s.file, "-cached") || s.file == "gradle-up-to-date.txt"
		got := count(t, testcount.Settings{MinTests: 1}, s.output)
		if s.expect == "pass" && strings.Contains(got.Refusal, "replayed") != replayed {
			t.Errorf("%s: got %+v", s.file, got)
		}
	}
}
