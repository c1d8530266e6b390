package remote

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// A Client calls whichever process owns a site.
type Client struct {
	version   string
	transport *http.Transport
}

// NewClient returns a client that connects with dial. When the owner goes
// during a call, the client dials again and repeats the request, which takes
// effect once: so dial must find the next owner, or become it. Its error ends the call.
func NewClient(version string, dial func(context.Context) (net.Conn, error)) *Client {
	return &Client{version, &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := dial(ctx)
		if err != nil {
			return nil, finalError{err}
		}
		return conn, nil
	}}}
}

// A finalError ends a call, which any other error of the connection only repeats.
type finalError struct{ error }

// Close drops the client's connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Desk returns the owner's desk for a caller.
func (c *Client) Desk(caller desk.Caller) desk.Desk { return proxy{c, caller} }

// maxOwners bounds how many owners one call may outlive.
const maxOwners = 1000

func call[Out, In any](ctx context.Context, p proxy, method string, in In) (out Out, err error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	requestID := time.Now().UTC().Format(time.RFC3339) + " " + rand.Text()
	for range maxOwners {
		var status int
		var answer []byte
		status, answer, err = p.post(ctx, method, requestID, body)
		failed, final := errors.AsType[finalError](err)
		switch {
		case ctx.Err() != nil:
			return out, ctx.Err()
		case final:
			return out, failed.error
		case err != nil: // the owner has gone; ask the next
		case status == http.StatusOK:
			return out, json.Unmarshal(answer, &out)
		default:
			return out, errors.New(strings.TrimSuffix(string(answer), "\n"))
		}
	}
	return out, fmt.Errorf("call the signoff that has the site open: %w", err)
}

func (p proxy) post(ctx context.Context, method, requestID string, body []byte) (status int, answer []byte, err error) {
	query := url.Values{"person": {p.caller.Person}, "account": {p.caller.Account}, "remote": {strconv.FormatBool(p.caller.Remote)}, "request": {requestID}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://site/"+method+"?"+query.Encode(), bytes.NewReader(body))
	if err != nil {
		return 0, nil, finalError{err}
	}
	request.Header.Set(versionHeader, p.version)
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}
