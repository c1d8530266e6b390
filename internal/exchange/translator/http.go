package translator

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/signoff/signoff/internal/text/lazy"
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
		return "", &Held{Cause: "the environment variable " + env + " is not set", Remedy: "put the key in it and start signoff again"}
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return "", &Held{Cause: "the key in " + env + " holds a space or a stray character", Remedy: "put the key alone in it and start signoff again"}
	}
	return key, nil
}

// address completes base with as much of the path as it lacks.
func address(base string, path ...string) (*url.URL, error) {
	u, err := url.Parse(base)
	if err != nil {
		return nil, &Held{Cause: "the translator's address is not valid", Remedy: `correct "url"`}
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

// send returns an *errorReply for any status but 2xx, and otherwise an *Outage if there is no answer for reply, which may be nil.
func (e endpoint) send(ctx context.Context, method string, body []byte, reply any) error {
	var isSent atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { isSent.Store(true) }})
	req, err := http.NewRequestWithContext(traced, method, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return &Outage{Err: e.unreachable(ctx, err)}
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "signoff")
	if e.key != "" {
		req.Header.Set("Authorization", e.scheme+" "+e.key)
	}
	resp, err := client.Do(req)
	if err != nil && isSent.Load() {
		return brokenAnswer(e.unreachable(ctx, err))
	}
	if err != nil {
		return &Outage{Err: e.unreachable(ctx, err)}
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	switch {
	case resp.StatusCode/100 != 2:
		return e.readErrorReply(resp, data)
	case err != nil:
		return brokenAnswer(e.unreachable(ctx, err))
	}
	if failure := e.readErrorReply(resp, data); failure.status >= http.StatusBadRequest {
		return failure
	}
	if reply != nil && json.Unmarshal(data, reply) != nil {
		return brokenAnswer(fmt.Errorf(`%s did not answer in the JSON expected; if that lasts, check "url"`, e.name))
	}
	return nil
}

// unreachable leaves out the address, whose query may hold a secret.
func (e endpoint) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if wrapper, ok := errors.AsType[*net.OpError](err); ok { // its ports would make each fault another cause
		err = wrapper.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the connection ended without a whole answer")
	}
	if text := e.redact(err.Error()); text != err.Error() {
		err = errors.New(text)
	}
	return fmt.Errorf("reach %s: %w", e.name, err)
}

// readErrorReply takes the status from the body where a gateway that has already said 200 puts it there.
func (e endpoint) readErrorReply(resp *http.Response, data []byte) *errorReply {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil && len(list) == 1 { // as Gemini's
		data = list[0]
	}
	// Servers put the message at the top, under "error", or make it "error".
	var body struct {
		Message, Detail string
		Error           json.RawMessage
	}
	var nested struct {
		Message, Type string
		Code          json.RawMessage // a word or a number
	}
	var text string
	_ = json.Unmarshal(data, &body)
	_ = json.Unmarshal(body.Error, &nested)
	_ = json.Unmarshal(body.Error, &text)
	status := resp.StatusCode
	if status/100 == 2 && nested.Message+text != "" {
		status, _ = strconv.Atoi(string(nested.Code))
		if status < http.StatusBadRequest {
			status = http.StatusInternalServerError
		}
	}
	return &errorReply{
		service:    e.name,
		status:     status,
		code:       nested.Type + " " + string(nested.Code),
		message:    e.redact(cmp.Or(nested.Message, body.Message, text, body.Detail, http.StatusText(status))),
		retryAfter: retryAfter(resp.Header.Get("Retry-After")),
	}
}

var token = lazy.Regexp(`[\w*:.-]+`)

// redact makes a service's words fit to show and store. Services quote a key
// back, whole or in part.
func (e endpoint) redact(text string) string {
	const revealing = 8
	if e.key != "" {
		text = token().ReplaceAllStringFunc(strings.ReplaceAll(text, e.key, "[key]"), func(word string) string {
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

var badKey = lazy.Regexp(`(?i)(invalid|incorrect|wrong|expired|missing|valid).(api|auth\w*).?key|(api|auth\w*).?key.(is.)?(not.valid|invalid|expired)`)

// classify gives a refusal the meaning that its status has on every service.
func (e endpoint) classify(r *errorReply) error {
	wantsKey := r.status == http.StatusUnauthorized || r.status == http.StatusBadRequest && badKey().MatchString(r.code+" "+r.message)
	switch {
	case wantsKey && e.keyEnv == "":
		return &Held{Cause: e.name + " wants a key", Remedy: `name the variable that holds it in "key_env"`}
	case wantsKey, r.status == http.StatusForbidden && e.keyEnv != "":
		return &Held{Cause: fmt.Sprintf("%s refused the key in %s (%d)", e.name, e.keyEnv, r.status), Remedy: "put a valid key in it and start signoff again"}
	case r.status == http.StatusForbidden, r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed, r.status/100 == 3:
		return &Held{Cause: r.Error(), Remedy: `check the translator's "url"`}
	case r.status == http.StatusBadRequest, r.status == http.StatusRequestEntityTooLarge, r.status == http.StatusUnprocessableEntity:
		return textFault{r, declined}
	case r.status == http.StatusInternalServerError, r.status == http.StatusGatewayTimeout:
		return &Outage{Err: r, RetryAfter: r.retryAfter, DoubtAfter: doubtIfError}
	}
	return &Outage{Err: r, RetryAfter: r.retryAfter}
}

// encode leaves < and & as they are, at a sixth of the size of their escapes.
func encode(v any) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // strings, lists and structs of them always encode
	return bytes.TrimSpace(b.Bytes())
}
