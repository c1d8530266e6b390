package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Share is a sentence that somebody worded who did not word the rest of its segment.
type Share struct {
	Sum     string  `json:"sum"`
	Wording Wording `json:"is"`
	By      string  `json:"by,omitempty"`
}

// precedence orders wordings by how much they must be protected. A segment counts as its highest.
var precedence = []Wording{Memory, Pseudo, Machine, Agency, Adopted, Person, Pending}

func byPrecedence(a, b Share) int {
	return cmp.Compare(slices.Index(precedence, a.Wording), slices.Index(precedence, b.Wording))
}

func (o Origin) has(w Wording) bool {
	return slices.ContainsFunc(o.Shares, func(s Share) bool { return s.Wording == w })
}

// HasPseudo reports whether the segment, or a sentence of it, is pseudo text.
func (o Origin) HasPseudo() bool { return o.Wording == Pseudo || o.has(Pseudo) }

func (s Share) isTranslators() bool {
	return s.Wording == Machine || s.Wording == Agency || s.Wording == Pseudo
}

// Translator returns the translator who worded the segment, or a sentence of it, or else "".
func (o Origin) Translator() string {
	for _, s := range append([]Share{{Wording: o.Wording, By: o.By}}, o.Shares...) {
		if s.isTranslators() {
			return s.By
		}
	}
	return ""
}

func withPseudoPending(shares []Share) []Share {
	shares = slices.Clone(shares)
	for i := range shares {
		if shares[i].Wording == Pseudo {
			shares[i].Wording = Pending
		}
	}
	return shares
}

// sharesOf says who worded each sentence of a text, which is some or all of the origin's segment.
func (o Origin) sharesOf(t page.Text) []Share {
	return lists.Map(sentence.Split(t), func(s page.Slice) Share {
		own := Share{sum(s.Text), o.Wording, o.By}
		if k := slices.IndexFunc(o.Shares, func(other Share) bool { return other.Sum == own.Sum }); k >= 0 {
			return o.Shares[k]
		}
		return own
	})
}

// pendingWords quotes the sentences of a segment that wait for translation.
func (c Copy) pendingWords(segment int) string {
	var pending []string
	for _, s := range sentence.Split(c.Page.Segments[segment].Text) {
		if c.Lineage.Segments[segment].sharesOf(s.Text)[0].Wording == Pending {
			pending = append(pending, s.Text.Plain())
		}
	}
	return quoted(strings.Join(pending, " "))
}

// reworded is the origin of a segment that a person has changed. The sentences that they left stay their authors'.
func (o Origin) reworded(by string, was, now page.Text) Origin {
	next := o.edited(by)
	if o.isSource() || o.From == Local || o.flagged() {
		return next
	}
	stay := lists.Map(sentence.Split(now), func(s page.Slice) string { return sum(s.Text) })
	for _, s := range o.sharesOf(was) {
		switch stays := slices.Contains(stay, s.Sum); {
		case stays && (s.Wording != Person || s.By != by):
			next.Shares = append(next.Shares, s)
		case !stays && s.isTranslators():
			next.Corrects = s.By
		}
	}
	return next
}

// NewShare returns who worded the sentences that a change of the master has brought into a segment which is somebody else's.
func (c Copy) NewShare(segment int) (Share, bool) {
	o := c.Lineage.Segments[segment]
	if o.Shares == nil || o.Previous == nil {
		return Share{}, false
	}
	old := o.Previous.Text.text(c.Page).Plain()
	var added []Share
	for _, s := range sentence.Split(c.Page.Segments[segment].Text) {
		if !strings.Contains(old, s.Text.Plain()) {
			added = append(added, o.sharesOf(s.Text)...)
		}
	}
	if len(added) == 0 {
		return Share{}, false
	}
	return slices.MaxFunc(added, byPrecedence), true
}

// A Sentence is a part of a segment beside its source. It is several sentences
// where those cannot be told apart, and either side may be empty.
type Sentence struct {
	Source, Target page.Text
	Wording        Wording
	By             string

	pair sentence.Pair
}

// IsPaired reports whether it has both sides.
func (s Sentence) IsPaired() bool { return len(s.pair.Source) > 0 && len(s.pair.Target) > 0 }

// Sentences returns a segment's sentences in order. One that cannot be divided with confidence is a single Sentence.
func (c Copy) Sentences(segment int) []Sentence {
	o, target := c.Lineage.Segments[segment], c.Page.Segments[segment].Text
	if o.From != Local && isDivisible(c.Master, o.From) && !o.Loose && o.olderSource() == nil {
		return o.sentences(sourcesOf(c.Master)[o.From]().paragraph, target)
	}
	whole := sentence.Pair{Target: []page.Slice{sentence.Alone(target)}}
	if o.From != Local {
		whole.Source = []page.Slice{sentence.Alone(c.Master.Segments[o.From].Text)}
	}
	return []Sentence{o.sentenceOf(whole)}
}

// isDivisible reports whether a master's segment may be translated by sentence.
func isDivisible(master *page.Page, segment int) bool {
	return !master.IsMessage(segment) && master.Segments[segment].Kind != page.Heading
}

func (o Origin) sentences(source *sentence.Source, target page.Text) []Sentence {
	pairs := o.matchAroundAdditions(source, target)
	if pairs == nil {
		pairs = source.Match(target)
	}
	return lists.Map(pairs, o.sentenceOf)
}

func (o Origin) sentenceOf(p sentence.Pair) Sentence {
	s := Sentence{Source: textOf(p.Source), Target: textOf(p.Target), Wording: o.Wording, By: o.By, pair: p}
	if o.Shares != nil && len(p.Target) > 0 {
		highest := slices.MaxFunc(o.sharesOf(s.Target), byPrecedence)
		s.Wording, s.By = highest.Wording, highest.By
	}
	return s
}

// textOf is [page.Join], which need not copy a sentence that is alone.
func textOf(sentences []page.Slice) page.Text {
	if len(sentences) == 1 {
		return sentences[0].Text
	}
	return page.Join(sentences)
}

// matchAroundAdditions pairs a translation to which a person has only added sentences. It returns nil for any other.
func (o Origin) matchAroundAdditions(source *sentence.Source, target page.Text) (pairs []sentence.Pair) {
	if o.Wording != Person || o.Shares == nil {
		return nil
	}
	isAdded := func(s page.Slice) bool { return o.sharesOf(s.Text)[0].Wording == Person }
	sources, targets := source.Sentences, sentence.Split(target)
	given := slices.DeleteFunc(slices.Clone(targets), isAdded)
	if len(given) != len(sources) || len(source.MatchSentences(given)) != len(sources) {
		return nil
	}
	for _, s := range targets {
		p := sentence.Pair{Target: []page.Slice{s}}
		if !isAdded(s) {
			p.Source, sources = sources[:1], sources[1:]
		}
		pairs = append(pairs, p)
	}
	return pairs
}

// lineEnding is how many characters tell the end of a line again.
const lineEnding = 12

// withLineBreaks breaks a segment's lines as its old wording did, where it still has them.
func withLineBreaks(p *page.Page, segment int, old *Version) *page.Page {
	if old == nil {
		return p
	}
	var raw strings.Builder
	rest := p.Raw(segment)
	for line := range strings.Lines(old.Text.Raw) {
		words, endsLine := strings.CutSuffix(line, "\n")
		trimmed := strings.TrimSpace(words)
		at, size := strings.Index(rest, trimmed+" "), len(trimmed)
		if end := []rune(trimmed); at < 0 && len(end) > lineEnding { // its link may have changed
			ending := string(end[len(end)-lineEnding:])
			at, size = strings.Index(rest, ending+" "), len(ending)
		}
		if at >= 0 && endsLine {
			raw.WriteString(rest[:at+size] + words[len(strings.TrimRight(words, " \t")):] + "\n")
			rest = rest[at+size+1:]
		}
	}
	if next, err := p.Retype(segment, raw.String()+rest); err == nil && spelling(next.Segments[segment].Text) == spelling(p.Segments[segment].Text) {
		return next
	}
	return p
}
