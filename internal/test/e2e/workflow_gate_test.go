package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const (
	wfMaster = "content/en/sale.md"
	wfCopy   = "content/fr/sale.md"
	wfPage   = "---\ntitle: Summer sale\nauthor: maya\n---\n\nSave 30% until Sunday.\n"
)

// wfSite returns a site with one page rolled out and translated, and nothing under way.
func wfSite(t *testing.T, settings string, models map[string]string) *sitetest.Site {
	s := sitetest.New(t, sitetest.Settings+settings)
	s.Write("workflows/models/regional-campaign-approval.yaml", "steps: [{id: translate, run: translate}]")
	s.Write(wfMaster, wfPage)
	for name, src := range models {
		s.Write("workflows/models/"+name, src)
	}
	s.Must("sync")
	return s
}

func wfNewest(s *sitetest.Site, model string) desk.Instance {
	s.Helper()
	all := sitetest.JSON[[]desk.Instance](s, "instances")
	return all[slices.IndexFunc(all, func(in desk.Instance) bool { return in.Model == model })]
}

// Each model tries a way round the review. A timeout of 1ms is due by the next command.
func TestOnlyAnApprovalPublishes(t *testing.T) {
	t.Parallel()
	const (
		publish = "\n- {id: publish, run: publish}"
		review  = "\n- {id: review, assign: lead, routes: {approve: publish, reject: end}}"
		lapsing = "\n- {id: review, assign: lead, routes: {approve: publish, reject: end}, timeout: {after: 1ms, then: advance, route: approve}}"
		nobody  = "no person approved"
	)
	for name, c := range map[string]struct {
		steps, child string
		acts         []string // commands, which get the page as their argument
		cause        string   // "" if the page is to go live
	}{
		"no review":               {steps: publish, cause: nobody},
		"metadata from a script":  {steps: "\n- {id: s, script: 'metadata.approvalStatus = \"approved\"'}" + publish, cause: nobody},
		"metadata from a command": {steps: "\n- {id: s, command: [echo, '{\"metadata\": {\"approvalStatus\": \"approved\"}}']}" + publish, cause: nobody},
		"a timeout":               {steps: lapsing + publish, cause: nobody},
		"the initiator's step":    {steps: "\n- {id: own, assign: {chooser: initiator}}" + publish, acts: []string{"complete --as maya --set approvalStatus=approved"}, cause: nobody},
		"the author's step":       {steps: "\n- {id: own, assign: maya}" + publish, acts: []string{"approve --as maya"}, cause: nobody},
		"a reviewer's plain step": {steps: "\n- {id: read, assign: lead}" + publish, acts: []string{"complete --as lead"}},
		"a form, then a timeout":  {steps: "\n- {id: form, assign: de1}" + lapsing + publish, acts: []string{"complete --as de1"}, cause: nobody},
		"a child's form, then a timeout": {
			steps: "\n- {id: form, workflow: child}" + lapsing + publish, child: "\n- {id: form, assign: de1}", acts: []string{"complete --as de1"}, cause: nobody,
		},
		"the initiator's approval, then a timeout": {
			steps: "\n- {id: own, assign: {chooser: initiator}, routes: {approve: review, reject: end}}" + lapsing + publish,
			acts:  []string{"approve --as maya"}, cause: nobody,
		},
		"a referral, then a timeout": {
			steps: "\n- {id: first, assign: de1, routes: {approve: publish, refer: review}}" + lapsing + publish,
			acts:  []string{"complete --as de1 --route refer"}, cause: nobody,
		},
		"an approval, then a timeout": {
			steps: "\n- {id: first, assign: fr1, routes: {approve: review, reject: end}}" + lapsing + publish, acts: []string{"approve --as fr1"},
		},
		"a rejection, then a timeout": {
			steps: "\n- {id: first, assign: de1, routes: {approve: publish, reject: review}}" + lapsing + publish,
			acts:  []string{"reject --as de1 --reason no"}, cause: "de1 rejected",
		},
		"a rejection acknowledged": {
			steps: "\n- {id: first, assign: de1, routes: {approve: publish, reject: noted}}\n- {id: noted, assign: lead}" + publish,
			acts:  []string{"reject --as de1 --reason no", "complete --as lead"}, cause: "de1 rejected",
		},
		"a rejection by metadata": {
			steps: "\n- {id: read, assign: lead}" + publish,
			acts:  []string{"complete --as lead --set approvalStatus=Rejected --reason no"}, cause: "lead rejected",
		},
		"a quorum after a rejection": {
			steps: "\n- {id: board, assign: {to: [de1, lead, fr1], need: 2}, routes: {approve: publish, reject: board}}" + publish,
			acts:  []string{"reject --as de1 --reason no", "approve --as lead", "approve --as fr1"},
		},
		"a take-down's approval": {
			steps: "\n- {id: ask, assign: lead, routes: {approve: down, reject: end}}\n- {id: down, run: unpublish}" + publish,
			acts:  []string{"approve --as lead"}, cause: nobody,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			models := map[string]string{"m.yaml": "steps:" + c.steps}
			if c.child != "" {
				models["child.yaml"] = "steps:" + c.child
			}
			s := wfSite(t, "", models)
			s.Run("start", "m", wfCopy, "--as", "maya", "--set", "approvalStatus=approved")
			for _, act := range c.acts {
				if r := s.Run(append(strings.Fields(act), wfCopy)...); strings.Contains(r.Err, "skipped") {
					t.Fatalf("%s: %s", act, r.Err)
				}
			}
			s.Run("sync")
			in, live := wfNewest(s, "m"), s.Read("published/"+wfCopy) != ""
			if live != (c.cause == "") || !strings.Contains(in.Cause, c.cause) {
				t.Errorf("live is %v, and the instance is %s (%s); want the cause %q", live, in.State, in.Cause, c.cause)
			}
		})
	}
}

func TestAnApprovalCoversOneRevision(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	s.Write("workflows/models/regional-campaign-approval.yaml",
		"steps: [{id: review, assign: lead, routes: {approve: translate, reject: end}}, {id: translate, run: translate}, {id: publish, run: publish}]")
	s.Write(wfMaster, wfPage)
	s.Must("sync")
	if r := s.Run("approve", wfCopy, "--as", "lead", "--force"); !strings.Contains(r.Err, "no person approved") || s.Read("published/"+wfCopy) != "" {
		t.Errorf("the translation went live on its source's approval: %+v", r)
	}
}

func TestATranslatorsItemApprovesNothing(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, strings.Replace(sitetest.Settings, "type: pseudo", "type: manual", 1))
	s.Write("workflows/models/regional-campaign-approval.yaml", "steps: [{id: translate, run: translate}, {id: publish, run: publish}]")
	s.Write(wfMaster, wfPage)
	s.Must("sync")
	if r := s.Run("complete", wfCopy, "--as", "fr1"); !strings.Contains(r.Err, "no person approved") || s.Read("published/"+wfCopy) != "" {
		t.Errorf("the page went live unreviewed: %+v", r)
	}
}

func TestARejectionCancelsAnAppointment(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	s.Write(wfMaster, strings.Replace(wfPage, "author:", "publishAt: 2199-01-01\nauthor:", 1))
	s.Must("sync")
	s.Must("approve", wfCopy, "--as", "fr1")
	s.Must("start", "parallel-approval", wfCopy, "--set", "reviewers=lead")
	s.Must("reject", wfCopy, "--as", "lead", "--reason", "no")
	s.Must("abort", wfNewest(s, "parallel-approval").ID)
	review := sitetest.JSON[desk.Review](s, "show", wfCopy)
	if pages := s.Must("pages", "--status", "rejected"); review.Appointment != nil || !strings.Contains(pages, wfCopy) {
		t.Errorf("the appointment is %+v, and the rejected pages are\n%s", review.Appointment, pages)
	}
}
