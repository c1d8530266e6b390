package aem

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
)

const namespaces = `xmlns:jcr="http://www.jcp.org/jcr/1.0" xmlns:sling="http://sling.apache.org/jcr/sling/1.0"`

// runtimeXML writes a runtime model, a node or transition a line. It adds the nodes start and end.
func runtimeXML(nodes []string, transitions ...string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>
<jcr:root ` + namespaces + ` jcr:primaryType="cq:WorkflowModel" title="Test"><nodes><start type="START"/>
` + strings.Join(nodes, "\n") + `
<end type="END"/></nodes><transitions>
` + strings.Join(transitions, "\n") + `
</transitions></jcr:root>`
}

func nodeXML(id, kind, metadata string) string {
	return fmt.Sprintf(`<%s title="%[1]s" type="%s"><metaData %s/></%[1]s>`, id, kind, metadata)
}

func processXML(id, class string) string { return nodeXML(id, "PROCESS", attr("PROCESS", class)) }

func attr(name, value string) string { return fmt.Sprintf(` %s="%s"`, name, html.EscapeString(value)) }

// pathXML writes the transitions from each id to the next.
func pathXML(ids ...string) string {
	var lines []string
	for i, to := range ids[1:] {
		lines = append(lines, fmt.Sprintf(`<t from="%s" rule="\0" to="%s"/>`, ids[i], to))
	}
	return strings.Join(lines, "\n")
}

// chainXML writes a model that is one step, which has the id "step".
func chainXML(kind, metadata string) string {
	return runtimeXML([]string{nodeXML("step", kind, metadata)}, pathXML("start", "step", "end"))
}

const (
	activate = "com.day.cq.wcm.workflow.process.ActivatePageProcess"
	nothing  = "/libs/workflow/scripts/noop.ecma"
)

// splitXML writes a model that runs "yes" if the rule is true, and otherwise "no".
func splitXML(rule string) string {
	return runtimeXML([]string{nodeXML("split", "OR_SPLIT", ""), processXML("no", nothing), processXML("yes", nothing), nodeXML("join", "OR_JOIN", "")},
		`<t from="split" to="no"><metaData isDefault="true"/></t>`, `<t from="split" to="yes"`+attr("rule", rule)+`/>`,
		pathXML("start", "split"), pathXML("no", "join", "end"), pathXML("yes", "join"))
}

// articleXML is in the dialect that people write by hand: no join, and a rule that reads the verdict.
var articleXML = runtimeXML([]string{
	processXML("translate", "com.shop.TranslationSubmitProcess"),
	nodeXML("review", "PARTICIPANT", `PARTICIPANT_CHOOSER="com.shop.RegionApproverChooser" TIMEOUT_ACTION="ESCALATE" TIMEOUT_TIME="{Long}7200000"`),
	nodeXML("split", "OR_SPLIT", ""), processXML("live", "com.shop.PublishRegionProcess"), processXML("tell", "com.shop.NotifyRejectionProcess"),
}, pathXML("start", "translate", "review", "split"), pathXML("live", "end"), pathXML("tell", "end"), `<t from="split" to="tell" default="{Boolean}true"/>`,
	`<t from="split" to="live"`+attr("rule", `function check() { return workItem.getWorkflowData().getMetaDataMap().get("approvalStatus", "") == "approved" }`)+`/>`)

// designXML has a choice between two parallel steps and a loop.
const designXML = `<jcr:root ` + namespaces + ` jcr:primaryType="cq:Page"><jcr:content jcr:title="Design"><flow>
<review jcr:title="Review" sling:resourceType="cq/workflow/components/model/participant"><metaData PARTICIPANT="editors" workflowStage="Check"/></review>
<or sling:resourceType="cq/workflow/components/model/or" branches="2" branchName1="Ship it" branchName2="Try again">
  <_x0031_><and sling:resourceType="cq/workflow/components/model/and" branches="2">
    <_x0031_><live jcr:title="Live" sling:resourceType="shop/step"><metaData PROCESS="` + activate + `"/></live></_x0031_>
    <_x0032_><print jcr:title="Print" sling:resourceType="shop/step"><metaData PARTICIPANT="printers"/></print></_x0032_>
  </and></_x0031_>
  <_x0032_><again jcr:title="Again" sling:resourceType="cq/workflow/components/workflow/goto">
    <metaData script="function check() { return true }" TARGET_NODE_PATH="/conf/m/jcr:content/flow/review"/>
  </again></_x0032_>
</or>
</flow></jcr:content></jcr:root>`

func launcherXML(attrs string) string {
	return `<jcr:root ` + namespaces + ` workflow="/var/workflow/models/shop/review/jcr:content/model" ` + attrs + `/>`
}

// load returns a model, and its warnings a line each.
func load(t *testing.T, src string, opts Options) (*engine.Model, string) {
	t.Helper()
	m, warnings, err := ParseModel("m.xml", []byte(src), opts)
	must(t, err)
	var said strings.Builder
	for _, w := range warnings {
		fmt.Fprintln(&said, w)
	}
	return m, said.String()
}
