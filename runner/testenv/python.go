package testenv

import (
	_ "embed"
	"os"
	"strings"
)

//go:embed sitecustomize.py
var siteCustomize string

// importFromCheckout has every Python that the command starts import the
// project from this checkout, even if an editable install names another. Only
// Python itself knows where it looks, so the correction runs inside it.
func importFromCheckout(e *environment) error {
	separator := string(os.PathListSeparator)
	e.extend("PYTHONPATH", func(old string) string { return strings.TrimSuffix(e.scratch+separator+old, separator) })
	e.set("TWOENGINES_CHECKOUT", e.checkout)
	_, err := e.write("sitecustomize.py", siteCustomize)
	return err
}

// showToxOutput has tox -p print what the tests of a passing environment printed. An override
// works only on a section that the file has. A tox that lists its packages, as it does in CI,
// shows the output whatever the file has; the overrides are for a tox too old for that.
func showToxOutput(e *environment) error {
	e.set("TOX_LIST_DEPENDENCIES", "true")
	for _, section := range []string{"testenv", "env_run_base", "tool.tox.env_run_base"} {
		e.extend("TOX_OVERRIDE", func(old string) string {
			return strings.TrimPrefix(old+";"+section+".parallel_show_output=true", ";")
		})
	}
	return nil
}
