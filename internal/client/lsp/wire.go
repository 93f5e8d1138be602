package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"sync"
)

const maxMessageBytes = 64 << 20

var errClosed = errors.New("crashed")

// message is a JSON-RPC request, notification or response.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *responseError  `json:"error,omitempty"`
}

// responseError is an error reply from a server that is still well.
type responseError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (r *responseError) Error() string { return r.Message }

func readMessage(reader *bufio.Reader) (message, error) {
	header, err := textproto.NewReader(reader).ReadMIMEHeader()
	if err != nil {
		return message{}, err
	}
	length, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if err != nil || length < 0 || length > maxMessageBytes {
		return message{}, fmt.Errorf("bad Content-Length %q", header.Get("Content-Length"))
	}
	body, err := io.ReadAll(io.LimitReader(reader, length))
	if err != nil {
		return message{}, err
	}
	var received message
	return received, json.Unmarshal(body, &received)
}

// connection pairs requests with their responses.
type connection struct {
	writer  io.Writer
	writing sync.Mutex
	closed  chan struct{}

	mutex   sync.Mutex
	lastID  int
	waiting map[string]chan message
}

func newConnection(writer io.Writer) *connection {
	return &connection{writer: writer, closed: make(chan struct{}), waiting: map[string]chan message{}}
}

// listen reads until the server ends or talks nonsense. What handle returns
// answers a request.
func (c *connection) listen(output io.Reader, handle func(method string, params json.RawMessage) any) {
	defer close(c.closed)
	reader := bufio.NewReader(output)
	for {
		received, err := readMessage(reader)
		if err != nil {
			return
		}
		if received.Method == "" {
			c.deliver(received)
			continue
		}
		result, _ := json.Marshal(handle(received.Method, received.Params))
		if received.ID != nil {
			// Writing here would deadlock with a server whose own output is full.
			go func() { _ = c.send(message{ID: received.ID, Result: result}) }()
		}
	}
}

func (c *connection) deliver(response message) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if waiter, ok := c.waiting[string(response.ID)]; ok {
		delete(c.waiting, string(response.ID))
		waiter <- response
	}
}

func (c *connection) send(outgoing message) error {
	outgoing.Version = "2.0"
	body, err := json.Marshal(outgoing)
	if err != nil {
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := fmt.Fprintf(c.writer, "Content-Length: %d\r\n\r\n%s", len(body), body); err != nil {
		return errClosed
	}
	return nil
}

// post sends a request, or with a nil id a notification. A server that has
// stopped reading holds it up only until ctx ends.
func (c *connection) post(ctx context.Context, id json.RawMessage, method string, params any) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	sent := make(chan error, 1)
	go func() { sent <- c.send(message{ID: id, Method: method, Params: encoded}) }()
	select {
	case err := <-sent:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *connection) notify(ctx context.Context, method string, params any) error {
	return c.post(ctx, nil, method, params)
}

func (c *connection) call(ctx context.Context, method string, params any) (json.RawMessage, error) {
	waiter := make(chan message, 1)
	c.mutex.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.waiting[id] = waiter
	c.mutex.Unlock()
	if err := c.post(ctx, json.RawMessage(id), method, params); err != nil {
		return nil, err
	}
	select {
	case response := <-waiter:
		if response.Error != nil {
			return nil, response.Error
		}
		return response.Result, nil
	case <-c.closed:
		return nil, errClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
