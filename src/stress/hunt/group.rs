//! A child process with everything that it starts, stopped as one.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// Dropping it stops whatever still runs.
pub(super) struct Group {
    pub(super) leader: Child,
    status: Option<ExitStatus>,
}

impl Group {
    pub(super) fn spawn(mut command: Command, stack_bytes: u64) -> io::Result<Self> {
        system::prepare(&mut command, stack_bytes);
        Ok(Self { leader: command.spawn()?, status: None })
    }

    pub(super) fn has_ended(&mut self) -> bool {
        system::has_ended(&mut self.leader)
    }

    /// Stops every process of the group, and tells how its leader ended.
    pub(super) fn stop(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        system::kill_group(&mut self.leader);
        // The leader may have left its group, or have ended already.
        let _ = self.leader.kill();
        Ok(*self.status.insert(self.leader.wait()?))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::io::Errno;
    use rustix::process::{
        Pid, Resource, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, setrlimit,
        waitid,
    };

    /// Has `command` start a group of its own, with a stack that may grow to `stack_bytes`.
    #[allow(unsafe_code)]
    pub(super) fn prepare(command: &mut Command, stack_bytes: u64) {
        let mut stack = getrlimit(Resource::Stack);
        let allowed = stack_bytes.min(stack.maximum.unwrap_or(u64::MAX));
        stack.current = stack.current.map(|current| current.max(allowed));
        let raise_stack = move || {
            // If the system refuses, the program runs with the stack that it would have had.
            let _ = setrlimit(Resource::Stack, stack);
            Ok(())
        };
        // SAFETY: the closure runs between `fork` and `exec`. It makes one system call, and neither
        // allocates nor takes a lock.
        unsafe { command.process_group(0).pre_exec(raise_stack) };
    }

    /// Leaves the leader unreaped, so that its number, which is the group's, cannot pass to another
    /// process.
    pub(super) fn has_ended(leader: &mut Child) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(leader)), options);
        !matches!(status, Ok(None) | Err(Errno::INTR))
    }

    pub(super) fn kill_group(leader: &mut Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }
}

#[cfg(not(unix))]
mod system {
    use std::process::{Child, Command, Stdio};

    /// Here a program's own file fixes the size of its stack.
    pub(super) fn prepare(_: &mut Command, _: u64) {}

    pub(super) fn has_ended(leader: &mut Child) -> bool {
        !matches!(leader.try_wait(), Ok(None))
    }

    /// Windows finds children through their parent, so only while that runs.
    pub(super) fn kill_group(leader: &mut Child) {
        if cfg!(windows) && !has_ended(leader) {
            let mut command = Command::new("taskkill");
            command.args(["/T", "/F", "/PID", &leader.id().to_string()]);
            let _ =
                command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
        }
    }
}
