package manual

import (
	_ "embed"
	"io"
	"strings"
	"text/template"

	"github.com/alecthomas/kong"
)

//go:embed man.tmpl
var manTemplate string

type manSection struct {
	Title    string
	Commands []*kong.Node
}

// Man writes git-twoengines(1), with the commands grouped as in the help.
func Man(w io.Writer, app *kong.Application) error {
	page, err := template.New("man").Funcs(template.FuncMap{
		"roff": roff, "upper": strings.ToUpper, "examples": Examples, "explain": kong.DefaultHelpValueFormatter,
	}).Parse(manTemplate)
	if err != nil {
		return err
	}
	var sections []*manSection
	byTitle := map[string]*manSection{}
	for _, command := range Commands(app.Node) {
		title := "Other commands"
		if group := command.ClosestGroup(); group != nil {
			title = group.Title
		}
		if byTitle[title] == nil {
			byTitle[title] = &manSection{Title: title}
			sections = append(sections, byTitle[title])
		}
		byTitle[title].Commands = append(byTitle[title].Commands, command)
	}
	return page.Execute(w, sections)
}

// roff keeps text from being read as a request, and its hyphens and quotes fit to paste.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "~", `\(ti`, "^", `\(ha`, "\n", " ").Replace(text)
}
