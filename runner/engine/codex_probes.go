package engine

import "context"

func codexFlags(ctx context.Context, p prober) []Problem {
	return p.offers(ctx, longFlags(append(codexArgs(Config{}), "--output-schema")), "exec", "--help")
}

func codexFeatures(ctx context.Context, p prober) []Problem {
	return p.offers(ctx, codexFeaturesOff(), "features", "list")
}

func codexSandbox(ctx context.Context, p prober) []Problem {
	_, err := confineCodex(ctx, call{prober: p}, p.dir)
	return problemsOf(err)
}

func codexLogin(ctx context.Context, p prober) []Problem {
	problems := billedKey(Codex, "CODEX_API_KEY")
	if problems != nil {
		return problems
	}
	if _, _, err := p.ask(ctx, "login", "status"); err != nil {
		return []Problem{{
			What: "codex is not logged in, which matters unless its config.toml names another provider",
			Fix:  "codex login", Warning: true,
		}}
	}
	return nil
}
