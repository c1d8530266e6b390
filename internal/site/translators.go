package site

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// TranslatorType is a way of getting text translated.
type TranslatorType string

// The types of translator.
const (
	Pseudo  TranslatorType = "pseudo"
	Command TranslatorType = "command"
	DeepL   TranslatorType = "deepl"
	OpenAI  TranslatorType = "openai"
	XLIFF   TranslatorType = "xliff"
	Manual  TranslatorType = "manual"
)

// Translator configures one translator. Only its type's fields are set.
type Translator struct {
	Name string         `yaml:"-"`
	Type TranslatorType `yaml:"type"`
	Rate *Rate          `yaml:"rate"` // nil if none is set

	Command []string `yaml:"command"`

	URL          string `yaml:"url"`     // "" for the service's own
	KeyEnv       string `yaml:"key_env"` // "" for a server that needs no key
	Formality    string `yaml:"formality"`
	Model        string `yaml:"model"`
	Instructions string `yaml:"instructions"`

	Outbox string            `yaml:"outbox"`
	Inbox  string            `yaml:"inbox"`
	Due    yamlfile.Duration `yaml:"due"` // how long an agency has for a job; 0 for the default
	// Gather is how long a page that is saved again and again must rest before it is ordered. For an agency, it is never nil.
	Gather *yamlfile.Duration `yaml:"gather"`
}

// translatorTypes says how each type is configured. A new one needs a row
// here, and a case in translator.New if it is a machine.
var translatorTypes = map[TranslatorType]struct {
	keys     []string                   // beside "type"; a type with none can be named without an entry
	complete func(*parser, *Translator) // checks the keys and fills in defaults
}{
	Pseudo:  {},
	Manual:  {},
	Command: {[]string{"command"}, (*parser).completeCommand},
	DeepL:   {[]string{"url", "key_env", "formality"}, (*parser).completeDeepL},
	OpenAI:  {[]string{"url", "key_env", "model", "instructions"}, (*parser).completeOpenAI},
	XLIFF:   {[]string{"outbox", "inbox", "due", "gather"}, (*parser).completeXLIFF},
}

// noTranslator exempts a region from the default translator.
const noTranslator = "none"

func (p *parser) translators() {
	p.s.Translators = map[string]Translator{}
	for _, name := range p.doc.Keys("translators") {
		t := p.Translators[name]
		t.Name = name
		p.translator(&t)
		p.s.Translators[name] = t
	}
	p.translatorNamed(p.Translator, at("translator"))
}

func (p *parser) translator(t *Translator) {
	t.Type = choose(p, "translator type", t.Type, slices.Sorted(maps.Keys(translatorTypes)), at("translators", t.Name, "type"))
	rules := translatorTypes[t.Type]
	for _, key := range p.doc.Keys("translators", t.Name) {
		if key != "type" && key != "rate" && !slices.Contains(rules.keys, key) {
			p.refuse(at("translators", t.Name, key), "a translator of type %s has no %q; remove it", t.Type, key)
		}
	}
	p.checkRate(t)
	if rules.complete != nil {
		rules.complete(p, t)
	}
}

func (p *parser) completeCommand(t *Translator) {
	if !isCommand(t.Command) {
		p.refuse(at("translators", t.Name, "command"), `translator %q has no command; add one, as in "command: [./translate.sh, --fast]"`, t.Name)
	}
}

func (*parser) completeXLIFF(t *Translator) {
	t.Outbox, t.Inbox = cleanFolder(cmp.Or(t.Outbox, "xliff/out")), cleanFolder(cmp.Or(t.Inbox, "xliff/in"))
	t.Gather = cmp.Or(t.Gather, new(yamlfile.Duration(10*time.Minute)))
}

func (p *parser) completeDeepL(t *Translator) {
	t.KeyEnv = cmp.Or(t.KeyEnv, "DEEPL_AUTH_KEY")
	p.checkService(t)
}

func (p *parser) completeOpenAI(t *Translator) {
	t.Model = cmp.Or(t.Model, "gpt-4o-mini")
	if t.URL == "" { // another server gets OpenAI's key only if key_env names it
		t.KeyEnv = cmp.Or(t.KeyEnv, "OPENAI_API_KEY")
	}
	p.checkService(t)
}

// checkServer checks a web service whose keys are under a path. Its errors quote no value, as one may be a pasted secret.
func (p *parser) checkServer(t Translator, path ...string) {
	p.checkVariableName(t.KeyEnv, "TRANSLATOR_KEY", slices.Concat(path, at("key_env")))
	if where := slices.Concat(path, at("url")); t.URL != "" && p.webAddress(t.URL, where).User != nil {
		p.refuse(where, `"url" holds a login; remove it, and name the key's variable in "key_env"`)
	}
}

// checkService checks a translator that is a web service.
func (p *parser) checkService(t *Translator) {
	p.checkServer(*t, "translators", t.Name)
	if t.Formality != "" {
		t.Formality = choose(p, "formality", strings.TrimPrefix(t.Formality, "prefer_"), []string{"more", "less", "default"}, at("translators", t.Name, "formality"))
	}
}

// translatorNamed resolves a reference. The types with nothing to configure
// need no entry of their own.
func (p *parser) translatorNamed(name string, where []string) string {
	if _, ok := p.s.Translators[name]; ok {
		return name
	}
	rules, isType := translatorTypes[TranslatorType(name)]
	switch {
	case name == "" || name == noTranslator:
		return ""
	case isType && rules.keys == nil:
		p.s.Translators[name] = Translator{Name: name, Type: TranslatorType(name)}
		return name
	}
	remedy := `define it under "translators"`
	if known := sortedKeys(p.s.Translators); len(known) > 0 {
		remedy += ", or " + yamlfile.Suggest(name, known)
	}
	p.refuse(where, "unknown translator %q; %s", name, remedy)
	return ""
}
