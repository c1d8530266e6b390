package site

import (
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// Kinds of file, by extension.
var (
	// displayed files are what a browser shows as part of a page.
	displayed = strings.Fields(`.png .apng .jpg .jpeg .jfif .gif .svg .webp .avif .heic .jxl .ico .bmp .tif .tiff .pdf .css
		.mp4 .m4v .webm .mov .ogv .mp3 .m4a .ogg .opus .wav .flac .vtt .woff .woff2 .ttf .otf .eot .webmanifest`)
	downloads = strings.Fields(".docx .xlsx .pptx .csv .ics .epub")
	private   = strings.Fields(".db .sqlite .sql .bak .pem .key .p12 .pfx .env")
	// otherPages are web pages in formats that signoff does not translate.
	otherPages = strings.Fields(".adoc .asciidoc .rst .org .pandoc .pdc .textile .rss")
)

func hasExtension(name string, extensions []string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// IsDisplayed reports whether a file is a picture, a recording, a font, a style sheet or a PDF.
func IsDisplayed(name string) bool { return hasExtension(name, displayed) }

// IsPrivate reports whether a file is of a kind that never goes live with a page.
func IsPrivate(name string) bool { return hasExtension(name, private) }

// isServed reports whether a file is of a kind that is made for a site's readers, and for nothing else in a project.
func isServed(name string) bool {
	return (IsDisplayed(name) || hasExtension(name, otherPages)) && !IsRepositoryFile(name)
}

var (
	secretName = lazy.Regexp(`(?i)^(\.env(rc|\..*)?|\.(htpasswd|netrc|npmrc|pgpass|git-credentials)|id_(rsa|dsa|ecdsa|ed25519)(_sk)?` +
		`|(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt|xml))?)$` +
		`|\.(sqlite3|dump|backup|old|jks|keystore|kdbx|ppk|p8|tfstate|tfvars)$|\.(db|sqlite3?|sql|dump|bak)[.-](gz|bz2|xz|zst|zip|wal|shm|journal|\d+)$`)
	leftoverName = lazy.Regexp(`(?i)^(\.ds_store|desktop\.ini|\._.*|\.#.*|#.*#|~\$.*|4913)$|(~|___jb_(tmp|old)___|\.(orig|rej|sw[nop]|tmp|temp|part|crdownload|log))$`)
)

// mayBeSecret is stricter than [IsPrivate], since nobody has asked for a file that no page names.
func mayBeSecret(name string) bool {
	return IsPrivate(name) || secretName().MatchString(path.Base(name))
}

func isLeftover(name string) bool {
	return leftoverName().MatchString(path.Base(name)) || strings.Contains(name, "~/")
}

// readHidden are the hidden files and folders that generators, their plug-ins and web servers read from the content.
var readHidden = strings.Fields(".pages .pages.yml .nav.yml .meta.yml .authors.yml .order .htaccess .nojekyll .well-known")

// isReadHidden reports whether all that is hidden in a path is among readHidden.
func isReadHidden(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && !slices.Contains(readHidden, part)
	})
}
