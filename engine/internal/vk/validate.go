package vk

import (
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"
)

type messengerCreateInfo struct {
	header
	_                 uint32
	severities, types uint32
	callback, user    uintptr
}

type messengerData struct {
	_       header
	_       uint32
	_       *byte
	_       int32
	message *byte
}

type validationFeatures struct {
	header
	enabled, _ list[uint32]
}

// watcher collects the messages of Khronos's validation layer for one instance.
// Its attach, detach and close do nothing on nil.
type watcher struct {
	id        uintptr
	messenger handle

	mu       sync.Mutex
	messages []error
}

// C code can't hold a Go pointer, so the callback finds its watcher by number.
var (
	watchers    sync.Map
	lastWatcher atomic.Uintptr
)

// onMessage is made once, since callbacks are never freed.
var onMessage = sync.OnceValue(func() uintptr {
	return newCallback(func(_, _ uintptr, data *messengerData, id uintptr) uintptr {
		if w, ok := watchers.Load(id); ok {
			w.(*watcher).add(data.message)
		}
		return 1 // keeps the faulty call from the driver
	})
})

func newWatcher() *watcher {
	w := &watcher{id: lastWatcher.Add(1)}
	watchers.Store(w.id, w)
	return w
}

func (w *watcher) createInfo() *messengerCreateInfo {
	const (
		warningsAndErrors        = 0x100 | 0x1000
		validationAndPerformance = 2 | 4 // not the loader's remarks on other drivers
	)
	return &messengerCreateInfo{
		header: header{kind: kindDebugMessenger}, severities: warningsAndErrors, types: validationAndPerformance,
		callback: onMessage(), user: w.id,
	}
}

// prepare adds the layer to an instance's description, and returns the extensions that it needs.
func (w *watcher) prepare(info *instanceCreateInfo) []string {
	const synchronizationChecks uint32 = 4
	features := &validationFeatures{header: header{kind: kindValidationFeatures}, enabled: listOf(synchronizationChecks)}
	info.layers = listOf(cString("VK_LAYER_KHRONOS_validation"))
	info.chain(&features.header)
	info.chain(&w.createInfo().header) // for the instance's own creation and destruction
	return []string{"VK_EXT_debug_utils", "VK_EXT_validation_features"}
}

func (w *watcher) attach(c commands) error {
	if w == nil {
		return nil
	}
	return c.call("vkCreateDebugUtilsMessengerEXT", c.instance, w.createInfo(), nil, &w.messenger)
}

func (w *watcher) detach(c commands) {
	if w != nil && w.messenger != 0 {
		c.do("vkDestroyDebugUtilsMessengerEXT", c.instance, w.messenger, nil)
	}
}

func (w *watcher) close() error {
	if w == nil {
		return nil
	}
	watchers.Delete(w.id)
	return w.take()
}

func (w *watcher) add(message *byte) {
	length := 0
	for message != nil && *(*byte)(unsafe.Add(unsafe.Pointer(message), length)) != 0 {
		length++
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.messages = append(w.messages, errors.New("validation layer: "+unsafe.String(message, length)))
}

// take returns the messages so far, and forgets them.
func (w *watcher) take() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := errors.Join(w.messages...)
	w.messages = nil
	return err
}

// proveValidation makes a harmless mistake, a buffer with no use, and expects
// the layer to object. Otherwise its silence would mean nothing.
func (d *Device) proveValidation() error {
	w := d.instance.watcher
	if err := w.take(); err != nil {
		return err
	}
	var buffer handle
	if d.call("vkCreateBuffer", &bufferCreateInfo{header: header{kind: kindBuffer}, size: 4}, nil, &buffer) == nil {
		d.do("vkDestroyBuffer", buffer, nil)
	}
	if w.take() == nil {
		return errors.New("the validation layer is loaded, but let a deliberate mistake pass")
	}
	return nil
}
