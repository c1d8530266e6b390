package page

import (
	"slices"
	"strings"
)

// A Markdown link's title is prose within markup. It is held as a pair of its
// own, with words alone in it, straight after its link: [a](/u "t") is a link
// that closes with `](/u`, then a title from ` "` to `")`. A translator gets
// titles after the rest of the text, where they interrupt no sentence.

// cutTitle cuts the closing of an inline link before a title that is plain
// words. Any other closing is returned whole, with no words.
func cutTitle(closing string) (rest string, title Code, text string) {
	quoted := Code{Close: closing}.title()
	if len(quoted) < len(`"a"`) {
		return closing, Code{}, ""
	}
	var b builder
	b.scan(quoted[1:len(quoted)-1], markdownText, nil)
	t := b.text()
	if len(t.parts) != 1 || !t.hasWords() {
		return closing, Code{}, ""
	}
	start := strings.LastIndex(closing, quoted)
	rest = strings.TrimRight(closing[:start], " \t")
	return rest, Code{Kind: TitleCode, Open: closing[len(rest) : start+1], Close: closing[start+len(quoted)-1:]}, t.parts[0].words
}

// titleParts is how many parts a title has: its opening, words and closing.
const titleParts = 3

func (p part) opensTitle() bool { return p.role == opens && p.code.Kind == TitleCode }

// titleQuotes returns the characters that would end the title whose words are part i, or "" for other words.
func (t Text) titleQuotes(i int) string {
	if i == 0 || !t.parts[i-1].opensTitle() {
		return ""
	}
	c := t.parts[i-1].code
	return c.Open[len(c.Open)-1:] + c.Close[:1]
}

// titles returns the title of each link that has one.
func (t Text) titles() map[*Code]*Code {
	titles := map[*Code]*Code{}
	for i, p := range t.parts {
		if p.opensTitle() {
			titles[t.parts[i-1].code] = p.code
		}
	}
	return titles
}

func (t Text) withoutTitles() Text {
	for i := slices.IndexFunc(t.parts, part.opensTitle); i >= 0; i = slices.IndexFunc(t.parts, part.opensTitle) {
		t.parts = slices.Concat(t.parts[:i], t.parts[i+titleParts:])
	}
	return t
}

// withTitles returns a text that has no titles with those of source's links,
// each in the given words.
func (t Text) withTitles(source Text, worded map[*Code]string) Text {
	titles := source.titles()
	var parts []part
	for _, p := range t.parts {
		parts = append(parts, p)
		if title := titles[p.code]; title != nil && p.role != opens {
			parts = append(parts, part{role: opens, code: title}, part{words: worded[title]}, part{role: closes, code: title})
		}
	}
	return Text{parts}
}
