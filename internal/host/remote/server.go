package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"reflect"
	"sync"

	"github.com/signoff/signoff/internal/desk"
)

// A Server answers the other processes on a site.
type Server struct {
	path    string
	version string
	desks   func(desk.Caller) desk.Desk
	http    *http.Server

	closing context.Context
	close   context.CancelFunc
	calls   sync.RWMutex // each call holds it to read, so that Close can wait for them
}

// Serve listens at path, for clients of the same version.
func Serve(path, version string, desks func(desk.Caller) desk.Desk) (*Server, error) {
	s := &Server{path: path, version: version, desks: desks}
	s.closing, s.close = context.WithCancel(context.Background())
	s.http = &http.Server{
		Handler:     http.HandlerFunc(s.answer),
		BaseContext: func(net.Listener) context.Context { return s.closing },
	}
	return s, s.Listen()
}

// Listen makes the socket, or makes it anew if it has been deleted.
func (s *Server) Listen() error {
	s.calls.RLock()
	defer s.calls.RUnlock()
	if err := s.closing.Err(); err != nil {
		return err
	}
	listener, err := listen(s.path)
	if err != nil {
		return fmt.Errorf("listen at %s: %w", s.path, err)
	}
	go func() { _ = s.http.Serve(listener) }() // returns at Close
	return nil
}

// Close cancels the calls under way and waits for them. Their clients repeat them with the next owner.
func (s *Server) Close() {
	s.close()
	_ = os.Remove(s.path) // if this fails, the next owner removes it
	_ = s.http.Close()
	s.calls.Lock()
	defer s.calls.Unlock()
}

// answer calls the desk's method that the path names. Every method takes a
// context and at most one value, and returns one value and an error.
func (s *Server) answer(w http.ResponseWriter, r *http.Request) {
	s.calls.RLock()
	defer s.calls.RUnlock()
	s.abortIfClosing()
	method, known := reflect.TypeFor[desk.Desk]().MethodByName(r.URL.Path[1:])
	theirs := r.Header.Get(versionHeader)
	if theirs != s.version || !known {
		http.Error(w, fmt.Sprintf("signoff %s has the site open, and this is %s; stop that one, or run the same release", s.version, theirs), http.StatusConflict)
		return
	}
	query := r.URL.Query()
	arguments := []reflect.Value{reflect.ValueOf(desk.WithRequestID(r.Context(), query.Get("request")))}
	if method.Type.NumIn() > 1 {
		argument := reflect.New(method.Type.In(1))
		if err := json.NewDecoder(r.Body).Decode(argument.Interface()); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		arguments = append(arguments, argument.Elem())
	}
	_, _ = io.Copy(io.Discard, r.Body) // net/http notices that a client has gone only after the body is read
	d := s.desks(desk.Caller{Person: query.Get("person"), Account: query.Get("account"), Remote: query.Get("remote") != "false"})
	out := reflect.ValueOf(d).MethodByName(method.Name).Call(arguments)
	s.abortIfClosing()
	if err, failed := reflect.TypeAssert[error](out[1]); failed {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	_ = json.NewEncoder(w).Encode(out[0].Interface()) // fails only if the client has gone
}

// abortIfClosing drops the connection, since a call that was cancelled may have an incomplete answer.
func (s *Server) abortIfClosing() {
	if s.closing.Err() != nil {
		panic(http.ErrAbortHandler)
	}
}
