package generator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/yamlfile"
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

// maxKeys bounds a config in YAML or TOML, where a few bytes can stand for many keys.
const maxKeys = 100_000

var errTooManyKeys = fmt.Errorf("the file has more than %d keys, counting those that it merges; remove some", maxKeys)

// parseConfig reads a file in the syntax that its name says. Of a script it returns what can be read, which may be nothing.
// With an error, it returns as many of the top keys as it can make out.
func parseConfig(name string, src []byte) (*setting, error) {
	return parseAs(path.Ext(name), name, src)
}

func parseAs(extension, name string, src []byte) (config *setting, err error) {
	if len(src) > MaxConfigSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB; make it smaller", name, MaxConfigSize>>20)
	}
	src = bytes.TrimPrefix(src, []byte("\ufeff"))
	switch extension {
	case ".yml", ".yaml":
		config, err = parseYAML(name, src)
	case ".toml":
		config, err = parseTOML(name, src)
	case ".json":
		return parseJSON(name, src)
	default:
		return parseScript(name, string(src))
	}
	if err != nil {
		config = &setting{}
		for _, line := range topKey().FindAllSubmatch(src, maxKeys) {
			config.set(string(line[1]), &setting{})
		}
	}
	return config, err
}

var topKey = lazy.Regexp(`(?m)^(\w+)[ \t]*[:=]`)

func parseJSON(name string, src []byte) (*setting, error) {
	config, _ := parseScript(name, "export default "+string(src)) // JSON's own rules are stricter
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(src, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(src[:max(syntax.Offset-1, 0)], []byte("\n"))
		return config, fmt.Errorf("%s:%d: this is not JSON (%w); correct it", name, line, syntax)
	}
	return config, nil
}

func parseYAML(name string, src []byte) (*setting, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(src, &doc); err != nil {
		line, text := yamlfile.Explain(src, err)
		return nil, fmt.Errorf("%s:%d: %s", name, line, text)
	}
	r, config := yamlReader{seen: map[*yaml.Node]*setting{}}, &setting{}
	if len(doc.Content) > 0 {
		config = r.read(doc.Content[0])
	}
	if r.keys > maxKeys {
		return nil, fmt.Errorf("%s: %w", name, errTooManyKeys)
	}
	return config, nil
}

type yamlReader struct {
	seen map[*yaml.Node]*setting // so that a node is read once, however many aliases name it
	keys int
}

func (r *yamlReader) read(n *yaml.Node) *setting {
	if n.Kind == yaml.AliasNode || r.keys > maxKeys {
		return r.seen[n.Alias]
	}
	s := &setting{}
	switch {
	case n.Tag == "!ENV": // MkDocs: variables, and then the default
		if len(n.Content) > 1 {
			s.text = n.Content[len(n.Content)-1].Value
		}
	case n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			r.keys++
			if value := r.read(pair[1]); pair[0].Value == "<<" {
				r.inherit(s, value)
			} else {
				s.set(pair[0].Value, value)
			}
		}
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			s.items = append(s.items, r.read(item))
		}
	case n.Tag != "!!null":
		s.text = n.Value
	}
	r.seen[n] = s
	return s
}

// inherit gives s the keys that it lacks, from a mapping or a list of them.
func (r *yamlReader) inherit(s, from *setting) {
	for _, parent := range append([]*setting{from}, from.list()...) {
		if r.keys += 1 + len(parent.names()); r.keys > maxKeys {
			return
		}
		for _, key := range parent.names() {
			if !s.has(key) {
				s.set(key, parent.get(key))
			}
		}
	}
}

// A tomlReader builds settings from the library's tokens, since its decoder compares every two keys.
type tomlReader struct{ keys int }

func parseTOML(name string, src []byte) (*setting, error) {
	var p unstable.Parser
	p.Reset(slices.Clip(src))
	r, root := tomlReader{}, &setting{}
	for table := root; r.keys <= maxKeys && p.NextExpression(); {
		switch n := p.Expression(); n.Kind {
		case unstable.KeyValue:
			r.fill(r.descend(table, n), n.Value())
		case unstable.ArrayTable:
			list := r.descend(root, n)
			table = &setting{}
			list.items = append(list.items, table)
		default:
			table = r.descend(root, n)
		}
	}
	if r.keys > maxKeys {
		return nil, fmt.Errorf("%s: %w", name, errTooManyKeys)
	}
	if err := p.Error(); err != nil {
		at := len(src)
		if syntax, ok := errors.AsType[*unstable.ParserError](err); ok {
			at -= min(cap(syntax.Highlight), at) // a slice of src, whose capacity ends with it
		}
		return nil, fmt.Errorf("%s:%d: this is not TOML (%w); correct it", name, 1+bytes.Count(src[:at], []byte("\n")), err)
	}
	return root, nil
}

// descend returns the setting that a dotted key names, making it if need be. The way leads through a list's last table.
func (r *tomlReader) descend(s *setting, n *unstable.Node) *setting {
	for parts := n.Key(); r.keys <= maxKeys && parts.Next(); r.keys++ {
		if len(s.items) > 0 {
			s = s.items[len(s.items)-1]
		}
		key := string(parts.Node().Data)
		if !s.has(key) {
			s.set(key, &setting{})
		}
		s = s.get(key)
	}
	return s
}

func (r *tomlReader) fill(s *setting, value *unstable.Node) {
	switch value.Kind {
	case unstable.InlineTable:
		for entries := value.Children(); entries.Next(); {
			r.fill(r.descend(s, entries.Node()), entries.Node().Value())
		}
	case unstable.Array:
		for items := value.Children(); items.Next(); {
			item := &setting{}
			r.fill(item, items.Node())
			s.items = append(s.items, item)
		}
	default:
		s.text = string(value.Data)
	}
}
