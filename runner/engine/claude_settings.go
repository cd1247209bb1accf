package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	noAttachments = "CLAUDE_CODE_DISABLE_ATTACHMENTS" // or an @path in the diff attaches that file
	effortLevel   = "CLAUDE_CODE_EFFORT_LEVEL"        // beats --effort
	maxRetries    = "CLAUDE_CODE_MAX_RETRIES"
)

// claudeSettings are the user's settings that choose the login, provider and
// model. Claude Code drops them under --restricted, so we hand them back.
type claudeSettings struct {
	Env                 map[string]json.RawMessage `json:"env,omitempty"`
	Model               json.RawMessage            `json:"model,omitempty"`
	ModelOverrides      json.RawMessage            `json:"modelOverrides,omitempty"`
	APIKeyHelper        json.RawMessage            `json:"apiKeyHelper,omitempty"`
	AWSAuthRefresh      json.RawMessage            `json:"awsAuthRefresh,omitempty"`
	AWSCredentialExport json.RawMessage            `json:"awsCredentialExport,omitempty"`
	GCPAuthRefresh      json.RawMessage            `json:"gcpAuthRefresh,omitempty"`
}

func userSettings() (claudeSettings, error) {
	var settings claudeSettings
	dir := os.Getenv("CLAUDE_CONFIG_DIR")
	if dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return settings, fmt.Errorf("find Claude Code's settings (set HOME or CLAUDE_CONFIG_DIR): %w", err)
		}
		dir = filepath.Join(home, ".claude")
	}
	file := filepath.Join(dir, "settings.json")
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return settings, fmt.Errorf("read Claude Code's settings: %w", err)
	}
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if len(text) == 0 {
		return settings, nil
	}
	// Going on without them could send the code to a provider the user did not choose.
	if err := json.Unmarshal(text, &settings); err != nil {
		return settings, fmt.Errorf("%s is not valid, so the provider for claude is unknown; repair that file: %w", file, err)
	}
	return settings, nil
}

// encode gives the settings with our sandbox, if any, and without the variables that would override ours.
func (s claudeSettings) encode(sandbox *claudeSandbox) []byte {
	for _, name := range []string{noAttachments, effortLevel, ReviewerEnv} {
		delete(s.Env, name)
	}
	text, _ := json.Marshal(struct {
		claudeSettings
		Sandbox *claudeSandbox `json:"sandbox,omitempty"`
	}{s, sandbox}) // it holds only JSON that was just parsed
	return text
}
