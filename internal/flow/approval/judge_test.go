package approval

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/ledger"
)

const regional, legal, parallel = "regional", "legal", "parallel"

func approves(instance engine.InstanceID, actor string) ledger.Verdict {
	return ledger.Verdict{Instance: instance, Step: actor, Actor: actor, ForRegion: strings.HasPrefix(actor, "fr")}
}

func rejects(instance engine.InstanceID, actor string) ledger.Verdict {
	v := approves(instance, actor)
	v.Rejected = true
	return v
}

func arrived(r Review) Review {
	r.Arrived = true
	return r
}

func TestJudge(t *testing.T) {
	var (
		own       = Review{Instance: 1, Model: regional}
		byHand    = Review{Instance: 2, Model: parallel, Starter: "writer"}
		byFr1     = Review{Instance: 2, Model: parallel, Starter: "fr1"}
		lawyers   = Review{Instance: 3, Model: legal}
		agreement = Review{Instance: 4, Model: "agreement", Agreement: true}
		required  = []string{regional}
	)
	type verdicts = []ledger.Verdict
	for name, tc := range map[string]struct {
		c        Case
		verdicts verdicts
		asking   Review
		want     Outcome
		by       []string
		refusal  string
	}{
		"the required review alone": {c: Case{Required: required}, verdicts: verdicts{approves(1, "fr1")}, asking: own, want: Publish, by: []string{"fr1"}},
		"a timeout":                 {c: Case{Required: required}, asking: own, refusal: "no person approved"},
		"another instance's approval": {
			c: Case{Required: required}, verdicts: verdicts{approves(9, "fr1")}, asking: own, refusal: "no person approved",
		},
		"an added review first": {c: Case{Required: required, Reviews: []Review{own}}, verdicts: verdicts{approves(2, "writer")}, asking: byHand, want: Wait},
		"the required review first": {
			c: Case{Required: required, Reviews: []Review{byHand}}, verdicts: verdicts{approves(1, "fr1")}, asking: own, want: Wait,
		},
		"both": {
			c: Case{Required: required, Reviews: []Review{arrived(byHand)}}, verdicts: verdicts{approves(2, "writer"), approves(1, "fr1")},
			asking: own, want: Publish, by: []string{"writer", "fr1"},
		},
		"the region's approver, but not in its review": {
			c: Case{Required: required, Reviews: []Review{own}}, verdicts: verdicts{approves(1, "fr1"), approves(2, "fr1")}, asking: byHand, want: Wait,
		},
		"an added review, and the required one has ended": {
			c: Case{Required: required}, verdicts: verdicts{approves(1, "fr1"), approves(2, "lead")}, asking: byHand, want: StartRequired,
		},
		"an added review of what is live": {c: Case{Required: required, Released: true}, verdicts: verdicts{approves(2, "lead")}, asking: byHand, want: Pass},
		"one of two required reviews": {
			c: Case{Required: []string{regional, legal}, Reviews: []Review{lawyers}}, verdicts: verdicts{approves(1, "fr1")}, asking: own, want: Wait,
		},
		"the required review, given values": {
			c: Case{Required: required}, verdicts: verdicts{approves(1, "writer")},
			asking: Review{Instance: 1, Model: regional, Starter: "writer", Steered: true}, refusal: "values of their own",
		},
		"the required review, restarted by its approver": {
			c: Case{Required: required}, verdicts: verdicts{approves(1, "fr1")}, asking: Review{Instance: 1, Model: regional, Starter: "fr1"}, want: Publish, by: []string{"fr1"},
		},
		"the required review, restarted and approved by a stranger": {
			c: Case{Required: required}, verdicts: verdicts{approves(1, "de1")}, asking: Review{Instance: 1, Model: regional, Starter: "de1"}, want: AskAnother,
		},
		"another review's rejection": {
			c: Case{Required: required, Reviews: []Review{byHand}}, verdicts: verdicts{rejects(2, "lead"), approves(1, "fr1")}, asking: own, want: Wait,
		},
		"the rejection of a required review that has ended": {
			c: Case{Required: required}, verdicts: verdicts{rejects(1, "fr1"), approves(2, "lead")}, asking: byHand, want: StartRequired,
		},
		"the rejection of an added review that has ended": {
			c: Case{Required: required}, verdicts: verdicts{rejects(2, "lead"), approves(1, "fr1")}, asking: own, refusal: "lead rejected",
		},
		"its own rejection":             {c: Case{Required: required}, verdicts: verdicts{rejects(1, "fr1"), approves(1, "lead")}, asking: own, refusal: "fr1 rejected"},
		"another region's language":     {c: Case{Required: required, Elsewhere: true}, verdicts: verdicts{approves(1, "de1")}, asking: own, want: AskRegion},
		"while its own region is asked": {c: Case{Required: required, Elsewhere: true, Reviews: []Review{agreement}}, verdicts: verdicts{approves(1, "de1")}, asking: own, want: Wait},
		"and its own region agrees": {
			c: Case{Required: required, Elsewhere: true, Reviews: []Review{arrived(own)}}, verdicts: verdicts{approves(1, "de1"), approves(4, "fr1")},
			asking: agreement, want: Publish, by: []string{"de1", "fr1"},
		},
		"no launcher, and the region":        {verdicts: verdicts{approves(2, "fr1")}, asking: byHand, want: Publish, by: []string{"fr1"}},
		"no launcher, and strangers":         {verdicts: verdicts{approves(2, "de1"), approves(2, "writer")}, asking: byHand, want: AskRegion},
		"no launcher, and its starter alone": {verdicts: verdicts{approves(2, "fr1")}, asking: byFr1, want: AskAnother},
		"no launcher, and the region's approval was of an earlier round": {
			verdicts: verdicts{approves(2, "fr1"), rejects(2, "de1"), approves(2, "de1")}, asking: byHand, want: AskRegion,
		},
		"a master, unreviewed":           {c: Case{Master: true}, asking: byHand, want: Publish, by: []string{"writer"}},
		"a master, with another review":  {c: Case{Master: true, Reviews: []Review{lawyers}}, verdicts: verdicts{approves(2, "de1")}, asking: byHand, want: Publish, by: []string{"de1"}},
		"a master, by its starter alone": {c: Case{Master: true}, verdicts: verdicts{approves(2, "writer")}, asking: byHand, want: AskAnother},
		"a master, by an admin alone":    {c: Case{Master: true}, verdicts: verdicts{approves(2, "ops")}, asking: Review{Instance: 2, Model: parallel}, want: Publish, by: []string{"ops"}},
	} {
		t.Run(name, func(t *testing.T) {
			tc.c.Revision = ledger.Revision{ID: 7, Verdicts: tc.verdicts}
			got, err := Judge(tc.c, arrived(tc.asking), "writer")
			if (err != nil) != (tc.refusal != "") || err != nil && !strings.Contains(err.Error(), tc.refusal) {
				t.Fatalf("the error is %v; want %q", err, tc.refusal)
			}
			if got.Outcome != tc.want || !slices.Equal(got.Ground.By(), tc.by) {
				t.Errorf("the outcome is %d, by %v; want %d, by %v", got.Outcome, got.Ground.By(), tc.want, tc.by)
			}
		})
	}
}

func TestOnlyItsSetReleasesAMember(t *testing.T) {
	own, set := Review{Instance: 1, Model: regional, Arrived: true}, Review{Instance: 2, OfSet: true, Arrived: true}
	c := Case{Required: []string{regional}, Revision: ledger.Revision{ID: 1, Verdicts: []ledger.Verdict{approves(1, "fr1"), approves(2, "legal")}}}
	for _, tc := range []struct {
		asking Review
		others []Review
		want   Outcome
	}{{own, []Review{set}, Wait}, {set, []Review{own}, Publish}, {set, nil, StartRequired}} {
		c.Reviews = tc.others
		if got, err := Judge(c, tc.asking, "writer"); err != nil || got.Outcome != tc.want {
			t.Errorf("%+v beside %+v: %+v, %v", tc.asking, tc.others, got, err)
		}
	}
}

func TestWhenASetStandsInForAMembersReview(t *testing.T) {
	own, stranger := []ledger.Verdict{{ForRegion: true}}, []ledger.Verdict{{ByStranger: true}, {}}
	for name, r := range map[string]SetReview{
		"its model has rules":       {Verdicts: own},
		"it is in another language": {Uniform: true, Elsewhere: true, Verdicts: own},
		"nobody decided":            {Uniform: true},
		"another region decided":    {Uniform: true, Verdicts: stranger},
	} {
		if r.StandsIn() {
			t.Errorf("it stands in, although %s", name)
		}
	}
	if !(SetReview{Uniform: true, Verdicts: own}).StandsIn() {
		t.Error("the region's own approval does not count")
	}
}
