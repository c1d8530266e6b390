package page

import "testing"

func TestTitlesAreTranslatedAfterTheSentence(t *testing.T) {
	for _, c := range []struct{ src, xml, answer, want string }{
		{`See [boots](/b "Our boots") now.`, `See <g id="1">boots</g> now. <g id="2">Our boots</g>`,
			`Voir <g id="1">bottes</g>. <g id="2">Nos "bottes" &amp;amp; *</g>`, `Voir [bottes](/b "Nos \"bottes\" \&amp; \*").`},
		{`[a](/1 'one') [b](</2 3> (two))`, `<g id="1">a</g> <g id="3">b</g> <g id="2">one</g> <g id="4">two</g>`,
			`<g id="2"> l'un </g><g id="3">B<g id="4">(deux)</g></g> <g id="1">A</g>`, `[B](</2 3> (\(deux\))) [A](/1 'l\'un')`},
		{`![](a.png "A caption")`, `<x id="1"/> <g id="2">A caption</g>`, `<x id="1"/> <g id="2">Légende</g>`, `![](a.png "Légende")`},
		{`**[![a](a.png "b")](/c "d")**`, `<g id="1"><g id="2"><g id="3">a</g></g></g> <g id="4">b</g> <g id="5">d</g>`,
			`<g id="1"><g id="2"><g id="3">A</g></g></g> <g id="4">B</g> <g id="5">D</g>`, `**[![A](a.png "B")](/c "D")**`},
		{"| [a](/1 \"b\") |\n|-|", `<g id="1">a</g> <g id="2">b</g>`, `<g id="1">A</g> <g id="2">B | C</g>`, "| [A](/1 \"B \\| C\") |\n|-|"},
		{`[a]({{< ref "b" >}} "c")`, `<g id="1">a</g> <g id="2">c</g>`, `<g id="1">A</g> <g id="2">C</g>`, `[A]({{< ref "b" >}} "C")`},
		{`[a](/1 "{{ .Title }}") [b](/2 "")`, `<g id="1">a</g> <g id="2">b</g>`, `<g id="1">A</g> <g id="2">B</g>`, `[A](/1 "{{ .Title }}") [B](/2 "")`},
	} {
		p := parse(t, "a.md", c.src)
		source := p.Segments[0].Text
		equal(t, source.XML(), c.xml)
		next, failed := p.Replace(map[int]Text{0: fill(t, source, c.answer)})
		equal(t, errorText(failed[0]), "")
		equal(t, string(next.Source), c.want)
		remembered, ok := next.Segments[0].Text.XMLLike(source)
		equal(t, ok && fill(t, source, remembered).Equal(next.Segments[0].Text), true)
	}
}

func TestADamagedTitleIsNamed(t *testing.T) {
	source := prose(t, `[a](/1 "b")`)
	for answer, want := range map[string]string{
		`<g id="1">A</g>`:                 "the translation drops code 2 (title)",
		`<g id="1">A</g><g id="2"> </g>`:  "the translation leaves code 2 (title) with no words in it",
		`<g id="2"><g id="1">A</g></g>`:   "the translation puts code 1 (link /1) inside a link's title",
		`<g id="1"><g id="2">B</g></g> A`: "the translation leaves code 1 (link /1) with no words in it",
	} {
		_, err := source.Fill(answer)
		equal(t, errorText(err), want)
	}
}

func TestATitleIsNoPartOfAPagesName(t *testing.T) {
	equal(t, parse(t, "a.md", `# Our [boots](/b "Buy them") today`).Title(), "Our boots today")
}
