package page

import "github.com/signoff/signoff/internal/content/generator"

var noProject = generator.Unknown.Default("/")

// Timing says when the site's generator builds the page.
func (p *Page) Timing() generator.Timing {
	if p.opts.Timing != nil {
		return p.opts.Timing("/"+p.Name, p.Properties)
	}
	return noProject.Timing(generator.File{Path: "/" + p.Name, Values: p.Properties})
}

// Draft reports whether the page is a draft, by a key of its own or by where it is.
func (p *Page) Draft() bool { return p.Timing().Draft }

// IsDated reports whether anything in the page may say when it goes live or comes down.
func (p *Page) IsDated() bool {
	t := p.Timing()
	return p.PublishAt()+p.UnpublishAt() != "" || !t.From.IsZero() || !t.Until.IsZero()
}

// HasOwnDate reports whether PublishAt and UnpublishAt come from signoff's own keys or AEM's, and not from Hugo's.
func (p Properties) HasOwnDate() (publish, unpublish bool) {
	return p.first("publishAt", "publish_at", "onTime") != "", p.first("unpublishAt", "unpublish_at", "offTime") != ""
}
