//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/milterd/internal/milter/miltertest"
)

func asNobody(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: rig.Credential(t, "nobody")}
	cmd.Dir = "/"
	return cmd
}

// The daemon gets a network of its own, where the default port is surely free.
func TestServeAsAnyUserWithoutConfiguration(t *testing.T) {
	t.Parallel()
	home, ids := rig.OwnedDir(t, rig.Dir(t), "home", "nobody"), rig.Credential(t, "nobody")
	serve := exec.Command("unshare", "--net", "sh", "-c", fmt.Sprintf(
		`ip link set lo up && exec setpriv --reuid=%d --regid=%d --clear-groups "$0" serve`, ids.Uid, ids.Gid), rig.Binary())
	serve.Env, serve.Dir = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}, home
	daemon := rig.Start(t, serve)
	daemon.Await("the daemon", func() bool { return len(daemon.Output.Lines("msg=ready listen=inet:127.0.0.1:7371")) > 0 })

	var mta *miltertest.MTA
	var err error
	daemon.InNetwork(func() { mta, err = miltertest.Dial("tcp", "127.0.0.1:7371", miltertest.AllSteps) })
	rig.Check(t, err)
	defer mta.Quit()
	reply, err := mta.Send(miltertest.Envelope{QueueID: "4A1B"}, maliciousMail().Data)
	if err != nil || reply.Quarantine == "" {
		t.Errorf("got %+v, %v", reply, err)
	}
	daemon.Signal(syscall.SIGTERM)
	if status := daemon.Wait(); status != 0 || len(daemon.Output.Lines("level=ERROR")) > 0 {
		t.Errorf("exit status %d", status)
	}
}

func TestBadStartNamesThePlaceAndExitsWith2(t *testing.T) {
	t.Parallel()
	dir := rig.Dir(t)
	for settings, message := range map[string]string{
		fmt.Sprintf("milter.listen = 'unix:%s/milter.sock'", dir):                   dir + " is not writable",
		fmt.Sprintf("milter.listen = '%s'", rig.StartDaemon(t, "").Socket):          "another process is listening",
		fmt.Sprintf("model.path = '%s'", rig.WriteFile(t, dir, "model", "garbage")): dir + "/model",
		"actions.malicious = 'bounce'":                                              "use one of",
	} {
		daemon := rig.Start(t, asNobody(t, rig.NewDaemon(t, settings).Command("serve")))
		if status := daemon.Wait(); status != 2 || !strings.Contains(daemon.Output.String(), message) {
			t.Errorf("%s: exit status %d, %s", settings, status, daemon.Output)
		}
	}
}

func TestSocketActivationAndNotifications(t *testing.T) {
	t.Parallel()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	rig.Check(t, err)
	defer listener.Close()
	socket, err := listener.File()
	rig.Check(t, err)
	defer socket.Close()
	manager, err := net.ListenPacket("unixgram", filepath.Join(rig.Dir(t), "notify"))
	rig.Check(t, err)
	defer manager.Close()
	expect := func(state string) {
		t.Helper()
		rig.Check(t, manager.SetDeadline(time.Now().Add(time.Minute)))
		got := make([]byte, 200)
		n, _, err := manager.ReadFrom(got)
		if err != nil || !bytes.HasPrefix(got, []byte(state)) {
			t.Fatalf("got %q, %v; want %s", got[:n], err, state)
		}
	}

	// The mail arrives first, and waits in the socket as it does during a restart.
	postfix := rig.StartPostfix(t, "inet:"+listener.Addr().String())
	mail := cleanMail()
	go postfix.Send(mail)

	daemon := rig.NewDaemon(t, "")
	serve := exec.Command("sh", append([]string{"-c", `LISTEN_PID=$$ exec "$@"`, "sh"}, daemon.Command("serve").Args...)...)
	serve.Env = append(os.Environ(), "LISTEN_FDS=1", "NOTIFY_SOCKET="+manager.LocalAddr().String())
	serve.ExtraFiles = []*os.File{socket}
	daemon.Process = rig.Start(t, serve)
	expect("READY=1")
	wantVerdict(t, postfix.Sink.Await(mail.ID), "clean")
	for _, worker := range daemon.Workers() {
		if open := rig.Run(t, "ls", "-l", fmt.Sprintf("/proc/%d/fd", worker)); strings.Contains(open, "socket:") {
			t.Errorf("a worker inherited a socket:\n%s", open)
		}
	}

	daemon.Signal(syscall.SIGHUP)
	expect("RELOADING=1\nMONOTONIC_USEC=")
	expect("READY=1")
	daemon.Signal(syscall.SIGTERM)
	expect("STOPPING=1")
	if status := daemon.Wait(); status != 0 {
		t.Errorf("exit status %d", status)
	}
}

func TestStopFinishesAnUploadAndLeavesIdleSessions(t *testing.T) {
	forEachMTA(t, "", func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		idle, uploading := rig.Dial(mta.Addr), rig.Dial(mta.Addr)
		defer idle.Drop()
		defer uploading.Drop()
		uploading.Begin(rig.Mail{})
		uploading.Write(maliciousMail().Data)
		mta.Deliver(textMail()) // the upload's envelope, which gets no reply, reached the daemon before this

		daemon.Signal(syscall.SIGTERM)
		daemon.AwaitLog("stopping")
		if receipt := uploading.Finish(nil); !mta.IsHeld(receipt.QueueID) {
			t.Errorf("the upload got %+v", receipt)
		}
		if status := daemon.Wait(); status != 0 {
			t.Errorf("exit status %d", status)
		}
		for _, receipt := range []rig.Receipt{idle.Send(cleanMail()), mta.Send(cleanMail())} {
			if receipt.Code/100 != 4 {
				t.Errorf("without the daemon: %+v", receipt)
			}
		}
	})
}

func TestSendmailReachesAUnixSocket(t *testing.T) {
	t.Parallel()
	daemon := rig.StartDaemon(t, fmt.Sprintf("milter.listen = 'unix:%s/milter.sock'", rig.Dir(t)))
	sendmail := rig.StartSendmail(t, daemon.Socket)
	wantVerdict(t, sendmail.Deliver(cleanMail()), "clean")
	sendmail.Hold(maliciousMail())
}

func TestMailIsHeldWhileTheStoreIsBroken(t *testing.T) {
	t.Parallel()
	daemon := rig.StartDaemon(t, "store.state_dir = '/dev/null/state'")
	id := rig.StartPostfix(t, daemon.Socket).Hold(maliciousMail())
	daemon.AwaitLog(`msg="held without a case" queue_id=` + id)
}
