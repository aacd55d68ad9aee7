package vk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Options say which device to open, and how.
type Options struct {
	// Device is a name for [Choose].
	Device string
	// Validate runs everything under Khronos's validation layer, with its checks of
	// synchronization. Close returns its messages. Open fails unless the layer is
	// installed and is seen to catch a mistake.
	Validate bool
}

// Device is an open device, with every type in its [Info] enabled. It owns its
// buffers and pipelines, which last until it is closed. It and they are for one
// goroutine at a time.
type Device struct {
	Info

	instance                  *instance
	device, queue, pool, done handle
	// recordings is what keeps each of them on the heap.
	recordings []*recording
	// owned lists what to destroy, oldest first.
	owned []object
	// staging and copier carry uploads, once there has been one.
	staging *Buffer
	copier  *recording
	// busy is set while work that was submitted is not known to have ended.
	busy bool
	// broken is why the device can't be used any more.
	broken error
}

// object is a handle and the name of the function that destroys it.
type object struct {
	handle  handle
	destroy string
}

type queueCreateInfo struct {
	header
	_, family  uint32
	priorities list[float32]
}

type deviceCreateInfo struct {
	header
	_, queueCount uint32
	queues        *queueCreateInfo
	_, extensions list[*byte]
	_             uintptr
}

type commandPoolCreateInfo struct {
	header
	flags, queueFamily uint32
}

// flagsInfo is any structure that holds only flags, or zeros after them.
type flagsInfo struct {
	header
	_ uint32
	_ uintptr
}

var errClosed = errors.New("the Vulkan device is closed")

// Open opens a device. The caller closes it.
func Open(ctx context.Context, options Options) (*Device, error) {
	return await(ctx, func() (*Device, error) { return newDevice(options) }, func(d *Device) { _ = d.Close() })
}

func newDevice(options Options) (*Device, error) {
	in, err := newInstance(options.Validate)
	if err != nil {
		return nil, err
	}
	d := &Device{instance: in}
	if err := d.open(options); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Device) open(options Options) error {
	devices, err := d.instance.devices()
	if err != nil {
		return err
	}
	if d.Info, err = Choose(devices, options.Device); err != nil {
		return err
	}
	var device handle
	if err := d.instance.call("vkCreateDevice", d.physical, d.createInfo(), nil, &device); err != nil {
		return fmt.Errorf("opening %s: %w", d.Name, err)
	}
	d.device = device
	d.do("vkGetDeviceQueue", d.queueFamily, 0, &d.queue)
	const resetCommandBuffers = 2
	pool := &commandPoolCreateInfo{header{kind: kindCommandPool}, resetCommandBuffers, d.queueFamily}
	if d.pool, err = d.create("CommandPool", pool); err != nil {
		return err
	}
	if d.done, err = d.create("Fence", &flagsInfo{header: header{kind: kindFence}}); err != nil || !options.Validate {
		return err
	}
	return d.proveValidation()
}

func (d *Device) createInfo() *deviceCreateInfo {
	_, hasDouble := d.Floats[64]
	features := &features2{header: header{kind: kindFeatures2}, float64: bool32(hasDouble), int64: bool32(d.Int64)}
	info := &deviceCreateInfo{
		header:     header{kind: kindDevice},
		queueCount: 1,
		queues:     &queueCreateInfo{header: header{kind: kindDeviceQueue}, family: d.queueFamily, priorities: listOf[float32](1)},
		extensions: listOf(cStrings(d.extensions)...),
	}
	info.chain(&features.header)
	if _, hasHalf := d.Floats[16]; hasHalf {
		half := &float16Features{header: header{kind: kindFloat16Features}, float16: 1}
		info.chain(&half.header)
	}
	return info
}

// call and do run a function whose first argument is the device.

func (d *Device) call(name string, args ...any) error {
	if d.broken != nil {
		return d.broken
	}
	return d.noteLoss(d.instance.call(name, append([]any{d.device}, args...)...))
}

func (d *Device) do(name string, args ...any) {
	d.instance.do(name, append([]any{d.device}, args...)...)
}

// noteLoss makes the loss of the device the answer to all that follows.
func (d *Device) noteLoss(err error) error {
	if errors.Is(err, ErrDeviceLost) {
		d.broken, d.busy = err, false
	}
	return err
}

// create makes an object with vkCreate<kind>, for Close to destroy.
func (d *Device) create(kind string, info any) (handle, error) {
	var created handle
	if err := d.call("vkCreate"+kind, info, nil, &created); err != nil {
		return 0, err
	}
	d.owned = append(d.owned, object{created, "vkDestroy" + kind})
	return created, nil
}

// Close frees the device and all that it owns. Vulkan can't stop a shader, so
// if one is still running after a short wait, all is left for the process's end.
func (d *Device) Close() error {
	const patience = 500 * time.Millisecond
	if errors.Is(d.broken, errClosed) {
		return nil
	}
	d.broken = errClosed
	if d.busy {
		if r := d.waitFor(patience); d.busy {
			return fmt.Errorf("%s is still running a shader (%w)", d.Name, r)
		}
	}
	for _, o := range slices.Backward(d.owned) {
		d.do(o.destroy, o.handle, nil)
	}
	if d.device != 0 {
		d.do("vkDestroyDevice", nil)
	}
	return d.instance.close()
}

// waitFor waits for the submitted work, and clears busy if it has ended.
func (d *Device) waitFor(limit time.Duration) result {
	r := result(d.instance.direct("vkWaitForFences", uintptr(d.device), 1, addressOf(&d.done), 1, uintptr(limit.Nanoseconds())))
	if r == success || r == errorDeviceLost {
		d.busy = false
	}
	return r
}
