package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Translation is one segment's prose beside its source's.
type Translation struct {
	Source, Target string
	Line           int // in the copy
}

// Together compares the translations of one page with each other. It warns of
// one answer to different sources, as a translator that has broken down gives,
// and of one source in two wordings. The findings are by the translations' indexes.
func (c *Checker) Together(all []Translation) map[int][]desk.Check {
	found := map[int][]desk.Check{}
	sources := lists.Map(all, func(t Translation) string { return foldWords(t.Source) })
	targets := lists.Map(all, func(t Translation) string { return foldWords(t.Target) })
	firstOf, answered := map[string]int{}, map[string][]int{}
	for i, source := range sources {
		if source == "" || targets[i] == "" {
			continue
		}
		answered[targets[i]] = append(answered[targets[i]], i)
		first, seen := firstOf[source]
		// A word or two may be a verb in one place and a noun in another.
		const fewest = 12
		if !seen {
			firstOf[source] = i
		} else if !isSameWording(all[first].Target, all[i].Target) && c.source.size(source) >= fewest && len(wordsOf(source)) != 1 {
			found[i] = warn(Consistency, "line %d has the same source, and says “%s”", all[first].Line, Shorten(all[first].Target))
		}
	}
	for _, places := range answered {
		asked := lists.Distinct(lists.Map(places, func(i int) string { return sources[i] }))
		if len(asked) > 1 && c.areTooManyFor(asked, len(places) == len(all)) {
			message := fmt.Sprintf("%d different sources on this page have this same translation", len(asked))
			for _, i := range places {
				found[i] = append(found[i], desk.Check{Check: Repeated, Level: desk.Warn, Message: message})
			}
		}
	}
	return found
}

var gloss = lazy.Regexp(`[(（][^()（）]*[)）]`)

// isSameWording lets one of two translations explain itself in brackets, as a term's first use often does.
func isSameWording(a, b string) bool {
	return foldWords(gloss().ReplaceAllString(a, " ")) == foldWords(gloss().ReplaceAllString(b, " "))
}

// areTooManyFor reports whether some sources are too many, or too unlike, to
// have one translation. "Cart", "Bag" and "Basket" may, and so may "1 item" and "items".
func (c *Checker) areTooManyFor(sources []string, isWholePage bool) bool {
	const many, phrase, sentence = 5, 12, 25
	if len(sources) >= many {
		return true
	}
	unlike := lists.Filter(sources, func(s string) bool {
		return !slices.ContainsFunc(sources, func(other string) bool { return other < s && shareMostWords(s, other) })
	})
	longer := func(size float64) int {
		return lists.Count(unlike, func(s string) bool { return c.source.size(s) >= size })
	}
	return longer(sentence) >= 2 || len(unlike) >= 3 && longer(phrase) >= 1 ||
		isWholePage && len(unlike) >= 2 && longer(sentence) >= 1
}

func shareMostWords(a, b string) bool {
	own, others := strings.Fields(a), strings.Fields(b)
	return 2*lists.Count(own, func(word string) bool { return slices.Contains(others, word) }) >= max(len(own), len(others))
}

// Shorten cuts a text to the length that a message can quote.
func Shorten(text string) string {
	const most = 50
	runes := []rune(text)
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
