package site

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// WebhookFormat is the shape of a webhook's body.
type WebhookFormat string

// The formats.
const (
	JSON WebhookFormat = "json" // an event's fields, for programs
	Text WebhookFormat = "text" // a message, for chat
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

func (p *parser) webhooks() error {
	for _, name := range p.doc.Keys("webhooks") {
		w, err := p.webhook(name)
		if err != nil {
			return err
		}
		p.s.Webhooks = append(p.s.Webhooks, w)
	}
	return nil
}

func (p *parser) webhook(name string) (w Webhook, err error) {
	written := p.Webhooks[name]
	key := func(key string) []string { return at("webhooks", name, key) }
	w = written
	w.Name, w.Events = name, nil
	if (w.URL == "") == (w.URLEnv == "") {
		return w, p.doc.Errorf(key("url"), `webhook %q needs exactly one of "url" and "url_env"; use "url_env" for an address that is a secret`, name)
	}
	if w.URL != "" {
		u, err := p.webAddress(w.URL, key("url"))
		if err != nil {
			return w, err
		}
		if u.User != nil {
			return w, p.doc.Errorf(key("url"), `"url" holds a login; put the address in an environment variable, and name that in "url_env"`)
		}
	}
	if err := cmp.Or(p.checkVariableName(w.URLEnv, "CHAT_URL", key("url_env")), p.checkVariableName(w.SecretEnv, "WEBHOOK_SECRET", key("secret_env"))); err != nil {
		return w, err
	}
	if w.Format, err = choose(p, "format", cmp.Or(written.Format, JSON), []WebhookFormat{JSON, Text}, key("format")); err != nil {
		return w, err
	}
	if written.Events == nil {
		written.Events = allEvents
	}
	for _, event := range written.Events {
		if event, err = choose(p, "event", event, allEvents, key("events")); err != nil {
			return w, err
		}
		w.Events = append(w.Events, event)
	}
	if len(w.Events) == 0 {
		return w, p.doc.Errorf(key("events"), `webhook %q has no events; name some, or leave "events" out for all`, name)
	}
	return w, nil
}
