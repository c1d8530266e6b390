package translator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
)

const (
	deepLMaxTexts   = 50
	deepLMaxBody    = 128 << 10
	deepLMaxContext = 8 << 10
	deepLQuotaSpent = 456
)

type deepL struct {
	root string // of the site, whose glossaries are its own
	cfg  site.Translator
}

func (deepL) limits() limits {
	return limits{texts: deepLMaxTexts, bytes: deepLMaxBody * 3 / 4, oneParagraph: true}
}

type deepLRequest struct {
	Text        []string `json:"text"`
	Source      string   `json:"source_lang"`
	Target      string   `json:"target_lang"`
	Context     string   `json:"context,omitempty"`
	GlossaryID  string   `json:"glossary_id,omitempty"`
	Formality   string   `json:"formality,omitempty"`
	TagHandling string   `json:"tag_handling,omitempty"`
	Inline      []string `json:"non_splitting_tags,omitempty"`
	Ignored     []string `json:"ignore_tags,omitempty"`
}

func (d deepL) translate(ctx context.Context, r Request) ([]string, error) {
	body := deepLRequest{Source: deepLSource(r.Source), Target: deepLTarget(r.Target), Context: truncate(r.Context, deepLMaxContext)}
	if body.Source == deepLSource(r.Target) && body.Source != "ZH" {
		return r.Texts, nil // it would bill for giving the text back
	}
	if d.cfg.Formality == "more" || d.cfg.Formality == "less" {
		body.Formality = "prefer_" + d.cfg.Formality // the plain form fails on languages without formality
	}
	terms := usedTerms(r)
	id, forget, err := d.glossaryID(ctx, r, terms)
	if err != nil {
		return nil, err
	}
	body.GlossaryID = id
	answers, err := d.translateWith(ctx, body, r, terms)
	if errors.Is(err, errNoGlossary) { // somebody has deleted it, so the next batch makes it again
		forget()
		body.GlossaryID = ""
		return d.translateWith(ctx, body, r, terms)
	}
	return answers, err
}

// translateWith puts the terms into the texts themselves, unless body names a glossary.
func (d deepL) translateWith(ctx context.Context, body deepLRequest, r Request, terms map[string]string) ([]string, error) {
	keep, lines := newPhrases(r.Glossary.Keep, ""), make([]line, len(r.Texts))
	for i, text := range r.Texts {
		lines[i] = keep.protect(parse(text))
		if body.GlossaryID == "" {
			lines[i] = applyTerms(lines[i], terms)
		}
	}
	if deepLTakesTags(body.Source) && deepLTakesTags(body.Target) {
		answers, err := d.asXML(ctx, body, lines)
		if !errors.Is(err, errNoTags) {
			return answers, err
		}
	}
	return d.asText(ctx, body, lines)
}

// What DeepL may refuse of a request, which is then sent without it.
var (
	errNoTags     = errors.New("DeepL has no tag handling for the language")
	errNoGlossary = errors.New("DeepL cannot use the glossary")
)

var (
	noTags  = lazy.Regexp(`(?i)tag.handling.*(not |un)support|(not |un)support.*tag.handling`)
	keepTag = lazy.Regexp(`</?keep\s*/?>`)
	textTag = lazy.Regexp(`(?i)<\s*(/?)\s*([gx])\s*(\d+)\s*/?\s*>`)
)

func (d deepL) asXML(ctx context.Context, body deepLRequest, lines []line) ([]string, error) {
	body.TagHandling, body.Inline, body.Ignored = "xml", []string{"g", "x", "keep"}, []string{"keep"}
	for _, l := range lines {
		var b strings.Builder
		for _, p := range l {
			if p.kind == fixed {
				b.WriteString("<keep>" + p.String() + "</keep>")
			} else {
				b.WriteString(p.String())
			}
		}
		body.Text = append(body.Text, b.String())
	}
	answers, err := d.post(ctx, body)
	for i, answer := range answers {
		answers[i] = keepTag().ReplaceAllString(answer, "")
	}
	return answers, err
}

// asText is for languages without tag handling. Entities would be translated
// as words there, so the text goes unescaped, with codes as short marks.
func (d deepL) asText(ctx context.Context, body deepLRequest, lines []line) ([]string, error) {
	names := make([]hidden, len(lines))
	for i, l := range lines {
		l, names[i] = hide(l)
		body.Text = append(body.Text, withMarks(l))
	}
	answers, err := d.post(ctx, body)
	for i, answer := range answers {
		answers[i] = names[i].restore(fromMarks(strings.TrimSpace(answer))).String()
	}
	return answers, err
}

func withMarks(l line) string {
	var b strings.Builder
	var open []string
	for _, p := range l {
		switch {
		case p.kind == opening:
			open = append(open, p.value)
			b.WriteString("<g" + p.value + ">")
		case p.kind == closing && len(open) > 0:
			b.WriteString("</g" + open[len(open)-1] + ">")
			open = open[:len(open)-1]
		case p.kind == standalone:
			b.WriteString("<x" + p.value + "/>")
		default:
			b.WriteString(p.value)
		}
	}
	return b.String()
}

func fromMarks(s string) line {
	var l line
	done := 0
	for _, at := range textTag().FindAllStringSubmatchIndex(s, -1) {
		l = l.add(prose, s[done:at[0]])
		done = at[1]
		ends, paired, id := at[3] > at[2], strings.EqualFold(s[at[4]:at[5]], "g"), s[at[6]:at[7]]
		switch {
		case paired && ends:
			l = l.add(closing, "")
		case paired:
			l = l.add(opening, id)
		case !ends:
			l = l.add(standalone, id)
		}
	}
	return l.add(prose, s[done:])
}

func (d deepL) endpoint() (e endpoint, err error) {
	e = endpoint{name: "DeepL", scheme: "DeepL-Auth-Key", keyEnv: d.cfg.KeyEnv}
	if e.key, err = readKey(e.keyEnv); err != nil {
		return e, err
	}
	own := "https://api.deepl.com"
	if strings.HasSuffix(e.key, ":fx") {
		own = "https://api-free.deepl.com"
	}
	e.url, err = address(cmp.Or(d.cfg.URL, own), "v2", "translate")
	return e, err
}

func (d deepL) post(ctx context.Context, body deepLRequest) ([]string, error) {
	e, err := d.endpoint()
	if err != nil {
		return nil, err
	}
	data := encode(body)
	if len(data) > deepLMaxBody {
		return nil, textFault{errors.New("it is over DeepL's limit of 128 KiB; split it into paragraphs"), declined}
	}
	var reply struct{ Translations []struct{ Text string } }
	err = e.send(ctx, http.MethodPost, data, &reply)
	answer, refused := errors.AsType[*errorReply](err)
	switch {
	case refused && answer.status == deepLQuotaSpent:
		return nil, &Held{Cause: "the DeepL quota is spent", Remedy: "raise the limit in the DeepL account, or wait for the next billing period"}
	case refused && body.GlossaryID != "" && (answer.status == http.StatusBadRequest || answer.status == http.StatusNotFound):
		return nil, errNoGlossary
	case refused && body.TagHandling != "" && answer.status == http.StatusBadRequest && noTags().MatchString(answer.message):
		return nil, errNoTags
	case refused && answer.status == http.StatusBadRequest && strings.Contains(answer.message, "_lang"):
		return nil, &Held{Cause: fmt.Sprintf("DeepL does not translate %s to %s", body.Source, body.Target), Remedy: "give that region another translator", OneLanguage: true}
	case refused:
		return nil, e.classify(answer)
	case err != nil:
		return nil, err
	case len(reply.Translations) != len(body.Text):
		return nil, brokenAnswer(errors.New("DeepL did not give one answer for each text"))
	}
	answers := make([]string, len(body.Text))
	for i, t := range reply.Translations {
		answers[i] = t.Text
	}
	return answers, nil
}
