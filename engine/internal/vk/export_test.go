package vk

// The results that tests make up.
const (
	Timeout           = uintptr(timeout)
	DeviceLost        = uintptr(uint32(1<<32 + int64(errorDeviceLost)))
	OutOfDeviceMemory = uintptr(uint32(1<<32 + int64(errorOutOfDeviceMemory)))
)

// Fake has answer stand in for a Vulkan function, until restore is called.
func (d *Device) Fake(name string, answer func() uintptr) (restore func()) {
	original := d.instance.address(name)
	d.instance.found[name] = newCallback(answer)
	return func() { d.instance.found[name] = original }
}

// Settle really waits for work whose end a fake hid.
func (d *Device) Settle() error { return d.instance.call("vkDeviceWaitIdle", d.device) }

// DescribeAs describes the device again, as if its driver had another version of Vulkan.
func (d *Device) DescribeAs(major, minor uint32) Info {
	const name = "vkGetPhysicalDeviceProperties"
	original := d.instance.address(name)
	defer func() { d.instance.found[name] = original }()
	d.instance.found[name] = newCallback(func(physical uintptr, version *uint32) uintptr {
		invoke(original, physical, version)
		*version = major<<22 | minor<<12
		return 0
	})
	return d.instance.describe(d.Index, d.physical)
}

// Extensions are those that opening the device would enable.
func (i Info) Extensions() []string { return i.extensions }
