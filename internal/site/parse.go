package site

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// file is signoff.yaml as it is written.
type file struct {
	Language      string
	Generator     string
	Layout        layoutList
	Regions       regionTable
	Groups        map[string]yamlfile.List
	People        map[string]Person
	Translator    string
	Translators   map[string]Translator
	Agents        map[string]agentFile
	PublishMaster bool `yaml:"publish_master"`
	Branch        string
	Limits        Limits
	Runner        runnerFile
	Bindings      map[string]bindingFile
	Memory        string
	Ignore        yamlfile.List
	Private       yamlfile.List
	NotLanguages  yamlfile.List `yaml:"not_languages"`
	Keys          yamlfile.List
	Components    map[string]componentFile
	Links         string
	Assets        yamlfile.List
	Glossary      Glossary
	Checks        map[string]Level
	SecondOpinion opinionFile `yaml:"second_opinion"`
	URL           string
	TimeZone      string `yaml:"time_zone"`
	HoldCampaigns bool   `yaml:"hold_campaigns"`
	Campaigns     map[string]campaignFile
	Schedules     map[string]scheduleFile
	Mail          mailFile
	SSH           sshFile
	Webhooks      map[string]Webhook
}

// parser turns a file into Settings, one subject at a time.
type parser struct {
	file
	root        string // absolute and free of links; "" if unknown
	projectRoot string // where the generator's config is looked for; "" for nowhere
	lastGood    generator.Files
	doc         *yamlfile.Doc
	s           *Settings
	folderUses  []folderUse
	err         error // the first fault
}

// refuse records a fault, unless one is known already. The subject is read to its
// end all the same, so what follows a refusal must be safe with the faulty value.
func (p *parser) refuse(where []string, format string, args ...any) {
	if p.err == nil {
		p.err = p.doc.Errorf(where, format, args...)
	}
}

// Parse reads the contents of File. An error is one line, which names the
// line at fault and the remedy.
func Parse(src []byte) (*Settings, error) { return parseIn("", "", src, nil) }

// ParseKept is [Parse] for settings that were in force at root. It reads the
// generator's config there, and does not judge their folders again.
func ParseKept(root string, src []byte, lastGood generator.Files) (*Settings, error) {
	return parseIn("", root, src, lastGood)
}

// Load reads and parses the settings of the site at root. Unlike Parse, it can
// tell when an absolute path, a ".." or a link leads back into the site, so it
// is the one to use before anything is written to a folder that they name.
func Load(root string) (*Settings, error) {
	src, err := Source(root)
	if err != nil {
		return nil, err
	}
	return ParseAt(root, src, nil)
}

// ParseAt is [Parse] for the site at root, whose links it follows. lastGood, which
// may be nil, stands in for the files of the generator's config that cannot be read.
func ParseAt(root string, src []byte, lastGood generator.Files) (*Settings, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	return parseIn(FollowLinks(root), root, src, lastGood)
}

// Source returns the bytes of File, or enough of them for Parse to refuse. It
// follows a link only as far as the site reaches.
func Source(root string) ([]byte, error) {
	folder, err := os.OpenRoot(filepath.Clean(root) + "/") // without the slash, a pipe would be waited for
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if info, err := folder.Lstat(File); err == nil && !info.Mode().IsRegular() {
		info, err = folder.Stat(File)
		if err != nil || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is a pipe, a folder, a device or a link that leads to no file in the site; put a plain file there", File)
		}
	}
	f, err := folder.Open(File)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, yamlfile.MaxSize+1))
}

func parseIn(root, projectRoot string, src []byte, lastGood generator.Files) (*Settings, error) {
	p := &parser{root: root, projectRoot: projectRoot, lastGood: lastGood, s: &Settings{}}
	p.Runner, p.Mail, p.SSH = defaultRunner, defaultMail, defaultSSH
	var err error
	if p.doc, err = yamlfile.Decode(File, src, &p.file); err != nil {
		return nil, err
	}
	for _, subject := range []func(){
		p.required, p.generator, p.translators, p.regions, p.parents, p.layout, p.people, p.ignored, p.project,
		p.folders, p.memory, p.xliffFolders, p.agents, p.assets,
		p.links, p.components, p.glossary, p.checks, p.secondOpinion, p.runner, p.bindings,
		p.zones, p.campaigns, p.schedules, p.address, p.mail, p.ssh, p.webhooks,
	} {
		subject()
		if p.err != nil {
			return nil, p.err
		}
	}
	return p.s, nil
}

func (p *parser) required() {
	switch {
	case p.Language == "":
		p.refuse(at("language"), `"language" is missing; add the master's, as in "language: en"`)
	case len(p.Layout) == 0:
		p.refuse(at("layout"), `"layout" is missing; add one, as in "layout: {master: '%s', region: '%s'}"`, exampleMaster, exampleRegion)
	case !p.doc.Has("regions"):
		p.refuse(nil, `"regions" is missing; add them, as in "regions: {fr: {approvers: anne}}"`)
	}
	p.s.Language = p.language(p.Language, at("language"))
}

var checkNames = []string{"untranslated", "markup", "conflict", "outdated", "replaced", "number", "link", "glossary", "length", "language", "plural", "prose", "inherited", "asset", "address",
	"code", "unit", "weekday", "qualifier", "negation", "condition", "repeated", "consistency"}

func (p *parser) checks() {
	p.s.Checks = map[string]Level{}
	for _, name := range p.doc.Keys("checks") {
		choose(p, "check", name, checkNames, at("checks", name))
		p.s.Checks[strings.ToLower(name)] = choose(p, "level", p.Checks[name], []Level{Block, Warn, Off}, at("checks", name))
	}
}

// choose returns the member of known that equals word in any letter case. It refuses any other word.
func choose[T ~string](p *parser, noun string, word T, known []T, where []string) T {
	names := lists.Map(known, func(k T) string { return string(k) })
	switch i := slices.IndexFunc(names, equalFoldTo(string(word))); {
	case i >= 0:
		return known[i]
	case word == "":
		p.refuse(where, "the %s is missing; use one of %s", noun, strings.Join(names, ", "))
	case p.err == nil: // a suggestion is costly, and only the first fault is reported
		p.refuse(where, "unknown %s %q; %s", noun, word, yamlfile.Suggest(string(word), names))
	}
	return ""
}

func equalFoldTo(word string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(word, other) }
}

// at and item name a place in the settings, for an error's line.
func at(path ...string) []string { return path }

func item(key string, i int) []string { return at(key, strconv.Itoa(i)) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
