//go:build linux

package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

const slurmConfig = `ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller port}
SlurmdPort={node port}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={dir}/munge.sock
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
StateSaveLocation={dir}/state
SlurmdSpoolDir={dir}/spool
SlurmctldPidFile={dir}/controller.pid
SlurmdPidFile={dir}/node.pid
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=12
PartitionName=p Nodes=ALL Default=YES State=UP
`

// cluster is a Slurm of one node, on loopback, that belongs to a test.
type cluster struct {
	*testing.T
	// dir has the daemons' files, and is where commands run.
	dir string
	env []string
}

func startSlurm(t *testing.T) cluster {
	for _, name := range []string{"munged", "slurmctld", "slurmd", "sbatch", "srun", "sinfo", "scontrol", "scancel"} {
		if findDaemon(name) == "" {
			t.Skipf("needs %s; install slurmctld, slurmd, slurm-client and munge", name)
		}
	}
	host, hostErr := os.Hostname()
	me, userErr := user.Current()
	noErrors(t, hostErr, userErr)
	// Slurm listens on the address of the host's name.
	host, _, _ = strings.Cut(host, ".")
	if !isLoopback(t.Context(), host) {
		t.Skipf("needs the name %s to stand for a loopback address alone, so that Slurm listens nowhere else", host)
	}
	c := cluster{T: t, dir: t.TempDir()}
	for _, setting := range os.Environ() {
		// The tests may themselves be running under a real Slurm.
		if !regexp.MustCompile(`^(SLURM|SBATCH_|SRUN_|SCANCEL_|SINFO_|SCONTROL_)`).MatchString(setting) {
			c.env = append(c.env, setting)
		}
	}
	c.env = append(c.env, "SLURM_CONF="+c.path("slurm.conf"), "XDG_STATE_HOME="+c.path("user"))
	ports := freePorts(t, 2)
	c.write("slurm.conf", strings.NewReplacer(
		"{host}", host, "{user}", me.Username, "{dir}", c.dir, "{controller port}", ports[0], "{node port}", ports[1]).Replace(slurmConfig))
	c.write("munge.key", rand.Text()+rand.Text())
	noErrors(t, os.Mkdir(c.path("state"), 0o700), os.Mkdir(c.path("spool"), 0o700))

	c.daemon("munged", "--foreground", "--force", "--key-file="+c.path("munge.key"), "--socket="+c.path("munge.sock"),
		"--pid-file="+c.path("munge.pid"), "--seed-file="+c.path("munge.seed"))
	c.await("munged", func() bool { _, err := os.Stat(c.path("munge.sock")); return err == nil })
	c.daemon("slurmctld", "-D")
	c.daemon("slurmd", "-D")
	c.await("the node", func() bool { state, _ := c.try("sinfo", "--noheader", "--format=%T"); return state == "idle" })
	t.Cleanup(func() { _, _ = c.try("scancel", "--partition=p") }) // only a failed test leaves jobs
	return c
}

func findDaemon(name string) string {
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

func isLoopback(ctx context.Context, host string) bool {
	addresses, err := net.DefaultResolver.LookupIP(ctx, "ip4", host)
	for _, address := range addresses {
		if !address.IsLoopback() {
			return false
		}
	}
	return err == nil
}

func freePorts(t *testing.T, n int) (ports []string) {
	for range n {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		noErrors(t, err)
		defer listener.Close() //nolint:errcheck // held until all are chosen, so that they differ
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
	}
	return ports
}

func (c cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c cluster) write(name, text string) {
	noErrors(c.T, os.WriteFile(c.path(name), []byte(text), 0o600))
}

func (c cluster) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = c.dir, c.env, 5*time.Second
	return cmd
}

// daemon runs until the test ends, and stops before those that were started earlier.
func (c cluster) daemon(name string, args ...string) {
	ctx, stop := context.WithCancel(context.WithoutCancel(c.Context()))
	var log bytes.Buffer
	cmd := c.command(ctx, findDaemon(name), args...)
	cmd.Stdout, cmd.Stderr = &log, &log
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	err := cmd.Start()
	c.Cleanup(func() {
		stop()
		if _ = cmd.Wait(); c.Failed() {
			c.Logf("%s said:\n%s", name, &log)
		}
	})
	noErrors(c.T, err)
}

// patience only keeps a broken cluster from hanging the tests.
const patience = 90 * time.Second

func (c cluster) await(what string, done func() bool) {
	c.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatal("gave up waiting for", what)
		}
	}
}

// try gives a command's standard output and exit status.
func (c cluster) try(name string, args ...string) (string, int) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Context()), patience)
	defer cancel()
	cmd := c.command(ctx, name, args...)
	cmd.Stderr = c.Output()
	text, _ := cmd.Output()
	return strings.TrimSpace(string(text)), cmd.ProcessState.ExitCode()
}

func (c cluster) expect(status int, name string, args ...string) string {
	c.Helper()
	text, got := c.try(name, args...)
	if got != status {
		c.Fatalf("%s %q: exit status %d, want %d\n%s", name, args, got, status, text)
	}
	return text
}

func (c cluster) expectJob(id string, status int) {
	c.Helper()
	var shown string
	c.await("job "+id, func() bool {
		shown, _ = c.try("scontrol", "show", "job", id)
		return strings.Contains(shown, "JobState=COMPLETED") || strings.Contains(shown, "JobState=FAILED")
	})
	if !strings.Contains(shown, fmt.Sprintf(" ExitCode=%d:0", status)) {
		c.Fatalf("want exit code %d of\n%s", status, shown)
	}
}

// expectSame compares two findings in JSON, in the named fields.
func (c cluster) expectSame(merged, whole string, fields ...string) {
	c.Helper()
	var got, want map[string]any
	noErrors(c.T, json.Unmarshal([]byte(merged), &got), json.Unmarshal([]byte(whole), &want))
	for _, field := range append(fields, "kind", "verdict", "headline") {
		if want[field] == nil || !reflect.DeepEqual(got[field], want[field]) {
			c.Errorf("merged, %s is %v; in one process, %v", field, got[field], want[field])
		}
	}
}

func TestOnSlurm(t *testing.T) {
	submit, err := filepath.Abs("../../examples/slurm/submit.sh")
	noErrors(t, err)
	c := startSlurm(t)
	c.write("f32_mul.tv", c.expect(0, "ulpscope", "testfloat", "gen", "f32_mul", "--round", "minMag", "-n", "2000")+"\n")
	c.write("m.stan", "parameters { real mu; real<lower=0> rate; } model { mu ~ normal(2, 1); rate ~ gamma(5, 2); }")
	noErrors(t, os.Mkdir(c.path("a"), 0o777), os.Mkdir(c.path("b"), 0o777))
	for i := range 7 {
		c.write(fmt.Sprintf("a/%d.log", i), "energy 1.25\n")
		c.write(fmt.Sprintf("b/%d.log", i), fmt.Sprintf("energy 1.2%d\n", i))
	}

	vectors := c.expect(0, submit, "3", "vectors", "testfloat", "check", "f32_mul.tv")
	chains := c.expect(0, submit, "3", "chains", "sample", "m.stan", "-o", "fit")
	// From one task of a step, with no "--" before the program, into a folder whose name looks like a pattern.
	c.write("go.mod", "module example.com/p\n\ngo 1.22\n")
	c.write("main.go", "package main\n\nvar x = 1.5\n\nfunc main() {\n\ty := x * 2\n\tprintln(y+1 > 0)\n}\n")
	sites := c.expect(0, "srun", "--ntasks=2", "sh", "-c", `[ "$SLURM_PROCID" = 1 ] || "$@"`, "sh", submit, "2", "sites%j", "nan", "fuzz", "go", "run", "main.go")
	tooMany := c.expect(0, submit, "3", "few", "sample", "m.stan", "--chains", "2")
	c.expect(1, "srun", "--ntasks=3", "--kill-on-bad-exit=0", "ulpscope", "diff", "a", "b", "-q", "--shard", "auto", "--save", "folders.ulp")
	c.expectSame(c.expect(1, "ulpscope", "merge", "folders.ulp", "--json"), c.expect(1, "ulpscope", "diff", "a", "b", "--json"), "files", "evidence")

	c.expectJob(vectors, 1)
	wantInFile(t, c.path("vectors/shard-2.out"), "Shard 2/3")
	wantInFile(t, c.path("vectors/merged.html"), "All are explained by")
	c.expectSame(c.expect(1, "ulpscope", "report", "vectors/merged.ulp", "--json"),
		c.expect(1, "ulpscope", "testfloat", "check", "f32_mul.tv", "--json"), "cause", "files", "evidence")

	c.expectJob(chains, 0)
	c.expectSame(c.expect(0, "ulpscope", "report", "chains/merged.ulp", "--json"),
		c.expect(0, "ulpscope", "sample", "m.stan", "--json"), "digest", "parameters", "gradients")

	c.expectJob(sites, 1)
	wantInFile(t, c.path("sites%j/merge.out"), "2 of 2 sites")

	c.expectJob(tooMany, 2)
	wantInFile(t, c.path("few/merge.out"), "shard 2/3 would have none of the 2 chains")
	wantInFile(t, c.path("few/merged.html"), "shard 2/3 is missing")
}
