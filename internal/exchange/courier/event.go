package courier

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/site"
)

// Event is something that happened. Any of its text may be a user's.
type Event struct {
	// ID tells a receiver that it has had the event before. Keep it across retries.
	ID   string
	Type string // one of site's events
	Time time.Time

	Page, Title, Region, Campaign, Revision, Actor string

	Text string // what the other fields do not say: a reason, a cause, who is asked
}

// payload is the JSON form, in the shape that Standard Webhooks recommends.
type payload struct {
	Type      string      `json:"type"`
	Timestamp string      `json:"timestamp"`
	Data      payloadData `json:"data"`
}

type payloadData struct {
	Page     string `json:"page"`
	Title    string `json:"title"`
	Region   string `json:"region"`
	Campaign string `json:"campaign"`
	Revision string `json:"revision"`
	Actor    string `json:"actor"`
	Text     string `json:"text"`
}

// encode returns the body of a post.
func (e Event) encode(format site.WebhookFormat) ([]byte, error) {
	if format == site.Text {
		return json.Marshal(e.chatMessage())
	}
	if format == site.Teams {
		return json.Marshal(e.teamsMessage())
	}
	data := payloadData{e.Page, e.Title, e.Region, e.Campaign, e.Revision, e.Actor, e.Text}
	return json.Marshal(payload{e.Type, e.Time.UTC().Format(time.RFC3339), data})
}

// chatMessage is what the incoming webhooks of Slack and its like take.
type chatMessage struct {
	Text string `json:"text"`
}

var headlines = map[string]string{
	site.EventAssigned:     "To review",
	site.EventApproved:     "Approved",
	site.EventRejected:     "Rejected",
	site.EventEscalated:    "Escalated",
	site.EventFailed:       "Failed",
	site.EventPublished:    "Live",
	site.EventUnpublished:  "Taken down",
	site.EventCampaignLive: "Live everywhere",
}

func (e Event) headline() string { return cmp.Or(headlines[e.Type], "News") }

func (e Event) chatMessage() chatMessage {
	var b strings.Builder
	b.WriteString(e.headline() + ":")
	for _, part := range [][2]string{
		{" ", e.Title}, {" ", e.Page}, {" in ", e.Region}, {" campaign ", e.Campaign}, {" by ", e.Actor}, {"\n", e.Text},
	} {
		if text := oneLine(part[1], 500); text != "" {
			b.WriteString(part[0] + "`" + neutralize.Replace(text) + "`")
		}
	}
	return chatMessage{b.String()}
}

// Chat services share no way to escape text, but all leave a code span alone.
// neutralize swaps in look-alikes for what would end one, and for what some of them
// read before they look for spans: <!channel>, <users/all>, @everyone.
var neutralize = strings.NewReplacer("`", "ˋ", "<", "＜", ">", "＞", "@", "＠", "&lt;", "＆lt;", "&#", "＆#")
