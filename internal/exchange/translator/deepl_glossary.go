package translator

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// deepLMaxTerm is the most bytes on either side of an entry.
const deepLMaxTerm = 1024

// A deepLGlossary is a site's terms for one language, as DeepL's account keeps them.
type deepLGlossary struct {
	ID           string            `json:"glossary_id,omitempty"`
	Name         string            `json:"name"`
	Dictionaries []deepLDictionary `json:"dictionaries"`
}

type deepLDictionary struct {
	Source  string `json:"source_lang"`
	Target  string `json:"target_lang"`
	Entries string `json:"entries"`
	Format  string `json:"entries_format"`
}

// A glossaryKey is a glossary's name in one account.
type glossaryKey struct{ url, key, name string }

// glossaryIDs has the id that each glossaryKey was found to have, or "" if the account
// takes no such glossary. Without it, looking one up could use all that a rate limit allows.
var glossaryIDs sync.Map

// usedTerms returns the glossary's terms for a request's language, or none if its texts use none.
func usedTerms(r Request) map[string]string {
	terms, words := r.Glossary.For(r.Target), strings.ToLower(wordsOf(r.Texts))
	for term := range terms {
		if strings.Contains(words, strings.ToLower(term)) {
			return terms
		}
	}
	return nil
}

// newGlossary names the terms by their site, their languages and their content, so that other terms are another glossary.
func (d deepL) newGlossary(r Request, terms map[string]string) deepLGlossary {
	clean := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r != '\u00a0' && unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	}
	var entries []string
	seen := map[string]bool{"": true}
	for _, term := range slices.Sorted(maps.Keys(terms)) {
		source, target := strings.TrimSpace(clean(term)), strings.TrimSpace(clean(terms[term]))
		if !seen[source] && target != "" && max(len(source), len(target)) <= deepLMaxTerm {
			entries, seen[source] = append(entries, source+"\t"+target), true
		}
	}
	dictionary := deepLDictionary{strings.ToLower(deepLSource(r.Source)), strings.ToLower(deepLSource(r.Target)), strings.Join(entries, "\n"), "tsv"}
	owner, content := sha256.Sum256([]byte(d.root)), sha256.Sum256(encode(dictionary))
	return deepLGlossary{Name: fmt.Sprintf("signoff %x %s>%s %x", owner[:4], r.Source, r.Target, content[:8]), Dictionaries: []deepLDictionary{dictionary}}
}

// glossaryID returns the id of a glossary with the terms, or "" if DeepL will keep none. forget is for an id that turns out to be void.
func (d deepL) glossaryID(ctx context.Context, r Request, terms map[string]string) (id string, forget func(), err error) {
	if len(terms) == 0 || !deepLTakesGlossary(deepLSource(r.Source)) || !deepLTakesGlossary(deepLSource(r.Target)) {
		return "", nil, nil
	}
	e, err := d.endpoint()
	if err != nil {
		return "", nil, err
	}
	e.url = e.url.JoinPath("..", "..", "v3", "glossaries")
	wanted := d.newGlossary(r, terms)
	key := glossaryKey{e.url.String(), e.key, wanted.Name}
	forget = func() { glossaryIDs.Delete(key) }
	if known, ok := glossaryIDs.Load(key); ok {
		id, _ = known.(string)
		return id, forget, nil
	}
	id, err = e.putGlossary(ctx, wanted)
	if reply, ok := errors.AsType[*errorReply](err); ok {
		err = nil // as when the plan has no room for it; a fault of the key shows in the translation
		if reply.status == http.StatusTooManyRequests || reply.status >= http.StatusInternalServerError {
			err = &Outage{Err: reply, RetryAfter: reply.retryAfter}
		}
	}
	if err == nil {
		glossaryIDs.Store(key, id)
	}
	return id, forget, err
}

// putGlossary finds a glossary in the account, or else makes it in place of the site's earlier one.
func (e endpoint) putGlossary(ctx context.Context, wanted deepLGlossary) (string, error) {
	var account struct{ Glossaries []deepLGlossary }
	if err := e.send(ctx, http.MethodGet, nil, &account); err != nil {
		return "", err
	}
	cut := strings.LastIndex(wanted.Name, " ")
	for _, g := range account.Glossaries {
		if strings.HasSuffix(g.Name, wanted.Name[cut:]) { // another checkout of the site may have made it
			return g.ID, nil
		}
	}
	for _, g := range account.Glossaries {
		if strings.HasPrefix(g.Name, wanted.Name[:cut+1]) {
			earlier := e
			earlier.url = e.url.JoinPath(url.PathEscape(g.ID))
			_ = earlier.send(ctx, http.MethodDelete, nil, nil) // the next change of the terms tries again
		}
	}
	var made deepLGlossary
	err := e.send(ctx, http.MethodPost, encode(wanted), &made)
	return made.ID, err
}

// applyTerms puts each term's translation in its place, as fixed text.
func applyTerms(l line, terms map[string]string) line {
	names := slices.Sorted(maps.Keys(terms))
	return newPhrases(names, "(?i)").replace(l, func(found string) string {
		if exact, ok := terms[found]; ok {
			return exact
		}
		if i := slices.IndexFunc(names, func(term string) bool { return strings.EqualFold(term, found) }); i >= 0 {
			return terms[names[i]]
		}
		return found
	})
}
