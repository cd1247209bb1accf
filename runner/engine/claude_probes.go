package engine

import (
	"context"
	"encoding/json"
)

func claudeFlags(ctx context.Context, p prober) []Problem {
	return p.offers(ctx, longFlags(claudeArgs(Config{}, "{}", "")), "--help")
}

func claudeLogin(ctx context.Context, p prober) []Problem {
	settings, err := userSettings()
	if err != nil {
		return []Problem{{What: err.Error(), Fix: "claude doctor"}}
	}
	out, stderr, err := p.ask(ctx, "auth", "status")
	var status struct {
		LoggedIn bool `json:"loggedIn"`
	}
	unreadable := json.Unmarshal([]byte(out), &status)
	if unreadable != nil {
		if err == nil {
			err = unreadable
		}
		return []Problem{{What: failure("claude auth status", err, stderr).Error(), Fix: "claude doctor", Warning: true}}
	}
	if !status.LoggedIn {
		return []Problem{{What: "claude is not logged in", Fix: "claude auth login"}}
	}
	_, chosen := settings.Env["ANTHROPIC_API_KEY"]
	if chosen {
		return nil
	}
	return billedKey(Claude, "ANTHROPIC_API_KEY")
}
