package diagram

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/termsafe"
)

var shapes = map[string]string{
	"start": `(["%s"])`, "end": `(["%s"])`, "participant": `[/"%s"/]`, "child": `[["%s"]]`, "wait": `("%s")`,
	"or-split": `{"%s"}`, "or-join": `{"%s"}`, "goto": `{"%s"}`, "and-split": `{{"%s"}}`, "and-join": `{{"%s"}}`,
}

// Mermaid writes a model as a flowchart. Its nodes are numbered, because an id such as "end" is a keyword there.
func Mermaid(m desk.Model) string {
	var b strings.Builder
	b.WriteString("flowchart TD\n")
	ids := map[string]string{}
	for i, n := range m.Nodes {
		ids[n.ID] = fmt.Sprint("n", i)
		title := name(n)
		if n.Unbound {
			title += " (unbound)"
		}
		fmt.Fprintf(&b, "    %s"+cmp.Or(shapes[n.Type], `["%s"]`)+"\n", ids[n.ID], literal(title))
	}
	for _, t := range m.Transitions {
		arrow := "-->"
		if strings.TrimSpace(t.Label) != "" {
			arrow += `|"` + literal(t.Label) + `"|`
		}
		fmt.Fprintf(&b, "    %s %s %s\n", ids[t.From], arrow, ids[t.To])
	}
	return b.String()
}

// literal writes as a code each character that could be syntax, Markdown or HTML.
func literal(text string) string {
	var b strings.Builder
	for i, r := range termsafe.Line(text) {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || i > 0 && strings.ContainsRune(" ,'?()-", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
