package aem

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/watcher"
)

func TestLaunchers(t *testing.T) {
	const exported = `jcr:primaryType="cq:WorkflowLauncher" eventType="{Long}16" `
	changed := watcher.Event{Mask: watcher.Changed, Path: salePage, Properties: map[string]string{"title": "Sale", "campaignid": "w4"}}
	for _, c := range []struct {
		attrs, reading string
		starts         bool
	}{
		{`event="{Long}17" condition="cq:Page" glob="/content/mysite/*/campaigns/*" excludeList="[/content/mysite/en/*]"`, "as wildcards", true},
		{`event="17" glob="/content/mysite/*"`, "covering all below", true},
		{`event="17" glob="/content/mysite/*" excludeList="/content/x/*, /content/mysite/de/*"`, "it excludes /content/mysite/de/*", false},
		{`event="1" glob="/content"`, "starts review on added", false},
		{exported + `glob="/content/mysite/*/campaigns/sale"`, "as wildcards", true},
		{exported + `glob="/content/mysite(/.*)/jcr:content" nodetype="cq:PageContent"`, "a regular expression", true},
		{exported + `glob="/content/mysite/(?!en).*"`, "a regular expression", true},
		{exported + `glob="/content/mysite/(?!de).*"`, "a regular expression", false},
		{exported + `glob="/content/mysite/de"`, "a path and all below it", true},
		{exported + `glob="/content/mysite/d"`, "a path and all below it", false},
		{exported + `conditions="[\0]" condition="\0"`, "every path matches", true},
		{exported + `conditions="[jcr:content/jcr:title==Sale,campaignId==w[0-9]]"`, "only where title is Sale", true},
		{exported + `conditions="[jcr:content/jcr:title==Sale,campaignId!=w4]"`, "campaignId is not w4", false},
		{exported + `condition="campaignId!="`, "campaignId is set", true},
		{exported + `excludeList="jcr:title,event-user-data:changedByWorkflowProcess"`, "any property counts", true},
		{exported + `nodetype="dam:Asset"`, "NO PAGE starts it", false},
		{exported + `enabled="{Boolean}false"`, "DISABLED", false},
		{exported + `runModes="publish"`, "DISABLED", false},
		{exported + `runModes="[author,publish]"`, "starts review on changed", true},
	} {
		l, reading, err := ParseLauncher("launchers/sale/.content.xml", []byte(launcherXML(c.attrs)))
		must(t, err)
		if starts, why := l.Match(changed); starts != c.starts || !strings.Contains(reading, c.reading) || l.Name != "sale" || l.Workflow != "review" {
			t.Errorf("%s: %s starts %v (%s), read as: %s", c.attrs, l.Name, starts, why, reading)
		}
	}
}

func TestBadLaunchers(t *testing.T) {
	for src, want := range map[string]string{
		articleXML:                                 "this is a model",
		"<a/>":                                     "this is no launcher",
		launcherXML(`glob="/a"`):                   "write a sum of",
		launcherXML(`event="64"`):                  "write a sum of",
		launcherXML(`event="1" glob="/a(/.*"`):     "not a valid regular expression",
		launcherXML(`event="1" condition="a = b"`): "write property==value",
	} {
		_, _, err := ParseLauncher("l.xml", []byte(src))
		wantError(t, err, "l.xml:", want)
	}
}

func TestAPatternThatTakesTooLongStartsTheReview(t *testing.T) {
	l, _, err := ParseLauncher("l.xml", []byte(launcherXML(`event="1" glob="/(?!x)(a|aa)+b"`)))
	must(t, err)
	if starts, why := l.Match(watcher.Event{Mask: watcher.Added, Path: "/" + strings.Repeat("a", 80)}); !starts {
		t.Error(why)
	}
}
