package processor

import "syscall"

func brand() string {
	name, _ := syscall.Sysctl("machdep.cpu.brand_string") // no name is no reason to fail
	return name
}
