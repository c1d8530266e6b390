package page

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/message"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Request is what a translator is asked for one segment of a copy: its
// source's XML or, for a message with forms, the XML of each form.
type Request struct {
	Sources []string

	text      Text           // of a segment that is no message
	draft     *message.Draft // of one that is
	sentences []sentence     // one for each of Sources
	note      string         // what the file says to its translators
}

// A sentence is one of a draft's, as a translator gets it.
type sentence struct {
	message.Sentence
	index int // in the draft
	style message.Style
}

// Request returns the request for a master's segment in a language. category is
// that of the copy's key, which may be another form than the segment is.
func (p *Page) Request(segment int, category, language string) *Request {
	s := p.Segments[segment]
	if !s.form.isMessage {
		return &Request{Sources: []string{s.Text.XML()}, text: s.Text}
	}
	r := &Request{note: p.gettext.note(segment)}
	if pl := p.PluralOf(segment); pl != nil && category != "" {
		r.draft = pl.Form(category, language).Draft(language)
	} else {
		r.draft = message.Parse(p.Raw(segment), p.library()).Draft(language)
	}
	for i, own := range r.draft.Sentences {
		one := p.newSentence(segment, own)
		one.index = i
		if text := messageText(own.Text); strings.ContainsFunc(text.Plain(), unicode.IsLetter) {
			r.sentences, r.Sources = append(r.sentences, one), append(r.Sources, one.withHint(one.withSamples(text)).XML())
		}
	}
	return r
}

func (p *Page) newSentence(segment int, own message.Sentence) sentence {
	s := sentence{Sentence: own, style: p.library().Style(p.Segments[segment].Key, own)}
	if p.gettext.IsPrintf(segment) {
		s.style = s.style.ForPrintf()
	}
	s.Hint = strings.TrimSpace(p.gettext.hint(segment) + " " + s.Hint)
	return s
}

// Note returns what a person needs to know to translate one of the sources, or "".
func (r *Request) Note(source int) string {
	if r.draft == nil {
		return ""
	}
	s, note := r.sentences[source], r.note
	if len(s.Forms) > 0 {
		note += " Form: " + s.Label() + "."
	}
	if slices.ContainsFunc(s.withSamples(messageText(s.Text)).codes(), isSample) {
		note += " The number in tags is an example: keep it in digits, and make the words agree with it."
	}
	if s.Hint != "" {
		note += " The brackets at the end only say which form is meant, and are not published."
	}
	return strings.TrimSpace(note)
}

// Fill returns the segment's text with the answers in it, one for each source.
// With an error, faulty is the answer that caused it.
func (r *Request) Fill(answers []string) (text Text, faulty int, err error) {
	if r.draft == nil {
		text, err = r.text.Fill(answers[0])
		return text, 0, err
	}
	wordings := lists.Map(r.draft.Sentences, func(s message.Sentence) string { return s.Text })
	for i, s := range r.sentences {
		wording, err := s.fill(answers[i])
		if err != nil {
			if len(r.sentences) > 1 && len(s.Forms) > 0 {
				err = fmt.Errorf("in the form %s, %w", s.Label(), err)
			}
			return Text{}, i, errors.New(message.Written(err.Error()))
		}
		lead, trail, _ := strings.Cut(s.Text, strings.TrimSpace(s.Text))
		wordings[s.index] = lead + wording + trail
	}
	return messageText(r.draft.Write(wordings)), 0, nil
}

// fill returns an answer as the sentence's library must have it.
func (s sentence) fill(answer string) (string, error) {
	source := s.withSamples(messageText(s.Text))
	filled, err := s.withHint(source).Fill(answer)
	if err != nil && s.Hint != "" { // a translator may well leave it out
		if bare, failure := source.Fill(answer); failure == nil {
			filled, err = bare, nil
		}
	}
	if err != nil {
		return "", err
	}
	if !slices.Equal(unnumbered(filled), unnumbered(source)) {
		return "", errors.New("the translation changes the order of variables that are filled in by their order; number them in the master, as in %1$s")
	}
	if filled, err = withoutSamples(filled); err != nil {
		return "", err
	}
	if filled, err = s.encode(filled); err != nil {
		return "", err
	}
	value := fieldValue(filled)
	if (form{value: s.Text}).gainsMarkup(filled, messageText(value)) {
		return "", unwritable(errMarkup)
	}
	if added := message.Added(s.Text, value); added != "" {
		return "", fmt.Errorf("the translation has %s, which the site would take for a variable", added)
	}
	return value, nil
}

func unnumbered(t Text) []*Code {
	return lists.Filter(t.codes(), func(c *Code) bool { return message.IsUnnumbered(c.Open) })
}

// encode escapes the words, and keeps them from running into a code.
func (s sentence) encode(t Text) (_ Text, err error) {
	parts := slices.Clone(t.parts)
	for i := range parts {
		if parts[i].role != words {
			continue
		}
		next := ""
		if i+1 < len(parts) {
			next = parts[i+1].markup()
		}
		if parts[i].words, err = s.style.Encode(parts[i].words, next); err != nil {
			return Text{}, err
		}
		if i > 0 && parts[i-1].role == alone {
			code := *parts[i-1].code
			code.Open, parts[i].words = s.style.Separate(code.Open, parts[i].words)
			parts[i-1].code = &code
		}
	}
	return Text{parts}, nil
}

// Compare reads a translation of a message by the message's rules. category is as for Request.
func (p *Page) Compare(segment int, category, language, value string) *message.Translation {
	if pl := p.PluralOf(segment); pl != nil && category != "" {
		return pl.Form(category, language).Compare(value, language, p.library())
	}
	return message.Compare(p.Raw(segment), value, language, p.library())
}

// CaseXML returns one case of a message as a request has it and as its answer would
// be, and whether their codes correspond.
func (p *Page) CaseXML(segment int, c message.Case) (source, answer string, ok bool) {
	s := p.newSentence(segment, c.Sentence)
	asked := s.withHint(s.withSamples(messageText(c.Text)))
	answer, ok = s.withHint(s.withSamples(messageText(c.Target))).XMLLike(asked)
	return asked.XML(), answer, ok
}

// CaseText returns either side of a [message.Case] as prose.
func CaseText(value string) Text {
	return messageText(value).mapCodes(func(c *Code) Code {
		shown := *c
		shown.Open = message.Written(c.Open)
		return shown
	})
}
