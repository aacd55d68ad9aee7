package edit

// tidy settles where runs of changes go when repeated keys leave a choice. Runs join if they can. Each
// then faces a run of the other side if it can, so that their lines pair up, and else goes last.
// Nothing before keys[first] changes.
func tidy(keys []uint64, first int, changed, other []bool) {
	// faced[n] says that the other side has changes after its first n unchanged keys.
	faced := make([]bool, 1, len(other)+1)
	for _, isChanged := range other {
		if isChanged {
			faced[len(faced)-1] = true
		} else {
			faced = append(faced, false)
		}
	}
	r := run{keys: keys, changed: changed, first: first, end: first, kept: first}
	for r.end < len(keys) {
		if !changed[r.end] {
			r.end, r.kept = r.end+1, r.kept+1
			continue
		}
		r.start = r.end
		r.join()
		r.settle(faced)
	}
}

// run is the changes from start to end, which come after kept unchanged keys.
type run struct {
	keys                    []uint64
	changed                 []bool
	first, start, end, kept int
}

func (r *run) settle(faced []bool) {
	facing := -1
	for length := 0; length != r.end-r.start; {
		length, facing = r.end-r.start, -1
		for r.start > r.first && r.keys[r.start-1] == r.keys[r.end-1] {
			r.slideBack()
		}
		for {
			if faced[r.kept] {
				facing = r.end
			}
			if r.end == len(r.keys) || r.keys[r.start] != r.keys[r.end] {
				break
			}
			r.changed[r.start], r.changed[r.end] = false, true
			r.start, r.end, r.kept = r.start+1, r.end+1, r.kept+1
			r.join()
		}
	}
	for facing >= 0 && r.end > facing {
		r.slideBack()
	}
}

func (r *run) slideBack() {
	r.start, r.end, r.kept = r.start-1, r.end-1, r.kept-1
	r.changed[r.start], r.changed[r.end] = true, false
	r.join()
}

// join takes in the changes on either side.
func (r *run) join() {
	for r.start > r.first && r.changed[r.start-1] {
		r.start--
	}
	for r.end < len(r.keys) && r.changed[r.end] {
		r.end++
	}
}
