package testenv

// tool is what one test or build tool reads from its environment.
type tool struct {
	// always makes the tool test this checkout and print what we count.
	always []change
	// fresh keeps it from replaying an earlier result.
	fresh []change
	// selectors are the variables by which a user can narrow its run.
	selectors []selector
}

func tools() map[string]tool {
	const (
		maven = `-D(?:test|it\.test|groups|excludedGroups|skip(?:Tests|ITs)|maven\.test\.[\w.]+` +
			`|surefire\.(?:in|ex)cludes\w*)(?:=\S*)?` +
			`|(?:-pl|--projects|-rf|--resume-from)[= ]\S+|-fn|--fail-never`
		pytest = `(?:-k|-m|-c|-o|--deselect|--ignore-glob|--ignore)[= ]*` + argument +
			`|--(?:lf|last-failed|sw|stepwise|co|collect-only|testmon|picked)|(?:\./)?test\S*|[^-\s]\S*\.py\S*`
	)
	return map[string]tool{
		"go": {
			// Unlike -v, -test.v leaves go build and go run as they are.
			always:    []change{goFlag("-test.v")},
			fresh:     []change{goFlag("-count=1")},
			selectors: []selector{{"GOFLAGS", `'?--?(?:test\.)?(?:run|skip|short|list|tags|exec|overlay|c|n)(?:=\S*)?`}},
		},
		"cargo": {
			always: []change{
				ownCargoFolder("target-dir", "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"),
				ownCargoFolder("build-dir", "CARGO_BUILD_BUILD_DIR"),
			},
			selectors: []selector{{"NEXTEST_PROFILE", anything}},
		},
		"python": {
			always: []change{importFromCheckout, showToxOutput},
			selectors: []selector{
				{"PYTEST_ADDOPTS", pytest}, {"TOXENV", anything}, {"TOX_SKIP_ENV", anything}, {"NOXSESSION", anything},
			},
		},
		"node": {selectors: []selector{
			{"NODE_OPTIONS", `--test-only|--test-(?:name-pattern|skip-pattern|shard)[= ]` + argument},
			{"MOCHA_OPTIONS", `(?:-g|-f|--grep|--fgrep|--ignore|--exclude|--spec)[= ]` + argument + `|-i|--invert|--dry-run`},
		}},
		"turbo": {fresh: []change{set("TURBO_FORCE", "true")}},
		"nx": {
			always: []change{set("NX_DEFAULT_OUTPUT_STYLE", "static")},
			fresh:  []change{set("NX_SKIP_NX_CACHE", "true")},
		},
		"maven": {
			fresh:     []change{addWord("MAVEN_OPTS", "-Dmaven.build.cache.enabled=false")},
			selectors: []selector{{"MAVEN_OPTS", maven}, {"MAVEN_ARGS", maven}},
		},
		"gradle": {fresh: []change{addWord("GRADLE_OPTS", "-Dorg.gradle.caching=false")}},
		"bazel":  {fresh: []change{bazelOption("test --cache_test_results=no")}},
		"dotnet": {
			always:    []change{set("DOTNET_CLI_UI_LANGUAGE", "en")},
			selectors: []selector{{"VSTestTestCaseFilter", anything}},
		},
		"prove": {always: []change{set("HARNESS_VERBOSE", "1")}},
		"googletest": {selectors: []selector{
			{"GTEST_FILTER", anything}, {"GTEST_SHARD_INDEX", anything}, {"TESTBRIDGE_TEST_ONLY", anything},
		}},
		"ruby": {selectors: []selector{
			{"SPEC_OPTS", `(?:-[eEtP]|--example|--example-matches|--tag|--pattern|--exclude-pattern)[= ]` + argument +
				`|--only-failures|--dry-run`},
			{"TESTOPTS", `(?:-[ne]|--name|--exclude)[= ]*` + argument},
			{"TEST", `\S+\.rb\S*`}, {"SPEC", `\S+\.rb\S*`},
		}},
		// The first word holds make's one-letter flags: -i ignores failures, and the others run nothing.
		"make": {selectors: []selector{{"MAKEFLAGS", `^-?[BdeikLnpqrRsStw]*[inqt][BdeikLnpqrRsStw]*|TESTS=\S*`}}},
	}
}
