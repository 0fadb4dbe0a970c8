"""The command that starts a worker in namespaces of its own."""

from rlvr_verifiers.sandbox.view import View

_DESCRIPTORS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}


def prefix(program: str, view: View, folder: str) -> list[str]:
    # Not --die-with-parent: that fires when the starting thread ends. A worker ends when its socket closes.
    command = [program, "--unshare-all", "--as-pid-1", "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox"]
    uncovered = [path for path in view.readable if any(path.startswith(secret + "/") for secret in view.hidden)]
    for path in view.readable:
        command += ["--ro-bind", path, path] * (path not in uncovered)
    for path in view.hidden:
        command += ["--tmpfs", path]
    for path in uncovered:
        command += ["--ro-bind", path, path]
    for path, target in view.links:
        command += ["--symlink", target, path]
    # By hand, since --dev has writable folders, which would outlast a job.
    for device in ("/dev/null", "/dev/random", "/dev/urandom"):
        command += ["--dev-bind", device, device]
    for name, suffix in _DESCRIPTORS.items():
        command += ["--symlink", f"/proc/self/fd{suffix}", f"/dev/{name}"]
    command += ["--proc", "/proc", "--bind", folder, folder]
    for path in (*view.hidden, "/proc", "/"):
        command += ["--remount-ro", path]
    return [*command, "--"]
