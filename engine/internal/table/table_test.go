package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/ulpscope/ulpscope/engine/input"
	"github.com/ulpscope/ulpscope/engine/internal/npy"
	"github.com/ulpscope/ulpscope/engine/internal/numtext"
)

// dump gives every table of text as "names: row / row", joined by " | ".
func dump(ctx context.Context, text string) (string, error) {
	set := input.NewSet(input.Options{Stdin: strings.NewReader(text)})
	defer set.Close() //nolint:errcheck // only read
	file, err := set.Open(ctx, "-")
	if err != nil {
		return "", err
	}
	in, err := Open(ctx, file)
	if err != nil {
		return "", err
	}
	var tables []string
	for _, t := range in.Tables() {
		r, err := in.Read(ctx, t, true)
		if err != nil {
			return "", err
		}
		var names, rows []string
		for _, c := range t.Columns {
			names = append(names, c.Name)
		}
		values, _, err := r.Next()
		for ; err == nil; values, _, err = r.Next() {
			if len(values) != len(names) || len(r.Prints) != len(names) {
				panic(fmt.Sprintf("%d values and %d prints under %d names", len(values), len(r.Prints), len(names)))
			}
			rows = append(rows, strings.Trim(fmt.Sprint(values), "[]"))
		}
		if r.Close(); !errors.Is(err, io.EOF) {
			return "", err
		}
		tables = append(tables, strings.Join(names, ",")+": "+strings.Join(rows, " / "))
	}
	return strings.Join(tables, " | "), nil
}

const plain = "time,x,v: 0 1.5 -2 / 0.5 1250.25 0.003"

func array(order, shape, data string) string {
	header := "{'descr': '|u1', 'fortran_order': " + order + ", 'shape': " + shape + "}"
	return npy.Magic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data
}

var forms = []struct{ name, text, want string }{
	{"csv", "time,x,v\n0,1.5,-2\n0.5,1250.25,3e-3", plain},
	{"quotes", "\ufeff\"time\",\"x\",\"v\"\r\n\"0\",\"1.5\",\"-2\"\r\n\"0.5\",\"1,250.25\",\"3e-3\"\r\n", plain},
	{"title and units", "Run of today\n\ntime x v\n(s) (m) (m/s)\n-------\n0 1.5 -2\n0.5 1250.25 3D-3\n", plain},
	{"bare units", "Results,,\ntime,x,v\ns,m,m/s\n0,1.5,-2\n,,\n0.5,1250.25,0.003\n", plain},
	{"semicolons", "time;x;v\n0;1,5;-2\n0,5;1.250,25;3,0E-03\n", plain},
	{"tabs and commas", "time\tx\tv\n0\t1,5\t-2\n0,5\t1250,25\t0,003\n", plain},
	{"spaces and commas", "time x v\n0 1,5 -2\n0,5 1250,25 0,003\n", plain},
	{"commented header", "# made by a program\n# time x v\n0 1.5 -2 # first\n0.5 1250.25 .003\n", plain},
	{"message", "time x v\n0 1.5 -2\nWARNING: too hot\n0.5 1250.25 0.003\n", plain},
	{"colours", "\x1b[1;32mtime\x1b[0m x v\n0 1.5 -2\n0.5 \x1b[31m1250.25\x1b[m 0.003\n", plain},
	{"run together", "time x v\n0 1.5-2.0\n0.5 1250.25 0.003\n", plain},
	{"inline labels", "start\ntime = 0 s  x = 1.5 m  v = -2\ntime = 0.5 s  x = 1250.25 m  v = 3e-3\n", plain},
	{"time stamps", "[2024-01-02 10:00:01,123] time=0 x=1.5 v=-2\n[2024-01-02 10:00:02,456] time=0.5 x=1250.25 v=0.003\n", plain},
	{"json lines", `{"time": 0, "x": 1.5, "v": -2}` + "\n" + `{"time": 0.5, "x": 1250.25, "v": 0.003}` + "\n", plain},
	{"blocks", "dt = 7\ntime = 0\n x = 1.5\n v: -2\n\ntime = 0.5\nnote 3\n x = 1250.25\n v: 0.003\ntotal = 9\n", plain},
	{"units in names", "time (s)  x (m)\n0 1\n1 2\n", "time (s),x (m): 0 1 / 1 2"},
	{"spaces in names", "time   total energy\n0 1\n1 2\n", "time,total energy: 0 1 / 1 2"},
	{"no header", "1 2\n3 4\n", "column 1,column 2: 1 2 / 3 4"},
	{"text and gaps", "step,phase,x\n1,warm,\n2,cold,nan\n3,cold,-inf\n", "step,phase,x: 1 NaN NaN / 2 NaN NaN / 3 NaN -Inf"},
	{"overflowed field", "step x\n1 2.5\n2 ******\n", "step,x: 1 2.5 / 2 NaN"},
	{"cut off", "step x y\n1 2 3\n2 4", "step,x,y: 1 2 3"},
	{"sampler", "# thin = 1\nlp__,a.1\n# Adaptation terminated\n# 1, 2\n-1,2\n# Step size\n-3,4\n# 0.1 seconds\n", "lp__,a.1: -1 2 / -3 4"},
	{"two tables", "Current step : 0\nStep T\n0 1\n5 2\nLoop time of 3\nCurrent step : 5\nStep T P\n5 2 7\n9 3 8\nLoop time of 4\n", "Step,T: 0 1 / 5 2 | Step,T,P: 5 2 7 / 9 3 8"},
	{"labels under a header", "Step, Day, Energy, Area\n 0, 0.0, En 1E-3, A 1 2\n 6, 0.5, En 2E-3, A 3 4\n", "Step,Day,En,A,A.2: 0 0 0.001 1 2 / 6 0.5 0.002 3 4"},
	{"nested solvers", "0 Outer norm 9\n 0 Inner norm 5\n 1 Inner norm 4\n1 Outer norm 8\n 0 Inner norm 3\n",
		"iteration,Outer norm: 0 9 / 1 8 | iteration,Inner norm: 0 5 / 1 4 / 0 3"},
	{"alike labels", "Time = 1\nUx, res = 2\nUy, res = 3\nTime = 2\nUx, res = 4\nUy, res = 5\n", "Time,Ux res,Uy res: 1 2 3 / 2 4 5"},
	{"wrapped", "step x y z\n0 1 2\n 3\n1 4 NaN\n 6\n2 7 8\n 9\nsaved\n3 1 2\n 3\n", "step,x,y,z: 0 1 2 3 / 1 4 NaN 6 / 2 7 8 9 / 3 1 2 3"},
	{"wrapped after the time", "0.5\n1 2\n3 4\n1.5\n5 6\n7 8\n2.5\n9 1\n2 3\n3.5\n4 5", "column 1,column 2,column 3,column 4,column 5: 0.5 1 2 3 4 / 1.5 5 6 7 8 / 2.5 9 1 2 3"},
	{"dates", "date,x\n1970-01-02,1\n1970/01/02 00:01,2\n1970-01-02T01:00:00.5+01:00,3\n", "date,x: 86400 1 / 86460 2 / 86400.5 3"},
	{"xvg", "@ xaxis label \"time\"\n@ view 0.1, 0.2\n@ s0 legend \"x\"\n@ s1 legend \"v\"\n0 1.5 -2\n0.5 1250.25 0.003\n", plain},
	{"plumed", "#! FIELDS time x v\n#! SET min_x -pi\n0 1.5 -2\n0.5 1250.25 0.003\n", plain},
	{"numbered names", "# [1]=time [2]=x 3:v\n0 1.5 -2\n0.5 1250.25 0.003\n", plain},
	{"row names", "\"t\" \"x\"\n\"1\" 0 5\n\"2\" 0.5 6\n", "column 1,t,x: 1 0 5 / 2 0.5 6"},
	{"tagged rows", "ETITLE: TS BOND ANGLE\nENERGY: 0 1 2\nENERGY: 5 3 4\n", "ETITLE:,TS,BOND,ANGLE: NaN 0 1 2 / NaN 5 3 4"},
	{"progress", "Epoch 1 - 12s - loss: 2 - 9.5 it/s\nEpoch 2 - 11s - loss: 1 - 9.7 it/s\n", "Epoch,elapsed (s),loss,elapsed (it/s): 1 12 2 9.5 / 2 11 1 9.7"},
	{"headers at every step", "Step Time\n0 0\nBond Angle\n1.0 2\nKinetic Total\n3 4\nStep Time\n5 0.1\nBond Angle\n5.0 6\nKinetic Total\n7 8\n" +
		"Step Time\n10 0.2\nBond Angle\n9.0 1\nKinetic Total\n2 3\n", "Step,Time: 0 0 / 5 0.1 / 10 0.2 | Bond,Angle: 1 2 / 5 6 / 9 1 | Kinetic,Total: 3 4 / 7 8 / 2 3"},
	{"array", array("False", "(2, 2)", "\x01\x02\x03\x04"), "column 1,column 2: 1 2 / 3 4"},
	{"array by columns", array("True", "(2, 2, 2)", "\x01\x05\x03\x07\x02\x06\x04\x08"), "[0,0],[0,1],[1,0],[1,1]: 1 2 3 4 / 5 6 7 8"},
}

func TestForms(t *testing.T) {
	for _, form := range forms {
		if got, err := dump(t.Context(), form.text); err != nil || got != form.want {
			t.Errorf("%s: %v\n got %s\nwant %s", form.name, err, got, form.want)
		}
	}
}

func TestFlawsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"step x y\n1 2 3\n2 4\n3 5 6\n":                 "line 3: it has 2 cells",
		strings.Repeat("1 2\n3\n", 3) + "1 2\n1 2\n3\n": "line 7: it has 2 cells",
		"step,x\n1,2\n2,4o\n3,5\n":                      `line 3: x is "4o"`,
		"step x y\n1 2 3\n2 ? 5\n3 5 6\n":               `line 3: x is "?"`,
	} {
		if _, err := dump(t.Context(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func checkNumber(t *testing.T, text string) {
	var n numtext.Number
	if text == "" || readPlain([]byte(text), 0, '.', &n) != len(text) {
		return
	}
	want, _ := strconv.ParseFloat(text, 64)
	if got := valueOf(&n, []byte(text)); math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%s reads as %v, want %v", text, got, want)
	}
}

func TestNumbersAreCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		x := random.NormFloat64() * math.Pow10(random.IntN(70)-35)
		checkNumber(t, strconv.FormatFloat(x, "efg"[random.IntN(3)], random.IntN(21)-1, 64))
		checkNumber(t, strconv.FormatUint(1<<53+random.Uint64N(1<<56), 10)) // many are ties
	}
}

func FuzzTables(f *testing.F) {
	for _, form := range forms {
		f.Add(form.text)
	}
	f.Add("-0.00000000000000000000123456789e+12")
	f.Fuzz(func(t *testing.T, text string) {
		checkNumber(t, text)
		if _, err := dump(t.Context(), text); err != nil && !strings.Contains(err.Error(), ": ") {
			t.Errorf("the error doesn't name the input: %v", err)
		}
	})
}
