package remote

import (
	"context"

	"github.com/signoff/signoff/internal/desk"
)

// A proxy is a desk in another process. Each method sends its own name, by which the server finds it.
type proxy struct {
	*Client
	caller desk.Caller
}

func (p proxy) Inbox(ctx context.Context, in desk.InboxQuery) (desk.Inbox, error) {
	return call[desk.Inbox](ctx, p, "Inbox", in)
}

func (p proxy) Review(ctx context.Context, in desk.Ref) (desk.Review, error) {
	return call[desk.Review](ctx, p, "Review", in)
}

func (p proxy) MarkShown(ctx context.Context, in desk.Showing) (struct{}, error) {
	return call[struct{}](ctx, p, "MarkShown", in)
}

func (p proxy) Picture(ctx context.Context, in string) ([]byte, error) {
	return call[[]byte](ctx, p, "Picture", in)
}

func (p proxy) Decide(ctx context.Context, in desk.Decision) ([]desk.Outcome, error) {
	return call[[]desk.Outcome](ctx, p, "Decide", in)
}

func (p proxy) Group(ctx context.Context, in desk.Ref) (desk.Group, error) {
	return call[desk.Group](ctx, p, "Group", in)
}

func (p proxy) Snooze(ctx context.Context, in desk.Snoozing) ([]desk.Outcome, error) {
	return call[[]desk.Outcome](ctx, p, "Snooze", in)
}

func (p proxy) Withdraw(ctx context.Context, in desk.Withdrawal) (desk.Outcome, error) {
	return call[desk.Outcome](ctx, p, "Withdraw", in)
}

func (p proxy) Attend(ctx context.Context, in desk.Attendance) ([]desk.Presence, error) {
	return call[[]desk.Presence](ctx, p, "Attend", in)
}

func (p proxy) Undo(ctx context.Context, in []desk.ItemID) ([]desk.Outcome, error) {
	return call[[]desk.Outcome](ctx, p, "Undo", in)
}

func (p proxy) Confirm(ctx context.Context, in []desk.ItemID) ([]desk.Outcome, error) {
	return call[[]desk.Outcome](ctx, p, "Confirm", in)
}

func (p proxy) Edit(ctx context.Context, in desk.Edit) (desk.Item, error) {
	return call[desk.Item](ctx, p, "Edit", in)
}

func (p proxy) Comment(ctx context.Context, in desk.Posting) ([]desk.Comment, error) {
	return call[[]desk.Comment](ctx, p, "Comment", in)
}

func (p proxy) Comments(ctx context.Context, in desk.Ref) ([]desk.Comment, error) {
	return call[[]desk.Comment](ctx, p, "Comments", in)
}

func (p proxy) Returns(ctx context.Context) ([]desk.Return, error) {
	return call[[]desk.Return](ctx, p, "Returns", struct{}{})
}

func (p proxy) Revise(ctx context.Context, in desk.Revising) (desk.Page, error) {
	return call[desk.Page](ctx, p, "Revise", in)
}

func (p proxy) Resubmit(ctx context.Context, in desk.Posting) (desk.Page, error) {
	return call[desk.Page](ctx, p, "Resubmit", in)
}

func (p proxy) Overview(ctx context.Context, in desk.Version) (desk.Overview, error) {
	return call[desk.Overview](ctx, p, "Overview", in)
}

func (p proxy) Notices(ctx context.Context, in desk.NoticeQuery) ([]desk.Notice, error) {
	return call[[]desk.Notice](ctx, p, "Notices", in)
}

func (p proxy) MarkRead(ctx context.Context, in []desk.NoticeID) (int, error) {
	return call[int](ctx, p, "MarkRead", in)
}

func (p proxy) Campaigns(ctx context.Context, in desk.CampaignQuery) ([]desk.Campaign, error) {
	return call[[]desk.Campaign](ctx, p, "Campaigns", in)
}

func (p proxy) Board(ctx context.Context, in desk.BoardQuery) (desk.Board, error) {
	return call[desk.Board](ctx, p, "Board", in)
}

func (p proxy) Nudge(ctx context.Context, in desk.Nudge) ([]desk.Nudged, error) {
	return call[[]desk.Nudged](ctx, p, "Nudge", in)
}

func (p proxy) Reassign(ctx context.Context, in desk.Reassignment) ([]desk.Reassigned, error) {
	return call[[]desk.Reassigned](ctx, p, "Reassign", in)
}

func (p proxy) Problems(ctx context.Context, in string) ([]desk.Problem, error) {
	return call[[]desk.Problem](ctx, p, "Problems", in)
}

func (p proxy) Remedy(ctx context.Context, in desk.RemedyRequest) (desk.RemedyResult, error) {
	return call[desk.RemedyResult](ctx, p, "Remedy", in)
}

func (p proxy) Pages(ctx context.Context, in desk.PageQuery) ([]desk.Page, error) {
	return call[[]desk.Page](ctx, p, "Pages", in)
}

func (p proxy) Activity(ctx context.Context, in desk.ActivityQuery) (desk.Activity, error) {
	return call[desk.Activity](ctx, p, "Activity", in)
}

func (p proxy) History(ctx context.Context, in desk.HistoryQuery) ([]desk.Entry, error) {
	return call[[]desk.Entry](ctx, p, "History", in)
}

func (p proxy) Instances(ctx context.Context, in desk.InstanceQuery) ([]desk.Instance, error) {
	return call[[]desk.Instance](ctx, p, "Instances", in)
}

func (p proxy) Sync(ctx context.Context, in desk.SyncRequest) (desk.SyncReport, error) {
	return call[desk.SyncReport](ctx, p, "Sync", in)
}

func (p proxy) Adopt(ctx context.Context, in desk.AdoptRequest) (desk.Adoption, error) {
	return call[desk.Adoption](ctx, p, "Adopt", in)
}

func (p proxy) Rollout(ctx context.Context, in desk.RolloutRequest) (desk.SyncReport, error) {
	return call[desk.SyncReport](ctx, p, "Rollout", in)
}

func (p proxy) ChangeCopies(ctx context.Context, in desk.CopyChange) ([]desk.Page, error) {
	return call[[]desk.Page](ctx, p, "ChangeCopies", in)
}

func (p proxy) Why(ctx context.Context, in string) (desk.Why, error) {
	return call[desk.Why](ctx, p, "Why", in)
}

func (p proxy) Start(ctx context.Context, in desk.StartRequest) (desk.Instance, error) {
	return call[desk.Instance](ctx, p, "Start", in)
}

func (p proxy) Control(ctx context.Context, in desk.ControlRequest) (desk.Instance, error) {
	return call[desk.Instance](ctx, p, "Control", in)
}

func (p proxy) Models(ctx context.Context) ([]desk.Model, error) {
	return call[[]desk.Model](ctx, p, "Models", struct{}{})
}

func (p proxy) Trace(ctx context.Context, in string) (desk.Trace, error) {
	return call[desk.Trace](ctx, p, "Trace", in)
}

func (p proxy) HandOver(ctx context.Context, in desk.Handover) (desk.Outcome, error) {
	return call[desk.Outcome](ctx, p, "HandOver", in)
}

func (p proxy) SetAbsence(ctx context.Context, in desk.Absence) ([]desk.Absence, error) {
	return call[[]desk.Absence](ctx, p, "SetAbsence", in)
}

func (p proxy) Content(ctx context.Context, in desk.ContentQuery) (desk.Content, error) {
	return call[desk.Content](ctx, p, "Content", in)
}

func (p proxy) LiveAt(ctx context.Context, in desk.ProofQuery) ([]desk.Proof, error) {
	return call[[]desk.Proof](ctx, p, "LiveAt", in)
}

func (p proxy) Scheduled(ctx context.Context) ([]desk.Appointment, error) {
	return call[[]desk.Appointment](ctx, p, "Scheduled", struct{}{})
}

func (p proxy) Reschedule(ctx context.Context, in desk.Rescheduling) ([]desk.Page, error) {
	return call[[]desk.Page](ctx, p, "Reschedule", in)
}

func (p proxy) ReleaseCampaign(ctx context.Context, in string) (desk.Campaign, error) {
	return call[desk.Campaign](ctx, p, "ReleaseCampaign", in)
}

func (p proxy) Rollback(ctx context.Context, in string) (desk.Page, error) {
	return call[desk.Page](ctx, p, "Rollback", in)
}

func (p proxy) Verify(ctx context.Context, in desk.VerifyRequest) (desk.Verification, error) {
	return call[desk.Verification](ctx, p, "Verify", in)
}

func (p proxy) PlanExport(ctx context.Context, in desk.ExportRequest) (desk.ExportPlan, error) {
	return call[desk.ExportPlan](ctx, p, "PlanExport", in)
}

func (p proxy) StoredBytes(ctx context.Context, in []string) ([]desk.Content, error) {
	return call[[]desk.Content](ctx, p, "StoredBytes", in)
}

func (p proxy) Jobs(ctx context.Context, in desk.JobQuery) ([]desk.Job, error) {
	return call[[]desk.Job](ctx, p, "Jobs", in)
}

func (p proxy) JobReport(ctx context.Context, in desk.RowQuery) (desk.JobReport, error) {
	return call[desk.JobReport](ctx, p, "JobReport", in)
}

func (p proxy) ControlJob(ctx context.Context, in desk.JobControl) (desk.Job, error) {
	return call[desk.Job](ctx, p, "ControlJob", in)
}

func (p proxy) AwaitJob(ctx context.Context, in desk.JobID) (desk.Job, error) {
	return call[desk.Job](ctx, p, "AwaitJob", in)
}

func (p proxy) ControlRunner(ctx context.Context, in desk.Control) (desk.Runner, error) {
	return call[desk.Runner](ctx, p, "ControlRunner", in)
}

func (p proxy) Status(ctx context.Context) (desk.SiteStatus, error) {
	return call[desk.SiteStatus](ctx, p, "Status", struct{}{})
}

func (p proxy) Schedules(ctx context.Context) ([]desk.Schedule, error) {
	return call[[]desk.Schedule](ctx, p, "Schedules", struct{}{})
}

func (p proxy) StartJob(ctx context.Context, in desk.JobRequest) (desk.JobReport, error) {
	return call[desk.JobReport](ctx, p, "StartJob", in)
}

func (p proxy) Backup(ctx context.Context) (desk.Backup, error) {
	return call[desk.Backup](ctx, p, "Backup", struct{}{})
}

func (p proxy) Purge(ctx context.Context, in desk.PurgeRequest) (desk.Purge, error) {
	return call[desk.Purge](ctx, p, "Purge", in)
}

func (p proxy) Find(ctx context.Context, in desk.FindQuery) ([]desk.Found, error) {
	return call[[]desk.Found](ctx, p, "Find", in)
}

func (p proxy) Replace(ctx context.Context, in desk.Replacement) ([]desk.Reworded, error) {
	return call[[]desk.Reworded](ctx, p, "Replace", in)
}

func (p proxy) Hints(ctx context.Context, in desk.HintQuery) (desk.Hints, error) {
	return call[desk.Hints](ctx, p, "Hints", in)
}
