package translate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/discussion"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// reworkLane has a task for each rejection that goes back to a translator. It is a
// task because the instance that was rejected is still being moved when its verdict is heard.
const reworkLane = "rework"

// A rework is the payload of such a task.
type rework struct {
	Instance engine.InstanceID `json:"instance"` // that rejected the page
	By       string            `json:"by"`
	Reason   string            `json:"reason"`
	Wrong    []merge.Pair      `json:"wrong"`
}

// handBacks has the pages whose next translate step gives them to people, although nothing in them is missing.
const handBacks store.Bucket = "translate.handBacks"

// A recipient is who can be sent a region's page back: people, or else its translator. It has no name if nobody can.
type recipient struct {
	name     string
	isPeople bool
}

func recipientFor(settings *site.Settings, regionName string) recipient {
	region, _ := settings.Region(regionName)
	switch t := settings.Translators[region.Translator]; {
	case t.Type == site.XLIFF || t.Type == site.OpenAI:
		return recipient{name: t.Name}
	case t.Type == site.Manual || len(region.Translators) > 0:
		return recipient{strings.Join(humanTranslators(settings, regionName), ", "), true}
	}
	return recipient{}
}

// humanTranslators returns the people who get a region's pages to translate.
func humanTranslators(settings *site.Settings, regionName string) []string {
	if region, _ := settings.Region(regionName); len(region.Translators) > 0 {
		return region.Translators
	}
	return settings.Approvers(regionName, "")
}

func isAboutWording(tx *store.Tx, c ledger.Card) bool {
	return c.Item.Kind == desk.ReviewItem && !c.Item.TakeDown && ledger.GetRevision(tx, c.Revision).Master != 0
}

// Recipient returns whom a rejection of an item can go to in place of its author, or "".
func (s *Service) Recipient(tx *store.Tx, c ledger.Card) string {
	if !isAboutWording(tx, c) {
		return ""
	}
	return recipientFor(s.Setup.Settings(), c.Item.Region).name
}

// CheckRework says why a rejection that is about to be signed cannot go back to the page's translator.
func (s *Service) CheckRework(tx *store.Tx, c ledger.Card, signature ledger.Signature) error {
	const remedy = "edit the page, or reject it to its author"
	settings := s.Setup.Settings()
	region, _ := settings.Region(c.Item.Region)
	to := recipientFor(settings, region.Name)
	switch {
	case !isAboutWording(tx, c):
		return errors.New("this item is not about a translation, so it has no translator; reject it to its author")
	case to.isPeople:
		return nil
	case region.Translator == "":
		return fmt.Errorf(`%s has no translator; %s, or name people in the region's "translators"`, region.Name, remedy)
	case to.name == "":
		return fmt.Errorf(`the translator %s (%s) cannot take reasons; %s, after which "signoff reset" has it translated anew`,
			region.Translator, settings.Translators[region.Translator].Type, remedy)
	}
	d, err := s.findDispute(tx, c, append([]ledger.Remark{signature.Reason}, signature.Remarks...)...)
	switch {
	case err != nil || len(d.wrong) > 0:
		return err
	case d.line > 0:
		return fmt.Errorf("line %d is not %s's wording, and a translator never replaces a person's; %s", d.line, to.name, remedy)
	}
	return fmt.Errorf("the page has no new wording by %s; point at the line that is wrong, %s", to.name, remedy)
}

// A dispute is the wording that a rejection is about.
type dispute struct {
	page   ledger.Page
	copy   merge.Copy
	points []discussion.Point
	wrong  []merge.Supplied
	// pointed has the segments that a comment is about, and line is one that the rejection itself points at.
	pointed map[int]bool
	line    int
}

// findDispute takes the segments that comments point at or, if there are none, all wording that the page has not had approved.
func (s *Service) findDispute(tx *store.Tx, c ledger.Card, unsent ...ledger.Remark) (d dispute, err error) {
	rev := ledger.GetRevision(tx, c.Revision)
	d.page, _ = ledger.GetPage(tx, c.Page)
	if d.copy, err = s.Copies.Load(tx, rev); err != nil {
		return d, err
	}
	d.points, d.pointed = s.discussion(tx, d.page).Points(rev, unsent...), map[int]bool{}
	for _, point := range d.points {
		d.pointed[point.Segment] = true
		if point.WithRejection {
			d.line = max(d.line, point.Line)
		}
	}
	supplied, approved := merge.SuppliedWording(d.copy), s.approvedWording(tx, c.Page)
	hasNew := map[int]bool{}
	for _, piece := range supplied {
		hasNew[piece.Segment] = hasNew[piece.Segment] || !approved[piece.Pair]
	}
	d.wrong = lists.Filter(supplied, func(piece merge.Supplied) bool {
		return d.pointed[piece.Segment] && (!approved[piece.Pair] || !hasNew[piece.Segment])
	})
	if len(d.wrong) == 0 && d.line == 0 {
		d.wrong = lists.Filter(supplied, func(piece merge.Supplied) bool { return !approved[piece.Pair] })
	}
	return d, nil
}

// reasons returns what a translator is told of one segment: what was said of it, and then of its page.
func (d dispute) reasons(segment int) (texts []string) {
	const most, longest = 10, 2000
	for _, about := range []int{segment, merge.WholePage} {
		for _, point := range slices.Backward(d.points) {
			if point.Segment == about && (about == segment || point.Line == 0) && len(texts) < most {
				texts = append(texts, ansi.Truncate(point.Text, longest, "…"))
			}
		}
	}
	if len(texts) == 0 {
		return []string{"No reason was given."}
	}
	return lists.Distinct(texts)
}

func (s *Service) discussion(tx *store.Tx, p ledger.Page) discussion.Discussion {
	return discussion.Discussion{Tx: tx, Page: p, Settings: s.Setup.Settings(), Copies: s.Copies, Notifier: s.Notifier}
}

// HandleRejection bars the wording that a decision has rejected, and sends it back to the translator if that was asked for.
// It must hear of the decision after its verdict and its comments are recorded.
func (s *Service) HandleRejection(tx *store.Tx, ev engine.Event) error {
	if ev.Kind != engine.ItemDecided {
		return nil
	}
	c, _ := ledger.GetCard(tx, ev.Item.ID)
	if c.Signature.Agrees || !isAboutWording(tx, c) {
		return nil
	}
	v, stands := ledger.GetRevision(tx, c.Revision).Rejection()
	if !stands || v.Actor != ev.Decision.Actor || !v.Time.Equal(tx.Now()) {
		return nil
	}
	if d, err := s.findDispute(tx, c); err == nil { // a page that can no longer be read must still be rejected
		s.forgetDisputed(tx, d, v.ToTranslator)
		if v.ToTranslator {
			wrong := lists.Map(d.wrong, func(piece merge.Supplied) merge.Pair { return piece.Pair })
			payload, _ := json.Marshal(rework{v.Instance, v.Actor, v.Comment, wrong}) // it has only numbers and text
			s.Queue.Add(tx, queue.Task{Lane: reworkLane, Topic: c.Page.Key(), Payload: string(payload)})
		}
	}
	return nil
}

func (s *Service) forgetDisputed(tx *store.Tx, d dispute, toTranslator bool) {
	p, hasWrong := s.pairOf(d.page.Region, d.copy), map[int]bool{}
	for _, piece := range d.wrong {
		r := rejection{Wording: piece.Target, Page: d.page.ID, Pointed: d.pointed[piece.Segment]}
		if toTranslator {
			r.Reasons = d.reasons(piece.Segment)
		}
		s.bar(tx, p, piece.Source, r)
		if from := d.copy.Lineage.Segments[piece.Segment].From; !d.copy.Master.IsMessage(from) {
			if paragraph := d.copy.Master.Segments[from].Text.XML(); paragraph != piece.Source {
				s.barWithin(tx, p, paragraph, r)
			}
		}
		hasWrong[piece.Segment] = true
	}
	// An author's page is turned down as a whole, so a reset must not bring back what the reviewer did not trouble to point at.
	for source, place := range merge.Places(d.copy) {
		if hasWrong[place.Segment] || !toTranslator {
			p.dropAnswer(tx, source, d.page.ID)
		}
	}
}

// barWithin bars the memory's wording of a paragraph, if that has a rejected sentence.
func (s *Service) barWithin(tx *store.Tx, p pair, paragraph string, r rejection) {
	if known, ok := s.remember(tx, p, paragraph); ok && strings.Contains(bareWords(known.XML), bareWords(r.Wording)) {
		r.Wording = known.XML
		s.bar(tx, p, paragraph, r)
	}
}

func (s *Service) defineReworkLane() {
	s.Queue.Define(queue.Lane{Name: reworkLane, Batch: 200, Retry: s.Setup.Forever, Handle: func(_ context.Context, batch []queue.Task) (queue.Record, error) {
		return func(tx *store.Tx) error {
			for _, t := range batch {
				var r rework
				if err := json.Unmarshal([]byte(t.Payload), &r); err != nil {
					return err
				}
				if err := s.sendBack(tx, ledger.PageOf(t.Topic), r); err != nil {
					return err
				}
			}
			return nil
		}, nil
	}})
}

// sendBack has what is left of the rejected wording translated again. The page may have changed since.
func (s *Service) sendBack(tx *store.Tx, id ledger.PageID, r rework) error {
	page, _ := ledger.GetPage(tx, id)
	to := recipientFor(s.Setup.Settings(), page.Region)
	again := launch.Repetition{Cause: fmt.Sprintf("%s sent it back to %s: %s", r.By, to.name, r.Reason), Ended: []engine.InstanceID{r.Instance}}
	return s.revise(tx, id, ledger.Revision{Cause: ledger.Reworked, Actor: r.By}, again, func(j job) (merge.Copy, bool) {
		if to.isPeople {
			handBacks.Put(tx, store.ID(id), nil)
			return j.copy, true
		}
		return merge.Reopen(j.copy, func(piece merge.Supplied) bool { return slices.Contains(r.Wrong, piece.Pair) })
	})
}

// isUndecided reports whether a translator may still change a copy: it is wanted, and its newest revision is not approved.
func isUndecided(tx *store.Tx, p ledger.Page) bool {
	head, live := ledger.GetRevision(tx, p.Head), ledger.GetLive(tx, p.ID)
	isWanted := head.Master != 0 && !p.Gone && p.Family != "" && p.Retired == ""
	return isWanted && live.Approved != head.CountsAs() && !live.Released(head.CountsAs())
}

// revise gives an undecided copy the revision that change makes, if it makes one, and starts its reviews anew.
// Decisions that can still be undone take effect first, so change may be called twice.
func (s *Service) revise(tx *store.Tx, id ledger.PageID, rev ledger.Revision, again launch.Repetition, change func(job) (merge.Copy, bool)) error {
	var j job
	j.page, _ = ledger.GetPage(tx, id)
	if !isUndecided(tx, j.page) {
		return nil
	}
	j.head = ledger.GetRevision(tx, j.page.Head)
	var err error
	if j.copy, err = s.Copies.Load(tx, j.head); err != nil {
		return err
	}
	next, changed := change(j)
	if !changed {
		return nil
	}
	if confirmed, err := s.Launcher.ConfirmHeld(tx, id); err != nil {
		return err
	} else if confirmed {
		return s.revise(tx, id, rev, again, change)
	}
	if err := s.Launcher.Interrupt(tx, id, again.Cause); err != nil {
		return err
	}
	if v, stands := ledger.StandingRejection(tx, j.head); stands && !slices.Contains(again.Ended, v.Instance) {
		again.Ended = append(again.Ended, v.Instance)
	}
	s.Copies.AddSuccessor(tx, j.page, j.head, next, rev, again.Cause)
	j.page, _ = ledger.GetPage(tx, id)
	again.MustReview = true
	return s.Launcher.Repeat(tx, j.page, again)
}
