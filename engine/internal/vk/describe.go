package vk

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// A device that offers this extension may be opened only with it.
	portabilitySubset = "VK_KHR_portability_subset"
	// These three are part of Vulkan 1.2.
	driverExtension   = "VK_KHR_driver_properties"
	controlsExtension = "VK_KHR_shader_float_controls"
	float16Extension  = "VK_KHR_shader_float16_int8"

	queueCompute = 2
)

// describe never fails, so that one broken device doesn't hide the others.
func (in *instance) describe(index int, physical handle) Info {
	properties := &properties2{header: header{kind: kindProperties2}}
	// The older call, which every device has, fills in all but the header.
	in.do("vkGetPhysicalDeviceProperties", physical, &properties.apiVersion)
	version := properties.apiVersion
	info := Info{
		Index: index, Name: goString(properties.name[:]), Kind: Kind(properties.deviceType),
		Driver:   fmt.Sprintf("version %#x", properties.driverVersion),
		Version:  fmt.Sprintf("%d.%d.%d", version>>22&0x7f, version>>12&0x3ff, version&0xfff),
		physical: physical, limits: properties.limits,
	}
	if version < version11 {
		info.Unusable = "its driver has only Vulkan 1.0, and 1.1 is needed"
		return info
	}
	offered, err := extensionNames(in.commands, "vkEnumerateDeviceExtensionProperties", physical, nil)
	if err != nil {
		info.Unusable = err.Error()
		return info
	}
	for _, name := range offered {
		if name == portabilitySubset || version < version12 && (name == controlsExtension || name == float16Extension) {
			info.extensions = append(info.extensions, name)
		}
	}
	in.readAbilities(&info, func(extension string) bool { return version >= version12 || slices.Contains(offered, extension) })
	in.findQueue(&info)
	return info
}

// readAbilities asks only for the structures that the device has. The others stay zero.
func (in *instance) readAbilities(info *Info, has func(extension string) bool) {
	properties := &properties2{header: header{kind: kindProperties2}}
	driver := &driverProperties{header: header{kind: kindDriverProperties}}
	controls := &floatControlsProperties{header: header{kind: kindFloatControls}}
	features := &features2{header: header{kind: kindFeatures2}}
	half := &float16Features{header: header{kind: kindFloat16Features}}
	if has(driverExtension) {
		properties.chain(&driver.header)
	}
	if has(controlsExtension) {
		properties.chain(&controls.header)
	}
	if has(float16Extension) {
		features.chain(&half.header)
	}
	in.do("vkGetPhysicalDeviceProperties2", info.physical, properties)
	in.do("vkGetPhysicalDeviceFeatures2", info.physical, features)

	if named := strings.TrimSpace(goString(driver.name[:]) + " " + goString(driver.info[:])); named != "" {
		info.Driver = named
	}
	info.Int64 = features.int64 != 0
	info.Subnormals, info.Rounding = Independence(controls.denormIndependence), Independence(controls.roundingIndependence)
	info.Floats = map[int]Controls{}
	for i, exists := range []uint32{half.float16, 1, features.float64} {
		if exists != 0 {
			info.Floats[16<<i] = controls.at(i)
		}
	}
}

func (p *floatControlsProperties) at(i int) Controls {
	var set Controls
	for control, supported := range map[Controls]uint32{
		SignedZeroInfNaNPreserve: p.signedZeroInfNaNPreserve[i],
		DenormPreserve:           p.denormPreserve[i],
		DenormFlushToZero:        p.denormFlushToZero[i],
		RoundingModeRTE:          p.roundingRTE[i],
		RoundingModeRTZ:          p.roundingRTZ[i],
	} {
		if supported != 0 {
			set |= control
		}
	}
	return set
}

func (in *instance) findQueue(info *Info) {
	var count uint32
	in.do("vkGetPhysicalDeviceQueueFamilyProperties", info.physical, &count, nil)
	families := make([]queueFamilyProperties, count+1)
	in.do("vkGetPhysicalDeviceQueueFamilyProperties", info.physical, &count, &families[0])
	family := slices.IndexFunc(families, func(f queueFamilyProperties) bool { return f.flags&queueCompute != 0 })
	if family < 0 {
		info.Unusable = "it runs no compute shaders"
		return
	}
	info.queueFamily = uint32(family)
}
