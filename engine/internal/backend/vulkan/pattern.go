package vulkan

// mostPieces bounds the code for one address. What takes more goes in a table.
const mostPieces = 5

// piece says that from a round on, a number is base + round×perRound + lane×perLane.
// Like the shader's, its arithmetic wraps.
type piece struct{ from, base, perRound, perLane int32 }

func (p piece) at(round, lane int) int32 {
	return p.base + int32(round)*p.perRound + int32(lane)*p.perLane
}

// fit describes the numbers of each round, of which there may be none, by a few
// pieces. That saves a load from a table. It returns nil if they are too irregular.
func fit(rounds int, row func(round int) []int32) []piece {
	var pieces []piece
	// The last piece's steps stay open until two rounds, or two lanes, have fixed them.
	var roundFixed, laneFixed bool
	for round := range rounds {
		numbers := row(round)
		if len(numbers) == 0 {
			continue
		}
		fresh := piece{from: int32(round), base: numbers[0]}
		if len(numbers) > 1 {
			fresh.perLane = numbers[1] - numbers[0]
		}
		if len(pieces) > 0 {
			longer := pieces[len(pieces)-1]
			if !roundFixed {
				longer.perRound = (fresh.base - longer.base) / (fresh.from - longer.from)
				longer.base -= longer.from * longer.perRound
			}
			if !laneFixed {
				longer.perLane = fresh.perLane
			}
			if longer.gives(round, numbers) {
				pieces[len(pieces)-1], roundFixed, laneFixed = longer, true, laneFixed || len(numbers) > 1
				continue
			}
		}
		if len(pieces) == mostPieces || !fresh.gives(round, numbers) {
			return nil
		}
		pieces, roundFixed, laneFixed = append(pieces, fresh), false, len(numbers) > 1
	}
	return pieces
}

func (p piece) gives(round int, numbers []int32) bool {
	for lane, n := range numbers {
		if p.at(round, lane) != n {
			return false
		}
	}
	return true
}

// widths lists how many lanes are busy in each round.
func widths(starts []int32) []int32 {
	busy := make([]int32, len(starts)-1)
	for round := range busy {
		busy[round] = starts[round+1] - starts[round]
	}
	return busy
}
