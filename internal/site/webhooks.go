package site

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// WebhookFormat is the shape of a webhook's body.
type WebhookFormat string

// The formats.
const (
	JSON  WebhookFormat = "json"  // an event's fields, for programs
	Text  WebhookFormat = "text"  // a message, for Slack and the chat services like it
	Teams WebhookFormat = "teams" // an Adaptive Card
)

// The events that a webhook can ask for.
const (
	EventAssigned     = "assigned"
	EventApproved     = "approved"
	EventRejected     = "rejected"
	EventEscalated    = "escalated"
	EventFailed       = "failed"
	EventPublished    = "published"
	EventUnpublished  = "unpublished"
	EventCampaignLive = "campaign-live"
)

var allEvents = []string{
	EventAssigned, EventApproved, EventRejected, EventEscalated,
	EventFailed, EventPublished, EventUnpublished, EventCampaignLive,
}

// Webhook is an address that is told of events. It has either URL or URLEnv.
type Webhook struct {
	Name      string `yaml:"-"`
	URL       string
	URLEnv    string `yaml:"url_env"`
	SecretEnv string `yaml:"secret_env"` // "" for unsigned
	Format    WebhookFormat
	Events    yamlfile.List // never empty
}

// Wants reports whether the webhook is told of event.
func (w Webhook) Wants(event string) bool { return slices.Contains(w.Events, event) }

func (p *parser) webhooks() { p.s.Webhooks = lists.Map(p.doc.Keys("webhooks"), p.webhook) }

func (p *parser) webhook(name string) Webhook {
	key := func(key string) []string { return at("webhooks", name, key) }
	w := p.Webhooks[name]
	w.Name = name
	switch {
	case (w.URL == "") == (w.URLEnv == ""):
		p.refuse(key("url"), `webhook %q needs exactly one of "url" and "url_env"; use "url_env" for an address that is a secret`, name)
	case w.URL != "" && p.webAddress(w.URL, key("url")).User != nil:
		p.refuse(key("url"), `"url" holds a login; put the address in an environment variable, and name that in "url_env"`)
	}
	p.checkVariableName(w.URLEnv, "CHAT_URL", key("url_env"))
	p.checkVariableName(w.SecretEnv, "WEBHOOK_SECRET", key("secret_env"))
	w.Format = choose(p, "format", cmp.Or(w.Format, JSON), []WebhookFormat{JSON, Text, Teams}, key("format"))
	if w.Events == nil {
		w.Events = allEvents
	}
	w.Events = lists.Map(w.Events, func(event string) string { return choose(p, "event", event, allEvents, key("events")) })
	if len(w.Events) == 0 {
		p.refuse(key("events"), `webhook %q has no events; name some, or leave "events" out for all`, name)
	}
	return w
}
