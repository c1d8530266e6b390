package page

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/message"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A translator can make words agree only with a number that it sees. So the
// variable of a plural form is sent as a pair of codes around a sample number,
// which also gives each form an entry of its own in the memory.

// The codes that only a request has. Their Close is the sample or the hint.
const (
	sampleCode CodeKind = "number"
	hintCode   CodeKind = "hint"
)

func isSample(c *Code) bool { return c.Kind == sampleCode }

// withSamples returns text with its escapes decoded, and a sample in place of each count.
func (s sentence) withSamples(t Text) Text {
	var b builder
	placed := map[string]bool{} // a second %d is another number
	for _, p := range t.parts {
		if p.role == words {
			b.words(s.style.Decode(p.words))
			continue
		}
		i := slices.IndexFunc(s.Forms, func(f message.Form) bool { return p.role == alone && f.IsCount(p.code.Open) })
		if i < 0 || placed[p.code.Open] {
			b.add(p)
			continue
		}
		placed[p.code.Open] = message.IsUnnumbered(p.code.Open)
		b.pair(Code{Kind: sampleCode, Open: p.code.Open, Close: s.Forms[i].Sample}, func() { b.words(s.Forms[i].Sample) })
	}
	return b.text()
}

func (s sentence) withHint(t Text) Text {
	if s.Hint == "" {
		return t
	}
	var b builder
	for _, p := range t.parts {
		b.add(p)
	}
	b.words(" ")
	b.pair(Code{Kind: hintCode, Open: "(" + s.Hint + ")", Close: s.Hint}, func() { b.words("(" + s.Hint + ")") })
	return b.text()
}

var (
	figure    = lazy.Regexp(`\p{Nd}+(?:[.,'’ \x{a0}\x{202f}٫٬]\p{Nd}+)*`)
	bracketed = lazy.Regexp(`\s*[(（][^()（）]*[)）]`)
)

// withoutSamples gives an answer its variables back, and takes its hint out.
// Words that a translator has put inside either pair stay.
func withoutSamples(t Text) (Text, error) {
	parts := slices.Clone(t.parts)
	for i := 0; i < len(parts); i++ {
		p := parts[i]
		if p.role != opens || p.code.Kind != sampleCode && p.code.Kind != hintCode {
			continue
		}
		if i+2 >= len(parts) || parts[i+1].role != words || parts[i+2].code != p.code {
			return Text{}, fmt.Errorf("the translation puts a code inside %s", p.code.describe())
		}
		inside := parts[i+1].words
		if p.code.Kind == hintCode {
			if !bracketed().MatchString(inside) {
				inside = ""
			}
			parts = slices.Replace(parts, i, i+3, part{words: bracketed().ReplaceAllString(inside, "")})
			continue
		}
		var err error
		if parts, err = restoreCount(slices.Replace(parts, i, i+3, part{words: inside}), i, p.code); err != nil {
			return Text{}, err
		}
	}
	var b builder
	for _, p := range parts {
		b.add(p)
	}
	return b.text(), nil
}

// restoreCount puts a variable in place of its sample, which should be in the words at i.
func restoreCount(parts []part, i int, sample *Code) ([]part, error) {
	put := func(k int, at []int) []part {
		variable := part{role: alone, code: &Code{Kind: PlaceholderCode, Open: sample.Open}}
		if templateTag(sample.Open) > 0 {
			variable.code.Kind = ShortcodeCode
		}
		return slices.Replace(parts, k, k+1, part{words: parts[k].words[:at[0]]}, variable, part{words: parts[k].words[at[1]:]})
	}
	inside := parts[i].words
	at := figure().FindStringIndex(inside)
	hasLetters := strings.ContainsFunc(inside, unicode.IsLetter)
	switch {
	case at != nil && countDigits(inside[at[0]:at[1]]) == countDigits(sample.Close):
		return put(i, at), nil
	case at != nil && !hasLetters: // "1" of "1 million"
		return nil, fmt.Errorf("the translation has %s for the number %s, which stands for %s", inside, sample.Close, message.Written(sample.Open))
	}
	for k, p := range parts { // the codes may have slipped onto another word
		for _, at := range figure().FindAllStringIndex(p.words, -1) {
			if strings.ReplaceAll(p.words[at[0]:at[1]], ",", ".") == sample.Close {
				return put(k, at), nil
			}
		}
	}
	if others := (Text{slices.Delete(slices.Clone(parts), i, i+1)}); hasLetters && !others.hasWords() {
		return parts, nil // one word says both, as Arabic's dual does
	}
	lead, _, _ := strings.Cut(inside, strings.TrimSpace(inside))
	return put(i, []int{len(lead), len(lead) + len(strings.TrimSpace(inside))}), nil // it is spelled out
}

func countDigits(s string) (n int) {
	for _, c := range s {
		if unicode.IsDigit(c) {
			n++
		}
	}
	return n
}
