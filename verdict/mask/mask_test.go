package mask

import (
	"strings"
	"testing"
)

// Keys are put together here, so that no scanner takes this file for a leak.
var (
	githubKey    = "ghp_" + strings.Repeat("a1B2c3", 6)
	anthropicKey = "sk-ant-" + "api03-" + strings.Repeat("x7Q", 31) + "AA"
	awsKey       = "AKIA" + "QWERTYUIOP234567"
	randomKey    = "q8Zk2Lx9" + "Vb7Nw4Rt6Yp1"
	privateKey   = "-----BEGIN " + "PRIVATE KEY-----\n    " + strings.Repeat("MIIB", 20) + "\n    -----END PRIVATE KEY-----"
)

func TestSecretsAreMasked(t *testing.T) {
	secrets := New([]string{"DB_PASSWORD=hunter2", "PGPASSWORD=hunter2-and-more", "npm_token=first line\nsecond line"})
	for text, secret := range map[string]string{
		"the token " + githubKey + " is committed": githubKey,
		"revoke it (" + anthropicKey + "), now":    "x7Q",
		"it is " + awsKey + ".":                    awsKey,
		`api_key = "` + randomKey + `"`:            randomKey,
		privateKey:                                 "MIIB",
		"psql postgres://ann:pw1@db/test":          "pw1",
		"API_TOKEN='open sesame' make test":        "sesame",
		"MY_SECRET=swordfish make test":            "swordfish",
		"login hunter2-and-more":                   "and-more",
		"login hunter2":                            "hunter2",
		"    first line\n    second line":          "line",
	} {
		masked := secrets.Mask(text)
		if strings.Contains(masked, secret) || !strings.Contains(masked, markStart) || secrets.Mask(masked) != masked {
			t.Errorf("%q is masked as %q, then as %q", text, masked, secrets.Mask(masked))
		}
	}
	if secrets.Mask(githubKey) == secrets.Mask(githubKey[:39]+"x") {
		t.Error("two keys get the same mark")
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
	secrets := New([]string{
		"PWD=/home/ann", "SSH_AUTH_SOCK=/tmp/agent", "GIT_CONFIG_KEY_0=core.pager", "GIT_AUTHOR_NAME=Ann Smith",
		"TOKEN_FILE=tokens.txt", "USE_TOKEN=true", "MAX_TOKENS=1000000", "MONKEY=bananas",
	})
	for _, text := range []string{
		"/home/ann /tmp/agent core.pager Ann Smith tokens.txt true 1000000 bananas",
		`API_TOKEN=$API_TOKEN KEY="$KEY" GOFLAGS=-count=1 go test ./cmd/internal/auth/...`,
		"the key, computeCacheKey(request), is wrong; token = readToken(file) never returns",
		"see https://example.com:8080/a@b and postgres://ann:$PASSWORD@db, commit " + strings.Repeat("1a2b", 10),
	} {
		if masked := secrets.Mask(text); masked != text {
			t.Errorf("%q became %q", text, masked)
		}
	}
}

func TestEveryRuleCompiles(t *testing.T) {
	for _, r := range rules() {
		if masked := r.mask("plain"); masked != "plain" || len(r.Keywords) == 0 {
			t.Errorf("%s gives %q, and has the keywords %q", r.ID, masked, r.Keywords)
		}
	}
}

func BenchmarkReport(b *testing.B) {
	report := strings.Repeat("The access token in cmd/internal/auth/token.go:12 is read as key=value before it is checked.\n", 200)
	for b.Loop() {
		New(nil).Mask(report)
	}
}
