package couriertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Secret is the signing key that a Webhook checks against.
const Secret = "whsec_YSBrZXkgZm9yIHRlc3RzLCBhbmQgbm90aGluZyBlbHNl"

// Webhook is a receiver. Its Fail takes an HTTP status.
type Webhook struct {
	inbox[Post]
	URL string
}

// Post is one request to a Webhook.
type Post struct {
	ID     string
	Body   string
	Signed bool // with Secret, and just now
}

// NewWebhook starts a receiver, which stops when the test ends.
func NewWebhook(t testing.TB) *Webhook {
	t.Helper()
	verifier, err := webhooks.NewWebhook(Secret)
	if err != nil {
		t.Fatal(err)
	}
	hook := &Webhook{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		switch code := int(hook.code.Load()); {
		case err != nil:
			w.WriteHeader(http.StatusBadRequest)
		case code != 0:
			w.WriteHeader(code)
		default:
			hook.add(Post{r.Header.Get(webhooks.HeaderWebhookID), string(body), verifier.Verify(body, r.Header) == nil})
		}
	}))
	t.Cleanup(server.Close)
	hook.URL = server.URL
	return hook
}
