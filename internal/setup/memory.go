package setup

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// Memory is the translations that a site brings with it, by language and source.
type Memory map[string]map[string]Translation

// A Translation is one entry of a memory file.
type Translation struct {
	XML   string
	Label string // the file's word for who wrote it
}

// Find returns the translation of a source into a language, and whether there is one.
func (m Memory) Find(tag, source string) (Translation, bool) {
	if len(m) == 0 { // as on most sites, and reading a tag is slow
		return Translation{}, false
	}
	t, ok := m[language.Make(tag).String()][source]
	return t, ok
}

// Sources returns the sources of every language, sorted.
func (m Memory) Sources() (all []string) {
	for _, translations := range m {
		all = slices.AppendSeq(all, maps.Keys(translations))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// add reads a file that is named after its language.
func (m Memory) add(name string, src []byte) error {
	tag, err := language.Parse(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	if err != nil {
		return fmt.Errorf("%s:1: a memory file is named after its language; rename it, as in fr-CA.yaml", name)
	}
	var file struct {
		Label    string            `yaml:"label"`
		Segments map[string]string `yaml:"segments"`
	}
	if _, err := yamlfile.Decode(name, src, &file); err != nil {
		return err
	}
	if m[tag.String()] == nil {
		m[tag.String()] = map[string]Translation{}
	}
	for source, target := range file.Segments {
		target = strings.TrimSpace(target)
		if target != "" {
			m[tag.String()][strings.TrimSpace(source)] = Translation{target, cmp.Or(file.Label, name)}
		}
	}
	return nil
}
