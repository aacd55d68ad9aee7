package nan

import "hash/maphash"

// sieve says that a frame is not in a table, far faster than the table could:
// it fits in a core's cache. That matters once a table is full and every frame is new.
type sieve [1 << 13]uint64

var sieveSeed = maphash.MakeSeed()

func (s *sieve) bit(frame Frame) (word *uint64, mask uint64) {
	const spread = 0x9e3779b97f4a7c15
	sum := (maphash.String(sieveSeed, frame.File) + 3*maphash.String(sieveSeed, frame.Function) + uint64(frame.Line)) * spread
	return &s[sum>>51], 1 << (sum >> 45 & 63)
}

func (s *sieve) add(frame Frame) {
	word, mask := s.bit(frame)
	*word |= mask
}

func (s *sieve) mayHave(frame Frame) bool {
	word, mask := s.bit(frame)
	return *word&mask != 0
}
