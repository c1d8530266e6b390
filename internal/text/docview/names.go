package docview

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/signoff/signoff/internal/text/lazy"
)

var (
	nameEscape  = lazy.Regexp(`_x[0-9a-fA-F]{4}_`)
	nameEscapes = lazy.Regexp(`(?:_x[0-9a-fA-F]{4}_)+`)
	fileEscape  = lazy.Regexp(`%[0-7][0-9a-fA-F]`)
	reservedDot = lazy.Regexp(`^\.(content\.xml)$|\.(dir|binary)$`) // in the names that FileVault gives a meaning
)

// EscapeName spells a name for XML: 2024 is _x0032_024, and a@b is a_x0040_b.
func EscapeName(name string) string {
	var b strings.Builder
	if prefix, local, ok := strings.Cut(name, ":"); ok && prefix != "" && local != "" {
		b.WriteString(EscapeName(prefix) + ":")
		name = local
	}
	for i, c := range name {
		// Of the letters past ASCII, XML's editions agree on too few to be worth listing.
		allowed := c <= unicode.MaxASCII && (unicode.IsLetter(c) || c == '_' || i > 0 && (unicode.IsDigit(c) || c == '-' || c == '.'))
		if allowed && (c != '_' || !looksEscaped(name[i:])) {
			b.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&b, "_x%04x_", unit)
		}
	}
	return b.String()
}

// looksEscaped does not ask for the last underscore, which the next character's escape may supply.
func looksEscaped(rest string) bool { return len(rest) > 6 && nameEscape().MatchString(rest[:6]+"_") }

// UnescapeName undoes [EscapeName].
func UnescapeName(name string) string {
	if !strings.Contains(name, "_x") {
		return name
	}
	return nameEscapes().ReplaceAllStringFunc(name, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16) // the pattern admits four hex digits only
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

// EscapeFileName spells a node's name as a file's: cq:content is _cq_content, a name
// that would be read so gets another underscore, and what Windows refuses is %xx.
func EscapeFileName(name string) string {
	var b strings.Builder
	if space, rest, ok := strings.Cut(name, ":"); ok && space != "" && !strings.Contains(space, "_") {
		name = "_" + space + "_" + rest
	} else if strings.HasPrefix(name, "_") && strings.Contains(name[1:], "_") {
		name = "_" + name
	}
	for _, r := range name {
		if strings.ContainsRune(`\<>|"/?:*%`, r) {
			fmt.Fprintf(&b, "%%%02x", r)
		} else {
			b.WriteRune(r)
		}
	}
	return reservedDot().ReplaceAllString(b.String(), "%2e$1$2")
}

// UnescapeFileName undoes [EscapeFileName].
func UnescapeFileName(name string) string {
	if rest, ok := strings.CutPrefix(name, "_"); ok {
		if space, local, ok := strings.Cut(rest, "_"); ok && space == "" {
			name = rest
		} else if ok {
			name = space + ":" + local
		}
	}
	return fileEscape().ReplaceAllStringFunc(name, func(code string) string {
		n, _ := strconv.ParseUint(code[1:], 16, 8) // the pattern admits two hex digits only
		return string(rune(n))
	})
}

// FilePath returns the path of a node's file or folder below jcr_root, with no leading slash.
func FilePath(nodePath string) string {
	return mapNames(strings.Trim(nodePath, "/"), EscapeFileName)
}

// NodePath returns the node that a path below jcr_root stands for. That of
// content/site/en/.content.xml, and of its folder, is /content/site/en.
func NodePath(file string) string {
	file = strings.TrimSuffix("/"+strings.Trim(file, "/"), "/"+FileName)
	return "/" + mapNames(strings.TrimPrefix(file, "/"), func(name string) string {
		return UnescapeFileName(strings.TrimSuffix(name, ".dir")) // NAME.dir has the other nodes of the file NAME
	})
}

func mapNames(path string, spell func(string) string) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		names[i] = spell(name)
	}
	return strings.Join(names, "/")
}
