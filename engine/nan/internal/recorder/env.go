package recorder

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
)

// Config is what a parent tells the programs that it tracks. Paths must be absolute, since tests run in their own folders.
type Config struct {
	// Log is the file to which every process adds its records; empty is standard error.
	Log string
	// Counts is an existing private folder for the counters, from which Finish completes the log.
	Counts string
	// PerSite, MaxFrames and Roots are those of Limits.
	PerSite, MaxFrames int
	Roots              []string
	Injection          Injection
}

const envPrefix = "ULPSCOPE_NAN_"

type variable struct {
	name  string
	value interface{}
}

func (c *Config) variables() []variable {
	in := &c.Injection
	return []variable{
		{"LOG", &c.Log}, {"COUNTS", &c.Counts}, {"PER_SITE", &c.PerSite}, {"MAX_FRAMES", &c.MaxFrames}, {"ROOTS", &c.Roots},
		{"INJECT", &in.Count}, {"ODDS", &in.Odds}, {"SEED", &in.Seed}, {"FUNCTIONS", &in.Functions}, {"PACKAGES", &in.Packages},
		{"AT", &in.At}, {"VALUE", &in.Value}, {"RECORD", &in.Record}, {"REPLAY", &in.Replay}, {"SURVEY", &in.Survey},
	}
}

// Environ is the variables to add to a program's environment. It sets all of them, so that none is inherited.
func (c Config) Environ() []string {
	var env []string
	for _, v := range c.variables() {
		var text string
		switch value := v.value.(type) {
		case *string:
			text = *value
		case *[]string:
			text = strings.Join(*value, "\n")
		case *int:
			text = strconv.Itoa(*value)
		case *int64:
			text = itoa(*value)
		case *uint64:
			text = strconv.FormatUint(*value, 10)
		case *bool:
			text = strconv.FormatBool(*value)
		}
		env = append(env, envPrefix+v.name+"="+text)
	}
	return env
}

func configFrom(getenv func(string) string) (c Config, err error) {
	for _, v := range c.variables() {
		text := getenv(envPrefix + v.name)
		if text == "" {
			continue
		}
		switch value := v.value.(type) {
		case *string:
			*value = text
		case *[]string:
			*value = strings.Split(text, "\n")
		case *int:
			*value, err = strconv.Atoi(text)
		case *int64:
			*value, err = strconv.ParseInt(text, 10, 64)
		case *uint64:
			*value, err = strconv.ParseUint(text, 10, 64)
		case *bool:
			*value, err = strconv.ParseBool(text)
		}
		if err != nil {
			return c, fmt.Errorf("%s%s can't be %q", envPrefix, v.name, text)
		}
	}
	return c, nil
}

var process struct {
	once     sync.Once
	recorder *Recorder
}

// Default is the process's recorder, set up from the environment by the first call. Make that call
// while the program starts, so that a run with no events has a log too. Every record is written at
// once. If one can't be, the process ends with status 2: a log with holes might pass for a clean one.
func Default() *Recorder {
	process.once.Do(func() {
		c, err := configFrom(os.Getenv)
		must(err)
		log := os.Stderr
		if c.Log != "" {
			log, err = openToAppend(c.Log)
			must(err)
		}
		var line []byte
		process.recorder, err = New(Limits{PerSite: c.PerSite, MaxFrames: c.MaxFrames, Roots: c.Roots}, c.Injection, c.Counts, func(record *Record, _ bool) {
			// One write for each line keeps the lines of several processes whole.
			line = record.Append(line[:0])
			_, err := log.Write(line)
			must(err)
			if record.Kind == Injected {
				must(process.recorder.injector.failure)
			}
		})
		must(err)
	})
	return process.recorder
}

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "ulpscope: can't track NaNs:", err)
		os.Exit(2)
	}
}

func openToAppend(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
}
