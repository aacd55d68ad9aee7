package syntax

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// written puts an expression in prefix form.
func written(e *Expr) string {
	switch {
	case e == nil:
		return "_"
	case e.Kind == Integer || e.Kind == Real:
		return fmt.Sprint(e.Number)
	case e.Kind == Variable:
		return e.Text
	}
	parts := []string{e.Text + map[ExprKind]string{Conditional: "?", Indexed: "at", Range: ":"}[e.Kind]}
	for _, operand := range e.Operands {
		parts = append(parts, written(operand))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		"a - b - c * d":              "(- (- a b) (* c d))",
		"-a ^ -b ^ c":                "(- (^ a (- (^ b c))))",
		"a * b %/% c .* d'":          "(.* (* a (%/% b c)) (' d))",
		"a || b && !c == d < e":      "(|| a (&& b (== (! c) (< d e))))",
		"a ? b : c ? d : e":          "(? a b (? c d e))",
		"x[a ? b : c, :, 2:, :3, ]'": "(' (at x (? a b c) (: _ _) (: 2 _) (: _ 3) (: _ _)))",
		"f(y | 1., .5e1, 1E-2)/**/":  "(f y 1 5 0.01)",
		"a<-1":                       "(< a (- 1))",
	} {
		program, err := Parse("m.stan", "\ufeffmodel { target += "+text+"; } // end")
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := written(program.Model.Body[0].(*Increment).Value); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`functions { array[,] real f(data vector x, tuple(int, real) t); } data { array[2] real<lower=-1, upper=2> a, b; }
		transformed data { for (i in 1:2) while (0) break; } parameters { vector<offset=1>[2] v; }
		model { if (a[1]) v ~ n(1) T[, 2]; else target += {1}[1:] * [2.5e1]'; /* c */ print("s", (1, 2i).1); } generated quantities {}`)
	f.Fuzz(func(t *testing.T, text string) {
		program, err := Parse("m.stan", text)
		if fault, placed := errors.AsType[*Error](err); program == nil && (!placed || fault.At.Line < 1 || fault.At.Line > 1+strings.Count(text, "\n")) {
			t.Errorf("no program, and the error %v", err)
		}
	})
}
