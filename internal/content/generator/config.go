package generator

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

// A setting is a value in a generator's config, in whichever syntax that is
// written. Nil is a value that is absent, or that only running the config would give.
type setting struct {
	text   string
	call   string   // the function of a script that items are the arguments of
	keys   []string // in the file's order, where it has one
	fields map[string]*setting
	items  []*setting
}

// get follows keys, in any letter case. A call stands for its first argument, as defineConfig(…) does.
func (s *setting) get(keys ...string) *setting {
	for s != nil && s.call != "" && len(s.items) > 0 {
		s = s.items[0]
	}
	if s == nil || len(keys) == 0 {
		return s
	}
	return s.fields[strings.ToLower(keys[0])].get(keys[1:]...)
}

func (s *setting) set(key string, value *setting) {
	if s.fields == nil {
		s.fields = map[string]*setting{}
	}
	if _, known := s.fields[strings.ToLower(key)]; !known {
		s.keys = append(s.keys, key)
	}
	s.fields[strings.ToLower(key)] = value
}

// merge takes in the keys of other, which win.
func (s *setting) merge(other *setting) {
	for _, key := range other.names() {
		s.set(key, other.get(key))
	}
}

func (s *setting) names() []string {
	if s = s.get(); s == nil {
		return nil
	}
	return s.keys
}

func (s *setting) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return s.get(key) != nil })
}

func (s *setting) string(keys ...string) string {
	if s = s.get(keys...); s == nil {
		return ""
	}
	return s.text
}

func (s *setting) isOn(keys ...string) bool  { return isTrue(s.string(keys...)) }
func (s *setting) isOff(keys ...string) bool { return isFalse(s.string(keys...)) }

func isTrue(text string) bool {
	return slices.Contains([]string{"true", "yes", "y", "on", "1"}, strings.ToLower(text))
}

func isFalse(text string) bool {
	return slices.Contains([]string{"false", "no", "off"}, strings.ToLower(text))
}

// list returns a list's items. A single text is a list of one.
func (s *setting) list(keys ...string) []*setting {
	switch s = s.get(keys...); {
	case s == nil:
		return nil
	case s.text != "":
		return []*setting{s}
	}
	return s.items
}

func (s *setting) strings(keys ...string) (texts []string) {
	for _, item := range s.list(keys...) {
		if text := item.string(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// maxDepth is how deep a config is read.
const maxDepth = 32

// parseConfig returns what can be read of a file, which may be nothing: the generator reports its own faults.
func parseConfig(name string, src []byte) *setting {
	src = bytes.TrimPrefix(src, []byte("\ufeff"))
	var doc yaml.Node
	switch path.Ext(name) {
	case ".yml", ".yaml":
		if yaml.Unmarshal(src, &doc) != nil || len(doc.Content) == 0 {
			return nil
		}
		return yamlSettings{}.read(doc.Content[0])
	case ".toml":
		var table map[string]any
		if toml.Unmarshal(src, &table) != nil {
			return nil
		}
		return tomlSetting(table)
	case ".json":
		return parseScript("export default " + string(src))
	}
	return parseScript(string(src))
}

// yamlSettings has the nodes read so far, so that each is read once, however many aliases name it.
type yamlSettings map[*yaml.Node]*setting

func (seen yamlSettings) read(n *yaml.Node) *setting {
	if n.Kind == yaml.AliasNode {
		return seen[n.Alias]
	}
	s := &setting{}
	switch {
	case n.Tag == "!ENV": // MkDocs: variables, and then the default
		if len(n.Content) > 1 {
			s.text = n.Content[len(n.Content)-1].Value
		}
	case n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			if value := seen.read(pair[1]); pair[0].Value == "<<" {
				s.merge(value)
			} else {
				s.set(pair[0].Value, value)
			}
		}
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			s.items = append(s.items, seen.read(item))
		}
	case n.Tag != "!!null":
		s.text = n.Value
	}
	seen[n] = s
	return s
}

func tomlSetting(value any) *setting {
	s := &setting{}
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			s.set(key, tomlSetting(v[key]))
		}
	case []any:
		for _, item := range v {
			s.items = append(s.items, tomlSetting(item))
		}
	case time.Time:
		s.text = v.Format(time.RFC3339)
	case string, bool, toml.LocalDate, toml.LocalDateTime:
		s.text = fmt.Sprint(v)
	}
	return s
}
