package vk

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

const (
	// Without this extension and its flag, the loader hides MoltenVK.
	portabilityEnumeration = "VK_KHR_portability_enumeration"
	enumeratePortability   = 1
)

type applicationInfo struct {
	header
	name       *byte
	_          uint32
	_          *byte
	_          uint32
	apiVersion uint32
}

type instanceCreateInfo struct {
	header
	flags              uint32
	application        *applicationInfo
	layers, extensions list[*byte]
}

// instance is a connection to the loader and its drivers.
type instance struct {
	commands
	// watcher is nil unless the validation layer is on.
	watcher *watcher
}

func newInstance(validate bool) (*instance, error) {
	entry, err := entryPoint()
	if err != nil {
		return nil, err
	}
	global := newCommands(entry, 0)
	if global.address("vkEnumerateInstanceVersion") == 0 {
		return nil, noLoader(errors.New("the one here knows only Vulkan 1.0"))
	}
	offered, err := extensionNames(global, "vkEnumerateInstanceExtensionProperties", nil)
	if err != nil {
		return nil, err
	}
	info := &instanceCreateInfo{
		header:      header{kind: kindInstance},
		application: &applicationInfo{header: header{kind: kindApplication}, name: cString("ulpscope"), apiVersion: version12},
	}
	var extensions []string
	if slices.Contains(offered, portabilityEnumeration) {
		extensions, info.flags = append(extensions, portabilityEnumeration), enumeratePortability
	}
	in := &instance{}
	if validate {
		in.watcher = newWatcher()
		extensions = append(extensions, in.watcher.prepare(info)...)
	}
	info.extensions = listOf(cStrings(extensions)...)
	var created handle
	if err := global.call("vkCreateInstance", info, nil, &created); err != nil {
		return nil, errors.Join(explainAbsence(err), in.watcher.close())
	}
	in.commands = newCommands(entry, created)
	if err := in.watcher.attach(in.commands); err != nil {
		return nil, errors.Join(err, in.close())
	}
	return in, nil
}

// explainAbsence turns the results that mean "nothing is installed" into advice.
func explainAbsence(err error) error {
	switch {
	case errors.Is(err, errorIncompatibleDriver), errors.Is(err, errorInitializationFailed):
		return noDriver()
	case errors.Is(err, errorLayerNotPresent):
		return fmt.Errorf("%w validation layer; install vulkan-validationlayers", ErrUnavailable)
	default:
		return err
	}
}

// close returns what the validation layer had to say, if it is on.
func (in *instance) close() error {
	in.watcher.detach(in.commands)
	in.do("vkDestroyInstance", in.instance, nil)
	return in.watcher.close()
}

// devices describes the physical devices. With no error, there is at least one.
func (in *instance) devices() ([]Info, error) {
	physical, err := enumerate[handle](in.commands, "vkEnumeratePhysicalDevices", in.instance)
	if err != nil {
		return nil, explainAbsence(err)
	}
	if len(physical) == 0 {
		return nil, noDriver()
	}
	infos := make([]Info, len(physical))
	for i, device := range physical {
		infos[i] = in.describe(i, device)
	}
	return infos, nil
}

func extensionNames(c commands, function string, leading ...any) ([]string, error) {
	extensions, err := enumerate[extensionProperties](c, function, leading...)
	names := make([]string, len(extensions))
	for i := range extensions {
		names[i] = goString(extensions[i].name[:])
	}
	return names, err
}

// List describes every device. With no error, there is at least one.
func List(ctx context.Context) ([]Info, error) { return await(ctx, listDevices, func([]Info) {}) }

func listDevices() ([]Info, error) {
	in, err := newInstance(false)
	if err != nil {
		return nil, err
	}
	infos, err := in.devices()
	return infos, errors.Join(err, in.close())
}

// await waits for start or for the end of ctx. A driver may hang as it starts, and
// no call into one can be interrupted. What start makes too late goes to discard.
func await[T any](ctx context.Context, start func() (T, error), discard func(T)) (T, error) {
	type outcome struct {
		made T
		err  error
	}
	done := make(chan outcome)
	go func() {
		made, err := start()
		select {
		case done <- outcome{made, err}:
		case <-ctx.Done():
			if err == nil {
				discard(made)
			}
		}
	}()
	select {
	case o := <-done:
		return o.made, o.err
	case <-ctx.Done():
		var nothing T
		return nothing, context.Cause(ctx)
	}
}
