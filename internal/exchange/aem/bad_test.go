package aem

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/watcher"
)

const entityBomb = `<?xml version="1.0"?>
<!DOCTYPE r [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;&a;&a;&a;"><!ENTITY c "&b;&b;&b;&b;&b;&b;&b;&b;">]>
<r title="&c;"><nodes/></r>`

func TestBadXML(t *testing.T) {
	for src, want := range map[string]string{
		"":                                       "m.xml:1: the file holds no XML element",
		"<a>\n<b>\n</a>":                         "m.xml:3: malformed XML",
		articleXML[:400]:                         "malformed XML",
		`<a rule="x && y"/>`:                     "m.xml:1: malformed XML",
		entityBomb:                               "m.xml:2: the file declares XML entities",
		strings.Repeat("<a>", 200):               "nest more than 100 deep",
		strings.Repeat(" ", MaxSize+1):           "larger than the limit of 2 MiB",
		"<a/>\n<b/>":                             "m.xml:2: a second root element",
		`<?xml version="1.0" encoding="x"?><a/>`: "unsupported charset",
	} {
		_, _, err := ParseModel("m.xml", []byte(src), Options{})
		wantError(t, err, want)
		_, _, err = ParseLauncher("m.xml", []byte(src))
		wantError(t, err, want)
		if Kind([]byte(src)) != Unknown {
			t.Errorf("%.40s has a kind", src)
		}
	}
}

func TestBadModels(t *testing.T) {
	for src, want := range map[string]string{
		"<html/>":                   "no workflow model",
		launcherXML(`event="1"`):    "this is a launcher",
		chainXML("SUBPROCESS", ""):  `m.xml:3: step "step" has the unknown type`,
		chainXML("PARTICIPANT", ""): "assigned to nobody",
		chainXML("PARTICIPANT", `PARTICIPANT="a" timeoutMillis="1h"`):                     "write a whole number",
		chainXML("PROCESS", `PROCESS="GotoProcess"`):                                      "has no target",
		chainXML("PROCESS", `PROCESS="GotoProcess" TARGET_NODE_ID="gone"`):                `"gone"`,
		chainXML("CONTAINER", `CONTAINER="/var/workflow/models/m"`):                       "itself",
		runtimeXML([]string{nodeXML("split", "OR_SPLIT", "")}, pathXML("start", "split")): `m.xml:3: step "split" is a split with no route`,
		runtimeXML(nil, strings.Repeat(pathXML("start", "end"), 4*engine.MaxNodes+1)):     "split it",
		strings.Replace(designXML, "flow/review", "flow/gone", 1):                         "pick its target again",
		splitXML("function check() { return ( }"):                                         "m.xml:9: the rule",
		splitXML(expression("SOUNDS_LIKE", `"x"`)):                                        "operator SOUNDS_LIKE",
		splitXML(`\{"nodeName":`):                                                         "expression is malformed",
	} {
		_, _, err := ParseModel("m.xml", []byte(src), Options{})
		wantError(t, err, want)
	}
}

func TestABadRuleFailsOnlyItsInstance(t *testing.T) {
	w := newWorld(t)
	good, _ := load(t, splitXML("true"), Options{})
	for src, want := range map[string]string{
		splitXML("function check() { for (;;) {} }"):                                                           "a loop that never ends",
		splitXML("function check() { return check() }"):                                                        "calls itself",
		splitXML(`function check() { return jcrSession.getNode("/etc/other") }`):                               "only its own page",
		strings.Replace(splitXML("false"), `to="no"><metaData isDefault="true"/>`, `to="no" rule="false">`, 1): "no default",
	} {
		m, _ := load(t, src, Options{})
		if in := w.start(m, nil); in.State != engine.Failed || !strings.Contains(in.Cause, want) {
			t.Errorf("it is %s: %s; want %s", in.State, in.Cause, want)
		}
		w.ended(w.start(good, nil), "yes")
	}
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	src := strings.Replace(articleXML, `title="Test"`, `title="Été"`, 1)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(src, "UTF-8", "UTF-16", 1))
	must(t, err)
	latin, err := charmap.ISO8859_1.NewEncoder().String(strings.Replace(src, "UTF-8", "ISO-8859-1", 1))
	must(t, err)
	want, _ := load(t, src, Options{})
	for name, saved := range map[string]string{
		"BOM": "\ufeff" + src, "CRLF": strings.ReplaceAll(src, "\n", "\r\n"), "UTF-16": utf16, "Latin-1": latin,
		"lower case": strings.ReplaceAll(src, `type="PROCESS"`, `type="process"`),
	} {
		if got, _ := load(t, saved, Options{}); got.Title != "Été" || !reflect.DeepEqual(got.Nodes, want.Nodes) || !reflect.DeepEqual(got.Transitions, want.Transitions) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		articleXML, designXML, entityBomb, splitXML(expression("EQUALS_TO", `"a"`)), chainXML("EXTERNAL_PROCESS", `EXTERNAL_PROCESS="a.B" period="5" timeout="60"`),
		launcherXML(`eventType="{Long}16" glob="/content(/(?!x).*)" conditions="[a==b\,c,d!=]" excludeList="[/a/*,b]"`),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		m, _, notModel := ParseModel("f.xml", src, Options{})
		l, reading, notLauncher := ParseLauncher("f.xml", src)
		for kind, err := range map[FileKind]error{Model: notModel, Launcher: notLauncher} {
			if err == nil && Kind(src) != kind || err != nil && !strings.HasPrefix(err.Error(), "f.xml:") {
				t.Errorf("a %q read as a %s: %v", Kind(src), kind, err)
			}
		}
		if notModel == nil {
			must(t, m.Validate())
		}
		if _, why := l.Match(watcher.Event{Mask: l.On, Path: salePage}); notLauncher == nil && (why == "" || reading == "") {
			t.Errorf("no account of %+v", l)
		}
	})
}
