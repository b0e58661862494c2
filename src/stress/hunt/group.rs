//! A child process with everything that it starts, stopped as one.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// Dropping it stops whatever still runs.
pub(super) struct Group {
    pub(super) leader: Child,
    status: Option<ExitStatus>,
}

impl Group {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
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
#[allow(unsafe_code)]
mod system {
    use std::process::Child;

    /// Leaves the leader unreaped, so that its number, which is the group's, cannot pass to another process.
    pub(super) fn has_ended(leader: &mut Child) -> bool {
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: `siginfo_t` is plain data for which zeros are valid, and `waitid` writes only into it.
        let (result, info) = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            (libc::waitid(libc::P_PID, leader.id() as libc::id_t, &raw mut info, options), info)
        };
        match result {
            0 => info.si_signo != 0,
            _ => std::io::Error::last_os_error().kind() != std::io::ErrorKind::Interrupted,
        }
    }

    pub(super) fn kill_group(leader: &mut Child) {
        // SAFETY: `killpg` touches no memory. The group is the one made for `leader`, who is not yet reaped.
        unsafe { libc::killpg(leader.id() as libc::pid_t, libc::SIGKILL) };
    }
}

#[cfg(not(unix))]
mod system {
    use std::process::{Child, Command, Stdio};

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
