package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"example.com/git-twoengines/verdict/record"
)

func TestDocsStateEachMinimumVersion(t *testing.T) {
	page, err := os.ReadFile("../../docs/engines.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cli := range builtIns() {
		if !strings.Contains(string(page), "| `"+cli.npmPackage+"` | "+cli.minVersion+" |") {
			t.Errorf("docs/engines.md lacks %s %s", cli.npmPackage, cli.minVersion)
		}
	}
}

func TestByAddress(t *testing.T) {
	for address, want := range map[string]string{
		"NoReply@Anthropic.com":                          Claude,
		"209825114+claude[bot]@users.noreply.github.com": Claude,
		"codex@openai.com":                               Codex,
		"218195315+gemini-cli@users.noreply.github.com":  Gemini,
		"223556219+Copilot@users.noreply.github.com":     Copilot,
		"claude@example.com":                             "",
		"not-noreply@anthropic.com":                      "",
		"12+mycopilot@users.noreply.github.com":          "",
	} {
		if got, found := ByAddress(address); got != want || found != (want != "") {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestMakers(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"ANTHROPIC_MODEL", "GEMINI_MODEL", "COPILOT_MODEL", copilotWireModel} {
		t.Setenv(name, "")
	}
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	t.Setenv("CODEX_HOME", home)
	const unknown = record.UnknownMaker
	for _, c := range []struct {
		config                      Config
		reported, reviewer, builder string
	}{
		{Config{Name: Claude}, "", "anthropic", "anthropic"},
		{Config{Name: Claude}, "glm-4.6", "zhipu", "anthropic"},
		{Config{Name: Codex, Model: "my-azure-deployment"}, "", "openai", "openai"},
		{Config{Name: Gemini}, "", "google", "google"},
		{Config{Name: Copilot}, "", unknown, unknown},
		{Config{Name: Copilot, Model: "auto"}, "", unknown, unknown},
		{Config{Name: Copilot, Model: "Claude-Sonnet-4.5"}, "", "anthropic", unknown},
		{Config{Name: Copilot, Model: "o3-mini", BuilderModel: "gemini-3-pro"}, "", "openai", "google"},
		{Config{Name: Copilot, Model: "raptor-mini", DeclaredMaker: "OpenAI"}, "", "openai", unknown},
		{Config{Name: Copilot, Model: "claude-opus-4", DeclaredMaker: "me"}, "", "anthropic", unknown},
		{Config{Name: "mine", Command: "x", Model: "my-finetune"}, "", "mine", "mine"},
		{Config{Name: "mine", Command: "x", Model: "openai/us.anthropic.claude-opus"}, "", "anthropic", "anthropic"},
		{Config{Name: "mine", Command: "x", Model: "qwen3-coder:30b"}, "gpt-oss:20b", unknown, "alibaba"},
		{Config{Name: "mine", Command: "x"}, "gpt-oss:20b", "openai", "mine"},
	} {
		reviewer, builder := c.config.Maker(c.reported), c.config.BuilderMaker()
		if reviewer != c.reviewer || builder != c.builder {
			t.Errorf("%+v: got %s and %s", c, reviewer, builder)
		}
	}

	t.Setenv(copilotWireModel, "claude-opus-4")
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte(`model = "claude-opus-4"`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []Config{{Name: Codex}, {Name: Copilot, Model: "gpt-5"}} {
		if got := c.Maker(""); got != "anthropic" {
			t.Errorf("%s is set up to run Claude, but its maker is %s", c.Name, got)
		}
	}
}

func TestPromptBytes(t *testing.T) {
	for want, c := range map[int]Config{
		0:         {Name: Codex, Command: "x"},
		48_000:    {Name: "mine", Command: "x", Window: 32_000},
		300_000:   {Name: Claude, Model: "sonnet"},
		1_500_000: {Name: Claude, Model: "sonnet[1m]"},
	} {
		if got := c.PromptBytes(); got != want {
			t.Errorf("%+v: got %d, want %d", c, got, want)
		}
	}
}

func TestNPMShimIsBypassed(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Ada Lovelace", "npm")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	shim := filepath.Join(dir, "claude.CMD")
	const head = "@ECHO off\r\nGOTO start\r\n:find_dp0\r\nSET dp0=%~dp0\r\nEXIT /b\r\n:start\r\nSETLOCAL\r\nCALL :find_dp0\r\n"
	for last, want := range map[string][]string{
		`"%dp0%\node_modules\@a\b\claude.exe"   %*`: {filepath.Join(dir, "node_modules", "@a", "b", "claude.exe")},
		`endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\node_modules\b\cli.js" %*`: {
			"node", filepath.Join(dir, "node_modules", "b", "cli.js"),
		},
		`"C:\tools\claude.exe" %*`:        {shim},
		`"%dp0%\claude.exe" --verbose %*`: {shim},
	} {
		if err := os.WriteFile(shim, []byte(head+last+"\r\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		const schema = `{"a": "b & c"}`
		cmd := behindShim(shim).command(schema)
		if got := append([]string{cmd.Name}, cmd.Args...); !slices.Equal(got, append(want, schema)) {
			t.Errorf("%s: got %q", last, got)
		}
	}
}

func TestCodexResetTime(t *testing.T) {
	now := time.Date(2027, 1, 2, 1, 0, 0, 0, time.FixedZone("", 3600))
	for message, want := range map[string]time.Time{
		"You’ve hit your usage limit. Try again at 3:01 AM.": now.Add(2*time.Hour + time.Minute),
		"Upgrade, or try again at Jan 3rd, 2027 1:00 PM.":    now.Add(36 * time.Hour),
		"You’ve hit your usage limit. Try again later.":      {},
	} {
		if got := codexResetTime(message, now); !got.Equal(want) {
			t.Errorf("%s: got %v", message, got)
		}
	}
}

func TestPermissionsSurviveOddPaths(t *testing.T) {
	const odd = "C:\\a \"b\"\n\x7f/é😀"
	var config struct {
		Permissions map[string]struct{ Filesystem map[string]string }
	}
	if _, err := toml.Decode(permissions{read: []string{odd, odd}}.setting(), &config); err != nil {
		t.Fatal(err)
	}
	if got := config.Permissions[codexProfile].Filesystem; len(got) != 2 || got[odd] != "read" {
		t.Errorf("got %q", got)
	}
}

func TestWhichToolsRunPowerShell(t *testing.T) {
	for call, want := range map[[3]string]bool{
		{Claude, "PowerShell", "linux"}: true, {Claude, "Bash", "windows"}: false,
		{Codex, "Bash", "windows"}: true, {Codex, "Bash", "darwin"}: false,
	} {
		if IsPowerShell(call[0], call[1], call[2]) != want {
			t.Errorf("%q: want %t", call, want)
		}
	}
}
