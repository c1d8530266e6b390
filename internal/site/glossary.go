package site

import (
	"strings"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// Glossary is the wording that every translation must use.
type Glossary struct {
	Keep  yamlfile.List                `yaml:"keep"`  // names that are never translated
	Terms map[string]map[string]string `yaml:"terms"` // source term to language to translation
}

// For returns the required translation of each term that has one in language.
// One given for fr also serves fr-CA, unless fr-CA has its own; one given for
// pt-BR does not serve pt-PT.
func (g Glossary) For(language string) map[string]string {
	terms := map[string]string{}
	for term, translations := range g.Terms {
		best := sameScript
		for _, tag := range sortedKeys(translations) {
			if near := matchLanguages(language, tag); near > best {
				terms[term], best = translations[tag], near
			}
		}
	}
	return terms
}

func (p *parser) glossary() {
	for _, term := range p.doc.Keys("glossary", "terms") {
		if strings.TrimSpace(term) == "" {
			p.refuse(at("glossary", "terms", term), "a term is blank; remove it")
		}
		for _, tag := range p.doc.Keys("glossary", "terms", term) {
			where := at("glossary", "terms", term, tag)
			p.language(tag, where)
			if strings.TrimSpace(p.Glossary.Terms[term][tag]) == "" {
				p.refuse(where, "%q has no translation for %s; add it, or remove the language", term, tag)
			}
		}
	}
	p.s.Glossary = p.Glossary
}
