package site

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// SecondOpinion is a chat model that reads new translations beside their sources.
type SecondOpinion struct {
	Server  Translator // of type OpenAI
	Regions []string   // nil for all
}

// Reads reports whether the model reads a region's pages. It is false for a nil one.
func (o *SecondOpinion) Reads(region string) bool {
	return o != nil && region != "" && (o.Regions == nil || slices.Contains(o.Regions, region))
}

type opinionFile struct {
	URL          string
	KeyEnv       string `yaml:"key_env"`
	Model        string
	Instructions string
	Regions      yamlfile.List
}

func (p *parser) secondOpinion() {
	const key = "second_opinion"
	if len(p.doc.Keys(key)) == 0 {
		return
	}
	f := p.SecondOpinion
	o := &SecondOpinion{Server: Translator{Type: OpenAI, URL: f.URL, KeyEnv: f.KeyEnv, Model: f.Model, Instructions: f.Instructions}}
	if f.Model == "" {
		p.refuse(at(key), `the second opinion has no model; add one, as in "model: gpt-4o-mini"`)
	}
	if f.URL == "" { // another server gets OpenAI's key only if key_env names it
		o.Server.KeyEnv = cmp.Or(f.KeyEnv, "OPENAI_API_KEY")
	}
	p.checkServer(o.Server, key)
	names := make([]string, len(p.s.Regions))
	for i, r := range p.s.Regions {
		names[i] = r.Name
	}
	for _, name := range f.Regions {
		o.Regions = append(o.Regions, choose(p, "region", name, names, at(key, "regions")))
	}
	if p.doc.Has(key, "regions") && o.Regions == nil {
		p.refuse(at(key, "regions"), `the second opinion has no regions; name some, or leave "regions" out for all`)
	}
	p.s.SecondOpinion = o
}
