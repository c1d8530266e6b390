package script

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func sale() Env {
	return Env{
		Page:       "/content/de/sale.md",
		Properties: map[string]string{"region": "de", "campaignId": "w4", "title": "Sale", "legal": "false"},
		Metadata:   map[string]string{"approvalStatus": "approved", "urgent": "TRUE", "rounds": "2"},
		Initiator:  "ann",
		Args:       map[string]string{"PROCESS_ARGS": "a,b"},
		Changes:    map[string]string{},
	}
}

func check(body string) string {
	return "function check() { var map = workflowData.getMetaDataMap(); var path = workflowData.getPayload().toString(); return " + body + "; }"
}

func TestAnAEMPagesPayloadIsItsNode(t *testing.T) {
	env := sale()
	env.Page = "/ui.content/jcr_root/content/shop/de/sale/.content.xml"
	ok, err := Rule(check(`path == "/content/shop/de/sale" && jcrSession.getNode(path + "/jcr:content").getProperty("jcr:title").getString() == "Sale"`), env)
	if !ok || err != nil {
		t.Errorf("got %t, %v", ok, err)
	}
}

func TestRules(t *testing.T) {
	for src, want := range map[string]bool{
		`metadata.approvalStatus == "approved"`:        true,
		`page.region == "de" && initiator == "ann"`:    true,
		`page.CAMPAIGNID == "w4"`:                      true,
		`page.path.endsWith("/sale.md")`:               true,
		`metadata.rounds < 10`:                         true,
		`metadata.absent == "" && !("absent" in page)`: true,
		`page.legal`:          false,
		`page.region == "fr"`: false,
		`function check() { return workItem.getWorkflowData().getMetaDataMap().get('approvalStatus','') == 'approved'; }`:              true,
		check(`map.get("absent") === null && map.get("absent", "x") == "x"`):                                                           true,
		check(`map.get("absent", Packages.java.lang.String) === null`):                                                                 true,
		check(`map.get("urgent", false) === true && map.get("rounds", 0) + 1 === 3`):                                                   true,
		check(`map.containsKey("absent")`):                                                                                             false,
		check(`path.equals("/content/de/sale") && path.startsWith("/content") && path.matches(".*/de/.*")`):                            true,
		check(`jcrSession.getNode(path).getProperty("jcr:content/jcr:title").getString().equalsIgnoreCase("SALE")`):                    true,
		check(`jcrSession.getNode(path + "/jcr:content").hasProperty("campaignId")`):                                                   true,
		check(`jcrSession.getNode(path).getNode("jcr:content").hasProperty("absent")`):                                                 false,
		check(`metaData.get("PROCESS_ARGS", "") == "a,b" && args[1] == "b"`):                                                           true,
		check(`graniteWorkflowData.getPayload() == path && graniteWorkflowSession.adaptTo(Packages.javax.jcr.Session) === jcrSession`): true,
		`importPackage(java.lang); ` + check(`jcrSession.getNode(path).getProperty("region").getValues()[0].getString() == "de"`):      true,
		`var page = 1, log = 2; function check() { return page + log == 3 }`:                                                           true,
		`typeof require + typeof process + typeof fetch == "undefined".repeat(3)`:                                                      true,
	} {
		if err := Compile(src); err != nil {
			t.Errorf("%s: %v", src, err)
		}
		if got, err := Rule(src, sale()); got != want || err != nil {
			t.Errorf("%s: %v, %v", src, got, err)
		}
	}
}

func TestFaultsFoundAtLoad(t *testing.T) {
	for src, want := range map[string]string{
		"function check() {\n return ( }":                  "syntax error at line 2",
		`page.region = "de"`:                               `compare with "=="`,
		`page.region == "de" && page.legal == true`:        `write "true", in quotes`,
		`page.region == de`:                                "de is not defined; use page.NAME",
		strings.Repeat("1+", maxSize):                      "larger than the limit",
		strings.Repeat("(", 30_000) + "1":                  "syntax error",
		`function check() { let a; let a; return false; }`: "already been declared",
	} {
		if err := Compile(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", src, err, want)
		}
	}
}

func TestAScriptThatFailsChangesNothing(t *testing.T) {
	for src, want := range map[string]string{
		`while (true) try { for (;;) {} } catch (e) {}`: "stopped after 250ms",
		`/^(a+)+(?=b)/.test("a".repeat(64))`:            "stopped after 250ms",
		`throw { toString() { for (;;) {} } }`:          "stopped after 250ms",
		`function check() { return check(); }`:          "nest more than 200 deep",
		`jcrSession.getNode("/content/other")`:          "only its own page",
		`metadata.big = "x".repeat(100000)`:             "more than 64 KiB",
		`function chek() { return true }; var x;`:       "no result",
	} {
		env := sale()
		if _, err := Rule("var a = (metadata.seen = 1);"+src, env); err == nil || !strings.Contains(err.Error(), want) || len(env.Changes) > 0 {
			t.Errorf("%s: got %v and %v, want %s", src, err, env.Changes, want)
		}
	}
}

func TestASourceMapIsNotRead(t *testing.T) {
	file := filepath.Join(t.TempDir(), "rule.map")
	if err := os.WriteFile(file, []byte("not a map"), 0o600); err != nil {
		t.Fatal(err)
	}
	comment := "//# sourceMappingURL=file://" + filepath.ToSlash(file)
	if ok, err := Rule(`eval("true\n`+comment+`")`+"\n"+comment, Env{}); !ok || err != nil {
		t.Error(ok, err)
	}
}

func TestPutAndRemove(t *testing.T) {
	env := sale()
	err := Run(`var m = workflowData.getMetaDataMap(); m.put("rounds", m.get("rounds", 0) + 1); m.remove("urgent"); metadata.again = m.get("rounds");`, env)
	if want := map[string]string{"rounds": "3", "urgent": "", "again": "3"}; err != nil || !maps.Equal(env.Changes, want) {
		t.Error(env.Changes, err)
	}
	if !maps.Equal(env.Metadata, sale().Metadata) {
		t.Error("the caller's metadata changed:", env.Metadata)
	}
}

func TestChoosers(t *testing.T) {
	for src, want := range map[string][]string{
		`function getParticipant() { return "approvers-" + page.region; }`: {"approvers-de"},
		`function getParticipant() { return ["a", "b", "a"]; }`:            {"a", "b"},
		`function getParticipant() { return null; }`:                       nil,
		`task.setCurrentAssignee(workItem.getWorkflow().getInitiator());`:  {"ann"},
		`task.setProperty("taskTypeName", "review");`:                      nil,
	} {
		if got, err := Choose(src, sale()); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %v, %v", src, got, err)
		}
	}
}

func BenchmarkRule(b *testing.B) {
	src, env := check(`map.get("approvalStatus", "") == "approved"`), sale()
	for b.Loop() {
		if ok, err := Rule(src, env); !ok {
			b.Fatal(err)
		}
	}
}
