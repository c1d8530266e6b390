// Package aem reads Adobe Experience Manager's workflow files: runtime models,
// design models and launchers, as real exports have them and as people write
// them by hand. It must not know a site's settings or read its files.
package aem

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// A FileKind says what an XML file holds.
type FileKind string

// The kinds of file.
const (
	Unknown  FileKind = "" // something else, or not well-formed; ParseModel says which
	Model    FileKind = "model"
	Launcher FileKind = "launcher"
)

// Kind tells a file's kind by its content.
func Kind(src []byte) FileKind {
	root, err := parse("", src)
	if err != nil {
		return Unknown
	}
	return root.kind()
}

func (e *element) kind() FileKind {
	switch {
	case e.runtimeForm() != nil || e.designForm() != nil:
		return Model
	case e.text("primaryType") == "cq:WorkflowLauncher" || e.has("workflow") && (e.has("glob") || e.has("event") || e.has("eventType")):
		return Launcher
	}
	return Unknown
}

// Options tie a model to a site. Each may be left out.
type Options struct {
	// Bindings are by class (with or without its package), label, script path
	// or step title. They come before the stock ones.
	Bindings map[string]Binding
	// ReadScript reads a script file by its path in AEM, such as /apps/site/rule.ecma.
	ReadScript func(path string) ([]byte, error)
	// Known says whether a name is a person or a group. With it, the items of
	// AEM's administrators go to admins unless the site has that name too.
	Known func(name string) bool
}

// A Binding says what runs in place of an AEM class. For a chooser, Step is a
// chooser, a person or a group, or noop for the admins.
type Binding struct {
	Step    string
	Command []string
}

// A Warning is about something that loads, but may not do what it did in AEM.
type Warning struct {
	File string
	Line int
	Text string
}

func (w Warning) String() string { return fmt.Sprintf("%s:%d: %s", w.File, w.Line, w.Text) }

// ContentFile is the file in which FileVault describes the folder that it is in.
const ContentFile = ".content.xml"

// IsWorkflow reports whether a ContentFile is meant for a model or a launcher,
// even a broken one, and not for a plain folder.
func IsWorkflow(src []byte) bool {
	return Kind(src) != Unknown || bytes.Contains(src, []byte("cq:Workflow")) || bytes.Contains(src, []byte("<flow"))
}

// NameOf is a file's name without its extension, or its folder's for a ContentFile.
func NameOf(file string) string {
	file = filepath.ToSlash(file)
	if path.Base(file) == ContentFile {
		return path.Base(path.Dir(file))
	}
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

func errorf(file string, line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", file, max(line, 1), fmt.Errorf(format, args...))
}
