package vault

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/internal/text/docview"
)

const (
	maxName = 255
	maxPath = 1024
)

// decodePath turns an entry's name into a path that stays below the root.
func decodePath(name string) (string, error) {
	if len(name) > 3*maxPath || len(name) > 1 && name[1] == ':' {
		return "", errEscapes
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = docview.UnescapeFileName(part)
	}
	return "/" + strings.Join(parts, "/"), checkNames(parts)
}

var errEscapes = errors.New("leads outside the site")

func checkNames(parts []string) error {
	length := 0
	for _, name := range parts {
		length += 1 + len(name)
		switch {
		case strings.Trim(name, ". ") == "", strings.ContainsAny(name, `/\`):
			return errEscapes
		case !utf8.ValidString(name), strings.ContainsFunc(name, unicode.IsControl):
			return errors.New("has a name that is not text in UTF-8")
		case len(name) > maxName, length > maxPath:
			return errors.New("has a name that is too long")
		}
	}
	return nil
}

// fold gives one spelling to the paths that some file system takes for the same.
func fold(p string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, p)
	parts := strings.Split(cases.Fold().String(norm.NFC.String(visible)), "/")
	for i, part := range parts {
		parts[i] = strings.TrimRight(part, ". ")
	}
	return strings.Join(parts, "/")
}

// isReserved reports whether no package may write a path, in any site. A hook in .git would run.
func isReserved(p string) bool {
	parts := strings.Split(fold(p), "/")[1:]
	for i, part := range parts {
		name, _, _ := strings.Cut(part, ":") // on Windows, a stream of that file
		if name == ".git" || name == ".signoff" || i == 0 && slices.Contains([]string{"signoff.yaml", "published"}, name) {
			return true
		}
	}
	return false
}
