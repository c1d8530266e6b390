package aem

import "strings"

// runtimeForm returns the element with a runtime model's nodes, or nil. Older
// exports keep it under the model's page.
func (e *element) runtimeForm() *element {
	for _, form := range []*element{e, e.child("content").child("model")} {
		if form.child("nodes") != nil {
			return form
		}
	}
	return nil
}

func runtime(form *element) *graph {
	g := &graph{head: form, props: form.child("metaData")}
	for _, e := range form.child("nodes").all() {
		meta := e.child("metaData")
		g.steps = append(g.steps, step{
			id: e.name, kind: strings.ToUpper(e.text("type")), title: e.text("title"),
			meta: meta, target: meta.text("TARGET_NODE_ID"), line: e.line,
		})
	}
	for _, e := range form.child("transitions").all() {
		g.links = append(g.links, link{
			from: e.text("from"), to: e.text("to"), rule: e.text("rule"),
			isDefault: e.flag("default") || e.child("metaData").flag("isDefault"), line: e.line,
		})
	}
	return g
}
