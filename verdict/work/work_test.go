package work

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func change(from, to string) Change {
	version := func(words string) Version {
		return Version{Mode: "100644", Text: []byte(strings.ReplaceAll(words, "|", "\n"))}
	}
	return OfFile("f", version(from), version(to))
}

func TestSame(t *testing.T) {
	flagged := change("a|b|c|d", "a|b|X|c|d")
	for _, c := range []struct {
		name, from, to string
		same           bool
	}{
		{"blank lines and trailing spaces", "a|b|c|d", "|a \t|b||X  |c|d|", true},
		{"the base changed elsewhere", "z|b|c|d|e", "z|b|X|c|d|e", true},
		{"the base changed one neighbour", "a|z|c|d", "a|z|X|c|d", true},
		{"the same content over another base", "q", "a|b|X|c|d", true},
		{"another line", "a|b|c|d", "a|b|Y|c|d", false},
		{"indented", "a|b|c|d", "a|b| X|c|d", false},
		{"a CR", "a|b|c|d", "a|b|X\r|c|d", false},
		{"moved", "a|b|c|d", "X|a|b|c|d", false},
		{"moved on another base", "a|b|c|d|e", "X|a|b|c|d|e", false},
		{"old lines swapped too", "a|b|c|d", "d|b|X|c|a", false},
		{"left alone", "a|b|c|d", "a|b|c|d", false},
	} {
		other := Parse(change(c.from, c.to).String())
		sharesKey := slices.ContainsFunc(other.Keys(), func(key string) bool { return slices.Contains(flagged.Keys(), key) })
		if flagged.Same(other) != c.same || c.same && !sharesKey {
			t.Errorf("%s: same is %v, and they share a key: %v", c.name, !c.same, sharesKey)
		}
	}
	if change("a|b|c", "b|a|c").Same(change("a|b|c|d", "a|b|d|c")) {
		t.Error("two different reorderings are the same")
	}
	if OfFile("f", Version{Mode: "100644"}, Version{Mode: "100755"}).Lines == "" {
		t.Error("a new mode is no change")
	}
}

// Records hold these digests, so they may never change.
func TestTheStoredFormIsFixed(t *testing.T) {
	const want = "8bbea02b12db314d.023ae8a99462ba71.492ee0766bb0887b.aa49e9a0.3fca3734.2bde19fc"
	if got := Of([]Change{change("a", "b"), OfMessages("m", []string{"c"})}).Whole.String(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestACleanRebaseKeepsAChange(t *testing.T) {
	// Few different lines, as braces are in code.
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"}", "", "a", "b", "c"}), 0, 6)
	rapid.Check(t, func(t *rapid.T) {
		text := func(label string) string { return strings.Join(lines.Draw(t, label), "|") }
		old, ours := text("old"), text("ours")
		on := func(above, below string) Change {
			return change(above+"|top|"+old+"|end|"+below, above+"|top|"+ours+"|end|"+below)
		}
		if before, after := on(text("above"), text("below")), on(text("above"), text("below")); before.Lines != "" && !before.Same(after) {
			t.Fatalf("%v became %v", before, after)
		}
	})
}

func TestAnOutlineNoticesThatAFixIsUndone(t *testing.T) {
	for _, others := range []int{0, 20} {
		with := func(names ...string) Work {
			var files []Change
			for i := range others {
				names = append(names, fmt.Sprint(i))
			}
			for _, name := range names {
				files = append(files, OfFile(name, Version{}, Version{Mode: "100644"}))
			}
			return Of(files)
		}
		raised, fixed := with("flagged").Outline(), with("flagged", "fix").Outline()
		if !raised.StillDiffers(fixed, with("flagged", "fix", "more")) || raised.StillDiffers(fixed, with("flagged", "more")) {
			t.Errorf("with %d other files", others)
		}
	}
}

func TestWhatIdentifiesContentUnderAnyName(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "{}": false, "bug": false, "#!/usr/bin/env bash\nset -eu\nexit 0": false,
		"if err != nil {\n\treturn nil\n}": false, "eval \"$1\"": true, strings.Repeat("\x00\xff", 200): true,
	} {
		content := func(path, text string) string {
			return Parse(OfFile(path, Version{}, Version{Mode: "100644", Text: []byte(text)}).String()).Content
		}
		if got := content("a", text); (got != "") != want || got != content("b", "\n"+text+" \n") {
			t.Errorf("%q has the key %q", text, got)
		}
	}
	if !slices.IsSorted(commonWords) {
		t.Error("the common words are not in order")
	}
}

func TestAChangeToVeryManyLinesIsKnownByItsResult(t *testing.T) {
	rows := strings.Repeat("row|", mostCounted+1)
	flagged := change("a", rows)
	if !flagged.Same(change("a", rows+"| |")) || flagged.Same(change("a", rows+"more")) || flagged.Same(change("b", rows+"more")) {
		t.Error("only blank lines should leave it the same")
	}
}
