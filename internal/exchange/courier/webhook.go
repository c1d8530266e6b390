package courier

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/signoff/signoff/internal/site"
)

const (
	postTimeout = 30 * time.Second
	longestWait = 24 * time.Hour
)

var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Post returns nil once the webhook has answered e with a 2xx status. Its
// address may be a secret, so no error holds any of that, or of the answer's
// body, which may repeat it.
func Post(ctx context.Context, hook site.Webhook, e Event) error {
	if err := post(ctx, hook, e); err != nil {
		return fmt.Errorf("post to webhook %s: %w", hook.Name, err)
	}
	return nil
}

func post(ctx context.Context, hook site.Webhook, e Event) error {
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	req, err := request(ctx, hook, e)
	if err != nil {
		return err
	}
	resp, err := client.Do(req)
	if err != nil {
		return withoutAddress(err)
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, 4<<10) // so that the connection can be used again
	return checkStatus(resp)
}

func request(ctx context.Context, hook site.Webhook, e Event) (*http.Request, error) {
	if e.ID == "" {
		return nil, &Refused{errors.New("the event has no id")}
	}
	body, err := e.encode(hook.Format)
	if err != nil {
		return nil, &Refused{err}
	}
	address := hook.URL
	if hook.URLEnv != "" {
		if address, err = secret(hook.URLEnv); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSpace(address), bytes.NewReader(body))
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, errors.New("its address is not one that starts with https:// or http://; correct it")
	}
	// The timestamp is the attempt's, as receivers turn down an old one.
	id, now := safeID(e.ID), time.Now()
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "signoff")
	req.Header.Set(webhooks.HeaderWebhookID, id)
	req.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if hook.SecretEnv != "" {
		signature, err := sign(hook.SecretEnv, id, now, body)
		if err != nil {
			return nil, err
		}
		req.Header.Set(webhooks.HeaderWebhookSignature, signature)
	}
	return req, nil
}

func sign(variable, id string, now time.Time, body []byte) (string, error) {
	key, err := secret(variable)
	if err != nil {
		return "", err
	}
	signer, err := webhooks.NewWebhook(strings.TrimSpace(key))
	if err != nil {
		return "", fmt.Errorf(`%s is not a signing key; set it to "whsec_" and the output of "openssl rand -base64 32"`, variable)
	}
	return signer.Sign(id, now, body)
}

func checkStatus(resp *http.Response) error {
	code := resp.StatusCode
	if code/100 == 2 {
		return nil
	}
	err := errors.New(strings.TrimSpace(fmt.Sprintf("it answered %d %s", code, http.StatusText(code))))
	switch code {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity:
		return &Refused{fmt.Errorf(`%w; check "format", which is "teams" for Teams and "text" for other chat`, err)}
	case http.StatusGone:
		return &Refused{fmt.Errorf("%w; remove the webhook from the settings", err)}
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed:
		return fmt.Errorf("%w; check its address and secret", err)
	}
	if code/100 == 3 {
		return fmt.Errorf("%w, and redirects are not followed; give the final address", err)
	}
	if wait := retryAfter(resp.Header.Get("Retry-After")); wait > 0 {
		return &Busy{err, wait}
	}
	return err
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, longestWait)
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(time.Until(date), longestWait)
	}
	return 0
}

// withoutAddress names the kind of a failure, as the errors of net/http quote
// the address.
func withoutAddress(err error) error {
	var system syscall.Errno
	switch {
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("no answer in time: %w", context.DeadlineExceeded)
	case errors.As(err, new(*net.DNSError)):
		return errors.New("its host's name was not found; check the address")
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return errors.New("its certificate is not trusted; check the address, or name your authority's certificate in SSL_CERT_FILE")
	case errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("it does not speak https; check the address")
	case errors.As(err, &system):
		return system
	}
	return errors.New("the connection ended without an answer")
}
