package translator

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/signoff/signoff/internal/text/termsafe"
)

const (
	maxReply      = 8 << 20
	maxRetryAfter = time.Hour
)

// A redirect would carry the key, and the text, to an address nobody chose.
var client = &http.Client{
	Timeout:       10 * time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// endpoint is a service that takes and gives JSON.
type endpoint struct {
	name   string // for errors
	url    *url.URL
	scheme string // of the Authorization header
	keyEnv string
	key    string
}

func readKey(env string) (string, error) {
	if env == "" {
		return "", nil
	}
	key := strings.TrimSpace(os.Getenv(env))
	if key == "" {
		return "", &Held{"the environment variable " + env + " is not set", "put the key in it and start signoff again"}
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return "", &Held{"the key in " + env + " holds a space or a stray character", "put the key alone in it and start signoff again"}
	}
	return key, nil
}

// address completes base with as much of the path as it lacks.
func address(base string, path ...string) (*url.URL, error) {
	u, err := url.Parse(base)
	if err != nil {
		return nil, &Held{"the translator's address is not valid", `correct "url"`}
	}
	u.Path = strings.TrimRight(u.Path, "/")
	for has := len(path); has > 0; has-- {
		if strings.HasSuffix(u.Path, "/"+strings.Join(path[:has], "/")) {
			return u.JoinPath(path[has:]...), nil
		}
	}
	return u.JoinPath(path...), nil
}

// errorReply is a reply that is not a success.
type errorReply struct {
	service    string
	status     int
	code       string // the service's own words for it, if any
	message    string // safe to show
	retryAfter time.Duration
}

func (r *errorReply) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s answered %d: %s", r.service, r.status, r.message), ": ")
}

// post returns an *errorReply for any status but 200.
func (e endpoint) post(ctx context.Context, body []byte, reply any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return e.unreachable(err)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "signoff")
	if e.key != "" {
		req.Header.Set("Authorization", e.scheme+" "+e.key)
	}
	resp, err := client.Do(req)
	if err != nil {
		return e.unreachable(err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	switch {
	case resp.StatusCode != http.StatusOK:
		return e.readErrorReply(resp, data)
	case err != nil:
		return e.unreachable(err)
	case json.Unmarshal(data, reply) != nil:
		return fmt.Errorf(`%s did not answer in the JSON expected; check "url"`, e.name)
	}
	return nil
}

// unreachable leaves out the address, whose query may hold a secret.
func (e endpoint) unreachable(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if text := e.redact(err.Error()); text != err.Error() {
		err = errors.New(text)
	}
	return fmt.Errorf("reach %s: %w", e.name, err)
}

func (e endpoint) readErrorReply(resp *http.Response, data []byte) *errorReply {
	// Servers put the message at the top, under "error", or make it "error".
	var body struct {
		Message, Detail string
		Error           json.RawMessage
	}
	var nested struct{ Message, Type, Code string }
	var text string
	_ = json.Unmarshal(data, &body)
	_ = json.Unmarshal(body.Error, &nested)
	_ = json.Unmarshal(body.Error, &text)
	return &errorReply{
		service:    e.name,
		status:     resp.StatusCode,
		code:       nested.Type + " " + nested.Code,
		message:    e.redact(cmp.Or(nested.Message, body.Message, text, body.Detail, http.StatusText(resp.StatusCode))),
		retryAfter: retryAfter(resp.Header.Get("Retry-After")),
	}
}

var token = regexp.MustCompile(`[\w*:.-]+`)

// redact makes a service's words fit to show and store. Services quote a key
// back, whole or in part.
func (e endpoint) redact(text string) string {
	const revealing = 8
	if e.key != "" {
		text = token.ReplaceAllStringFunc(strings.ReplaceAll(text, e.key, "[key]"), func(word string) string {
			for i := 0; i+revealing <= len(e.key); i++ {
				if strings.Contains(word, e.key[i:i+revealing]) {
					return "[key]"
				}
			}
			return word
		})
	}
	return termsafe.Line(truncate(text, 300))
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(header); err == nil {
		return min(time.Until(at), maxRetryAfter)
	}
	return 0
}

// classify gives a refusal the meaning that its status has on every service.
func (e endpoint) classify(r *errorReply) error {
	switch {
	case r.status == http.StatusUnauthorized && e.keyEnv == "":
		return &Held{e.name + " wants a key", `name the variable that holds it in "key_env"`}
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden && e.keyEnv != "":
		return &Held{fmt.Sprintf("%s refused the key in %s (%d)", e.name, e.keyEnv, r.status), "put a valid key in it and start signoff again"}
	case r.status == http.StatusForbidden, r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed, r.status/100 == 3:
		return &Held{r.Error(), `check the translator's "url"`}
	case r.status == http.StatusRequestEntityTooLarge:
		return tooLarge{r}
	case r.retryAfter > 0:
		return &Busy{r.retryAfter, r}
	}
	return r
}

// encode leaves < and & as they are, at a sixth of the size of their escapes.
func encode(v any) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // strings, lists and structs of them always encode
	return bytes.TrimSpace(b.Bytes())
}
