package hook

import (
	"path/filepath"
	"slices"
	"testing"
)

var powerShellCommands = map[string]string{
	`git twoengines waive --all`:                                          deniedDecision,
	`& 'C:\Program Files\Git\cmd\Git.exe' twoengines waive 1`:             deniedDecision,
	`if ($LASTEXITCODE -ne 0) { git twoengines waive 1 }`:                 deniedDecision,
	`$out=.\git-twoengines.exe waive 1 2>&1`:                              deniedDecision,
	`$out = GIT twoengines waive 1`:                                       deniedDecision,
	"git twoengines `\r\n  waive 1":                                       deniedDecision,
	`cd "C:\work\"; git twoengines waive 1`:                               deniedDecision,
	`Invoke-Expression 'git twoengines waive 1'`:                          deniedDecision,
	`bash -c 'git twoengines waive 1'`:                                    deniedDecision,
	"# it's fine\ngit twoengines waive 1":                                 deniedDecision,
	`Remove-Item -Force .git\refs\notes\twoengines`:                       deniedEvidence,
	`'0' > .git\refs\notes\twoengines`:                                    deniedEvidence,
	`$env:X = 1; git notes --ref=twoengines remove HEAD`:                  deniedEvidence,
	`git commit -m 'It''s about; git twoengines waive'`:                   "",
	"git commit -m \"Say `\"no`\"; git twoengines waive\"":                "",
	"git commit -m @'\nIt's for people:\ngit twoengines waive\n'@":        "",
	`<# git twoengines waive #> git twoengines run # git twoengines hook`: "",
	`Write-Host git twoengines waive`:                                     "",
	`Get-Content .git\refs\notes\twoengines`:                              "",
}

func TestForbiddenInPowerShell(t *testing.T) {
	for command, want := range powerShellCommands {
		if got := (&call{script: parsePowerShell(command)}).forbidden(); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestPowerShellShowsWhereItCommits(t *testing.T) {
	s := parsePowerShell(`Set-Location -Path ..\other; git -C 'sub dir' commit -m "Fix it" 2>$null`)
	want := []string{filepath.FromSlash("work/other"), filepath.FromSlash("work/other/sub dir")}
	if got := s.dirs("work/repo"); !slices.Equal(got, want) {
		t.Errorf("it goes to %q, want %q", got, want)
	}
	if got := s.commits(); len(got) != 1 || !slices.Contains(got[0].args, "Fix it") {
		t.Errorf("it commits with %q", got)
	}
}

func FuzzPowerShell(f *testing.F) {
	for command := range powerShellCommands {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		if (&call{script: parsePowerShell("git twoengines waive 1\n" + rest)}).forbidden() == "" {
			t.Fatal("it was allowed")
		}
	})
}
