package desk

import (
	"context"
	"regexp"
	"slices"
	"sync"
)

// Remedies are what an admin does about a problem.
type Remedies interface {
	// Problems lists what needs an admin now: first on the page, if one is named, and then on the site.
	Problems(ctx context.Context, page string) ([]Problem, error)
	// Remedy applies one that Problems still offers, and says what came of it. A dry run says what it would do.
	Remedy(context.Context, RemedyRequest) (RemedyResult, error)
}

// A Problem is a message with the remedies that the person may apply.
type Problem struct {
	Text     string   `json:"text"`
	Remedies []Remedy `json:"remedies"`
	Routine  bool     `json:"routine"` // nothing is wrong: the remedies are what can always be done
}

// A Remedy is one action, and what it acts on.
type Remedy struct {
	Kind RemedyKind `json:"kind"`
	Page string     `json:"page"` // empty for the site
	// Subject is the campaign to release, the cause of the failures to retry or abort, or why the appointments are suspended.
	Subject string `json:"subject"`
}

// A RemedyRequest asks for a remedy.
type RemedyRequest struct {
	Remedy
	About      string // the page that Problems was asked about
	To         string // for MoveAppointment, as in [Rescheduling]
	PastLimits bool   // as the dry run said
	DryRun     bool
}

// A RemedyResult says what a remedy did, or would do.
type RemedyResult struct {
	Text       string `json:"text"`
	PastLimits bool   `json:"pastLimits"`
	// Idle is set if a dry run finds nothing to do, so that Text is all there is to it.
	Idle bool `json:"idle"`
}

// A RemedyKind says what a remedy does.
type RemedyKind string

// The kinds of remedy.
const (
	LetBurstIn        RemedyKind = "let-in"
	SyncNow           RemedyKind = "sync"
	PullCommits       RemedyKind = "pull"
	AdoptPages        RemedyKind = "adopt"
	AdoptToReview     RemedyKind = "adopt-review"
	AdoptByForce      RemedyKind = "adopt-force"
	MakeMissing       RemedyKind = "rollout"
	UpdateStale       RemedyKind = "rollout-stale"
	ResetCopy         RemedyKind = "reset"
	RestoreFile       RemedyKind = "restore"
	ExplainLaunchers  RemedyKind = "why"
	StartReview       RemedyKind = "start" // the person chooses the model, so it goes by [Workflows.Start]
	RetryWorkflow     RemedyKind = "retry"
	ResumeWorkflow    RemedyKind = "resume"
	AbortWorkflow     RemedyKind = "abort"
	ResumeRunner      RemedyKind = "resume-runner"
	KeepAppointment   RemedyKind = "keep-appointment"
	MoveAppointment   RemedyKind = "move-appointment"
	CancelAppointment RemedyKind = "cancel-appointment"
	EndHold           RemedyKind = "release"
	PublishPage       RemedyKind = "publish"
	PublishOther      RemedyKind = "publish-other" // the page that another waits for, as are the next two
	UnpublishOther    RemedyKind = "unpublish-other"
	RollBackOther     RemedyKind = "rollback-other"
	RollBackPage      RemedyKind = "rollback"
	UnpublishPage     RemedyKind = "unpublish"
	VerifyAndRepair   RemedyKind = "repair"
)

// A RemedyInfo describes a kind of remedy.
type RemedyInfo struct {
	Kind      RemedyKind
	Label     string
	AdminOnly bool           // also at the site's machine
	named     *regexp.Regexp // the words by which a message asks for it
}

var remedies = sync.OnceValue(func() []RemedyInfo {
	return []RemedyInfo{
		{LetBurstIn, "Let the held changes in", true, regexp.MustCompile(`"signoff sync --force"`)},
		{SyncNow, "Sync, and try again now", false, regexp.MustCompile(`"signoff sync"|signoff keeps trying`)},
		{PullCommits, "Pull the remote branch", false, regexp.MustCompile(`"signoff sync --pull"`)},
		{AdoptPages, "Adopt the pages as live", false, regexp.MustCompile(`"signoff adopt"`)},
		{AdoptToReview, "Send the pages to review", false, regexp.MustCompile(`"signoff adopt --review"`)},
		{AdoptByForce, "Vouch for the pages as they are", true, regexp.MustCompile(`"signoff adopt --force"`)},
		{MakeMissing, "Make the missing copy", false, regexp.MustCompile(`"signoff rollout( --force)?"`)},
		{UpdateStale, "Bring the copy up to date", false, regexp.MustCompile(`"signoff rollout --stale( --force)?"`)},
		{ResetCopy, "Make the copy anew", false, regexp.MustCompile(`"signoff reset"`)},
		{RestoreFile, "Restore the deleted file", true, regexp.MustCompile(`"signoff restore"`)},
		{ExplainLaunchers, "See what saving it starts", false, regexp.MustCompile(`"signoff why"`)},
		{StartReview, "Start a review", false, regexp.MustCompile(`"signoff start"`)},
		{RetryWorkflow, "Retry the step that failed", true, regexp.MustCompile(`"signoff retry\b`)},
		{ResumeWorkflow, "Resume the workflow", true, regexp.MustCompile(`an admin can resume it|An admin has paused`)},
		{AbortWorkflow, "Abort the workflow", true, regexp.MustCompile(`"signoff abort\b`)},
		{ResumeRunner, "Resume jobs and commands", true, regexp.MustCompile(`"signoff runner resume"`)},
		{KeepAppointment, "Let it go live as approved", true, regexp.MustCompile(`"signoff scheduled move --to now"`)},
		{MoveAppointment, "Give it a time", true, regexp.MustCompile(`"signoff scheduled move( --to now)?"|shows how to move that`)},
		{CancelAppointment, "Cancel the appointment", true, regexp.MustCompile(`"signoff scheduled cancel"`)},
		{EndHold, "End the campaign's hold", true, regexp.MustCompile(`"signoff release\b`)},
		{PublishPage, "Publish", true, regexp.MustCompile(`"signoff publish"`)},
		{PublishOther, "Publish", true, regexp.MustCompile(`\bpublish that page`)},
		{UnpublishOther, "Take down", true, regexp.MustCompile(`unpublish(es)? that page|too, or unpublish it`)},
		{RollBackOther, "Roll back", true, regexp.MustCompile(`roll that page back`)},
		{RollBackPage, "Roll back", true, regexp.MustCompile(`"signoff rollback"|admin's rollback`)},
		{UnpublishPage, "Take down", true, regexp.MustCompile(`"signoff unpublish"`)},
		{VerifyAndRepair, "Verify the live site, and repair it", false, regexp.MustCompile(`"signoff verify( --repair)?"`)},
	}
})

// Info describes the kind. It is the zero value for one that there is not.
func (k RemedyKind) Info() RemedyInfo {
	if i := slices.IndexFunc(remedies(), func(r RemedyInfo) bool { return r.Kind == k }); i >= 0 {
		return remedies()[i]
	}
	return RemedyInfo{}
}

// RemediesNamed returns the kinds that a message asks for. Messages are stored and mailed
// as text, so their words are the link; what a remedy acts on comes from the site's state.
func RemediesNamed(message string) (kinds []RemedyKind) {
	for _, r := range remedies() {
		if r.named.MatchString(message) {
			kinds = append(kinds, r.Kind)
		}
	}
	return kinds
}
