package draws

// Dialect is how a table of a sampler's is written, for readers of other tables than draws.
type Dialect struct{ separator byte }

// DialectOf tells it from the header.
func DialectOf(header string) Dialect { return Dialect{separatorOf(header)} }

// Fields cuts a line, and unquotes and trims its fields.
func (d Dialect) Fields(line string) []string { return splitFields(nil, line, d.separator) }

// Number reads a field, whose decimal mark may be a comma. A missing value is NaN.
func (Dialect) Number(field string) (float64, bool) { return parseValue(field, true) }

// IsEmpty takes a spreadsheet's row of bare separators too.
func (Dialect) IsEmpty(line string) bool { return isEmptyRow(line) }
