package ledger

import (
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

const (
	// Both are by person and id.
	notices store.Table[desk.Notice] = "ledger.notices"
	unread  store.Bucket             = "ledger.unread"

	reasons store.Table[[]string] = "ledger.reasons"
)

// AddNotice gives a person a notice, and returns its id.
func AddNotice(tx *store.Tx, person string, n desk.Notice) uint64 {
	id := notices.NextID(tx)
	n.ID, n.Time = desk.NoticeID(strconv.FormatUint(id, 10)), tx.Now()
	notices.Put(tx, store.Name(person).ID(id), n)
	unread.Put(tx, store.Name(person).ID(id), nil)
	return id
}

// A groupNotice is the last notice that a person got about a group.
type groupNotice struct {
	ID    uint64 `json:"id"`
	Text  string `json:"text"` // as it was for the first page
	Pages int    `json:"pages"`
}

const groupNotices store.Table[groupNotice] = "ledger.groupNotices" // by person and topic

// AddGroupNotice is [AddNotice], except that it only counts the page in an unread notice with the same kind and topic.
func AddGroupNotice(tx *store.Tx, person, topic string, n desk.Notice) uint64 {
	return addOrCount(tx, person, topic, n, time.Time{}, " with the same change")
}

// burstTime is how long a notice goes on counting the pages of its burst.
const burstTime = 5 * time.Minute

// AddBurstNotice is [AddGroupNotice] for pages that have only in common that the same befell them at about the same time.
func AddBurstNotice(tx *store.Tx, person, topic string, n desk.Notice) {
	addOrCount(tx, person, topic, n, tx.Now().Add(-burstTime), "")
}

func addOrCount(tx *store.Tx, person, topic string, n desk.Notice, since time.Time, likeness string) uint64 {
	key := store.Name(person).Name(digest(string(n.Kind) + " " + topic))
	g, _ := groupNotices.Get(tx, key)
	if first, found := GetNotice(tx, person, g.ID); found && !first.Read && first.Time.After(since) {
		first.Text = g.Text + " (and " + plural.Count(g.Pages, "other page") + likeness + ")"
		notices.Put(tx, store.Name(person).ID(g.ID), first)
	} else {
		g = groupNotice{ID: AddNotice(tx, person, n), Text: n.Text}
	}
	g.Pages++
	groupNotices.Put(tx, key, g)
	return g.ID
}

// GetNotice returns a notice, and whether the person has it.
func GetNotice(tx *store.Tx, person string, id uint64) (desk.Notice, bool) {
	return notices.Get(tx, store.Name(person).ID(id))
}

// Notices yields a person's notices, newest first.
func Notices(tx *store.Tx, person string) iter.Seq[desk.Notice] {
	return notices.Backward(tx, store.Name(person))
}

// MarkRead marks a notice as read, if the person has it.
func MarkRead(tx *store.Tx, person string, id desk.NoticeID) {
	number, _ := strconv.ParseUint(string(id), 10, 64)
	key := store.Name(person).ID(number)
	if n, ok := notices.Get(tx, key); ok && !n.Read {
		n.Read = true
		notices.Put(tx, key, n)
		unread.Delete(tx, key)
	}
}

// MarkAnswered marks a person's notices of a page's comments and rejections as read.
func MarkAnswered(tx *store.Tx, person, path string) {
	var answered []desk.NoticeID
	for key := range unread.Scan(tx, store.Name(person)) {
		if n, _ := notices.Get(tx, key); n.Page == path && (n.Kind == desk.NoticeComment || n.Kind == desk.NoticeRejected) {
			answered = append(answered, n.ID)
		}
	}
	for _, id := range answered {
		MarkRead(tx, person, id)
	}
}

// UnreadComments returns, by page, the notices of comments among a person's latest unread ones, newest first.
func UnreadComments(tx *store.Tx, person string) map[string][]desk.NoticeID {
	const latest = 1_000
	byPage, read := map[string][]desk.NoticeID{}, 0
	for key := range unread.Backward(tx, store.Name(person)) {
		if n, _ := notices.Get(tx, key); n.Kind == desk.NoticeComment {
			byPage[n.Page] = append(byPage[n.Page], n.ID)
		}
		read++
		if read == latest {
			break
		}
	}
	return byPage
}

// Unread counts a person's unread notices.
func Unread(tx *store.Tx, person string) (n int) {
	for range unread.Scan(tx, store.Name(person)) {
		n++
	}
	return n
}

// Reasons returns a person's recent reasons for rejecting, newest first.
func Reasons(tx *store.Tx, person string) []string {
	recent, _ := reasons.Get(tx, store.Name(person))
	return recent
}

// AddReason makes a reason the person's most recent.
func AddReason(tx *store.Tx, person, reason string) {
	const kept = 8
	recent := slices.DeleteFunc(Reasons(tx, person), func(r string) bool { return r == reason })
	reasons.Put(tx, store.Name(person), append([]string{reason}, recent[:min(len(recent), kept-1)]...))
}
