package watcher

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

type launcherFile struct {
	Description string
	Workflow    string
	On          yamlfile.List
	Glob        yamlfile.List
	Exclude     yamlfile.List
	Where       map[string]yamlfile.List
	Enabled     bool
}

// ParseLauncher reads a launcher in YAML, and names it after its file, without
// the extension. An error is one line: file, line, cause and remedy.
//
//	workflow: regional-campaign-approval
//	on: [added, changed]
//	glob: /content/*/campaigns/**
//	exclude: [/content/en/**]
//	where: {role: regional, language: [fr, de]}
//	enabled: true
func ParseLauncher(file string, src []byte) (Launcher, error) {
	f := launcherFile{Enabled: true}
	doc, err := yamlfile.Decode(file, src, &f)
	if err != nil {
		return Launcher{}, err
	}
	if f.Workflow == "" {
		return Launcher{}, doc.Errorf([]string{"workflow"}, `"workflow" is missing; name the model to start`)
	}
	base := filepath.Base(file)
	l := Launcher{
		Name:        strings.TrimSuffix(base, path.Ext(base)),
		Description: f.Description,
		Workflow:    f.Workflow,
		Disabled:    !f.Enabled,
	}
	var errs [4]error
	l.On, errs[0] = parseEvents(doc, f.On)
	l.Include, errs[1] = parseGlobs(doc, "glob", f.Glob)
	l.Exclude, errs[2] = parseGlobs(doc, "exclude", f.Exclude)
	l.Where, errs[3] = parseWhere(doc, f.Where)
	if err := cmp.Or(errs[:]...); err != nil {
		return Launcher{}, err
	}
	for property, values := range f.Where {
		isAsset := func(v string) bool { return strings.EqualFold(v, "asset") }
		l.ForAssets = l.ForAssets || strings.EqualFold(property, "role") && slices.ContainsFunc(values, isAsset)
	}
	return l, nil
}

func parseEvents(doc *yamlfile.Doc, names []string) (mask EventMask, err error) {
	if len(names) == 0 {
		return 0, doc.Errorf([]string{"on"}, `"on" is missing; add the events, as in "on: [added, changed]"`)
	}
	for i, name := range names {
		bit := slices.Index(eventNames, strings.ToLower(name))
		if bit < 0 {
			return 0, doc.Errorf([]string{"on", strconv.Itoa(i)}, "unknown event %q; %s", name, yamlfile.Suggest(name, eventNames))
		}
		mask |= 1 << bit
	}
	return mask, nil
}

func parseGlobs(doc *yamlfile.Doc, key string, globs []string) ([]Pattern, error) {
	var patterns []Pattern
	for i, glob := range globs {
		p, err := Glob(glob)
		if err != nil {
			return nil, doc.Errorf([]string{key, strconv.Itoa(i)}, "%w", err)
		}
		patterns = append(patterns, p)
	}
	return patterns, nil
}

// fixedValues are all that these properties can be, so that a slip is refused
// and does not leave a launcher that silently never matches.
var fixedValues = map[string][]string{"role": {"master", "regional", "asset"}, "live": {"true", "false"}}

func parseWhere(doc *yamlfile.Doc, where map[string]yamlfile.List) ([]Condition, error) {
	var conditions []Condition
	for _, property := range doc.Keys("where") {
		at, key, values := []string{"where", property}, strings.ToLower(property), where[property]
		if len(values) == 0 {
			return nil, doc.Errorf(at, `%q has no value; write "%s: value", with a space after the colon, or give a list`, property, property)
		}
		for _, v := range values {
			if known := fixedValues[key]; known != nil && !slices.Contains(known, strings.ToLower(v)) {
				return nil, doc.Errorf(at, "%s cannot be %q; %s", key, v, yamlfile.Suggest(v, known))
			}
			if _, err := language.Parse(v); key == "language" && err != nil {
				return nil, doc.Errorf(at, "%q is not a language tag; write one such as en, ja or pt-BR", v)
			}
		}
		conditions = append(conditions, Is(property, values...))
	}
	return conditions, nil
}
