package site

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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

	Command []string `yaml:"command"`

	URL          string `yaml:"url"`     // "" for the service's own
	KeyEnv       string `yaml:"key_env"` // "" for a server that needs no key
	Formality    string `yaml:"formality"`
	Model        string `yaml:"model"`
	Instructions string `yaml:"instructions"`

	Outbox string `yaml:"outbox"`
	Inbox  string `yaml:"inbox"`
}

// translatorTypes says how each type is configured. A new one needs a row
// here, and a case in translator.New if it is a machine.
var translatorTypes = map[TranslatorType]struct {
	keys     []string                         // beside "type"; a type with none can be named without an entry
	complete func(*parser, *Translator) error // checks the keys and fills in defaults
}{
	Pseudo:  {},
	Manual:  {},
	Command: {[]string{"command"}, (*parser).completeCommand},
	DeepL:   {[]string{"url", "key_env", "formality"}, (*parser).completeDeepL},
	OpenAI:  {[]string{"url", "key_env", "model", "instructions"}, (*parser).completeOpenAI},
	XLIFF:   {[]string{"outbox", "inbox"}, (*parser).completeXLIFF},
}

// noTranslator exempts a region from the default translator.
const noTranslator = "none"

func (p *parser) translators() error {
	p.s.Translators = map[string]Translator{}
	for _, name := range p.doc.Keys("translators") {
		t := p.Translators[name]
		t.Name = name
		if err := p.translator(&t); err != nil {
			return err
		}
		p.s.Translators[name] = t
	}
	_, err := p.translatorNamed(p.Translator, at("translator"))
	return err
}

func (p *parser) translator(t *Translator) (err error) {
	if t.Type, err = choose(p, "translator type", t.Type, slices.Sorted(maps.Keys(translatorTypes)), at("translators", t.Name, "type")); err != nil {
		return err
	}
	rules := translatorTypes[t.Type]
	for _, key := range p.doc.Keys("translators", t.Name) {
		if key != "type" && !slices.Contains(rules.keys, key) {
			return p.doc.Errorf(at("translators", t.Name, key), "a translator of type %s has no %q; remove it", t.Type, key)
		}
	}
	if rules.complete == nil {
		return nil
	}
	return rules.complete(p, t)
}

func (p *parser) completeCommand(t *Translator) error {
	if !isCommand(t.Command) {
		return p.doc.Errorf(at("translators", t.Name, "command"), `translator %q has no command; add one, as in "command: [./translate.sh, --fast]"`, t.Name)
	}
	return nil
}

func (*parser) completeXLIFF(t *Translator) error {
	t.Outbox, t.Inbox = cleanFolder(cmp.Or(t.Outbox, "xliff/out")), cleanFolder(cmp.Or(t.Inbox, "xliff/in"))
	return nil
}

func (p *parser) completeDeepL(t *Translator) error {
	t.KeyEnv = cmp.Or(t.KeyEnv, "DEEPL_AUTH_KEY")
	return p.checkService(t)
}

func (p *parser) completeOpenAI(t *Translator) error {
	t.Model = cmp.Or(t.Model, "gpt-4o-mini")
	if t.URL == "" { // another server gets OpenAI's key only if key_env names it
		t.KeyEnv = cmp.Or(t.KeyEnv, "OPENAI_API_KEY")
	}
	return p.checkService(t)
}

// checkService checks a translator that is a web service. Its errors quote no value, as one may be a pasted secret.
func (p *parser) checkService(t *Translator) (err error) {
	if err := p.checkVariableName(t.KeyEnv, "TRANSLATOR_KEY", at("translators", t.Name, "key_env")); err != nil {
		return err
	}
	if t.URL != "" {
		u, err := p.webAddress(t.URL, at("translators", t.Name, "url"))
		if err != nil {
			return err
		}
		if u.User != nil {
			return p.doc.Errorf(at("translators", t.Name, "url"), `"url" holds a login; remove it, and name the key's variable in "key_env"`)
		}
	}
	if t.Formality != "" {
		t.Formality, err = choose(p, "formality", strings.TrimPrefix(t.Formality, "prefer_"), []string{"more", "less", "default"}, at("translators", t.Name, "formality"))
	}
	return err
}

// translatorNamed resolves a reference. The types with nothing to configure
// need no entry of their own.
func (p *parser) translatorNamed(name string, where []string) (string, error) {
	if _, ok := p.s.Translators[name]; ok {
		return name, nil
	}
	rules, isType := translatorTypes[TranslatorType(name)]
	switch {
	case name == "" || name == noTranslator:
		return "", nil
	case isType && rules.keys == nil:
		p.s.Translators[name] = Translator{Name: name, Type: TranslatorType(name)}
		return name, nil
	}
	remedy := `define it under "translators"`
	if known := sortedKeys(p.s.Translators); len(known) > 0 {
		remedy += ", or " + yamlfile.Suggest(name, known)
	}
	return "", p.doc.Errorf(where, "unknown translator %q; %s", name, remedy)
}
