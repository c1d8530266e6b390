package courier

import "strings"

// teamsMessage is what a Teams workflow takes: an Adaptive Card, attached to a message.
type teamsMessage struct {
	Type        string            `json:"type"`
	Attachments []teamsAttachment `json:"attachments"`
}

type teamsAttachment struct {
	ContentType string       `json:"contentType"`
	ContentURL  *string      `json:"contentUrl"` // always null
	Content     adaptiveCard `json:"content"`
}

type adaptiveCard struct {
	Schema  string     `json:"$schema"`
	Type    string     `json:"type"`
	Version string     `json:"version"`
	Body    []richText `json:"body"`
}

// richText is the one element of a card whose text is not read as Markdown.
type richText struct {
	Type    string    `json:"type"`
	Spacing string    `json:"spacing"`
	Inlines []textRun `json:"inlines"`
}

type textRun struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Weight   string `json:"weight,omitempty"`
	IsSubtle bool   `json:"isSubtle,omitempty"`
}

// neutralizeCard swaps in look-alikes for what a card still reads in a run: {{DATE(…)}}, ${…} and <at>…</at>.
var neutralizeCard = strings.NewReplacer("{", "｛", "}", "｝", "<", "＜", ">", "＞")

func (e Event) teamsMessage() teamsMessage {
	card := adaptiveCard{Schema: "http://adaptivecards.io/schemas/adaptive-card.json", Type: "AdaptiveCard", Version: "1.2"}
	addLine := func(spacing string, runs ...textRun) {
		for i := range runs {
			runs[i].Type = "TextRun"
		}
		card.Body = append(card.Body, richText{"RichTextBlock", spacing, runs})
	}
	plain := func(text string) string { return neutralizeCard.Replace(oneLine(text, 500)) }
	addLine("none", textRun{Text: strings.TrimSuffix(e.headline()+": "+plain(e.Title), ": "), Weight: "bolder"})
	for _, fact := range [][2]string{{"Page", e.Page}, {"Region", e.Region}, {"Campaign", e.Campaign}, {"By", e.Actor}} {
		if text := plain(fact[1]); text != "" {
			addLine("none", textRun{Text: fact[0] + ": ", IsSubtle: true}, textRun{Text: text})
		}
	}
	if text := plain(e.Text); text != "" {
		addLine("small", textRun{Text: text})
	}
	return teamsMessage{"message", []teamsAttachment{{ContentType: "application/vnd.microsoft.card.adaptive", Content: card}}}
}
