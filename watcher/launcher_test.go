package watcher

import (
	"maps"
	"strings"
	"testing"
)

const campaignLauncher = `workflow: review
on: [added, Changed]
glob: /content/*/campaigns/**
exclude: [/content/en]
where: {role: regional, language: [fr-CA, de], draft: false, campaignId: w4}
`

func TestLauncherGivesItsReasonEitherWay(t *testing.T) {
	l, err := ParseLauncher("workflows/launchers/campaigns.yaml", []byte("\ufeff"+strings.ReplaceAll(campaignLauncher, "\n", "\r\n")))
	if err != nil || l.Name != "campaigns" || l.Workflow != "review" || l.On != 17 {
		t.Fatalf("%+v, %v", l, err)
	}
	const page = "/content/ca/campaigns/summer/sale.md"
	event := func(mask EventMask, path string, changed map[string]string) Event {
		properties := map[string]string{"role": "regional", "language": "fr_ca", "campaignid": "w4"}
		maps.Copy(properties, changed)
		return Event{mask, path, properties}
	}
	ok, reason := l.Match(event(Changed|PropertyAdded, page, nil))
	if want := `it starts on changed; the path matches /content/*/campaigns/**; role is "regional"; language is "fr_ca"; draft is not set; campaignId is "w4"`; !ok || reason != want {
		t.Errorf("%v, %s", ok, reason)
	}
	for want, e := range map[string]Event{
		"it starts on added or changed, not on removed":   event(Removed, page, nil),
		"the path does not match /content/*/campaigns/**": event(Added, "/content/a/b/campaigns/sale.md", nil),
		"the path is excluded by /content/en":             event(Added, "/content/en/campaigns/sale.md", nil),
		`language is "fr", not "fr-CA" or "de"`:           event(Added, page, map[string]string{"language": "fr"}),
		`draft is "true", not "false"`:                    event(Added, page, map[string]string{"draft": "true"}),
		`campaignId is not set, so it is not "w4"`:        event(Added, page, map[string]string{"campaignid": ""}),
	} {
		if ok, reason := l.Match(e); ok || reason != want {
			t.Errorf("got %v, %s; want %s", ok, reason, want)
		}
	}
	l, _ = ParseLauncher("a.yaml", []byte(campaignLauncher+"enabled: no"))
	if ok, reason := l.Match(event(Added, page, nil)); ok || reason != "it is disabled" {
		t.Error(ok, reason)
	}
}

func TestBadLaunchers(t *testing.T) {
	const head = "workflow: a\non: added\n"
	for src, want := range map[string]string{
		"on: added":                          `1: "workflow" is missing`,
		"workflow: a":                        `1: "on" is missing`,
		"workflow: a\non:\n- added\n- chang": `4: unknown event "chang"; did you mean "changed"?`,
		head + "globs: /a":                   `3: unknown key "globs"; did you mean "glob"?`,
		head + "exclude: '/a/[b'":            `3: "/a/[b" is not a valid glob`,
		head + "where: {role: region}":       `3: role cannot be "region"; did you mean "regional"?`,
		head + "where: {language: French}":   `3: "French" is not a language tag`,
		head + "where: {region: }":           `3: "region" has no value`,
	} {
		if _, err := ParseLauncher("a.yaml", []byte(src)); err == nil || !strings.HasPrefix(err.Error(), "a.yaml:"+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	must := func(p Pattern, err error) Pattern {
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	for _, c := range []struct {
		pattern Pattern
		yes, no string
	}{
		{must(Glob("content/*.md")), "/content/a.md", "/content/a/b.md"},
		{must(Glob("**/*.{md,mdx}")), "/a.mdx", "/a.html"},
		{must(Glob("/content/en")), "/content/en/a.md", "/content/en-gb/a.md"},
		{must(Glob("/content/a.md")), "/content/a.md", "/content/a.mdx"},
		{must(Glob("/content/*/legal/")), "/content/fr/legal/a/b.md", "/content/fr/a.md"},
		{must(Regexp("/a|/content/us(/.*)?")), "/content/us/a.md", "/a/content/us/a.md"},
		{Under("/content/[x]"), "/content/[x]/a.md", "/content/x/a.md"},
	} {
		if !c.pattern.Match(c.yes) || c.pattern.Match(c.no) {
			t.Errorf("%s should match %s and not %s", c.pattern, c.yes, c.no)
		}
	}
	video := Like("Type", must(Regexp("video/.*")))
	e := Event{Properties: map[string]string{"type": "video/mp4"}}
	if ok, reason := Not(video).Holds(e); ok || reason != `Type is "video/mp4", which it rules out` {
		t.Error(ok, reason)
	}
	if ok, reason := Has("format").Holds(e); ok || reason != "format is not set" {
		t.Error(ok, reason)
	}
}
